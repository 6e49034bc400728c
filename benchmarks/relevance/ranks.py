"""The Mann-Whitney U test and the effect size of Vargha and Delaney."""

import bisect
import collections
import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Comparison:
    u: float
    """Of all pairs, those in which the first sample's value is greater. A tie counts as half."""
    a12: float
    p: float
    """Two-sided, by the normal approximation with corrections for ties and continuity."""


def compare(first: Sequence[float], second: Sequence[float]) -> Comparison:
    ordered = sorted(second)
    u = sum(bisect.bisect_left(ordered, value) + bisect.bisect_right(ordered, value) for value in first) / 2
    pairs, total = len(first) * len(second), len(first) + len(second)
    ties = sum(count**3 - count for count in collections.Counter([*first, *second]).values())
    variance = pairs / 12 * (total + 1 - ties / (total * (total - 1)))
    distance = max(0.0, abs(u - pairs / 2) - 0.5)
    return Comparison(u, u / pairs, math.erfc(distance / math.sqrt(2 * variance)) if variance > 0 else 1.0)

"""Reads what `mantic train --lessons` wrote, and cuts it into batches.

Each table is a flat list of numbers. An example has word pieces, spans of them, a kind of text, four marks, and two
lessons: one as it is, and one with some cues hidden. A lesson has bags for its context, its steps and their candidates.
A bag is a set of features, a place in the text, a name and three rows. All but the set count from 1, with 0 for none.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import torch
from safetensors.numpy import load_file
from torch import Tensor

# The order of `docs::Origin`.
ORIGINS = ["label", "partial", "guard", "formula", "paraphrase", "wording"]


class Lists:
    """Lists of different lengths, one after the other."""

    def __init__(self, items: Tensor, lengths: Tensor) -> None:
        self.items, self.lengths, self.starts = items, lengths.long(), lengths.cumsum(0) - lengths

    def places(self, which: Tensor) -> tuple[Tensor, Tensor]:
        """Where the items of those lists are, padded to the longest, and which places are no padding."""
        offsets = torch.arange(int(self.lengths[which].max()))
        is_real = offsets < self.lengths[which, None]
        return (self.starts[which, None] + offsets) * is_real, is_real

    def padded(self, which: Tensor) -> tuple[Tensor, Tensor]:
        places, is_real = self.places(which)
        return self.items[places].long(), is_real


@dataclass
class Batch:
    pieces: Tensor
    is_piece: Tensor
    spans: Tensor
    kinds: Tensor
    context: Tensor
    is_context: Tensor
    steps: Tensor
    is_step: Tensor
    # The candidates of all steps in one list, each with the number of its step in the batch and its place there.
    candidates: Tensor
    owners: Tensor
    ranks: Tensor
    answers: Tensor
    weights: Tensor
    most_candidates: Tensor

    def to(self, device: str) -> "Batch":
        moved = {it.name: getattr(self, it.name).to(device, non_blocking=True) for it in fields(self)}
        return Batch(**{**moved, "most_candidates": self.most_candidates})


class Workbook:
    def __init__(self, file: Path) -> None:
        tables = {name: torch.from_numpy(table.view("int32")) for name, table in load_file(file).items()}
        self.features, self.kinds = tables["features"], tables["kinds"].long()
        self.names = Lists(tables["name_pieces"], tables["name_lengths"])
        self.sets = Lists(tables["set_features"], tables["set_sizes"])
        self.pieces = Lists(tables["pieces"], tables["piece_counts"])
        self.spans = Lists(tables["spans"].view(-1, 2), tables["span_counts"] // 2)
        self.context = Lists(tables["context"].view(-1, 6), tables["context_counts"])
        self.steps = Lists(tables["steps"].view(-1, 6), tables["step_counts"])
        self.candidates = Lists(tables["candidates"].view(-1, 6), tables["candidate_counts"])
        self.answers = tables["answers"].long()
        percents, is_left_out, self.origins, self.tasks = tables["marks"].view(-1, 4).unbind(1)
        self.weights, self.is_left_out = percents / 100, is_left_out.bool()

    def is_of(self, origin: str) -> Tensor:
        return self.origins == ORIGINS.index(origin)

    def batch(self, examples: Tensor, is_blurred: Tensor) -> Batch:
        lessons = 2 * examples + is_blurred
        steps, is_step = self.steps.places(lessons)
        counts = (self.candidates.lengths[steps] * is_step).flatten()
        owners = torch.repeat_interleave(counts)
        ranks = torch.arange(len(owners)) - (counts.cumsum(0) - counts)[owners]
        candidates = self.candidates.items[self.candidates.starts[steps].flatten()[owners] + ranks].long()
        pieces, is_piece = self.pieces.padded(examples)
        context, is_context = self.context.padded(lessons)
        return Batch(
            pieces=pieces,
            is_piece=is_piece,
            spans=self.spans.padded(examples)[0],
            kinds=self.kinds[examples],
            context=context,
            is_context=is_context,
            steps=self.steps.items[steps].long(),
            is_step=is_step,
            candidates=candidates,
            owners=owners,
            ranks=ranks,
            answers=self.answers[steps] * is_step,
            weights=self.weights[examples],
            most_candidates=counts.max(),
        )

    def shuffled(self, examples: Tensor, size: int) -> list[Tensor]:
        """Batches in a random order. Those of one batch are of like length, since padding costs as much as words do."""
        runs = examples[torch.randperm(len(examples))].split(4 * size)
        batches = [batch for run in runs for batch in run[self.pieces.lengths[run].argsort()].split(size)]
        return [batches[at] for at in torch.randperm(len(batches))]

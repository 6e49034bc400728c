"""The real changes between releases, on which several benchmarks run."""

import json
import pathlib

from common.mantic import Json

CASES = pathlib.Path(__file__).resolve().parent.parent / "changes" / "cases.jsonl"


def read_cases(path: pathlib.Path = CASES) -> list[Json]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]

#!/usr/bin/env python3
"""Plants disagreements between code and Javadoc in released classes, and counts what `mantic docs --verify` finds.

Each line of planted.jsonl changes one member's code, and leaves its comment. It counts as found if that very member has
a broken oracle from Javadoc which the release itself does not break. Options after `--` go to mantic.
"""

import json
import pathlib
import re
import sys
import tempfile
import zipfile
from itertools import groupby

from common import maven
from common.mantic import Json
from common.options import parser_for
from translations import members_of, options_of


def planted(source: str, case: Json) -> str:
    declaration = re.search(rf"public [^;{{}}=]*?\b{re.escape(case['member'])}", source)
    if not declaration:
        sys.exit(f"{case['class']} does not declare {case['member']}")
    at = source.index(case["was"], declaration.end())
    return f"{source[:at]}{case['becomes']}{source[at + len(case['was']) :]}"


def named(case: Json) -> tuple[str, list[str]]:
    name, params = case["member"].rstrip(")").split("(")
    names = [param.split()[-1] for param in params.split(",") if param]
    return "<init>" if case["class"].endswith(f".{name}") else name, names


def findings(case: Json, members: list[Json]) -> set[tuple[str, int]]:
    """Each as its formula and its tag's line, which tells overloads apart."""
    own = [
        it for it in members if (it["class"], it["name"], it.get("param_names", [])) == (case["class"], *named(case))
    ]
    broken = [oracle for member in own for oracle in member["oracles"] if oracle["status"] == "broken"]
    return {(oracle["short"], oracle["tag"]["line"]) for oracle in broken if oracle["tag"]}


def found_in(artifact: str, cases: list[Json], options: list[str], folder: pathlib.Path) -> int:
    jar = maven.copy(artifact, folder / "jar")
    with zipfile.ZipFile(maven.copy(f"{artifact}:jar:sources", folder / "sources")) as sources:
        for case in cases:
            path = case["class"].replace(".", "/") + ".java"
            file = folder / "planted" / path
            source = file.read_text(encoding="utf-8") if file.exists() else sources.read(path).decode("latin-1")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(planted(source, case), encoding="utf-8")
    scope = [word for case in cases for word in (f"--class={case['class']}", f"--method={named(case)[0]}")]
    before = members_of(artifact, "--verify", *scope, *options)
    after = members_of(str(folder / "planted"), f"--classpath={jar}", "--verify", *scope, *options)
    new = [findings(case, after) - findings(case, before) for case in cases]
    for case, broken in zip(cases, new, strict=True):
        formulas = ", ".join(sorted(formula for formula, _ in broken))
        print(f"{'found ' if broken else 'missed'} {case['class'].rsplit('.', 1)[-1]}.{case['member']}  {formulas}")
    return sum(map(bool, new))


def main() -> None:
    parser = parser_for(__doc__)
    _, for_mantic = options_of(parser)
    lines = pathlib.Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    found = 0
    for artifact, cases in groupby(map(json.loads, lines), key=lambda case: str(case["artifact"])):
        with tempfile.TemporaryDirectory() as folder:
            found += found_in(artifact, list(cases), for_mantic, pathlib.Path(folder))
    print(f"{found} of {len(lines)} found")


if __name__ == "__main__":
    main()

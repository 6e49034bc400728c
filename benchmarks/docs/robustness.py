#!/usr/bin/env python3
"""Tratto's test of robustness: does a tag still give its oracle once it is said in another way?

variations.txt has 55 tags, each with four variations. As in the paper, a tag counts only if its original comes out
right. Options after `--` go to mantic.
"""

import pathlib
import tempfile

from common.options import parser_for
from equivalence import equivalent
from translations import members_of, options_of

KINDS = ["original", "synonyms", "order", "typos", "less explicit"]
CLASS = """import java.io.File; import java.sql.*; import java.util.*;
public abstract class Buffer{number} {{
    public abstract boolean isClosed(); public abstract int size(); public abstract boolean isReadOnly();
    public abstract boolean isEmpty(); public abstract int capacity();
    /** {tag} {text} */ public abstract {member} throws Exception;
}}"""


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--show", action="store_true", help="print each miss")
    options, for_mantic = options_of(parser)

    blocks = pathlib.Path(__file__).with_name("variations.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
    cases = [(*head.split(" ; "), text) for head, *texts in map(str.splitlines, blocks) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        for number, (member, tag, _, text) in enumerate(cases):
            source = CLASS.format(number=number, member=member.replace("Buffer", f"Buffer{number}"), tag=tag, text=text)
            pathlib.Path(folder, f"Buffer{number}.java").write_text(source, encoding="utf-8")
        given = {it["class"]: oracle["expr"] for it in members_of(folder, *for_mantic) for oracle in it["oracles"]}

    outcomes = []
    for number, (member, tag, oracle, text) in enumerate(cases):
        answer = given.get(f"Buffer{number}")
        outcomes.append(
            "none" if not answer else "right" if equivalent(answer, oracle, "double" in member) else "wrong"
        )
        if options.show and outcomes[-1] != "right":
            print(f"{KINDS[number % len(KINDS)]}: {tag} {text}\n    label {oracle}\n    given {answer}")
    rows = [outcomes[at : at + len(KINDS)] for at in range(0, len(outcomes), len(KINDS))]
    counted = [row for row in rows if row[0] == "right"]
    columns = {kind: [row[at] for row in (counted if at else rows)] for at, kind in enumerate(KINDS)}
    for kind, column in {**columns, "all variations": [it for row in counted for it in row[1:]]}.items():
        right = column.count("right")
        print(
            f"{kind:16}{right:4} of {len(column):3} ({right / (len(column) or 1):.0%}), {column.count('wrong')} wrong"
        )


if __name__ == "__main__":
    main()

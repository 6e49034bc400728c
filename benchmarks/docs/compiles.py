#!/usr/bin/env python3
"""Compiles with javac every oracle that `mantic docs` gives for Maven releases. Run it from the project's root.

It rewrites the text of each oracle by itself, so nothing rests on mantic's type checker or on its Java back end.
It exits with 1 if any does not compile. Options after `--` go to mantic: `-- --confidence 0` tries the doubtful too.
"""

import pathlib
import re
import subprocess
import sys
import tempfile

from common import maven
from common.mantic import Json
from common.options import parser_for
from translations import members_of, options_of

RELEASES = [
    "org.apache.commons:commons-lang3:3.14.0",
    "org.apache.commons:commons-math3:3.6.1",
    "org.apache.commons:commons-collections4:4.4",
]
TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|==>|\.stream\(\)(?=\.\w+Match)|[\w$]+|\s+|.""")
FOLDS = {"forall", "exists", "sum", "max", "min"}

# The forms that the oracle language adds to Java, with types alone.
FORMS = """import java.util.*; import java.util.function.*; import java.util.stream.*;
class Forms {
    static native <T> Stream<T> each(T[] items); static native <T> Stream<T> each(Collection<T> items);
    static native Stream<Boolean> each(boolean[] items); static native Stream<Character> each(char[] items);
    static native IntStream each(byte[] items); static native IntStream each(short[] items);
    static native IntStream each(int[] items); static native LongStream each(long[] items);
    static native DoubleStream each(float[] items); static native DoubleStream each(double[] items);
    static native boolean near(double a, double b);
    static native boolean forall(int low, int high, IntPredicate body);
    static native boolean exists(int low, int high, IntPredicate body);
    static native <T extends Number> T sum(int low, int high, IntFunction<T> body);
    static native <T extends Number> T max(int low, int high, IntFunction<T> body);
    static native <T extends Number> T min(int low, int high, IntFunction<T> body);
}"""


def java(tokens: list[str]) -> list[str]:
    """Consumes the tokens up to the closing bracket, and gives the Java of each argument before it."""
    arguments: list[str] = []
    parts: list[str] = []
    chain = 0
    while True:
        token = tokens.pop(0) if tokens else ")"
        if token in ",)]":
            body = parts.index("->") + 1 if "->" in parts else 0
            *conditions, claim = "".join(parts[body:]).split("\0")
            arguments.append("".join([*parts[:body], *(f"!({condition}) || " for condition in conditions), claim]))
            if token != ",":
                return arguments
            parts, chain = [], 0
        elif token in "([":
            name = parts[-1] if len(parts) == chain + 1 else ""
            inside = java(tokens)
            if name in FOLDS:
                inside = [*inside[1:3], f"{inside[0]} -> {inside[3]}"]
            if name == "old":
                parts.pop()
            parts.append(token + ",".join(inside) + (")" if token == "(" else "]"))
        elif token == ".stream()":
            parts[chain:] = [f"each({''.join(parts[chain:])})"]
        elif token == ">" and parts[-1] == "-":
            parts[-1] = "->"
        else:
            parts.append({"==>": "\0", "this": "$this"}.get(token, token))
            if token.isspace() or token in "!~-":
                chain = len(parts)


def method(number: int, member: Json, oracle: Json) -> str:
    names = [*zip(member["params"], member.get("param_names", []), strict=True), (member["class"], "$this")]
    if oracle["kind"] == "post" and "returns" in member:
        names = [pair for pair in names if pair[1] != "result"] + [(member["returns"], "result")]
    params = ", ".join(f"{kind} {name}" for kind, name in names)
    thrown = f"Throwable $thrown = ({oracle['exception']}) null; " if oracle["exception"] else ""
    return (
        f"boolean m{number}({params}) throws Throwable {{ {thrown}return {java(TOKEN.findall(oracle['expr']))[0]}; }}"
    )


def generic(member: Json, folder: pathlib.Path) -> Json:
    """With the parameters' types as they are declared, since a report has them erased."""
    javap = ["javap", "-cp", *map(str, folder.glob("*.jar")), member["class"]]
    listing = subprocess.run(javap, capture_output=True, text=True, check=False).stdout
    name = member["class"] if member["name"] == "<init>" else member["name"]
    for declared in re.findall(rf" {re.escape(name)}\((.*)\)", listing):
        params = re.split(r", (?![^<]*>)", declared)
        if [re.sub("<.*>", "", param) for param in params] == member["params"]:
            return {**member, "params": params}
    return member


def errors_of(oracles: list[tuple[Json, Json]], folder: pathlib.Path) -> dict[int, str]:
    """By the oracle's index."""
    methods = [method(number, *pair) for number, pair in enumerate(oracles)]
    source = "\n".join(["class Oracles extends Forms {", *methods, "}"])
    (folder / "Oracles.java").write_text(source, encoding="utf-8")
    (folder / "Forms.java").write_text(FORMS, encoding="utf-8")
    javac = ["javac", "-nowarn", "-encoding", "UTF-8", "-Xmaxerrs", "10000", "-cp", "*", "Oracles.java", "Forms.java"]
    compiled = subprocess.run(javac, cwd=folder, capture_output=True, text=True, check=False)
    errors = re.findall(r"^Oracles\.java:(\d+): error: (.*)", compiled.stderr, re.MULTILINE)
    if compiled.returncode and not errors:
        sys.exit(compiled.stderr)
    return {int(line) - 2: error for line, error in errors}


def faults(release: str, options: list[str], folder: pathlib.Path) -> int:
    oracles = [(member, oracle) for member in members_of(release, *options) for oracle in member["oracles"]]
    maven.copy(release, folder)
    failed = [(generic(oracles[at][0], folder), oracles[at][1]) for at in errors_of(oracles, folder)]
    errors = errors_of(failed, folder) if failed else {}
    for at, error in errors.items():
        member, oracle = failed[at]
        print(f"{member['class']}.{member['name']}: {oracle['expr']}\n    {error}")
    print(f"{release}: {len(oracles) - len(errors)} of {len(oracles)} oracles compile")
    return len(errors)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("releases", nargs="*", default=RELEASES)
    options, for_mantic = options_of(parser)
    failed = 0
    for release in options.releases:
        with tempfile.TemporaryDirectory() as folder:
            failed += faults(release, for_mantic, pathlib.Path(folder))
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()

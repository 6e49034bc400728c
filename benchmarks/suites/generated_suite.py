"""The same generated inputs with no assertions, with oracles around them, and with regression assertions."""

import collections
import functools
import json
import pathlib
import re

from common.mantic import MANTIC
from common.processes import joined, run
from oracle_sets import once, scope
from pit_runs import Fates, junit, mutate
from subjects import Subject

HERE = pathlib.Path(__file__).resolve().parent
VARIANTS = ["bare", "javadoc", "all"]
COLUMNS = [*VARIANTS, "regression"]

TEST = re.compile(r"  @Test\n  public void (\w+)\(\) throws Throwable \{\n(.*?)\n  \}\n", re.DOTALL)
OF_ORACLES = re.compile(
    r"assertTrue\(|OldValues old |old\.keep\(|attempt\(|\S+ old[A-Z]\w* = |Throwable thrown = null;"
)
EXPECTS_EXCEPTION = re.compile(r"(?:Throwable thrown = )?assertThrows\([\w.]+, \(\) -> (.*)\);")
DECLARATION = re.compile(r"[\w.\[\]]+ (\w+) = ")


def export(subjects: list[Subject], to: pathlib.Path, *source: object) -> None:
    run(MANTIC, "export", *scope(subjects), *source, "--as", "junit4", "--calls", 2000, "--time", "3m", "--to", to)


def export_for_coverage(subjects: list[Subject], to: pathlib.Path) -> None:
    """Only a call that meets an oracle is exported. With `true` for each member, any call that returns does."""
    file = to / "members.json"
    run(MANTIC, "infer", *scope(subjects), "--formulas", 0, "--calls", 1, "--format", "json", "--output", file)
    report = json.loads(file.read_text())
    for member in report["members"]:
        member["oracles"] = [{"kind": "post", "expr": "true", "short": "true", "source": "execution"}]
    file.write_text(json.dumps(report))
    export(subjects, to, "--from", file)


def exported(subjects: list[Subject], sets: pathlib.Path) -> list[pathlib.Path]:
    library = subjects[0].library
    return [
        once(library / "exported", lambda to: export(subjects, to, "--oracles", sets / "all")),
        once(library / "covering", functools.partial(export_for_coverage, subjects)),
    ]


def without_assertions(subject: Subject, tests: str) -> str:
    """A class in the package `bare`, which has an input for each test."""
    imports = [line for line in tests.splitlines() if line.startswith("import ") and "org.junit" not in line]
    lines = ["package bare;", f"import {subject.name.rsplit('.', 1)[0]}.*;", *imports]
    lines.append(f"public class {subject.simple_name}Inputs {{")
    for number, (name, body) in enumerate(TEST.findall(tests)):
        statements = [line.strip() for line in body.splitlines() if not OF_ORACLES.match(line.strip())]
        statements = [EXPECTS_EXCEPTION.sub(r"\1;", statement) for statement in statements]
        roots = [found[1] for found in map(DECLARATION.match, statements) if found]
        lines.append(f"public static Object[] {name}{number}() throws Throwable {{")
        lines += [*statements, f"return new Object[] {{{', '.join(roots)}}}; }}"]
    return "\n".join([*lines, "}\n"])


def write_sources(subjects: list[Subject], sets: pathlib.Path, to: pathlib.Path) -> None:
    """Each variant gets packages of its own, so that one run of PIT serves all."""
    (to / "bare").mkdir()
    drivers = collections.defaultdict(list)
    for subject in subjects:
        name = subject.simple_name
        files = (file for folder in exported(subjects, sets) for file in folder.rglob(f"{name}OraclesTest.java"))
        tests = "".join(file.read_text() for file in files)
        (to / f"bare/{name}Inputs.java").write_text(without_assertions(subject, tests))
        for member in sorted({test.split("_")[0] for test, _ in TEST.findall(tests)}):
            for column in COLUMNS:
                inputs, asserts = ("bare", "true") if column == "regression" else (column, "false")
                call = f'Inputs.test("{inputs}.{name}Inputs", "{member}_", {asserts});'
                drivers[f"{column}_{name}_Test"].append(
                    f"@org.junit.Test public void {member}_() throws Exception {{ {call} }}"
                )
    for variant in VARIANTS[1:]:
        options = ["--oracles", sets / variant, "--tests", to / "bare", "--to", to / variant]
        run(MANTIC, "wrap", subjects[0].release, *options)
        for file in (to / variant).rglob("*.java"):
            text = file.read_text().replace("package bare;", f"package {variant};")
            file.write_text(text.replace("mantic.oracles", f"{variant}.oracles"))
    for driver, methods in drivers.items():
        (to / f"{driver}.java").write_text("\n".join([f"public class {driver} {{", *methods, "}\n"]))


def build(subjects: list[Subject], sets: pathlib.Path, to: pathlib.Path) -> None:
    """Compiles them, and records what two JVMs agree on."""
    library = subjects[0].library
    sources = once(library / "inputs", functools.partial(write_sources, subjects, sets)).rglob("*.java")
    class_path = joined([library / "classes", to / "classes", *junit(library)])
    run(
        "javac",
        "-nowarn",
        "-encoding",
        "UTF-8",
        "-cp",
        class_path,
        "-d",
        to / "classes",
        HERE / "Inputs.java",
        *sources,
    )
    names = [f"{variant}.{subject.simple_name}Inputs" for variant in VARIANTS for subject in subjects]
    first, second = (run("java", "-cp", class_path, "Inputs", *names).splitlines() for _ in range(2))
    facts = sorted(fact for fact in set(first) & set(second) if re.fullmatch(r"\S+#\w+\t.+\t.+", fact))
    # As in the paper, an oracle that fails on the original code is discarded: here with its input, in its column.
    failing = {fact.split("\t")[0] for fact in first + second if fact.endswith("\tjava.lang.AssertionError")}
    steady = {fact.split("\t")[0] for fact in facts if "\tending\t" in fact} - failing
    (to / "recorded.tsv").write_text("".join(f"{fact}\n" for fact in facts if fact.split("\t")[0] in steady))
    inputs = sum(name.startswith("bare.") for name in steady)
    print(f"{inputs} inputs; an oracle fails on {len(failing)} of their wrapped copies", flush=True)


def fates(subjects: list[Subject], sets: pathlib.Path) -> Fates:
    """The killers of a mutant start with a column's name, an underscore, and a class's simple name."""
    library = subjects[0].library
    suite = once(library / "generated", functools.partial(build, subjects, sets))
    class_path, jvm = [suite / "classes", *junit(library)], [f"-Drecorded={suite / 'recorded.tsv'}"]
    return mutate(subjects, suite / "mutations.xml", class_path, jvm, targetTests="*_Test", fullMutationMatrix="true")

"""The same generated inputs with no assertions, with oracles around them, and with regression assertions."""

import collections
import functools
import json
import pathlib
import re
import shutil

from common.mantic import MANTIC
from common.processes import joined, run
from oracle_sets import effort, once, scope
from pit_runs import Fates, junit, mutate
from subjects import Subject

HERE = pathlib.Path(__file__).resolve().parent
VARIANTS = ["bare", "javadoc", "formulas"]
COLUMNS = [*VARIANTS, "regression"]

TEST = re.compile(r"  @Test\n  public void (\w+)\(\)[\w ]* \{\n(.*?)\n  \}\n", re.DOTALL)
OF_TOOLS = re.compile(r"org\.(junit|mockito)\.")
DECLARATION = re.compile(r"^    [\w.]+(?:<[^=]*>)?(?:\[\])* (\w+) = .*;$", re.MULTILINE)

# Any call that returns meets them, and its test then names its objects. Those that do not fit a member are left out.
TRUISMS = ["true", "this == this", "java.util.Objects.equals(result, result)"]


def export(subjects: list[Subject], to: pathlib.Path, *source: object) -> None:
    run(MANTIC, "export", *scope(subjects), *source, "--as", "junit4", *effort(subjects[0], 2000), "--to", to)


def export_for_coverage(subjects: list[Subject], to: pathlib.Path) -> None:
    """Only a call that meets an oracle is exported."""
    file = to / "members.json"
    run(MANTIC, "infer", *scope(subjects), "--formulas", 0, "--calls", 1, "--format", "json", "--output", file)
    report = json.loads(file.read_text())
    for member in report["members"]:
        member["oracles"] = [{"kind": "post", "expr": it, "short": it, "source": "execution"} for it in TRUISMS]
    file.write_text(json.dumps(report))
    export(subjects, to, "--from", file)


def exported(subjects: list[Subject], sets: pathlib.Path, covers: bool) -> list[pathlib.Path]:
    """The tests of the formulas, and if it `covers`, tests that only run the code."""
    library = subjects[0].library
    folders = [once(library / "exported", lambda to: export(subjects, to, "--oracles", sets / "formulas"))]
    if covers:
        folders.append(once(library / "covering", functools.partial(export_for_coverage, subjects)))
    return folders


def without_assertions(subject: Subject, tests: str) -> str:
    """A class in the package `bare`, which has an input for each test that needs no Mockito."""
    imports = [line for line in tests.splitlines() if line.startswith("import ") and not OF_TOOLS.search(line)]
    lines = ["package bare;", f"import {subject.name.rsplit('.', 1)[0]}.*;", *imports]
    lines.append(f"public class {subject.simple_name}Inputs extends Unasserted {{")
    for number, (name, body) in enumerate(test for test in TEST.findall(tests) if "mock(" not in test[1]):
        lines.append(f"public static Object[] {name}{number}() throws Throwable {{ start();")
        lines += [DECLARATION.sub(r"\g<0> keep(\1);", body), "return kept(); }"]
    return "\n".join([*lines, "}\n"])


def write_sources(subjects: list[Subject], sets: pathlib.Path, tests: list[pathlib.Path], to: pathlib.Path) -> None:
    """Each variant gets packages of its own, so that one run of PIT serves all."""
    (to / "bare").mkdir()
    shutil.copy(HERE / "Unasserted.java", to / "bare")
    drivers = collections.defaultdict(list)
    for subject in subjects:
        name = subject.simple_name
        files = (file for folder in tests for file in folder.rglob(f"{name}OraclesTest.java"))
        own = "".join(file.read_text() for file in files)
        (to / f"bare/{name}Inputs.java").write_text(without_assertions(subject, own))
        for member in sorted({test.split("_")[0] for test, _ in TEST.findall(own)}):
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


def build(subjects: list[Subject], sets: pathlib.Path, tests: list[pathlib.Path], to: pathlib.Path) -> None:
    """Compiles them, and records what two JVMs agree on."""
    library = subjects[0].library
    sources = once(library / "inputs", functools.partial(write_sources, subjects, sets, tests)).rglob("*.java")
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


def fates(subjects: list[Subject], sets: pathlib.Path, covers: bool) -> Fates:
    """The killers of a mutant start with a column's name, an underscore, and a class's simple name."""
    library = subjects[0].library
    suite = once(library / "generated", functools.partial(build, subjects, sets, exported(subjects, sets, covers)))
    class_path, jvm = [suite / "classes", *junit(library)], [f"-Drecorded={suite / 'recorded.tsv'}"]
    return mutate(subjects, suite / "mutations.xml", class_path, jvm, targetTests="*_Test", fullMutationMatrix="true")

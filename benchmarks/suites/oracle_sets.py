"""Has mantic find the oracles of a class: those of its Javadoc, all formulas, and the examples."""

import pathlib
import shutil
import tempfile
from collections.abc import Callable, Iterable

from common.mantic import MANTIC
from common.processes import run
from subjects import RELEASES, Subject

# The gate weeds out wrong translations, and nobody has to read these oracles.
CONFIDENCE = 0.1
FORMULAS = 20
EXAMPLE = "  example "


def once(path: pathlib.Path, make: Callable[[pathlib.Path], object]) -> pathlib.Path:
    """Makes a folder unless it is there. One that was interrupted is made again."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = pathlib.Path(scratch, path.name)
            draft.mkdir()
            make(draft)
            draft.rename(path)
    return path


def weights(work: pathlib.Path) -> pathlib.Path:
    """The shipped scorer was trained on tags of these very libraries."""
    without = [f"--without={release.split(':')[1]}" for release in RELEASES]
    without.append("--model=built-in")
    return once(work / "scorer", lambda to: run(MANTIC, "train", "labels", *without, "--output", to / "weights.json"))


def scope(subjects: list[Subject]) -> list[str]:
    return [subjects[0].release, *(f"--class={subject.name}" for subject in subjects)]


def effort(subject: Subject, usual: int | None = None) -> list[str]:
    calls = subject.calls or usual
    return ["--time=3m", *([f"--calls={calls}"] if calls else [])]


def from_docs(subjects: list[Subject], trains: bool) -> pathlib.Path:
    library = subjects[0].library
    scorer = f"--weights={weights(library.parent) / 'weights.json'}" if trains else "--model=built-in"
    options = [scorer, "--confidence", CONFIDENCE, "--accept"]
    return once(library / "docs", lambda to: run(MANTIC, "docs", *scope(subjects), *options, "--oracles", to))


def inferred(subject: Subject) -> pathlib.Path:
    options = ["--formulas", FORMULAS, *effort(subject), "--accept"]
    return once(
        subject.folder / "inferred", lambda to: run(MANTIC, "infer", *scope([subject]), *options, "--oracles", to)
    )


def join(folders: Iterable[pathlib.Path], to: pathlib.Path, is_wanted: Callable[[str], bool]) -> None:
    """Writes one file for each class, with the wanted lines of oracles from all folders."""
    classes: dict[str, dict[str, dict[str, str]]] = {}
    for file in (file for folder in folders for file in folder.glob("*.oracles")):
        sections, head = classes.setdefault(file.name, {}), ""
        for line in filter(None, file.read_text().splitlines()):
            if not line.startswith(" "):
                # Only a file with examples has the second format.
                head = line.replace("mantic oracles 1", "mantic oracles 2")
                sections.setdefault(head, {})
            elif is_wanted(line):
                sections[head].setdefault(line.rsplit("  @", 1)[0], line)
    shutil.rmtree(to, ignore_errors=True)
    to.mkdir(parents=True)
    for name, sections in classes.items():
        (to / name).write_text("".join(f"{it}\n" for head, own in sections.items() for it in [head, *own.values()]))


def write_sets(subjects: list[Subject], folder: pathlib.Path, trains: bool) -> None:
    """`mantic docs` also reads guards in the code, which are no Javadoc and have another tag."""
    docs = [from_docs(subjects, trains)]
    accepted = docs + [inferred(subject) for subject in subjects]
    join(docs, folder / "javadoc", lambda line: line.endswith("@javadoc"))
    join(accepted, folder / "formulas", lambda line: not line.startswith(EXAMPLE))
    join(accepted, folder / "examples", lambda line: line.startswith(EXAMPLE))


def count(folder: pathlib.Path) -> int:
    return sum(line.startswith(" ") for file in folder.glob("*.oracles") for line in file.read_text().splitlines())

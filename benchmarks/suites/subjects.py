"""The libraries whose suites are measured, and the ten classes of each."""

import pathlib
import re
import shutil
import zipfile
from dataclasses import dataclass

from common.maven import jars

RELEASES = [
    "org.apache.commons:commons-lang3:3.6",
    "org.apache.commons:commons-collections4:4.4",
    "org.apache.commons:commons-math3:3.6.1",
]
PERCENTILES = range(5, 100, 10)

# An interface has no mutants, and no test in another package can name a class that is not public.
PUBLIC_CLASS = re.compile(r"^public (?:(?:final|abstract|strictfp) )*(?:class|enum) ", re.MULTILINE)


@dataclass(frozen=True)
class Subject:
    release: str
    name: str
    library: pathlib.Path
    """It has the library's `classes`, its compiled `tests`, and its jars."""
    calls: int | None
    """For each member, if mantic is to make fewer than usual."""

    @property
    def simple_name(self) -> str:
        return self.name.rsplit(".", 1)[-1]

    @property
    def folder(self) -> pathlib.Path:
        return self.library / self.simple_name


def subjects_of(release: str, work: pathlib.Path, calls: int | None) -> list[Subject]:
    """As in Tratto: the classes are sorted by their characters, and taken at even steps."""
    _, artifact, version = release.split(":")
    library = work / artifact
    library.mkdir(parents=True, exist_ok=True)
    jars(library / "jars", release, f"{release}:sources", f"{release}:tests")
    for folder, ending in [("classes", ""), ("tests", "-tests")]:
        if not (library / folder).exists():
            shutil.unpack_archive(library / f"jars/{artifact}-{version}{ending}.jar", library / folder, "zip")
    with zipfile.ZipFile(library / f"jars/{artifact}-{version}-sources.jar") as sources:
        texts = {name: sources.read(name).decode("latin-1") for name in sources.namelist() if name.endswith(".java")}
    files = sorted((len(text), name) for name, text in texts.items() if PUBLIC_CLASS.search(text))
    chosen = (files[len(files) * percentile // 100][1] for percentile in PERCENTILES)
    return [Subject(release, file.removesuffix(".java").replace("/", "."), library, calls) for file in chosen]

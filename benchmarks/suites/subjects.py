"""The libraries whose suites are measured, and the ten classes of each."""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass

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

    @property
    def simple_name(self) -> str:
        return self.name.rsplit(".", 1)[-1]

    @property
    def folder(self) -> pathlib.Path:
        return self.library / self.simple_name


def run(*command: object, cwd: pathlib.Path | None = None) -> str:
    """What a command that must succeed printed."""
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout + done.stderr


def joined(paths: list[pathlib.Path]) -> str:
    return os.pathsep.join(map(str, paths))


def jars(folder: pathlib.Path, *artifacts: str) -> list[pathlib.Path]:
    """Each is group:artifact:version, and perhaps a classifier. They are fetched once, with their dependencies."""
    if not folder.exists():
        tags = ["groupId", "artifactId", "version", "classifier"]
        tagged = (zip(tags, artifact.split(":"), strict=False) for artifact in artifacts)
        elements = ["".join(f"<{tag}>{part}</{tag}>" for tag, part in parts) for parts in tagged]
        with tempfile.TemporaryDirectory() as project:
            pathlib.Path(project, "pom.xml").write_text(
                "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId>"
                f"<version>1</version><dependencies><dependency>{'</dependency><dependency>'.join(elements)}"
                "</dependency></dependencies></project>"
            )
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
            run("mvn", "-q", "-B", goal, "-DoutputDirectory=jars", cwd=pathlib.Path(project))
            shutil.move(pathlib.Path(project, "jars"), folder)
    return sorted(folder.glob("*.jar"))


def subjects_of(release: str, work: pathlib.Path) -> list[Subject]:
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
    return [Subject(release, file.removesuffix(".java").replace("/", "."), library) for file in chosen]

"""Fetches jars with Maven, with no part of mantic involved."""

import pathlib
import shutil
import tempfile
from collections.abc import Iterable

from common.processes import run

PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"
TAGS = ["groupId", "artifactId", "version", "classifier"]


def dependencies(artifacts: Iterable[str]) -> str:
    """The `<dependency>` elements of a POM. An artifact is group:artifact:version, and perhaps a classifier."""
    tagged = (zip(TAGS, artifact.split(":"), strict=False) for artifact in artifacts)
    elements = ("".join(f"<{tag}>{part}</{tag}>" for tag, part in parts) for parts in tagged)
    return "".join(f"<dependency>{element}</dependency>" for element in elements)


def pom(artifacts: Iterable[str]) -> str:
    """A project that only depends on these."""
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>benchmark</groupId><artifactId>benchmark</artifactId>"
        f"<version>1</version><dependencies>{dependencies(artifacts)}</dependencies></project>"
    )


def jars(folder: pathlib.Path, *artifacts: str) -> list[pathlib.Path]:
    """Fetches them with their dependencies, unless the folder is there already."""
    if not folder.exists():
        with tempfile.TemporaryDirectory() as temporary:
            project = pathlib.Path(temporary)
            (project / "pom.xml").write_text(pom(artifacts))
            run("mvn", "-q", "-B", f"{PLUGIN}:copy-dependencies", "-DoutputDirectory=jars", cwd=project)
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(project / "jars", folder)
    return sorted(folder.glob("*.jar"))


def copy(artifact: str, folder: pathlib.Path) -> pathlib.Path:
    """Fetches one file into a folder of its own, without its dependencies."""
    folder.mkdir(exist_ok=True)
    run("mvn", "-q", "-B", f"{PLUGIN}:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder}", cwd=folder)
    return next(folder.iterdir())

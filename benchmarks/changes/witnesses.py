"""Replays witnesses on a Maven release, with no part of mantic involved."""

import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

from common.mantic import Json
from common.maven import pom

HERE = pathlib.Path(__file__).resolve().parent
CACHE = pathlib.Path.home() / ".cache" / "mantic-score"
JAVA = ["java", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"]
NO_RESULT = {"<does not compile>", "<no answer>", "<not run>"}


def class_path(release: str) -> str:
    """The jars of a Maven release and of what it depends on."""
    cached = CACHE / release.replace(":", "_")
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "pom.xml").write_text(pom([release]))
            subprocess.run(
                ["mvn", "-q", "-B", "dependency:build-classpath", f"-Dmdep.outputFile={cached}"],
                cwd=folder,
                check=True,
                stdout=sys.stderr,
            )
    return cached.read_text().strip()


def replayed(class_paths: list[str], witnesses: list[Json]) -> list[Json]:
    """Those of the witnesses that give, on the old and the new class path, the two different things that they claim."""
    distinct = list({json.dumps(witness, sort_keys=True): witness for witness in witnesses}.values())
    gave = zip(distinct, *(replay_on(classes, distinct) for classes in class_paths), strict=True)
    return [it for it, old, new in gave if old != new and not {old, new} & NO_RESULT and [old, new] == claimed(it)]


def claimed(witness: Json) -> list[str]:
    return [witness["old"], witness["new"]]


def replay_on(classes: str, witnesses: list[Json]) -> list[str]:
    """What the `java` of each witness gives there, in its `package` and with what it `needs`."""
    if not witnesses:
        return []
    needs = sorted({release for witness in witnesses for release in witness.get("needs", [])})
    jars = [class_path(release) for release in needs]
    # They take the place of a Mockito that the project has.
    classes = os.pathsep.join([*jars, classes] if "mockito-" in classes else [classes, *jars])
    with tempfile.TemporaryDirectory() as root:
        folders = [pathlib.Path(root, str(index)) for index in range(len(witnesses))]
        for folder, witness in zip(folders, witnesses, strict=True):
            java, package = witness["java"], witness.get("package")
            body = java if java.rstrip().endswith(";") else f"return {java};"
            ascii_body = re.sub(r"[^\x00-\x7f]+", lambda wide: unicode_escapes(wide[0]), body)
            folder.mkdir()
            (folder / "name").write_text(f"{package}.Witness" if package else "Witness")
            (folder / "Witness.java").write_text(
                (f"package {package}; " if package else "")
                + f"public class Witness {{ public static Object run() throws Throwable {{\n{ascii_body}\n}} }}"
            )
        subprocess.run(
            [*JAVA, f"-Djava.io.tmpdir={root}", HERE / "Replay.java", classes, *folders],
            cwd=root,
            check=False,
            timeout=60 + 30 * len(folders),
        )
        return [read_gave(folder / "gave") for folder in folders]


def unicode_escapes(text: str) -> str:
    return re.sub("....", r"\\u\g<0>", text.encode("utf-16-be", "surrogatepass").hex())


def read_gave(path: pathlib.Path) -> str:
    if not path.exists():
        return "<not run>"
    units = b"".join(unit.to_bytes(2, "big") for unit in json.loads(path.read_text()))
    return units.decode("utf-16-be", "replace")

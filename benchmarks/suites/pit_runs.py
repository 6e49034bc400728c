"""Runs PIT on the chosen classes of one library, and reads its report."""

import pathlib
from dataclasses import dataclass
from xml.etree import ElementTree

from common.maven import jars
from common.processes import joined, run
from subjects import Subject

PIT = "org.pitest:pitest-command-line:1.20.3"
JUNIT = "junit:junit:4.13.2"

# PIT's own four seconds would be most of the run.
TIMEOUT_MILLISECONDS = 1500
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


@dataclass(frozen=True)
class Fate:
    status: str
    killers: list[str]

    def is_stopped(self) -> bool:
        """PIT counts a mutant that hangs or ends the JVM as detected."""
        return self.status in ("TIMED_OUT", "MEMORY_ERROR", "RUN_ERROR")

    def is_detected(self) -> bool:
        return self.status == "KILLED" or self.is_stopped()


Mutant = tuple[str, ...]
"""The class, the method, and what else tells it from the others."""

Fates = dict[Mutant, Fate]


def junit(library: pathlib.Path) -> list[pathlib.Path]:
    return jars(library.parent / "junit", JUNIT)


def mutate(
    subjects: list[Subject], report: pathlib.Path, class_path: list[pathlib.Path], jvm: list[str], **options: str
) -> Fates:
    """A report that is there already is only read."""
    library = subjects[0].library
    if not report.exists():
        tools = jars(library.parent / "pit", PIT)
        # PIT brings a Commons Lang of its own, so the tests must not share its class path.
        own = [jar for jar in tools if jar.name.startswith("pitest-1")]
        settings = {
            "classPath": ",".join(map(str, [library / "classes", *class_path, *own])),
            "includeLaunchClasspath": "false",
            "reportDir": str(library / "unfinished"),
            "sourceDirs": str(library),
            "mutableCodePaths": str(library / "classes"),
            "targetClasses": ",".join(subject.name for subject in subjects),
            "outputFormats": "XML",
            "timeoutConst": str(TIMEOUT_MILLISECONDS),
            "jvmArgs": ",".join([*QUICK_START, "-Xmx256m", *jvm]),
            "failWhenNoMutations": "false",
            "skipFailingTests": "true",
            "threads": "2",
        } | options
        main = "org.pitest.mutationtest.commandline.MutationCoverageReport"
        flags = (f"--{name}={value}" for name, value in settings.items() if value)
        log = run("java", *QUICK_START, "-cp", joined(tools), main, *flags, cwd=library)
        report.with_suffix(".log").write_text(log)
        (library / "unfinished/mutations.xml").rename(report)
    fates = {}
    for mutant in ElementTree.parse(report).getroot():
        names = ["mutatedClass", "mutatedMethod", "methodDescription", "mutator", "indexes/index"]
        killers = (mutant.findtext("killingTests") or "").split("|")
        fates[tuple(mutant.findtext(name) or "" for name in names)] = Fate(mutant.attrib["status"], killers)
    return fates

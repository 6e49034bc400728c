#!/usr/bin/env python3
"""Measures `mantic flows ingest` beside DuckDB, on Linux. Run it from the project's root.

It fails if a figure misses its target, or if the two count differently. The binary is $MANTIC, or
target/release/mantic. DuckDB is installed from PyPI into the folder of the data, which needs 6 GB.
"""

import json
import math
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass

from common.mantic import MANTIC
from common.options import parser_for

DUCKDB = "duckdb==2.0.1"
MOST_MEGABYTES = 200
TIMES = 10
# What "linear" and "the same memory" allow for, at ten times the rows.
MOST_TIME_PER_ROW = 1.25
MOST_MEMORY = 1.25

# Only the query is timed, and not the start of Python. One thread costs DuckDB the least CPU time.
RUN_SQL = """
import duckdb, json, sys, time
database = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
database.execute("SET enable_progress_bar = false")
start = time.process_time()
rows = database.execute(sys.argv[1]).fetchall()
print(json.dumps({"seconds": time.process_time() - start, "rows": rows}))
"""

# Simulated reviews of 30 days. The values are skewed, and lists are sorted, so that DuckDB need not sort them.
REVIEWS = """
SELECT i AS id,
    TIMESTAMP '2024-03-01' + to_milliseconds(i * (30 * 86400000::BIGINT // {rows})) AS time,
    'user' || hash(i, 0) % 1000000 AS reporter,
    ['text', 'image', 'video', 'comment', 'profile', 'link', 'story', 'audio'][1 + c] AS content,
    [['spam'], ['hate'], ['nudity'], ['scam', 'spam'], ['violence'], ['bullying', 'hate'], ['fraud'], ['self_harm'],
        ['drugs'], ['bullying', 'hate', 'violence'], ['copyright']][1 + r] AS tags,
    ['ignore', 'remove', 'warn', 'restrict', 'suspend', 'escalate', 'ban'][1 + d] AS decision,
    [[], ['delete'], ['delete', 'notify'], ['checkpoint', 'delete', 'notify']][1 + (d + a) % 4] AS actions
FROM (SELECT i, {c} AS c, {r} AS r, {d} AS d, {a} AS a FROM range({rows}) AS numbers(i))
"""
JOINED = "* REPLACE (array_to_string(tags, '|') AS tags, array_to_string(actions, '|') AS actions)"
COUNT = """
SELECT count(DISTINCT day), count(DISTINCT (content, tags, decision, actions)), sum(n)::BIGINT
FROM (SELECT time::DATE AS day, content, tags, decision, actions, count(*) AS n FROM {file} GROUP BY ALL)
"""

# The same rows as an event log: a case has four events, which lie a thousand rows apart.
EVENTS = "id // 4000 * 1000 + id % 1000 AS ticket, time, decision"
EVENTS_CONFIGURATION = "[flows.log]\ncase = 'ticket'\nevent = 'decision'"
COUNT_SEQUENCES = """
SELECT count(DISTINCT day), count(DISTINCT steps), sum(len(steps))::BIGINT
FROM (SELECT min(time)::DATE AS day, list(decision ORDER BY time) AS steps FROM {file} GROUP BY ticket)
"""


@dataclass
class Format:
    name: str
    suffix: str
    columns: str
    most_ratio: float
    configuration: str = ""
    count: str = COUNT


FORMATS = [
    Format("CSV", "csv", JOINED, 1),
    Format("JSON Lines", "jsonl", "*", 1),
    Format("Parquet, lists as text", "text.parquet", JOINED, 2),
    Format("Parquet, with lists", "parquet", "*", 2),
    Format("CSV, an event log", "events.csv", EVENTS, math.inf, EVENTS_CONFIGURATION, COUNT_SEQUENCES),
]


@dataclass
class Usage:
    cpu_seconds: float
    megabytes: float
    days_tuples_rows: list[int]


def literal(path: pathlib.Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def install_duckdb(folder: pathlib.Path) -> pathlib.Path:
    python = folder / "venv" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", DUCKDB], check=True)
    return python


def execute(*command: str | pathlib.Path) -> tuple[str, float, float]:
    """What a command printed, its CPU seconds, and its peak of resident megabytes."""
    with tempfile.TemporaryFile("w+") as output:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        if status != 0:
            sys.exit(f"{command[0]} failed")
        output.seek(0)
        return output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def write_log(python: pathlib.Path, folder: pathlib.Path, rows: int, form: Format) -> pathlib.Path:
    file = folder / f"{rows}.{form.suffix}"
    if not file.exists():
        sizes = {"c": 8, "r": 11, "d": 7, "a": 4}
        picks = {name: f"floor({size} * (hash(i, '{name}') % 9973 / 9973) ** 2)::INT" for name, size in sizes.items()}
        draft = file.with_name(f"draft.{form.suffix}")
        query = f"SELECT {form.columns} FROM ({REVIEWS.format(rows=rows, **picks)})"
        execute(python, "-c", RUN_SQL, f"COPY ({query}) TO {literal(draft)}")
        draft.rename(file)
    return file


def repeat_log(python: pathlib.Path, file: pathlib.Path) -> pathlib.Path:
    """One file with the same rows again and again."""
    long = file.with_name(f"long.{file.name}")
    if file.suffix == ".parquet":
        execute(python, "-c", RUN_SQL, f"COPY (FROM read_parquet([{f'{literal(file)},' * TIMES}])) TO {literal(long)}")
        return long
    with long.open("wb") as output, file.open("rb") as rows:
        header = rows.readline() if file.suffix == ".csv" else b""
        output.write(header)
        for _ in range(TIMES):
            rows.seek(len(header))
            shutil.copyfileobj(rows, output, 1 << 20)
    return long


def duckdb(python: pathlib.Path, file: pathlib.Path, form: Format) -> Usage:
    output, _, megabytes = execute(python, "-c", RUN_SQL, form.count.format(file=literal(file)))
    result = json.loads(output)
    return Usage(result["seconds"], megabytes, result["rows"][0])


def mantic(file: pathlib.Path, form: Format) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "mantic.toml").write_text(form.configuration)
        output, seconds, megabytes = execute(MANTIC, "flows", "-C", folder, "ingest", file, "--format", "json")
    result = json.loads(output)
    return Usage(seconds, megabytes, [result["days"], result["tuples"], result["rows"]])


def best(usages: list[Usage]) -> Usage:
    """Other work on the machine only ever adds time."""
    seconds, megabytes = min(it.cpu_seconds for it in usages), max(it.megabytes for it in usages)
    return Usage(seconds, megabytes, usages[0].days_tuples_rows)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--repeat", type=int, default=2, help="runs of each, of which the fastest counts")
    parser.add_argument("--data", type=pathlib.Path, default="target/ingest-benchmark", help="kept for the next run")
    parser.add_argument("--only", choices=[form.suffix for form in FORMATS], help="measure one format")
    args = parser.parse_args()
    folder = args.data.resolve()
    python = install_duckdb(folder)

    misses = []
    print("| Format | File, MB | mantic, CPU s | DuckDB, CPU s | Ratio | mantic, MB | DuckDB, MB ", end="")
    print(f"| {TIMES} times the rows: CPU s | MB |\n" + "| --- " * 9 + "|")
    for form in (form for form in FORMATS if args.only in (None, form.suffix)):
        file = write_log(python, folder, args.rows, form)
        runs = [(mantic(file, form), duckdb(python, file, form)) for _ in range(args.repeat)]
        ours, theirs = best([run[0] for run in runs]), best([run[1] for run in runs])
        long_file = repeat_log(python, file)
        long = mantic(long_file, form)
        long_file.unlink()
        ratio = ours.cpu_seconds / theirs.cpu_seconds
        print(
            f"| {form.name} | {file.stat().st_size / 1e6:,.0f} | {ours.cpu_seconds:.2f} | {theirs.cpu_seconds:.2f} "
            f"| {ratio:.2f} | {ours.megabytes:.0f} | {theirs.megabytes:.0f} "
            f"| {long.cpu_seconds:.1f} | {long.megabytes:.0f} |",
            flush=True,
        )
        days, tuples, rows = theirs.days_tuples_rows
        checks = {
            "counts": ours.days_tuples_rows == [days, tuples, rows],
            "counts of the long log": long.days_tuples_rows == [days, tuples, rows * TIMES],
            "time": ratio <= form.most_ratio,
            "memory": ours.megabytes < MOST_MEGABYTES,
            "linear time": long.cpu_seconds <= MOST_TIME_PER_ROW * TIMES * ours.cpu_seconds,
            "constant memory": long.megabytes <= MOST_MEMORY * ours.megabytes,
        }
        misses += [f"{form.name}: {name}" for name, is_met in checks.items() if not is_met]
    for miss in misses:
        print(f"missed: {miss}", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

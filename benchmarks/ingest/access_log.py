#!/usr/bin/env python3
"""Measures `mantic flows ingest` of an access log beside DuckDB, on Linux. Run it from the project's root.

It fails if mantic takes over twice DuckDB's CPU time, if its memory grows with the log, or if their counts differ.
"""

import pathlib
import sys

from against_duckdb import MOST_MEMORY, RUN_SQL, Format, best, duckdb, execute, install_duckdb, literal, mantic
from common.options import parser_for

# Simulated orders of 30 days, each with six requests that lie 500 lines apart, in the combined format.
LINES = """
SELECT format('10.{{}}.{{}}.{{}} - - [{{}} +0000] "{{}} HTTP/1.1" {{}} {{}} "https://shop.example.org/" "{{}}"',
    client // 65536, client // 256 % 256, client % 256,
    strftime(TIMESTAMP '2024-03-01' + to_milliseconds(i * (30 * 86400000::BIGINT // {rows})), '%d/%b/%Y:%H:%M:%S'),
    ['GET /static/app.css', 'GET /api/products?page=' || id % 7, 'POST /api/orders', 'GET /api/orders/' || id,
        'POST /api/orders/' || id || '/pay', 'POST /api/orders/' || id || '/pay'][1 + step],
    [200, 200, 201, 200, 200, 409][1 + step], 100 + hash(i) % 900,
    'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0')
FROM (SELECT *, id % 1000000 AS client
    FROM (SELECT i, 1 + i // 3000 * 500 + i % 500 AS id, i // 500 % 6 AS step FROM range({rows}) AS numbers(i)))
"""

# DuckDB is told the routes, and does not follow an order from one request to the next, as mantic does.
COUNT = r"""
SELECT count(DISTINCT day), count(DISTINCT (request, status)) FILTER (request NOT LIKE '%.css'), sum(n)::BIGINT
FROM (SELECT strptime(time, '[%d/%b/%Y:%H:%M:%S')::DATE AS day,
        regexp_replace(split_part(split_part(line, ' HTTP', 1), '?', 1), '/\d+', '/id') AS request,
        status, count(*) AS n
    FROM read_csv({file}, delim = ' ', quote = '"', header = false, auto_detect = false, columns = {{
        client: 'TEXT', ident: 'TEXT', user: 'TEXT', time: 'TEXT', zone: 'TEXT', line: 'TEXT', status: 'INT',
        bytes: 'TEXT', referer: 'TEXT', agent: 'TEXT'}})
    GROUP BY ALL)
"""
FORMAT = Format("Access log", "log", "", 2, count=COUNT)


def write_log(python: pathlib.Path, folder: pathlib.Path, rows: int) -> pathlib.Path:
    file = folder / f"{rows}.log"
    if not file.exists():
        draft = folder / "draft.log"
        options = "FORMAT csv, HEADER false, QUOTE '', DELIMITER '\t'"
        execute(python, "-c", RUN_SQL, f"COPY ({LINES.format(rows=rows)}) TO {literal(draft)} ({options})")
        draft.rename(file)
    return file


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--times", type=int, default=10, help="the long log has so many times the rows")
    parser.add_argument("--data", type=pathlib.Path, default="target/ingest-benchmark", help="kept for the next run")
    args = parser.parse_args()
    folder = args.data.resolve()
    python = install_duckdb(folder)
    file = write_log(python, folder, args.rows)
    runs = [(mantic(file, FORMAT), duckdb(python, file, FORMAT)) for _ in range(2)]
    ours, theirs = best([run[0] for run in runs]), best([run[1] for run in runs])
    print(f"{file.stat().st_size / 1e6:,.0f} MB\nmantic: {ours}\nDuckDB: {theirs}", flush=True)
    long_file = write_log(python, folder, args.rows * args.times)
    long = mantic(long_file, FORMAT)
    long_file.unlink()
    print(f"mantic, {args.times} times the rows: {long}")
    checks = {
        "counts": ours.days_tuples_rows == theirs.days_tuples_rows,
        "time": ours.cpu_seconds <= FORMAT.most_ratio * theirs.cpu_seconds,
        "constant memory": long.megabytes <= MOST_MEMORY * ours.megabytes,
    }
    for name in (name for name, is_met in checks.items() if not is_met):
        print(f"missed: {name}", file=sys.stderr)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

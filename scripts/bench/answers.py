"""Checks what a contender wrote, against the known counts and the first contender's rows."""

import json
import subprocess
from pathlib import Path
from typing import Any

from shapes import Shape

UNCHECKED = {"gnu-sort", "gzip -dc"}
DELTA_JOBS = {"pipeline", "diff", "both", "bounded", "split"}


def first_row(query: str) -> list[Any]:
    printed = subprocess.check_output(["duckdb", "-json", "-c", query], text=True)
    return list(json.loads(printed)[0].values())


def rows_of(path: str) -> str:
    options = "header=true, all_varchar=true, delim=',', quote='\"', hive_partitioning=false"
    return f"read_csv('{path}', {options}, max_line_size=4000000)"


def has_leads(wanted: dict[str, int]) -> bool:
    """So many rows start with each word, and there are no others."""
    counts = ", ".join(f"count(*) FILTER (#1 = '{word}')" for word in wanted)
    found = first_row(f"SELECT {counts}, count(*) FROM {rows_of('out.csv')}")
    return found == [*wanted.values(), sum(wanted.values())]


def is_in_order(shape: Shape) -> bool:
    keys = f"SELECT [{', '.join(shape.key)}] AS k FROM {rows_of('out.csv')}"
    pairs = f"SELECT k, lag(k) OVER () AS before FROM ({keys})"
    return first_row(f"SELECT count(*) FROM ({pairs}) WHERE k <= before") == [0]


def has_same_rows(path: str, first: Path) -> bool:
    digest = str(first_row(f"SELECT count(*), sum(hash(*COLUMNS(*))) FROM {rows_of(path)}"))
    if not first.exists():
        first.write_text(digest)
    return first.read_text() == digest


def is_right(job: str, name: str, shape: Shape, counts: list[int], digest: Path) -> bool:
    insert, update, delete, unchanged = counts
    if name in UNCHECKED:
        return True
    if name == "qsv":
        return has_leads({"+": insert + update, "-": delete + update})
    if job == "show":
        return str(insert + update + unchanged) in Path("out.csv").read_text()
    if job == "applysql":
        staged = subprocess.check_output(["grep", "-c", "^I\t", "out.csv"])
        return int(staged) == insert + update + unchanged
    if job in DELTA_JOBS and not has_leads({"insert": insert, "update": update, "delete": delete}):
        return False
    if job == "sort" and not is_in_order(shape):
        return False
    return has_same_rows("parts/**/*.csv" if job == "partition" else "out.csv", digest)

"""The source of `customers` as vendors write it, beside the clean file, in a diff and alone."""

import json
import os
import shlex
from pathlib import Path

from jobs import duckdb
from racing import Race, Track, ask, shell
from shapes import SIDES, Shape, scan, truth

TYPED = "--as amount:num,modified:time"
ROWS = scan("source.csv")
GERMAN = (
    "* REPLACE (translate(format('{:,}', floor(amount::decimal(12,2))::int) || '.'"
    " || right(amount::decimal(12,2)::text, 2), ',.', '.,') AS amount,"
    " strftime(modified::timestamp, '%d.%m.%Y %H:%M:%S') AS modified)"
)
DECOMPRESSORS = {"zst": "zstd", "xz": "xz -1", "bz2": "bzip2"}


def write_fixed(names: list[str]) -> list[int]:
    longest = ", ".join(f"greatest(max(length({c})), {len(c)})" for c in names)
    shell(duckdb(f"SELECT {longest} FROM {ROWS}", to="'widths' (HEADER false)"))
    widths = dict(zip(names, map(int, Path("widths").read_text().split(",")), strict=True))
    padded = " || ".join(f"rpad(coalesce({c}, ''), {w}, ' ')" for c, w in widths.items())
    header = "".join(c.ljust(w) for c, w in widths.items())
    shell(duckdb(f'SELECT {padded} AS "{header}" FROM {ROWS}', to="'fixed.txt' (QUOTE '')"))
    return list(widths.values())


def write_forms(names: list[str]) -> dict[str, str]:
    """Each form's options and file."""
    shell(duckdb(f"SELECT {GERMAN} FROM {ROWS}", to="'german.csv' (DELIMITER ';')"))
    shell(duckdb(f"FROM {ROWS}", to=r"'escaped.csv' (ESCAPE '\')"))
    shell("cat source.csv <(echo END) >trailer.csv && sed 's/$/,/' source.csv >trailing.csv")
    part = shlex.quote("{ head -1 source.csv; cat; } >parts/$FILE")
    shell(f"mkdir -p parts && tail -n +2 source.csv | split -d -a 3 -n r/1000 --filter {part}")
    widths = ",".join(map(str, write_fixed(names)))
    return {
        "clean": "source.csv",
        "trailer": "--source-trailer END trailer.csv",
        "trailing delimiter": "trailing.csv",
        "escapes": r"--source-escape '\' escaped.csv",
        "fixed width": f"--source-widths {widths} fixed.txt",
        "1,000 files": "parts",
        "clean, typed": f"{TYPED} source.csv",
        "German, typed": f"{TYPED} german.csv",
    }


def has_true_counts(name: str) -> bool:
    """Fixed width cannot tell NULL from an empty value, nor keep spaces at a value's ends."""
    stats = json.loads(Path("stats.json").read_text())
    counts = [stats[op] for op in ("insert", "update", "delete")]
    return counts[::2] == truth()[:3:2] and (name == "fixed width" or counts[1] == truth()[1])


def has_every_row(_: str) -> bool:
    return ask("wc -l <out.csv") == ask("wc -l <source.csv")


def forms(shape: Shape, track: Track) -> None:
    shell("mkdir -p forms && cp truth forms")
    for side in SIDES:
        one_line = "* REPLACE (replace(address, chr(10), ' ') AS address)"
        shell(duckdb(f"SELECT {one_line} FROM {scan(f'{side}.csv')}", to=f"'forms/{side}.csv'"))
    os.chdir("forms")
    diffs = {
        name: f"dl-diff -k id --stats stats.json {source} target.csv"
        for name, source in write_forms(shape.names).items()
    }
    for names in (list(diffs)[:-2], list(diffs)[-2:]):
        track.run("diff", {n: diffs[n] for n in names}, names[1:], "true", has_true_counts)
    german = (
        "read_csv('german.csv', decimal_separator=',', thousands='.',"
        " types={'amount': 'DECIMAL(12,2)'}, timestampformat='%d.%m.%Y %H:%M:%S')"
    )
    rivals = {
        f"{TYPED} german.csv": duckdb(f"FROM {german}"),
        "parts": duckdb(f"FROM {scan('parts/*')}"),
    }
    for ending, program in DECOMPRESSORS.items():
        shell(f"{program} <source.csv >source.csv.{ending}")
        rivals[f"source.csv.{ending}"] = f"{program} -d <source.csv.{ending} >out.csv"
    for source, rival in rivals.items():
        commands = {rival.split()[0]: rival, "derive": f"dl-derive {source} >out.csv"}
        track.run(source.split()[-1], commands, ["derive"], "rm -f out.csv", has_every_row)


FORMS: dict[str, Race] = {"forms": forms}

"""A load of `customers` in which 1% of the rows are bad, beside the same load with none."""

import csv
import json
from functools import partial
from pathlib import Path

from databases import Kind, MariaDB, Postgres, SQLite, ddl
from racing import Race, Track, shell
from shapes import Shape

RULES = (
    "PRIMARY KEY (id), UNIQUE (email), CHECK (amount > -1000000),"
    " FOREIGN KEY (country) REFERENCES countries (name)"
)


def spoil(names: list[str]) -> tuple[int, set[str]]:
    """Writes bad.csv, with each kind of fault in turn. Returns their number, and the countries."""
    column = names.index
    countries, spoiled = set(), 0
    with open("source.csv") as source, open("bad.csv", "w") as bad:
        rows, writer = csv.reader(source), csv.writer(bad, lineterminator="\n")
        writer.writerow(before := next(rows))
        for number, row in enumerate(rows, 1):
            countries.add(row[column("country")].replace("'", "''"))
            if number % 100 == 0:
                faults = [
                    ("last_name", ""),
                    ("amount", "-2000000"),
                    ("country", "Nowhere"),
                    ("email", before[column("email")]),
                    ("id", before[column("id")]),
                ]
                name, value = faults[spoiled % len(faults)]
                row[column(name)] = value
                spoiled += 1
            writer.writerow(before := row)
    return spoiled, countries


def rejects(kind: Kind, is_first: bool, shape: Shape, track: Track) -> None:
    database = kind(shape.names)
    spoiled, countries = spoil(shape.names)
    columns = ddl(text="varchar(100)", numeric="decimal(9,2)", boolean="char(1)")
    columns = columns.replace("last_name varchar(100)", "last_name varchar(100) NOT NULL")
    if kind is not Postgres:
        columns = columns.replace("timestamp", "datetime")
    prepare = database.sql(
        "DROP TABLE IF EXISTS t",
        "DROP TABLE IF EXISTS countries",
        "CREATE TABLE countries (name varchar(100) PRIMARY KEY)",
        "INSERT INTO countries VALUES " + ", ".join(f"('{name}')" for name in countries),
        f"CREATE TABLE t ({columns}, {RULES})",
    )
    load = f"dl-sync -t t --apply-deletes --stats stats.json '{{}}' '{database.url}'"
    if not is_first:
        analyze = database.sql("ANALYZE TABLE t" if kind is MariaDB else "ANALYZE t")
        prepare += f" && {load.format('target.csv')} && {analyze}"
    commands = {
        "clean": load.format("source.csv"),
        "1% bad": load.format("bad.csv") + " --reject rejects.csv 2>/dev/null",
    }

    def has_rejects(name: str) -> bool:
        found: int = json.loads(Path("stats.json").read_text())["reject"]
        return found == (0 if name == "clean" else spoiled)

    track.run(type(database).__name__, commands, ["1% bad"], prepare, has_rejects)
    shell(database.sql("DROP TABLE t", "DROP TABLE countries"))


REJECTING: dict[str, Race] = {
    f"rejects-{'first-' * is_first}{kind.__name__.lower()}": partial(rejects, kind, is_first)
    for kind in (Postgres, MariaDB, SQLite)
    for is_first in (False, True)
}

"""pairs.py TRIAL SOURCE TARGET...: loads from one kind of database into each of the others.

`convert` tries the conversions below, by dl-sync and by dl-migrate; `refuse` those that would lose
something; and `copy` every type of the cases, between equal schemas.
"""

import os
import sys
from collections import namedtuple
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path

import matrix
from cases import Case, read_cases
from engines import database, finish, run

DIALECTS = ("postgres", "mysql", "sqlite", "sqlserver")
TYPES = {
    "text": ("text", "longtext", "text", "nvarchar(max)"),
    "short text": ("varchar(3)", "varchar(3)", None, "nvarchar(3)"),
    "bytes": ("bytea", "varbinary(99)", "blob", "varbinary(99)"),
    "16 bytes": ("bytea", "binary(16)", "blob", "binary(16)"),
    "4 bits": ("bit(4)", "bit(4)", None, None),
    "8 bits": ("bit(8)", "bit(8)", None, None),
    "16 bits": (None, "bit(16)", None, None),
    "boolean": ("boolean", "boolean", "boolean", "bit"),
    "true boolean": ("boolean", None, None, None),
    "one bit": ("bit(1)", "bit(1)", None, "bit"),
    "uuid": ("uuid", "uuid", "uuid", "uniqueidentifier"),
    "integer": ("bigint", "bigint", "integer", "bigint"),
    "small integer": ("smallint", "smallint", None, "smallint"),
    "decimal": ("numeric(14,4)", "decimal(14,4)", "decimal(14,4)", "decimal(14,4)"),
    "cents": ("numeric(14,2)", "decimal(14,2)", None, "decimal(14,2)"),
    "money": ("money", None, None, "money"),
    "float": ("float8", "double", "real", "float"),
    "date": ("date", "date", "date", "date"),
    "time": ("time(3)", "time(3)", "time", "time(3)"),
    "stamp": ("timestamp(3)", "datetime(3)", "datetime", "datetime2(3)"),
    "instant": ("timestamptz(3)", "timestamp(3) NULL", None, "datetimeoffset(3)"),
    "json": ("jsonb", "json", "json", None),
}

UUID = "123e4567-e89b-12d3-a456-426614174000"
UUID_BYTES = bytes.fromhex(UUID.replace("-", ""))
TEXTS = ["", " a ", "007", "NULL", "\\x00ff", "a\"b'c,\\N\nd", "é😀", "\x01a"]
STAMPS = ["2021-01-01 00:00:00", "2024-02-29 23:59:59.123"]

# From, into, the values, and what they become if that is something else.
CONVERSIONS = [
    ("text", "text", TEXTS),
    ("text", "bytes", ["2024", "é", "\\x00"], [b"2024", "é".encode(), b"\\x00"]),
    ("text", "uuid", [UUID.upper()], [UUID]),
    ("text", "integer", ["42"], [42]),
    ("bytes", "bytes", [b"\0\xff", b"2024", b"\\x00"]),
    ("bytes", "text", [b"hello", "é".encode(), b"007"], ["hello", "é", "007"]),
    ("4 bits", "16 bits", [5, 15]),
    ("8 bits", "8 bits", [0, 10, 255]),
    ("8 bits", "integer", [10, 255]),
    ("integer", "8 bits", [10, 1, 255]),
    ("boolean", "boolean", [1, 0]),
    ("boolean", "integer", [1, 0]),
    ("boolean", "one bit", [1, 0]),
    ("one bit", "boolean", [1, 0]),
    ("integer", "boolean", [1, 0]),
    ("true boolean", "text", [1, 0], ["true", "false"]),
    ("uuid", "uuid", [UUID]),
    ("uuid", "16 bytes", [UUID], [UUID_BYTES]),
    ("16 bytes", "uuid", [UUID_BYTES], [UUID]),
    ("integer", "integer", [-(2**63), 2**63 - 1]),
    ("integer", "text", [42], ["42"]),
    ("integer", "decimal", [42]),
    ("decimal", "decimal", [Decimal("-9999999999.9999"), Decimal("0.0001")]),
    ("decimal", "integer", [2]),
    ("decimal", "float", [Decimal("0.1")], [0.1]),
    ("money", "decimal", [Decimal("1250.5"), Decimal("-0.01")]),
    ("decimal", "money", [Decimal("1250.5")]),
    ("float", "float", [0.1, 0.1 + 0.2, 1e100, -2.5e-10]),
    ("float", "decimal", [0.1], [Decimal("0.1")]),
    ("date", "date", ["1000-01-01", "9999-12-31"]),
    ("time", "time", ["00:00:00", "23:59:59.123"]),
    ("stamp", "stamp", STAMPS),
    ("stamp", "date", STAMPS[:1], ["2021-01-01"]),
    ("stamp", "instant", STAMPS),
    ("instant", "instant", STAMPS),
    ("instant", "stamp", STAMPS),
    ("json", "json", ['{"a": [1, "é"]}']),
]
# In SQLite, a column called BLOB or DATE converts nothing, so what is text may stay text.
KEPT_BY_SQLITE = {("text", "bytes"), ("uuid", "16 bytes"), ("stamp", "date")}

LOSSES = [
    ("bytes", "text", [b"a\xff"]),
    ("text", "short text", ["abcd"]),
    ("text", "16 bytes", ["a" * 17]),
    ("8 bits", "4 bits", [16]),
    ("integer", "small integer", [32768]),
    ("decimal", "cents", [Decimal("1.239")]),
    ("integer", "float", [2**53 + 1]),
    ("stamp", "date", STAMPS[1:]),
    ("bytes", "uuid", [b"\1\2"]),
]

Column = namedtuple("Column", "name source target given kept")


def declared(db, kind):
    lacks_it = db.kind == "mysql" and kind == "uuid"
    return None if lacks_it else TYPES[kind][DIALECTS.index(db.dialect)]


def literal(db, kind, value):
    if isinstance(value, bytes):
        return db.bytes(value.hex())
    if db.dialect == "postgres" and "bit" in kind:
        return f"{value}::{declared(db, kind)}"
    is_text = isinstance(value, str) or db.dialect == "postgres"
    return db.literal(str(value)) if is_text else repr(value) if kind == "float" else str(value)


def reading(db, kind):
    if db.dialect == "postgres":
        casts = {"money": "@::numeric", "instant": "@ AT TIME ZONE 'UTC'"}
        return "@::int" if "bit" in kind or kind == "boolean" else casts.get(kind, "@")
    if db.dialect == "sqlserver" and kind in ("uuid", "instant"):
        return "LOWER(CAST(@ AS char(36)))" if kind == "uuid" else "CAST(@ AS datetime2(3))"
    return db.reading(declared(db, kind))


def is_same(db, kind, printed, value):
    if printed is None or value is None:
        return printed is value
    if isinstance(value, bytes):
        forms = {"sqlite": "x'%s'", "sqlserver": "0x%s"}
        return printed.lower() == forms.get(db.dialect, "\\x%s") % value.hex()
    if not isinstance(value, str):
        return "'" not in printed and (float if kind == "float" else Decimal)(printed) == value
    if db.dialect == "sqlite" and kind == "bytes":
        return printed == db.literal(value) or is_same(db, kind, printed, value.encode())
    if db.dialect == "sqlite":
        return (printed.lower() if kind == "16 bytes" else printed) == db.literal(value)
    return (printed.removesuffix(".000") if ":" in value else printed) == value


def columns_for(source, target, conversions):
    kept_as_is = KEPT_BY_SQLITE if target.dialect == "sqlite" else ()
    return [
        Column(
            f"c{i:03}",
            start,
            end,
            given,
            kept[0] if kept and (start, end) not in kept_as_is else given,
        )
        for i, (start, end, given, *kept) in enumerate(conversions)
        if declared(source, start) and declared(target, end)
    ]


def creation(db, table, columns, side):
    cases = [Case(declared(db, getattr(each, side)), "", column=each.name) for each in columns]
    return matrix.creation(table, cases)


def at(values, row):
    return values[row] if row < len(values) else None


def fill(db, table, columns):
    """The last row is all NULL."""
    count = max(len(each.given) for each in columns) + 1
    cells = [[literal(db, each.source, value) for value in each.given] for each in columns]
    rows = (f"({i + 1}, {', '.join(at(own, i) or 'NULL' for own in cells)})" for i in range(count))
    db.sql(creation(db, table, columns, "source"), f"INSERT INTO {table} VALUES {', '.join(rows)}")
    return count


def transfer(program, table, source, target):
    if program == "dl-sync":
        return run(program, "-t", table, source.url, target.url)
    Path("plan.csv").write_text(f"TableName,Mode\n{table},mirror\n")
    return run(program, "plan.csv", "--from", source.url, "--to", target.url)


def load_twice(program, table, source, target):
    """dl-sync finds the table empty, and dl-migrate finds a row to update. Gives any fault."""
    seed = [f"INSERT INTO {table} (id) VALUES (1)"] if program == "dl-migrate" else []
    target.sql(f"DELETE FROM {table}", *seed)
    status, printed = transfer(program, table, source, target)
    if status:
        return f"is not loaded: {printed}"
    target.sql("DELETE FROM written")
    status, printed = transfer(program, table, source, target)
    is_quiet = program != "dl-sync" or "0 inserted, 0 updated, 0 deleted" in printed
    if status or not is_quiet or target.sql("SELECT id FROM written").strip():
        return f"a second run writes: {printed}"


def try_converting(source, target, columns):
    table, faults = next(matrix.TABLES), []
    count = fill(source, table, columns)
    target.sql(creation(target, table, columns, "target"), *target.watch(table))
    for program in ("dl-sync", "dl-migrate"):
        if fault := load_twice(program, table, source, target):
            return [f"{program}: {columns[0].source} into {columns[0].target}: {fault}"], False
        reads = [reading(target, each.target).replace("@", each.name) for each in columns]
        for i, row in zip(range(count), target.read(table, reads), strict=True):
            faults += [
                f"{program}: {each.source} into {each.target}: {at(each.given, i)} becomes {got}"
                for each, got in zip(columns, row, strict=True)
                if not is_same(target, each.target, got, at(each.kept, i))
            ]
    return faults, True


def convert(source, target):
    columns = columns_for(source, target, CONVERSIONS)
    faults = matrix.by_halves(lambda some: try_converting(source, target, some), columns)
    return faults, len(columns)


def refuse(source, target):
    columns, faults = columns_for(source, target, LOSSES), []
    is_unlimited = target.dialect in ("postgres", "sqlite")
    columns = [each for each in columns if not (is_unlimited and each.target == "16 bytes")]
    if target.dialect == "sqlite":  # any of its columns keeps a blob as it is
        columns = [each for each in columns if each.target != "date"]
        columns = [each for each in columns if (source.kind, each.source) != ("sqlite", "bytes")]
    for number, column in enumerate(columns):
        table, program = next(matrix.TABLES), ("dl-sync", "dl-migrate")[number % 2]
        fill(source, table, [column])
        target.sql(creation(target, table, [column], "target"))
        status, printed = transfer(program, table, source, target)
        rows = target.read(table, [reading(target, column.target).replace("@", column.name)])
        if status != 1 or column.name not in printed or rows:
            what = f"{column.source} into {column.target}: {column.given[0]}"
            faults.append(f"{program}: {what} is not refused by column: {rows} {printed}")
    return faults, len(columns)


def try_copying(source, target, cases):
    table, faults = next(matrix.TABLES), []
    source.sql(matrix.creation(table, cases))
    target.sql(matrix.creation(table, cases), *target.watch(table))
    rows = matrix.spread(cases, "keeps", "sync")
    matrix.write_rows(cases, rows)
    status, printed = matrix.load_file(source, table, "first", [])
    if status:
        return [f"{cases[0].title}: the source is not filled: {printed}"], False
    for program in ("dl-sync", "dl-migrate"):
        if fault := load_twice(program, table, source, target):
            return [f"{program}: {cases[0].title}: {fault}"], False
        found = matrix.differences(cases, rows, matrix.read(target, table, cases))
        faults += [f"{program}: {fault}" for fault in found]
    return faults, True


def copy(source, target):
    cases = [case for case in read_cases(source) if case.having("keeps", "sync")]
    for db in (source, target):
        db.sql(*dict.fromkeys(need for case in cases for need in case.needs))
    return matrix.by_halves(lambda some: try_copying(source, target, some), cases), len(cases)


def main(trial, source_kind, *target_kinds):
    faults, tried = [], 0
    with ExitStack() as stack:

        def made(kind, role):
            db = database(kind, f"dl_{os.getpid()}_{role}")
            db.create()
            stack.callback(db.drop)
            db.sql("CREATE TABLE written (id int)")
            return db

        source = made(source_kind, "source")
        for kind in target_kinds:
            attempt = {"convert": convert, "refuse": refuse, "copy": copy}[trial]
            found, count = attempt(source, made(kind, "target"))
            faults += [f"{source_kind} to {kind}, {fault}" for fault in found]
            tried += count
    finish(faults, tried)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""matrix.py KIND DATABASE TRIAL,... [LOAD,... [wrapped]]: tries every case, and lists the faults.

Values that should load go into one table together; only if that fails is each type tried alone.
To save time, the cases inside wrappers, and SQL Server's refusals, are shared out among the ways of
loading. DL_EVERY_CASE=1 tries each in every way.
"""

import itertools
import json
import os
import re
import sys
from pathlib import Path

from cases import WRAPPERS, read_cases, wrapped
from engines import database, finish, run, write_csv

LOADS = ("first", "later", "script")
ALLOWED_BY = {"keeps": [], "rounds": ["--round"], "cuts": ["--truncate"]}
NO_HELP = {"rounds": ["--truncate"], "cuts": ["--round"], "refuses": ["--round", "--truncate"]}
BAD_SCRIPT = r"ERROR 1064|Parse error|Incorrect syntax|\nLINE \d"
EVERY_CASE = os.environ.get("DL_EVERY_CASE")
TABLES = (f"t{number}" for number in itertools.count())

# The examples in "Datatypes In SQLite", the types of STRICT tables, and what programs declare.
SQLITE_USUAL = (
    "int,integer,tinyint,smallint,mediumint,bigint,unsigned big int,int2,int8,character,varchar,"
    "varying character,nchar,native character,nvarchar,text,clob,blob,,real,double,"
    "double precision,float,numeric,decimal,boolean,date,datetime,any,time,timestamp,string,guid,"
    "uuid,json,money"
)


def way_of(load):
    return "script" if load == "script" else "sync"


def prepare(db, cases):
    needs = dict.fromkeys(need for case in cases for need in case.needs)
    db.sql(*needs, "CREATE TABLE written (id int)")


def creation(table, cases):
    columns = ", ".join(f"{case.column} {case.declaration} DEFAULT NULL" for case in cases)
    return f"CREATE TABLE {table} (id int PRIMARY KEY, {columns})"


def read(db, table, cases):
    return db.read(table, [case.reads.replace("@", case.column) for case in cases])


def load_file(db, table, load, options):
    if load != "script":
        return run("dl-sync", "-t", table, "--stats", "stats.json", *options, "in.csv", db.url)
    options = ["--dialect", db.dialect, "-t", table, "-k", "id", "--op", "upsert", *options]
    status, printed = run("dl-applysql", *options, "-o", "in.sql", "in.csv")
    if status:
        return status, printed
    return run(*db.client(), given=Path("in.sql").read_bytes().decode(errors="surrogateescape"))


def spread(cases, verdict, way, shift=0):
    """Rows of values, in which each column has all its own and at least one NULL."""
    lists = [[*case.having(verdict, way), None] for case in cases]
    return [[own[(i + shift) % len(own)] for own in lists] for i in range(max(map(len, lists)))]


def write_rows(cases, rows):
    given = ([i, *(value and value.given for value in row)] for i, row in enumerate(rows, 1))
    write_csv("in.csv", [["id", *(case.column for case in cases)], *given])


def differences(cases, rows, found):
    if len(found) != len(rows):
        return [f"{cases[0].title}: {len(found)} rows of {len(rows)}"]
    return [
        f"{case.title}: {value and value.given[:80]} reads back as {got and got[:80]}"
        f", not {value and value.kept[:80]}"
        for row, got_row in zip(rows, found, strict=True)
        for case, value, got in zip(cases, row, got_row, strict=True)
        if got != (value and value.kept)
    ]


def changes():
    stats = json.loads(Path("stats.json").read_text())
    return stats["insert"] + stats["update"] + stats["delete"]


def try_loading(db, cases, verdict, load):
    """The faults, and whether each names its type. A later load also moves every value a row."""
    table, faults = next(TABLES), []
    seed = [] if load == "first" else [f"INSERT INTO {table} (id) VALUES (1)"]
    db.sql(creation(table, cases), *seed, *db.watch(table))
    for shift in (0,) if load == "first" else (0, 1):
        rows = spread(cases, verdict, way_of(load), shift)
        write_rows(cases, rows)
        status, printed = load_file(db, table, load, ALLOWED_BY[verdict])
        if status:
            return [f"{cases[0].title}: is not loaded: {printed}"], False
        faults += differences(cases, rows, read(db, table, cases))
    db.sql("DELETE FROM written")
    status, printed = load_file(db, table, load, ALLOWED_BY[verdict])
    written = db.sql("SELECT id FROM written").split()
    if status or written or (load != "script" and changes()):
        again = [rows[int(each) - 1][0] for each in written]
        again = [each and each.given[:40] for each in again]
        return [*faults, f"{cases[0].title}: a second run writes {again}: {printed}"], False
    return faults, True


def by_halves(trial, cases):
    faults, are_named = trial(cases)
    if are_named or len(cases) == 1:
        return faults
    half = len(cases) // 2
    apart = by_halves(trial, cases[:half]) + by_halves(trial, cases[half:])
    return apart or [f"only together, {len(cases)} types from {faults[-1]}"]


def loads(db, cases, verdict, load):
    cases = [case for case in cases if case.having(verdict, way_of(load))]
    if not cases:
        return [], 0
    faults = by_halves(lambda some: try_loading(db, some, verdict, load), cases)
    count = sum(len(case.having(verdict, way_of(load))) for case in cases)
    return list(dict.fromkeys(faults)), count


def is_named(printed, case, load, options):
    """In a script, the server may be the first to object, in its own words."""
    if load == "script" and "would not keep" not in printed:
        return not re.search(BAD_SCRIPT, printed)
    # Its words lack the column for a cast, which rounding and cutting take, and for a geometry.
    may_lack_column = options or "GEOMETRY" in printed
    return re.search(r"line 3\b", printed) and (may_lack_column or case.column in printed)


def refusals(db, trials, load):
    """Each value is on line 3, between a NULL and a good value. Every other one would update."""
    cases = list({case.column: case for case, _ in trials}.values())
    tables, faults = {}, []
    seed = [] if load == "first" else ["INSERT INTO {} (id) VALUES (10), (12)"]
    for start in range(0, len(cases), 20):
        table, some = next(TABLES), cases[start : start + 20]
        db.sql(creation(table, some), *(each.format(table) for each in seed))
        tables |= {case.column: table for case in some}
    for number, (case, value) in enumerate(trials):
        table, good = tables[case.column], case.having("keeps", way_of(load))
        rows = [[11, None], [12 + number % 2, value.given], [14, good[0].given if good else None]]
        write_csv("in.csv", [["id", case.column], *rows])
        is_bare = load == "later" or (load == "script" and number % 3)
        options = [] if is_bare else NO_HELP.get(value.verdict, [])
        status, printed = load_file(db, table, load, options)
        what = f"{case.title}: {value.given[:80]} {' '.join(options)}"
        if status == 0:
            got = read(db, f"(SELECT * FROM {table} WHERE id = {rows[1][0]}) one", [case])[0][0]
            if value.verdict != "either" or got != value.kept:
                faults.append(f"{what} is not refused, and reads back as {got and got[:80]}")
            db.sql(f"DELETE FROM {table}", *(each.format(table) for each in seed))
        elif status not in ((1, 3) if load == "script" else (1,)):
            faults.append(f"{what} gives status {status}: {printed}")
        elif not is_named(printed, case, load, options):
            faults.append(f"{what} is refused, but not by column and line: {printed}")
    for table in dict.fromkeys(tables.values()):
        some = [case for case in cases if tables[case.column] == table]
        if read(db, table, some) != [[None] * len(some)] * 2 * len(seed):
            faults.append(f"a refused run changed the table of {[case.title for case in some]}")
    return faults, len(trials)


def doubtful(cases, load, shares=1, share=0):
    values = [(case, value) for case in cases for value in case.values if value.verdict != "keeps"]
    if not EVERY_CASE:
        values = values[share::shares]
    return [(case, value) for case, value in values if way_of(load) in value.ways]


def mysql_types(db):
    """Whatever the server makes of each word in its help, its grammar and its plugins."""
    words = db.sql(
        "SELECT name FROM mysql.help_topic",
        "SELECT word FROM information_schema.keywords",
        "SELECT plugin_name FROM information_schema.plugins",
    ).upper()
    words = sorted(set(re.findall(r"(?m)^(\w+)(?: DATA TYPE)?$", words)))
    forms = (word + rest for word in words for rest in ("", "(1)", "('a')"))
    probes = (f"CREATE TABLE probe{i} (c {form}) ENGINE=MyISAM;\n" for i, form in enumerate(forms))
    run(*db.client("--force"), given="".join(probes))
    query = "SELECT data_type FROM information_schema.columns WHERE table_schema = database() AND "
    return (
        set(db.sql(f"{query} table_name {how} 'probe%'").split()) for how in ("LIKE", "NOT LIKE")
    )


def uncovered(db, cases):
    db.sql(creation("t", cases))
    if db.dialect == "postgres":
        listed = db.sql(
            "SELECT typname FROM pg_type t WHERE oid < 16384 AND typtype NOT IN ('p', 'c')"
            " AND NOT EXISTS (SELECT FROM pg_type WHERE typarray = t.oid)"
        ).split()
        covered = db.sql(
            "SELECT typname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
            " WHERE attrelid = 't'::regclass AND attnum > 1"
        ).split()
    elif db.dialect == "mysql":
        listed, covered = mysql_types(db)
    elif db.dialect == "sqlite":
        listed = SQLITE_USUAL.split(",")
        covered = [case.declaration.split("(")[0].lower() for case in cases]
    else:
        listed = db.sql("SELECT name FROM sys.types WHERE is_user_defined = 0").split()
        covered = [case.declaration.split("(")[0].split()[0] for case in cases]
        covered.append("timestamp")  # the server writes it, as types.bats shows
    faults = [f"{name} has no case" for name in sorted(set(listed) - set(covered))]
    faults += [f"{case.title} has no value" for case in cases if not case.values]
    if len(listed) < 25:
        faults.append(f"the server's list is too short to be whole: {listed}")
    return faults, len(listed)


def main(kind, name, trials, ways="", inside=""):
    db = database(kind, name)
    cases = read_cases(db)
    groups = [list(wrapped(cases, each)) for each in WRAPPERS] if inside else [cases]
    prepare(db, [case for group in groups for case in group])
    faults, tried, ways = [], 0, ways.split(",")
    rounds = itertools.product(trials.split(","), ways, enumerate(groups))
    for trial, load, (number, group) in rounds:
        if trial == "coverage":
            found = uncovered(db, group)
        elif trial == "refuses":
            shares = len(LOADS) * len(groups) if inside or kind == "sqlserver" else 1
            share = (LOADS.index(load) + len(LOADS) * number) % shares
            found = refusals(db, doubtful(group, load, shares, share), load)
        elif inside and not EVERY_CASE and load != ways[number % len(ways)]:
            continue
        else:
            found = loads(db, group, trial, load)
        faults += [f"{kind}, {load}, {trial}: {fault}" for fault in found[0]]
        tried += found[1]
    finish(faults, tried)


if __name__ == "__main__":
    main(*sys.argv[1:])

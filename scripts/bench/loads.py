"""The jobs that need a database. All but `staging` are for `customers` only."""

import os
from functools import partial
from pathlib import Path

from databases import PSQL, Database, Kind, MariaDB, Postgres, SQLite, ddl
from racing import Race, Track, ask, shell
from shapes import Shape


def race_to_source(
    database: Database, title: str, peers: dict[str, str], prepare: str, track: Track
) -> None:
    """Each contender must leave the table as the database's own loader makes it from the source."""
    wanted = database.digest_of_source()
    ours = f"dl-sync -t t --apply-deletes source.csv '{database.url}'"
    commands = {**peers, "sync": ours}
    track.run(title, commands, ["sync"], prepare, lambda _: database.digest() == wanted)


def sync(kind: Kind, shape: Shape, track: Track) -> None:
    """dl-sync beside staging the whole file and merging it."""
    database = kind(shape.names)
    title = type(database).__name__
    race_to_source(database, title, database.merges(), database.fill("target"), track)


def first_load(kind: Kind, shape: Shape, track: Track) -> None:
    """dl-sync into an empty table, beside the database's own bulk loader."""
    database = kind(shape.names)
    title = f"{type(database).__name__}, first load"
    race_to_source(database, title, {"bulk loader": database.bulk_load}, database.empty, track)


def export(kind: type[Postgres] | type[SQLite], shape: Shape, track: Track) -> None:
    database = kind(shape.names)
    shell(database.fill("source"))
    commands = {"client": database.export, "export": f"dl-export {database.url} -t t >out.csv"}
    same = "dl-diff -k id --as amount:num --exit-code source.csv out.csv"
    track.run(kind.__name__, commands, ["export"], "rm -f out.csv", lambda _: bool(ask(same)))


def staging(shape: Shape, track: Track) -> None:
    """New rows for a table that is not empty, on DL_SQLSERVER. Its only rival is --baseline."""
    server, key = os.environ["DL_SQLSERVER"], ",".join(shape.key)
    name = f"dl_bench_{os.getpid()}"
    url, sqlcmd = f"sqlserver://{server}/{name}", f"sqlcmd -b -S {server.replace(':', ',')}"
    columns = ddl(
        text="nvarchar(100)", numeric="decimal(12,2)", timestamp="datetime2(0)", boolean="char(1)"
    )
    renew = (
        f"DROP TABLE IF EXISTS t; CREATE TABLE t ({columns}, PRIMARY KEY ({key}));"
        f" INSERT INTO t ({key}) VALUES ({', '.join('-1' for _ in shape.key)})"
    )
    commands = {
        "connection": f"dl-sync -t t --partial source.csv {url}",
        "script": f"dl-applysql --dialect sqlserver -t t -k {key} --op insert source.csv"
        f" | {sqlcmd} -d {name}",
    }
    rules = "price:num" if "price" in shape.names else "amount:num,modified:time"
    same = (
        f"dl-export {url} -t t --where \"{shape.key[0]} <> '-1'\""
        f" | dl-diff -k {key} --as {rules} --exit-code source.csv -"
    )
    shell(f"{sqlcmd} -Q 'CREATE DATABASE {name}'")
    try:
        prepare = f"{sqlcmd} -d {name} -Q '{renew}'"
        track.run("staging", commands, list(commands), prepare, lambda _: bool(ask(same)))
    finally:
        shell(f"{sqlcmd} -Q 'DROP DATABASE {name}'")


def subscribers(shape: Shape, track: Track) -> None:
    """Ten targets in which 1% of the rows differ, beside reloading them in full.

    The state is from before that 1% of the source changed.
    """
    shell(f"{PSQL} -c 'CREATE DATABASE central' -c 'CREATE DATABASE stale'")
    for name in ("central", "stale"):
        shell(Postgres(shape.names, name).fill("source"))
    shell(f"{PSQL} -d stale -c 'UPDATE t SET amount = 0 WHERE id % 100 = 0' -c 'VACUUM ANALYZE t'")
    Path("mirror.csv").write_text("TableName,Mode\nt,mirror\n")
    names = [f"subscriber{i}" for i in range(10)]
    renew = " ".join(
        f"-c 'DROP DATABASE IF EXISTS {n}' -c 'CREATE DATABASE {n} TEMPLATE stale'" for n in names
    )
    reload = f"{PSQL} -1 -d % -c 'TRUNCATE t' -c '\\copy t from all'"
    ends = "--from postgresql:///central --to " + " ".join(f"postgresql:///{n}" for n in names)
    commands = {
        "truncate+copy": f"{PSQL} -d central -c '\\copy t to all' &&"
        f" printf '%s\\n' {' '.join(names)} |"
        f" xargs -P 4 -I % {reload}",
        "migrate": f"dl-migrate mirror.csv {ends}",
        "state": f"dl-migrate mirror.csv {ends} --state state",
    }
    wanted = Postgres(shape.names, "central").digest()

    def are_equal(_: str) -> bool:
        return all(Postgres(shape.names, name).digest() == wanted for name in names)

    central = f"{PSQL} -d central -c"
    prepare = (
        f"{PSQL} {renew} && rm -rf state && {commands['state']} --check;"
        f" {central} 'UPDATE t SET amount = amount WHERE id % 100 = 0' -c 'VACUUM t' -c CHECKPOINT"
    )
    track.run("subscribers", commands, ["migrate", "state"], prepare, are_equal)


def move(_: Shape, track: Track) -> None:
    """One customer's 100,000 rows, into a table of 1M rows and into one of 10M."""
    for name, first, last in (("node", 0, 99_999), ("small", 0, 999_999), ("large", 0, 9_999_999)):
        shell(
            f"{PSQL} -c 'CREATE DATABASE {name}' && {PSQL} -d {name} -c 'CREATE TABLE t AS"
            " SELECT id, id / 100000 AS customer, md5(id::text) AS note"
            f" FROM generate_series({first}, {last}) id'"
            " -c 'ALTER TABLE t ADD PRIMARY KEY (id)' -c 'CREATE INDEX ON t (customer)'"
            " -c 'VACUUM ANALYZE t'"
        )
    Path("plan.csv").write_text("TableName,WhereCriteria,NeedToDelete\nt,x.customer = ?,1\n")
    commands = {
        name: f"dl-migrate plan.csv --from postgresql:///node --to postgresql:///{name} --param 0"
        for name in ("small", "large")
    }

    def is_moved(name: str) -> bool:
        return (
            ask(f"psql -XAt -d {name} -c 'SELECT count(*) FROM t WHERE customer = 0'") == "100000"
        )

    track.run("move", commands, ["large"], f"{PSQL} -c CHECKPOINT", is_moved)


LOADS: dict[str, Race] = {
    "postgres": partial(sync, Postgres),
    "mariadb": partial(sync, MariaDB),
    "sqlite": partial(sync, SQLite),
    "first-postgres": partial(first_load, Postgres),
    "first-mariadb": partial(first_load, MariaDB),
    "first-sqlite": partial(first_load, SQLite),
    "export-postgres": partial(export, Postgres),
    "export-sqlite": partial(export, SQLite),
    **{job.__name__: job for job in (staging, subscribers, move)},
}

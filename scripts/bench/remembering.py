"""Loads of `customers` that read less than the whole table: with a state, or of a few rows."""

import os
from functools import partial

from databases import Database, Kind, MariaDB, Postgres, SQLite
from link import Link
from racing import Race, Track, ask, shell
from shapes import Shape

SYNC = "dl-sync -t t --apply-deletes"


def change_a_thousandth() -> None:
    """In a folder of its own, the source becomes the target with 0.1% of its rows changed."""
    shell("mkdir -p thousandth && cd thousandth && ln -sf ../ddl ../target.csv .")
    os.chdir("thousandth")
    shell("awk 'NR % 1000 == 0 { sub(/@/, \"x@\") } 1' target.csv >source.csv")


def primed(database: Database, url: str) -> str:
    return f"{database.fill('target')} && rm -rf state && {SYNC} --state state target.csv '{url}'"


def with_state(kind: Kind, is_slight: bool, shape: Shape, track: Track) -> None:
    """Beside staging the whole file and merging it, and beside ourselves with no state."""
    if is_slight:
        change_a_thousandth()
    database = kind(shape.names)
    wanted = database.digest_of_source()
    commands = database.merges() | {
        "sync": f"{SYNC} source.csv '{database.url}'",
        "state": f"{SYNC} --state state source.csv '{database.url}'",
    }
    prepare, title = primed(database, database.url), type(database).__name__
    track.run(title, commands, ["sync", "state"], prepare, lambda _: database.digest() == wanted)


def url_through(database: Database, megabits: float = 0, round_trip: float = 0) -> tuple[Link, str]:
    if isinstance(database, Postgres):
        link = Link(int(os.environ["DL_POSTGRES_PORT"]), megabits, round_trip)
        return link, f"postgresql://127.0.0.1:{link.port}/postgres"
    link = Link(int(os.environ["DL_MARIADB_PORT"]), megabits, round_trip)
    assert isinstance(database, MariaDB)
    database.add_network_user()
    return link, f"mariadb://bench@127.0.0.1:{link.port}/bench"


def bytes_read(kind: Kind, shape: Shape, _: Track) -> None:
    """What the server sends for a load in which 0.1% changed, against a full export."""
    change_a_thousandth()
    database = kind(shape.names)
    link, url = url_through(database)

    def received(command: str) -> int:
        link.received.value = 0
        shell(command)
        return int(link.received.value)

    shell(primed(database, url))
    whole = received(f"dl-export '{url}' -t t")
    load = f"{SYNC} --state state source.csv '{url}'"
    print(f"changed by us: {received(load) / whole:.2%} of {whole} bytes")
    shell(database.sql("UPDATE t SET amount = 0 WHERE id % 1000 = 7"))
    print(f"changed by others, and put right: {received(load) / whole:.2%}")


def slow_link(shape: Shape, track: Track) -> None:
    """PostgreSQL at 100 Mbit/s, with a round trip of 20 ms."""
    change_a_thousandth()
    database = Postgres(shape.names)
    wanted = database.digest_of_source()
    link, url = url_through(database, 100, 0.02)
    commands = {name: f"PGPORT={link.port} {merge}" for name, merge in database.merges().items()}
    commands["sync"] = f"{SYNC} source.csv '{url}'"
    commands["state"] = f"{SYNC} --state state source.csv '{url}'"
    prepare = primed(database, url)
    track.run(
        "slow link", commands, ["sync", "state"], prepare, lambda _: database.digest() == wanted
    )


def few_rows(kind: Kind, shape: Shape, track: Track) -> None:
    """Three changed rows into the whole table, beside the same into 1,000 of its rows."""
    database = kind(shape.names)
    shell("head -1001 target.csv >small.csv && head -4 target.csv >three.csv")
    shell("sed 's/@/x@/' three.csv >changed.csv")
    shell(f"{database.fill('small')} && {database.sql('ALTER TABLE t RENAME TO small')}")
    shell(database.fill("target"))
    load = f"dl-sync --partial -t {{}} {{}}.csv '{database.url}'"
    commands = {table: load.format(table, "changed") for table in ("small", "t")}
    prepare = " && ".join(load.format(table, "three") for table in commands)

    def is_loaded(table: str) -> bool:
        return ask(database.sql(f"SELECT count(*) FROM {table} WHERE email LIKE '%x@%'")) == "3"

    track.run("three rows", commands, ["t"], prepare, is_loaded)
    shell(database.sql("DROP TABLE small"))


def mariadb_pair(shape: Shape, track: Track) -> None:
    """One MariaDB table made to match another, beside pt-table-sync."""
    database = MariaDB(shape.names)
    wanted = database.digest_of_source()
    renamed = (
        "DROP DATABASE IF EXISTS central",
        "CREATE DATABASE central",
        "RENAME TABLE t TO central.t",
    )
    shell(database.sql(*renamed))
    central = database.url.replace("/bench?", "/central?")
    load = f"{SYNC} '{central}' '{database.url}'"
    commands = {
        "pt-table-sync": "pt-table-sync --execute --no-version-check --charset utf8mb4"
        f" S={os.environ['DL_MARIADB']},u=root,D=central,t=t D=bench,t=t || [ $? = 2 ]",
        "sync": load,
        "state": f"{load} --state state",
    }
    remember = f"{{ {load} --state state --check || [ $? = 3 ]; }}"
    prepare = f"{database.fill('target')} && rm -rf state && {remember}"
    track.run(
        "MariaDB", commands, ["sync", "state"], prepare, lambda _: database.digest() == wanted
    )


REMEMBERING: dict[str, Race] = {
    "slow-link": slow_link,
    "mariadb-pair": mariadb_pair,
}
for each in (Postgres, MariaDB, SQLite):
    name = each.__name__.lower()
    REMEMBERING[f"state-{name}"] = partial(with_state, each, False)
    REMEMBERING[f"state-slight-{name}"] = partial(with_state, each, True)
    REMEMBERING[f"few-{name}"] = partial(few_rows, each)
    if each is not SQLite:
        REMEMBERING[f"bytes-{name}"] = partial(bytes_read, each)

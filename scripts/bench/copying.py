"""A first copy of `customers` into an empty PostgreSQL database, beside pgloader."""

import os
from functools import partial

from databases import PSQL, Database, Kind, MariaDB, Postgres, SQLite
from racing import Race, Track, ask, shell
from shapes import Shape

NO_TLS = "sslmode=disable"  # for both, whose defaults differ


def source_for_pgloader(source: Database) -> str:
    if isinstance(source, SQLite):
        return f"sqlite://{os.path.abspath(source.url)}"
    if isinstance(source, Postgres):
        # With its default, it runs out of memory on a million rows.
        server = f"{os.environ['PGUSER']}@localhost:{os.environ['PGPORT']}"
        return f"--with 'prefetch rows = 10000' postgresql://{server}/postgres"
    assert isinstance(source, MariaDB)
    source.add_network_user()
    return f"mysql://bench@127.0.0.1:{os.environ['DL_MARIADB_PORT']}/bench"


def copy(kind: Kind, shape: Shape, track: Track) -> None:
    """Each makes the table and its key. pgloader chooses other types, so only some are compared."""
    source = kind(shape.names)
    shell(f"{source.fill('source')} && dl-migrate --init '{source.url}' >plan.csv")
    target = f"postgresql://{os.environ['PGUSER']}@localhost:{os.environ['PGPORT']}/copy?{NO_TLS}"
    pgloader = f"pgloader --quiet --root-dir $PWD/logs {source_for_pgloader(source)}"
    commands = {
        "pgloader": f"{pgloader} '{target}'",
        "migrate": f"dl-migrate plan.csv --create --from '{source.url}' --to '{target}'",
    }
    query = "SELECT concat(count(*), ' ', sum(id), ' ', sum(length(email))) FROM t"
    if kind is SQLite:
        wanted = ask(
            source.sql("SELECT count(*) || ' ' || sum(id) || ' ' || sum(length(email)) FROM t")
        )
    else:
        wanted = ask(source.sql(query))
    renew = f"{PSQL} -c 'DROP DATABASE IF EXISTS copy' -c 'CREATE DATABASE copy' -c CHECKPOINT"
    copied = Postgres(shape.names, "copy").sql(query)
    track.run(kind.__name__, commands, ["migrate"], renew, lambda _: ask(copied) == wanted)


COPYING: dict[str, Race] = {
    f"copy-{kind.__name__.lower()}": partial(copy, kind) for kind in (Postgres, MariaDB, SQLite)
}

"""The jobs that time what exact values cost. Both are for `customers` only."""

import os
import shlex
from pathlib import Path

from databases import PSQL, Database, MariaDB, Postgres, SQLite
from loads import race_to_source
from racing import BASELINE, Race, Track, shell
from shapes import SIDES, Shape

COLUMNS = "id bigint,profile jsonb,tags text[],scores int[]"
PROFILE = (
    "(SELECT row_to_json(p) FROM (SELECT last_name, first_name, middle_name, email, address,"
    " amount, active, modified, ARRAY[country, last_name] AS labels) p)"
)
TAGS = "ARRAY[first_name, last_name, country]"
SCORES = "ARRAY[id % 1000, length(email), length(address), floor(amount)]::int[]"
QUOTED_TAGS = f"(SELECT string_agg(COALESCE(to_json(e)::text, 'NULL'), ', ') FROM unnest({TAGS}) e)"
SPELLINGS = {
    "as printed": f"{PROFILE}::jsonb, {TAGS}, {SCORES}",
    "respelled": f"{PROFILE}, '{{' || {QUOTED_TAGS} || '}}', replace({SCORES}::text, ',', ', ')",
}


def jsonb(shape: Shape, track: Track) -> None:
    """A table of jsonb and arrays, beside COPY and MERGE, from files in each spelling."""
    for side in SIDES:
        shell(Postgres(shape.names).fill(side))
        for title, values in SPELLINGS.items():
            Path(title).mkdir(exist_ok=True)
            Path(title, "ddl").write_text(COLUMNS)
            copy = f"COPY (SELECT id, {values} FROM t) TO STDOUT (FORMAT csv)"
            shell(
                f"{{ echo id,profile,tags,scores; {PSQL} -c {shlex.quote(copy)}; }}"
                f" >'{title}/{side}.csv'"
            )
    for title in SPELLINGS:
        os.chdir(title)
        database = Postgres([column.split()[0] for column in COLUMNS.split(",")])
        race_to_source(
            database, f"jsonb {title}", database.merges(), database.fill("target"), track
        )
        os.chdir("..")


def race_scripts(database: Database, dialect: str, client: str, track: Track) -> None:
    builds = {"script": "dl-applysql"}
    if track.baseline:
        builds["script" + BASELINE] = shlex.quote(str(track.baseline / "dl-applysql"))
    deltas = {
        "daily delta": ("--apply-deletes delta.csv", database.fill("target")),
        "all inserts": ("--op insert source.csv", database.empty),
    }
    wanted = database.digest_of_source()
    for title, (options, prepare) in deltas.items():
        for name, program in builds.items():
            shell(f"{program} --dialect {dialect} -t t -k id -o '{name}.sql' {options}")
        Track(track.runs, None).run(
            f"{type(database).__name__}, {title}",
            {name: f"{client} <'{name}.sql'" for name in builds},
            ["script"],
            prepare,
            lambda _: database.digest() == wanted,
        )


def script(shape: Shape, track: Track) -> None:
    """Each client's time for a script that is already written. Its only rival is --baseline."""
    shell("dl-diff -k id -o delta.csv source.csv target.csv")
    race_scripts(Postgres(shape.names), "postgres", "psql -X", track)
    mariadb = MariaDB(shape.names)
    race_scripts(mariadb, "mysql", f"{mariadb.client} bench", track)
    race_scripts(SQLite(shape.names), "sqlite", "sqlite3 t.db", track)


EXACTNESS: dict[str, Race] = {"jsonb": jsonb, "script": script}

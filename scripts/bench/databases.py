"""Table t of `customers` in each database, and the ways to load it with that database's tools."""

import hashlib
import os
import shlex
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from racing import ask, shell

PSQL = "psql -qX -v ON_ERROR_STOP=1 -c 'SET client_min_messages = error'"
NULLABLE = "middle_name"  # the one column that has empty fields


def ddl(**types: str) -> str:
    """The pair's columns, with some of PostgreSQL's types replaced."""
    columns = (column.split() for column in Path("ddl").read_text().split(","))
    return ", ".join(f"{name} {types.get(kind, kind)}" for name, kind in columns)


class Database(ABC):
    """What returns a str is a shell command. A side is "source" or "target"."""

    url: str
    empty: str
    bulk_load: str  # of the source, into the empty table

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def each(self, template: str) -> str:
        return ", ".join(template.format(name) for name in self.names)

    @abstractmethod
    def sql(self, *statements: str) -> str:
        """Runs them."""

    @abstractmethod
    def fill(self, side: str) -> str:
        """Makes the table anew, with that side's rows."""

    @abstractmethod
    def merges(self) -> dict[str, str]:
        """Ways to stage the whole source, and then insert, update and delete what differs."""

    @abstractmethod
    def digest(self) -> bytes:
        """Of every value in the table."""

    def digest_of_source(self) -> bytes:
        """Fills the table from the source, for the digest that every load must end with."""
        shell(self.fill("source"))
        return self.digest()


Kind = Callable[[list[str]], Database]


class Postgres(Database):
    url = "postgresql://"
    bulk_load = f"{PSQL} -c '\\copy t from source.csv csv header'"
    export = f"{PSQL} -c '\\copy t to out.csv csv header'"

    def __init__(self, names: list[str], database: str = "postgres") -> None:
        super().__init__(names)
        self.psql = f"{PSQL} -d {database}"
        self.create = f"{self.psql} -c 'DROP TABLE IF EXISTS t' -c 'CREATE TABLE t ({ddl()})'"
        self.empty = f"{self.create} -c 'ALTER TABLE t ADD PRIMARY KEY (id)' -c CHECKPOINT"

    def sql(self, *statements: str) -> str:
        return f"{self.psql} -At " + " ".join(f"-c {shlex.quote(s)}" for s in statements)

    def fill(self, side: str) -> str:
        return (
            f"{self.create} -c '\\copy t from {side}.csv csv header'"
            " -c 'ALTER TABLE t ADD PRIMARY KEY (id)' -c 'VACUUM ANALYZE t' -c CHECKPOINT"
        )

    def merges(self) -> dict[str, str]:
        new, old = self.each("s.{}"), self.each("t.{}")
        merge = (
            f"MERGE INTO t USING s ON s.id = t.id WHEN MATCHED AND ({new}) IS DISTINCT FROM ({old})"
            f" THEN UPDATE SET {', '.join(f'{c} = s.{c}' for c in self.names[1:])}"
            f" WHEN NOT MATCHED THEN INSERT VALUES ({new})"
        )
        steps = [
            "SET work_mem = '1GB'; SET temp_buffers = '1GB'",
            "CREATE TEMP TABLE s (LIKE t)",
            "\\copy s from source.csv csv header",
            "ANALYZE s",
            merge,
            "DELETE FROM t WHERE NOT EXISTS (SELECT FROM s WHERE s.id = t.id)",
        ]
        return {"copy+merge": f"{PSQL} -1 " + " ".join(f"-c {shlex.quote(s)}" for s in steps)}

    def digest(self) -> bytes:
        query = "SELECT count(*), sum(hashtextextended(t::text, 0)::numeric) FROM t"
        return ask(f"{self.psql} -At -c '{query}'").encode()


def digest_of(command: str) -> bytes:
    with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE) as child:
        digest = hashlib.sha256()
        while child.stdout and (piece := child.stdout.read(1 << 20)):
            digest.update(piece)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return digest.digest()


class MariaDB(Database):
    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        socket = os.environ["DL_MARIADB"]
        self.url = f"mariadb://root@localhost/bench?socket={socket}"
        self.client = f"mariadb --no-defaults -N --quick -u root -S {socket} --local-infile"
        self.client += " --default-character-set=utf8mb4"
        shell(f"{self.client} -e 'CREATE DATABASE IF NOT EXISTS bench CHARSET utf8mb4'")
        self.columns = ddl(numeric="decimal(9,2)", timestamp="datetime", boolean="char(1)")
        self.columns += ", PRIMARY KEY (id)"
        self.empty = self.sql("DROP TABLE IF EXISTS t", f"CREATE TABLE t ({self.columns})")
        self.bulk_load = self.sql(self.load_data("source", "t"))

    def sql(self, *statements: str) -> str:
        return f"{self.client} bench -e {shlex.quote('; '.join(statements))}"

    def add_network_user(self) -> None:
        """Called bench, since root comes in only by the socket."""
        shell(self.sql("CREATE USER IF NOT EXISTS bench", "GRANT ALL ON bench.* TO bench"))

    def load_data(self, side: str, table: str) -> str:
        return (
            f"LOAD DATA LOCAL INFILE '{side}.csv' INTO TABLE {table} FIELDS TERMINATED BY ','"
            " OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES"
            f" ({self.each('{}').replace(NULLABLE, '@v')}) SET {NULLABLE} = NULLIF(@v, '')"
        )

    def fill(self, side: str) -> str:
        return f"{self.empty} && {self.sql(self.load_data(side, 't'), 'ANALYZE TABLE t')}"

    def merges(self) -> dict[str, str]:
        """The server does not write a row that the upsert leaves as it was."""
        return {
            f"load+upsert, {engine}": self.sql(
                f"CREATE TEMPORARY TABLE s ({self.columns}) ENGINE={engine}",
                self.load_data("source", "s"),
                "START TRANSACTION",
                "DELETE t FROM t LEFT JOIN s USING (id) WHERE s.id IS NULL",
                f"INSERT INTO t SELECT * FROM s ON DUPLICATE KEY UPDATE {self.each('{0} = s.{0}')}",
                "COMMIT",
            )
            for engine in ("InnoDB", "MyISAM")
        }

    def digest(self) -> bytes:
        return digest_of(self.sql("SELECT * FROM t ORDER BY id"))


class SQLite(Database):
    url = "t.db"
    export = "sqlite3 -csv -header t.db 'SELECT * FROM t' >out.csv"

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self.columns = ddl(boolean="char(1)")
        self.empty = "rm -f t.db && "
        self.empty += self.sql(f"CREATE TABLE t ({self.columns}, PRIMARY KEY (id))")
        self.bulk_load = self.sql(".import --csv --skip 1 source.csv t")

    def sql(self, *statements: str) -> str:
        roomy = "PRAGMA cache_size = -1000000; PRAGMA temp_store = MEMORY"
        return shlex.join(["sqlite3", "-bail", "t.db", roomy, *statements])

    def fill(self, side: str) -> str:
        nulls = f"UPDATE t SET {NULLABLE} = NULL WHERE {NULLABLE} = ''"
        return f"{self.empty} && {self.sql(f'.import --csv --skip 1 {side}.csv t', nulls)}"

    def merges(self) -> dict[str, str]:
        values = self.each("{}").replace(NULLABLE, f"NULLIF({NULLABLE}, '')")
        return {
            "import+upsert": self.sql(
                f"CREATE TEMP TABLE s ({self.columns})",
                ".import --csv --skip 1 --schema temp source.csv s",
                "BEGIN",
                "DELETE FROM t WHERE id NOT IN (SELECT id FROM s)",
                f"INSERT INTO t SELECT {values} FROM s WHERE true ON CONFLICT (id) DO UPDATE"
                f" SET {', '.join(f'{c} = excluded.{c}' for c in self.names[1:])}"
                f" WHERE ({self.each('t.{}')}) IS NOT ({self.each('excluded.{}')})",
                "COMMIT",
            )
        }

    def digest(self) -> bytes:
        """.import cannot make a NULL, so a first load is let off that."""
        values = self.each("quote({})").replace(NULLABLE, f"NULLIF({NULLABLE}, '')")
        return digest_of(self.sql(f"SELECT {values} FROM t ORDER BY id"))

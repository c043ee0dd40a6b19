"""Each kind of database, as its own client shows it."""

import os
import re
import subprocess
import sys
from pathlib import Path


def run(*command, given=""):
    """Its status, and all that it printed."""
    done = subprocess.run(
        command, input=encoded(given), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    return done.returncode, done.stdout.decode(errors="surrogateescape")


def encoded(text):
    return text.encode(errors="surrogateescape")


def write_csv(path, rows):
    def field(value):
        return "" if value is None else '"' + str(value).replace('"', '""') + '"'

    Path(path).write_bytes(encoded("".join(",".join(map(field, row)) + "\n" for row in rows)))


def finish(faults, tried):
    for fault in faults:
        print(ascii(fault)[1:-1].replace("\\\\", "\\")[:600])
    print(f"{len(faults)} faults in {tried} trials")
    sys.exit(1 if faults or not tried else 0)


class Database:
    strictly = ()  # the client's options for our own statements
    prelude = ""
    end = ";\n"
    dropping = ""

    def __init__(self, kind, name):
        self.kind, self.name = kind, name

    def create(self):
        type(self)(self.kind, self.always).sql(f"CREATE DATABASE {self.name}{self.creating}")

    def drop(self):
        type(self)(self.kind, self.always).sql(f"DROP DATABASE {self.name}{self.dropping}")

    def sql(self, *statements):
        script = self.prelude + "".join(each + self.end for each in statements)
        status, printed = run(*self.client(*self.strictly), given=script)
        if status:
            raise RuntimeError(f"{self.kind}: {printed}")
        return printed

    def read(self, table, expressions):
        """Rows of text and None, by id. They come in hex, so that no escape can mislead."""
        items = ", ".join(["id", *map(self.in_hex, expressions)])
        lines = self.sql(f"SELECT {items} FROM {table} ORDER BY id").splitlines()
        return [
            [
                None if each == "NULL" else bytes.fromhex(each).decode(errors="surrogateescape")
                for each in re.split("[|\t]", line)[1:]
            ]
            for line in lines
        ]

    def watch(self, table):
        """Statements after which each update of the table leaves a row in table `written`."""
        body = "INSERT INTO written VALUES (NEW.id)"
        body = f"BEGIN {body}; END" if self.dialect == "sqlite" else body
        return [f"CREATE TRIGGER {table}_watch AFTER UPDATE ON {table} FOR EACH ROW {body}"]

    def literal(self, text):
        return "'" + text.replace("'", "''") + "'"


class Postgres(Database):
    dialect, always, creating, dropping = "postgres", "postgres", "", " WITH (FORCE)"
    prelude = "SET timezone = UTC; SET client_min_messages = error; SET client_encoding = UTF8;\n"

    @property
    def strictly(self):
        direct = ["-h", os.environ["DL_POSTGRES"], "-p", os.environ["DL_POSTGRES_PORT"]]
        return [*direct, "-qAt", "-v", "ON_ERROR_STOP=1", "-P", "null=NULL"]

    @property
    def url(self):
        return f"postgresql:///{self.name}"

    def client(self, *options):
        return ["psql", "-X", *options, self.name]

    def reading(self, declaration):
        return "@"

    def in_hex(self, value):
        printed = f"encode(convert_to(format('%s', {value}), 'UTF8'), 'hex')"
        return f"CASE WHEN num_nulls({value}) = 0 THEN {printed} END"

    def watch(self, table):
        body = "BEGIN INSERT INTO written VALUES (NEW.id); RETURN NULL; END"
        return [
            f"CREATE OR REPLACE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS '{body}'",
            f"CREATE TRIGGER watch AFTER UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION watch()",
        ]

    def bytes(self, digits):
        return f"'\\x{digits}'"


class MySQL(Database):
    dialect, always, creating = "mysql", "mysql", " CHARSET utf8mb4"
    strictly = ("-N", "--default-character-set=utf8mb4")
    prelude = "SET sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES', time_zone = '+00:00';\n"

    @property
    def socket(self):
        return os.environ[f"DL_{self.kind.upper()}"]

    @property
    def url(self):
        return f"{self.kind}://root@localhost/{self.name}?socket={self.socket}"

    def client(self, *options):
        program = ["mariadb", "--no-defaults", "--skip-ssl"]
        if self.kind == "mysql":
            program = [f"{os.environ['DL_TOOLS']}/mysql/bin/mysql", "--no-defaults"]
        return [*program, "-u", "root", "-S", self.socket, *options, self.name]

    def reading(self, declaration):
        if re.search("binary|blob|vector", declaration):
            return "CONCAT('\\x', LOWER(HEX(@)))"
        return "@ + 0" if declaration.startswith("bit") else "@"

    def in_hex(self, value):
        return f"HEX(CAST({value} AS char CHARSET utf8mb4))"

    def bytes(self, digits):
        return f"x'{digits}'"


class SQLite(Database):
    dialect = "sqlite"
    strictly = ("-init", "/dev/null", "-bail", "-nullvalue", "NULL")
    prelude = "PRAGMA synchronous = OFF;\n"

    @property
    def url(self):
        return f"{self.name}.db"

    def create(self):
        self.sql("VACUUM")

    def drop(self):
        os.remove(self.url)

    def client(self, *options):
        return ["sqlite3", *options, self.url]

    def reading(self, declaration):
        return "NULLIF(quote(@), 'NULL')"

    def in_hex(self, value):
        return f"CASE WHEN {value} IS NOT NULL THEN hex({value}) END"

    def bytes(self, digits):
        return f"x'{digits}'"


class SQLServer(Database):
    dialect, always, creating = "sqlserver", "master", ""
    strictly = ("-b", "-h", "-1", "-W", "-s", "~")
    prelude, end = "SET NOCOUNT ON\nGO\n", "\nGO\n"

    @property
    def url(self):
        return f"sqlserver://{os.environ['DL_SQLSERVER']}/{self.name}"

    def client(self, *options):
        server = os.environ["DL_SQLSERVER"].replace(":", ",")
        program = f"{os.environ['DL_TOOLS']}/sqlcmd/bin/sqlcmd"
        return [program, "-S", server, "-d", self.name, *options]

    def reading(self, declaration):
        """The mark, and the room for bytes, keep the client from trimming."""
        if re.search("binary|image", declaration):
            return "CAST(@ AS varbinary(200))"
        is_text = re.search("char|text|sysname|xml|variant", declaration)
        return "CAST(@ AS nvarchar(max)) + N'¶'" if is_text else "@"

    def read(self, table, expressions):
        printed = self.sql(f"SELECT id, {', '.join(expressions)}, 'END' FROM {table} ORDER BY id")
        return [
            [
                None if each in ("NULL", "0xNULL") else each.removesuffix("¶")
                for each in row.split("~")[1:]
            ]
            for row in printed.split("~END")[:-1]
        ]

    def watch(self, table):
        body = "SET NOCOUNT ON; INSERT INTO written SELECT id FROM inserted"
        return [f"CREATE TRIGGER {table}_watch ON {table} AFTER UPDATE AS BEGIN {body}; END"]

    def literal(self, text):
        return ("" if text.isascii() else "N") + super().literal(text)

    def bytes(self, digits):
        return f"0x{digits}"


def database(kind, name):
    engines = {"postgres": Postgres, "sqlite": SQLite, "sqlserver": SQLServer}
    return engines.get(kind, MySQL)(kind, name)

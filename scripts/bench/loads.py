"""The jobs that need a database or a cluster. They are for `customers` only."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

from racing import race, report, shell
from shapes import Shape, truth

PSQL = "psql -qX -v ON_ERROR_STOP=1 -c 'SET client_min_messages = error'"
CLUSTER = "local-cluster[2,1,1024]"

SPARK_SQL = """
import sys
from pyspark.sql import SparkSession, functions as f
spark = SparkSession.builder.master(sys.argv[1]).config("spark.ui.enabled", False).getOrCreate()
spark.sparkContext.setLogLevel("OFF")
s, t = (spark.read.csv(side, header=True, multiLine=True, escape='"') for side in ("new", "old"))
gone = s["id"].isNull()
op = f.when(gone, "delete").when(t["id"].isNull(), "insert").otherwise("update").alias("_op")
values = [f.when(gone, t[c]).otherwise(s[c]).alias(c) for c in s.columns]
same = f.struct(*[s[c] for c in s.columns]).eqNullSafe(f.struct(*[t[c] for c in s.columns]))
delta = s.join(t, s["id"] == t["id"], "full").where(~same).select(op, *values)
delta.write.csv("delta", escape='"')
"""


def ask(command: str) -> str:
    return subprocess.check_output(command, shell=True, text=True).strip()


def ddl() -> str:
    return Path("ddl").read_text().strip()


def fill(side: str, database: str = "postgres") -> str:
    return (
        f"{PSQL} -d {database} -c 'DROP TABLE IF EXISTS t' -c 'CREATE TABLE t ({ddl()})'"
        f" -c '\\copy t from {side}.csv csv header' -c 'ALTER TABLE t ADD PRIMARY KEY (id)'"
        " -c 'VACUUM ANALYZE t' -c CHECKPOINT"
    )


def digest(database: str = "postgres") -> str:
    query = "SELECT count(*), sum(hashtextextended(t::text, 0)::numeric) FROM t"
    return ask(f"psql -XAt -d {database} -c '{query}'")


def postgres(shape: Shape, runs: int) -> None:
    """dl-sync beside staging the whole file and merging it."""
    new, old = (", ".join(f"{side}.{c}" for c in shape.names) for side in "st")
    merge = (
        f"{PSQL} -1 -c \"SET work_mem = '1GB'; SET temp_buffers = '1GB'\""
        " -c 'CREATE TEMP TABLE s (LIKE t)' -c '\\copy s from source.csv csv header' -c 'ANALYZE s'"
        f" -c 'MERGE INTO t USING s ON s.id = t.id"
        f" WHEN MATCHED AND ({new}) IS DISTINCT FROM ({old})"
        f" THEN UPDATE SET {', '.join(f'{c} = s.{c}' for c in shape.names[1:])}"
        f" WHEN NOT MATCHED THEN INSERT VALUES ({new})'"
        " -c 'DELETE FROM t WHERE NOT EXISTS (SELECT FROM s WHERE s.id = t.id)'"
    )
    shell(fill("source"))
    wanted = digest()
    commands = {
        "copy+merge": merge,
        "sync": "dl-sync -t t --apply-deletes source.csv postgresql://",
    }
    report("postgres", race(commands, runs, fill("target"), lambda _: digest() == wanted), ["sync"])


def export(_: Shape, runs: int) -> None:
    shell(fill("source"))
    commands = {
        "psql": f"{PSQL} -c '\\copy t to out.csv csv header'",
        "export": "dl-export postgresql:// -t t >out.csv",
    }
    same = "dl-diff -k id --exit-code source.csv out.csv"
    report("postgres", race(commands, runs, "rm -f out.csv", lambda _: bool(ask(same))), ["export"])


def first_load(_: Shape, runs: int) -> None:
    """dl-sync into an empty table, beside each database's own bulk loader."""
    table = f"DROP TABLE IF EXISTS t; CREATE TABLE t ({ddl()}, PRIMARY KEY (id))"
    socket = os.environ["DL_MARIADB"]
    mariadb = f"mariadb --no-defaults -N -u root -S {socket} --local-infile"
    shell(f"{mariadb} -e 'CREATE DATABASE IF NOT EXISTS bench CHARSET utf8mb4'")
    load_data = (
        "LOAD DATA LOCAL INFILE 'source.csv' INTO TABLE t FIELDS TERMINATED BY ','"
        " OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES"
    )
    as_mariadb = table.replace("numeric", "decimal(9,2)").replace("timestamp", "datetime")
    kinds = [
        ("postgres", f"{PSQL} -Atc", table, "\\copy t from source.csv csv header", "postgresql://"),
        ("sqlite", "sqlite3 t.db", table, ".import --csv --skip 1 source.csv t", "t.db"),
        (
            "mariadb",
            f"{mariadb} bench -e",
            as_mariadb.replace("boolean", "char(1)"),
            load_data,
            f"mariadb://root@localhost/bench?socket={socket}",
        ),
    ]
    insert, update, _delete, unchanged = truth()
    for name, client, create, bulk, url in kinds:

        def is_full(_: str, client: str = client) -> bool:
            return ask(f"{client} 'SELECT count(*) FROM t'") == str(insert + update + unchanged)

        commands = {
            "bulk loader": f"{client} {shlex.quote(bulk)}",
            "sync": f"dl-sync -t t source.csv '{url}'",
        }
        report(name, race(commands, runs, f"{client} '{create}'", is_full), ["sync"])


def subscribers(_: Shape, runs: int) -> None:
    """Ten targets in which 1% of the rows differ, beside two ways to reload them in full."""
    shell(f"{PSQL} -c 'CREATE DATABASE central' -c 'CREATE DATABASE stale'")
    shell(f"{fill('source', 'central')} && {fill('source', 'stale')}")
    shell(f"{PSQL} -d stale -c 'UPDATE t SET amount = 0 WHERE id % 100 = 0' -c 'VACUUM ANALYZE t'")
    Path("mirror.csv").write_text("TableName,Mode\nt,mirror\n")
    Path("reload.csv").write_text("TableName,NeedToDelete\nt,1\n")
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
        "NeedToDelete": f"dl-migrate reload.csv {ends}",
        "migrate": f"dl-migrate mirror.csv {ends}",
    }
    wanted = digest("central")
    results = race(
        commands, runs, f"{PSQL} {renew} -c CHECKPOINT", lambda _: digest(names[-1]) == wanted
    )
    report("subscribers", results, ["migrate"])


def move(_: Shape, runs: int) -> None:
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

    report("move", race(commands, runs, f"{PSQL} -c CHECKPOINT", is_moved), ["large"])


def spark(_: Shape, runs: int) -> None:
    """dl-spark beside Spark SQL's full join, on one cluster and eight files a side."""
    home = Path(os.readlink(ask("command -v duckdb"))).parents[2] / "spark"
    os.environ.update(
        JAVA_HOME=f"{home}/lib/jvm",
        PYSPARK_PYTHON=f"{home}/bin/python",
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_WORKER_DIR=os.path.abspath("workers"),
        PATH=f"{os.environ['PATH']}:{home}/bin",
    )
    shell("dl-partition -k email -n 8 -o new source.csv")
    shell("dl-partition -k amount -n 8 -o old target.csv")
    ours = f"-k id --source 'new/*' --target 'old/*' -o delta --master '{CLUSTER}'"
    ours += " --conf spark.ui.enabled=false"
    commands = {
        "spark-sql": f"$PYSPARK_PYTHON -c {shlex.quote(SPARK_SQL)} '{CLUSTER}' 2>/dev/null",
        "spark": f'$PYSPARK_PYTHON "$(command -v dl-spark)" {ours} 2>/dev/null',
    }

    def has_counts(_: str) -> bool:
        found = [
            int(ask(f"cat delta/part-* | grep -c ^{op},")) for op in ("insert", "update", "delete")
        ]
        return found == truth()[:3]

    report("customers", race(commands, runs, "rm -rf delta", has_counts), ["spark"])


LOADS: dict[str, Callable[[Shape, int], None]] = {
    job.__name__.replace("_", "-"): job
    for job in (postgres, export, first_load, subscribers, move, spark)
}

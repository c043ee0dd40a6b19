"""dl-spark on `customers`, on a cluster of local processes."""

import os
import shlex
from pathlib import Path

from racing import Race, Track, ask, shell
from shapes import Shape, truth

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


def spark(_: Shape, track: Track) -> None:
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

    track.run("customers", commands, ["spark"], "rm -rf delta", has_counts)


CLUSTERED: dict[str, Race] = {"spark": spark}

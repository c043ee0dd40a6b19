"""Each job on files: our command line, and each peer's. All of them write out.csv."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from racing import shell
from shapes import SIDES, Shape, scan

MEMORY_MB = 256

POLARS = """
import sys, polars as pl
key, compared, separator = sys.argv[1].split(","), sys.argv[2].split(","), sys.argv[3]
s, t = (pl.scan_csv(f, infer_schema=False, separator=separator) for f in sys.argv[4:])
names = s.collect_schema().names()
gone = pl.col(key[0]).is_null()
differs = pl.any_horizontal(pl.col(c).ne_missing(pl.col(c + "_right")) for c in compared)
op = (pl.when(gone).then(pl.lit("delete")).when(pl.col(key[0] + "_right").is_null())
      .then(pl.lit("insert")).otherwise(pl.lit("update")))
values = [pl.when(gone).then(pl.col(c + "_right")).otherwise(pl.col(c)).alias(c) for c in names]
s.join(t, on=key, how="full").filter(differs).select(op.alias("_op"), *values).sink_csv("out.csv")
"""

Commands = dict[str, str]


@dataclass
class Setting:
    shape: Shape
    inputs: set[str] = field(default_factory=set)  # the files that the job reads

    def path(self, name: str) -> str:
        self.inputs.add(f"{name}.csv")
        return f"{name}.csv"

    @property
    def key(self) -> str:
        rule = self.shape.rule and f":{self.shape.rule}"
        return "-k " + ",".join(name + rule for name in self.shape.key)

    @property
    def ignore(self) -> str:
        return self.shape.ignored and f"--ignore {self.shape.ignored}"

    @property
    def compared(self) -> list[str]:
        return [name for name in self.shape.names if name != self.shape.ignored]

    def table(self, name: str) -> str:
        options = {"gzip": ", compression='gzip'", "iconv": ", encoding='utf-16'"}
        return scan(f"{name}.csv", options.get(self.shape.recoding.split(" ")[0], ""))

    def same_key(self) -> str:
        ruled = {"num": "{}::bigint", "ci": "lower({})"}.get(self.shape.rule, "{}")
        return " AND ".join(f"{ruled} = {ruled}".format(f"s.{c}", f"t.{c}") for c in self.shape.key)


def duckdb(query: str, setup: str = "", to: str = "'out.csv'") -> str:
    ordered = "ORDER BY" in query
    script = f"{setup} SET preserve_insertion_order={ordered}; COPY ({query}) TO {to}"
    return f"duckdb -c {shlex.quote(script)}"


def delta_query(it: Setting, rows: str, new: str, old: str) -> str:
    gone, first = f"{new}{it.shape.key[0]} IS NULL", it.shape.key[0]
    op = f"CASE WHEN {gone} THEN 'delete' WHEN {old}{first} IS NULL THEN 'insert' ELSE 'update' END"
    values = ", ".join(f"if({gone}, {old}{c}, {new}{c}) AS {c}" for c in it.shape.names)
    differs = " OR ".join(f"{new}{c} IS DISTINCT FROM {old}{c}" for c in it.compared)
    return f"SELECT {op} AS _op, {values} FROM {rows} WHERE {differs}"


def duckdb_delta(it: Setting, setup: str = "") -> str:
    rows = f"{it.table('source')} s FULL JOIN {it.table('target')} t ON {it.same_key()}"
    return duckdb(delta_query(it, rows, "s.", "t."), f"SET max_expression_depth=9999; {setup}")


def delta_peers(it: Setting) -> Commands:
    """Each peer that can do the job as it stands."""
    shape, peers = it.shape, {"duckdb": duckdb_delta(it)}
    if shape.recoding == "gzip":
        peers["gzip -dc"] = (
            "gzip -dc <source.csv >/dev/null & gzip -dc <target.csv >/dev/null; wait"
        )
    if shape.recoding or shape.rule:
        return peers
    words = [POLARS, ",".join(shape.key), ",".join(it.compared), shape.delimiter]
    peers["polars"] = f"peer-python -c {shlex.join(words)} source.csv target.csv"
    if not shape.ignored and shape.in_same_order:
        positions = ",".join(str(shape.names.index(name)) for name in shape.key)
        options = "-k {0} --delimiter-left {1} --delimiter-right {1}".format(
            positions, shlex.quote(shape.delimiter)
        )
        peers["qsv"] = f"qsv diff {options} target.csv source.csv >out.csv"
    return peers


def sort_and_join(it: Setting, source: str, target: str) -> str:
    return f"dl-mergejoin {it.key} <(dl-sort {it.key} {source}) <(dl-sort {it.key} {target})"


def pipeline(it: Setting) -> Commands:
    joining = sort_and_join(it, it.path("source"), it.path("target"))
    ours = f"{joining} | dl-split {it.key} {it.ignore} >out.csv"
    return {**delta_peers(it), "pipeline": ours}


def diff(it: Setting) -> Commands:
    ours = f"dl-diff {it.key} {it.ignore} {it.path('source')} {it.path('target')} >out.csv"
    return {**delta_peers(it), "diff": ours}


def both(it: Setting) -> Commands:
    return {**pipeline(it), **diff(it)}


def bounded(it: Setting) -> Commands:
    ours = diff(it)["diff"].replace("dl-diff", f"dl-diff -S {MEMORY_MB}M -T .")
    return {"duckdb": duckdb_delta(it, f"SET memory_limit='{MEMORY_MB}MB';"), "bounded": ours}


def sort(it: Setting) -> Commands:
    """GNU sort sorts lines, not records, so it is a yardstick for speed alone."""
    fields = " ".join("-k{0},{0}".format(it.shape.names.index(c) + 1) for c in it.shape.key)
    return {
        "duckdb": duckdb(f"FROM {it.table('source')} ORDER BY {', '.join(it.shape.key)}"),
        "gnu-sort": f"LC_ALL=C sort -s -t, {fields} -S 8G {it.path('source')} >out.csv",
        "sort": f"dl-sort {it.key} {it.path('source')} >out.csv",
    }


def make_once(name: str, command: str) -> None:
    if not Path(f"{name}.csv").exists():
        shell(f"{command} -o {name}.csv")


def mergejoin(it: Setting) -> Commands:
    for side in SIDES:
        make_once(f"sorted-{side}", f"dl-sort {it.key} {side}.csv")
    first = it.shape.key[0]
    match = f"if(s.{first} IS NULL, 'target', if(t.{first} IS NULL, 'source', 'both'))"
    rows = f"{it.table('sorted-source')} s FULL JOIN {it.table('sorted-target')} t"
    inputs = f"{it.path('sorted-source')} {it.path('sorted-target')}"
    return {
        "duckdb": duckdb(f"SELECT s.*, {match}, t.* FROM {rows} ON {it.same_key()}"),
        "mergejoin": f"dl-mergejoin {it.key} {inputs} >out.csv",
    }


def split(it: Setting) -> Commands:
    make_once("joined", sort_and_join(it, "source.csv", "target.csv"))
    return {
        "duckdb": duckdb(delta_query(it, it.table("joined"), "", "Dest_")),
        "split": f"dl-split {it.key} {it.ignore} {it.path('joined')} >out.csv",
    }


def applysql(it: Setting) -> Commands:
    """DuckDB writes only the rows to be copied, so it is a yardstick for speed alone."""
    rows = r"'out.csv' (DELIMITER '\t', NULL '\N', HEADER false)"
    return {
        "duckdb": duckdb(f"SELECT 'I', * FROM {it.table('source')}", to=rows),
        "applysql": f"dl-applysql -t t {it.key} --op insert {it.path('source')} >out.csv",
    }


def show(it: Setting) -> Commands:
    return {
        "duckdb": duckdb(f"SELECT count(*), count(COLUMNS(*)) FROM {it.table('source')}"),
        "show": f"dl-show --summary {it.path('source')} >out.csv",
    }


def lookup(it: Setting) -> Commands:
    last = it.shape.names[-1]
    rows = f"{it.table('source')} s LEFT JOIN {it.table('target')} t ON {it.same_key()}"
    ours = f"dl-lookup {it.key} --add {last}=found --default found="
    return {
        "duckdb": duckdb(f"SELECT s.*, t.{last} AS found FROM {rows}"),
        "lookup": f"{ours} {it.path('source')} {it.path('target')} >out.csv",
    }


def partition(it: Setting) -> Commands:
    query = f"SELECT *, hash({', '.join(it.shape.key)}) % 16 AS part FROM {it.table('source')}"
    return {
        "duckdb": duckdb(query, to="'parts' (FORMAT csv, PARTITION_BY part)"),
        "partition": f"dl-partition {it.key} -n 16 -o parts {it.path('source')}",
    }


def derive(it: Setting) -> Commands:
    """For `customers` only."""
    query = (
        "SELECT *, lower(country) || ': ' || first_name AS label,"
        " amount::decimal(12,2) * 1.2 AS gross, year(modified::timestamp) AS year"
        f" FROM {it.table('source')} WHERE amount::decimal(12,2) > 10000"
    )
    miller = (
        "filter '$amount > 10000' then put '$label = tolower($country) . \": \" . $first_name;"
        ' $gross = fmtnum($amount * 1.2, "%.3f"); $year = substr($modified, 0, 3)\''
    )
    ours = (
        "--where 'amount > 10000' --set 'label=LOWER(country) + \": \" + first_name'"
        " --set 'gross=amount * 1.2' --set 'year=YEAR(modified)'"
    )
    return {
        "duckdb": duckdb(query),
        "miller": f"mlr --csv {miller} {it.path('source')} >out.csv",
        "derive": f"dl-derive {ours} {it.path('source')} >out.csv",
    }


JOBS: dict[str, Callable[[Setting], Commands]] = {
    job.__name__: job
    for job in (
        pipeline,
        diff,
        both,
        bounded,
        sort,
        mergejoin,
        split,
        lookup,
        partition,
        derive,
        applysql,
        show,
    )
}

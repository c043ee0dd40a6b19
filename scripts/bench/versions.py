"""dl-lookup --at beside DuckDB's ASOF JOIN: a sale for each source row, priced as of its time."""

import subprocess
from functools import partial
from pathlib import Path

from answers import has_same_rows
from jobs import duckdb
from racing import Race, Track
from shapes import Shape, truth

SALES_PER_VERSION = 5
SECONDS = 4 * 365 * 86400


def moment(seconds: str) -> str:
    return f"TIMESTAMP '2020-01-01' + to_seconds(({seconds})::bigint)"


def make_tables(sales: int, per_key: int) -> None:
    """Both are in no order. A key's periods leave no gap, so ASOF JOIN needs only their starts."""
    keys = max(sales // SALES_PER_VERSION // per_key, 1)
    step = SECONDS // per_key
    starts = (
        f"SELECT k, v, {moment(f'v * {step} + if(v = 0, 0, hash(k, v) % {step})')} AS valid_from"
        f" FROM range({keys}) a(k), range({per_key}) b(v)"
    )
    prices = (
        "SELECT k AS sku, (hash(v, k) % 100000 / 100)::decimal(9,2) AS price, valid_from,"
        " lead(valid_from) OVER (PARTITION BY k ORDER BY v) AS valid_to"
        f" FROM ({starts}) ORDER BY hash(k, v)"
    )
    sold = (
        f"SELECT i AS id, hash(i, 1) % {keys} AS sku, {moment(f'hash(i, 2) % {SECONDS}')} AS sold,"
        f" 1 + hash(i, 3) % 20 AS quantity FROM range({sales}) a(i)"
    )
    script = f"COPY ({prices}) TO 'prices.csv'; COPY ({sold}) TO 'sales.csv'"
    subprocess.run(["duckdb", "-c", script], check=True)


def asof(per_key: int | None, _: Shape, track: Track) -> None:
    insert, update, _deleted, unchanged = truth()
    sales = insert + update + unchanged
    make_tables(sales, per_key or sales // SALES_PER_VERSION)
    query = (
        "SELECT s.*, p.price FROM 'sales.csv' s"
        " ASOF LEFT JOIN read_csv('prices.csv', types={'price': 'varchar'}) p"
        " ON s.sku = p.sku AND s.sold >= p.valid_from"
    )
    commands = {
        "duckdb": duckdb(query),
        "asof": "dl-lookup -k sku --at sold --between valid_from,valid_to --add price"
        " sales.csv prices.csv >out.csv",
    }
    digest = Path("digest")
    digest.unlink(missing_ok=True)
    prepare = "rm -f out.csv && cat sales.csv prices.csv"
    title = f"{sales} sales"
    track.run(title, commands, ["asof"], prepare, lambda _: has_same_rows("out.csv", digest))


VERSIONS: dict[str, Race] = {
    "asof": partial(asof, 5),
    "asof-one-key": partial(asof, None),
}

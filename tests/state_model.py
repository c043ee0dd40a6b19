"""state_model.py DATABASE SEED: loads table t with --state, between seeded events.

Each load must count what a plain model counts, and leave the table equal to its source. The shell
function `sql` must be exported.
"""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

database, rng = sys.argv[1], random.Random(int(sys.argv[2]))
table, backup = {}, {}


def sql(*statements):
    return subprocess.check_output(["bash", "-c", 'sql "$@"', "sql", *statements], text=True)


def some_row():
    return rng.choice(["a", "b", "A", "x" * 30]), rng.randrange(3)


def put(rows):
    values = ", ".join(f"({key}, '{name}', {n})" for key, (name, n) in rows.items())
    if rows:
        sql(
            f"DELETE FROM t WHERE id IN ({str(list(rows))[1:-1]})", f"INSERT INTO t VALUES {values}"
        )
    table.update(rows)


def others_write():
    put({rng.randrange(400): some_row() for _ in range(rng.choice([1, 3, 100]))})


def others_delete():
    key = rng.choice([*table, 0])
    sql(f"DELETE FROM t WHERE id = {key}")
    table.pop(key, None)


def others_swap():
    if len(table) > 1:
        a, b = rng.sample(list(table), 2)
        put({a: table[b], b: table[a]})


def restore():
    sql("DELETE FROM t")
    table.clear()
    put(backup)


def change_schema():
    sql("ALTER TABLE t ADD spare int")
    sql("ALTER TABLE t DROP COLUMN spare")


def make_state_stale():
    if Path("earlier").exists():
        shutil.copytree("earlier", "state", dirs_exist_ok=True)


def damage_state():
    for path in [p for p in Path("state").glob("*") if rng.random() < 0.6]:
        data = bytearray(path.read_bytes())
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        path.write_bytes(data)


def load(*options):
    scope = rng.choice([None, None, None, 200])
    seen = {key: row for key, row in table.items() if scope is None or key < scope}
    source = {key: row for key, row in seen.items() if rng.random() > 0.02}
    for _ in range(rng.choice([0, 5, 300])):
        source[rng.randrange(scope or 400)] = some_row()
    lines = "".join(f"{key},{name},{n}\n" for key, (name, n) in source.items())
    Path("new.csv").write_text("id,name,n\n" + lines)
    command = [
        "dl-sync",
        "-t",
        "t",
        "--state",
        "state",
        "--apply-deletes",
        "--max-delete",
        "100%",
        "--stats",
        "s.json",
    ]
    command += ["--where", f"id < {scope}"] if scope else []
    subprocess.run([*command, *options, "new.csv", database], check=True)
    stats = json.loads(Path("s.json").read_text())
    updated = sum(seen[key] != source[key] for key in source.keys() & seen.keys())
    wanted = [len(source.keys() - seen.keys()), updated, len(seen.keys() - source.keys())]
    assert [stats[op] for op in ("insert", "update", "delete")] == wanted, (stats, wanted)
    if not options:
        for key in seen:
            del table[key]
        table.update(source)
    stored = sorted(f"{key}|{name}|{n}" for key, (name, n) in table.items())
    assert sorted(sql("SELECT * FROM t").splitlines()) == stored


def roll_back():
    load("--dry-run")


EVENTS = [others_write, others_delete, others_swap, restore, change_schema]
EVENTS += [make_state_stale, damage_state, roll_back]
for day in range(24):
    for event in rng.sample(EVENTS, rng.randrange(3)):
        print(event.__name__, flush=True)
        event()
    load()
    if day % 5 == 2:
        backup = dict(table)
        shutil.rmtree("earlier", ignore_errors=True)
        shutil.copytree("state", "earlier")

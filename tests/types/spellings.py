"""spellings.py DATABASE TYPE SEED: pairs of nearly equal values, of which PostgreSQL is the judge.

The table holds one of each pair and the file the other, spelled at random. Exactly those that the
type prints differently must be updated, and be counted so.
"""

import json
import random
import sys
from pathlib import Path

from engines import database, finish, run, write_csv

PAIRS = 4000
# Few and alike, so that a slip in spaces, case, quotes or escapes turns one into another.
STRINGS = [
    *("", " ", "a", "A", "a ", " a", "a b", "a  b", "ab", "aa", "b", "a,b", "a, b", "a:b", "a: b"),
    *("NULL", "null", "1", "1.0", "/", "\\/", "\\", "\\\\", '"', '\\"', 'a","b', 'a", "b', "{a}"),
    *("{}", "\n", "\\n", "n", "\t", "\v", "\x01", "\x7f", "é", "e\u0301", "\\u00e9", "\u00a0"),
    *("😀", "\uf600", "\\u0061", ";"),
]
NUMBERS = ["0", "-0", "0.0", "1", "1.0", "1.00", "10", "1e1", "1E1", "1e+1", "1e-1", "0.1", "-1"]


class Bare(str):
    pass


def new_json(rng, depth=0):
    shape = rng.randrange(4 if depth < 3 else 2)
    if shape == 0:
        return rng.choice(STRINGS)
    if shape == 1:
        return Bare(rng.choice([*NUMBERS, "true", "false", "null"]))
    size = rng.choice([0, 1, 2, 3, 12 if depth == 0 else 2])
    items = [new_json(rng, depth + 1) for _ in range(size)]
    return items if shape == 2 else dict(zip(rng.sample(STRINGS, size), items, strict=True))


def changed(rng, value, new):
    """The same but for one place."""
    if not value or not isinstance(value, list | dict):
        return str(value) if isinstance(value, Bare) and rng.random() < 0.3 else new()
    items = list(value.values() if isinstance(value, dict) else value)
    i, j = rng.randrange(len(items)), rng.randrange(len(items))
    if rng.random() < 0.3:
        items[i], items[j] = items[j], items[i]
    else:
        items[i] = changed(rng, items[i], new)
    if isinstance(value, list):
        return items
    keys = list(value)
    keys[j] = rng.choice(STRINGS) if rng.random() < 0.3 else keys[j]
    return dict(zip(keys, items, strict=True))


def spaced(rng, text):
    return rng.choice(["", "", " ", "\t", "\n "]) + text + rng.choice(["", "", " "])


def json_letter(rng, letter):
    units = letter.encode("utf-16-be").hex(" ", 2).split()
    escapes = ["".join("\\u" + case(unit) for unit in units) for case in (str.lower, str.upper)]
    plain = json.dumps(letter, ensure_ascii=False)[1:-1]
    return rng.choice([plain] * 4 + escapes + ["\\/"] * (letter == "/"))


def spell_json(rng, value):
    if isinstance(value, dict):
        members = rng.sample(list(value.items()), len(value))
        text = (
            "{" + ",".join(f"{spell_json(rng, k)}:{spell_json(rng, v)}" for k, v in members) + "}"
        )
    elif isinstance(value, list):
        text = "[" + ",".join(spell_json(rng, item) for item in value) + "]"
    elif isinstance(value, Bare):
        text = value
    else:
        text = '"' + "".join(json_letter(rng, letter) for letter in value) + '"'
    return spaced(rng, text)


def new_array(rng, elements):
    width, height = rng.randrange(4), rng.randrange(3)
    rows = [[rng.choice(elements) for _ in range(width)] for _ in range(height or 1)]
    return rows if height and width else rows[0]


def spell_array(rng, value):
    if isinstance(value, list):
        return spaced(rng, "{" + ",".join(spell_array(rng, item) for item in value) + "}")
    if value is None:
        return spaced(rng, rng.choice(["NULL", "null"]))
    forms = ['"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"']
    if value and value.upper() != "NULL":
        forms.append("".join("\\" + c if c in '{}",\\' or c.isspace() else c for c in value))
        if value == value.strip() and not set(value) & set('{}",\\'):
            forms += [value] * 2
    return spaced(rng, rng.choice(forms))


def new_pair(rng, declaration):
    if declaration == "jsonb":
        old = new_json(rng)
        other, spell = changed(rng, old, lambda: new_json(rng, 3)), spell_json
    else:
        elements = [None, *(STRINGS if declaration == "text[]" else NUMBERS)]
        old = new_array(rng, elements)
        other, spell = changed(rng, old, lambda: rng.choice(elements)), spell_array
        other = other if old and rng.random() < 0.9 else new_array(rng, elements)
    return spell(rng, old), spell(rng, rng.choice([old, other]))


def main(name, declaration, seed):
    db, rng = database("postgres", name), random.Random(seed)
    pairs = [new_pair(rng, declaration) for _ in range(PAIRS)]
    rows = ", ".join(f"({i}, {db.literal(a)}, {db.literal(b)})" for i, (a, b) in enumerate(pairs))
    db.sql(
        "DROP TABLE IF EXISTS t, pair, written",
        f"CREATE TABLE pair (id int, old {declaration}, new {declaration})",
        f"INSERT INTO pair VALUES {rows}",
        f"CREATE TABLE t (id int PRIMARY KEY, v {declaration})",
        "INSERT INTO t SELECT id, old FROM pair",
        "CREATE TABLE written (id int)",
        *db.watch("t"),
    )
    write_csv("in.csv", [["id", "v"], *((i, new) for i, (_, new) in enumerate(pairs))])
    status, printed = run("dl-sync", "-t", "t", "--stats", "stats.json", "in.csv", db.url)
    if status:
        finish([f"{declaration}, seed {seed}: {printed}"], PAIRS)

    def ids(rest):
        return set(map(int, db.sql(f"SELECT id FROM {rest}").split()))

    differing, written = ids("pair WHERE old::text <> new::text"), ids("written")
    stale = ids("pair JOIN t USING (id) WHERE v::text <> new::text")
    faults = [f"not stored: {pairs[i]}" for i in sorted(stale)]
    faults += [f"written, though the same: {pairs[i]}" for i in sorted(written - differing)]
    stats = json.loads(Path("stats.json").read_text())
    if (stats["update"], stats["unchanged"]) != (len(differing), PAIRS - len(differing)):
        faults.append(f"{len(differing)} differ, but: {printed}")
    if not PAIRS / 5 < len(differing) < PAIRS * 4 / 5:
        faults.append(f"the pairs are lopsided: {len(differing)} differ")
    finish([f"{declaration}, seed {seed}: {fault}" for fault in faults[:20]], PAIRS)


if __name__ == "__main__":
    main(*sys.argv[1:])

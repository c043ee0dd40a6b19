"""versions_model.py FIRST LAST: holds dl-lookup --at to a plain model, on those seeds."""

import csv
import random
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from itertools import pairwise

START = datetime(1969, 12, 1, tzinfo=timezone.utc)
TICK = timedelta(hours=6)
FAR = 10**9
LOOKUP = "dl-lookup -k k --at at --between from,to --return n --type full -T ."


def spell(rng, tick):
    """One of the many ways to write the same instant."""
    moment = START + tick // 2 * TICK + timedelta(microseconds=tick % 2)
    if tick % 8 == 0 and rng.random() < 0.5:
        return moment.date().isoformat()
    if rng.random() < 0.5:
        return moment.replace(tzinfo=None).isoformat(" ")
    return moment.astimezone(timezone(timedelta(minutes=rng.randint(-20, 20) * 30))).isoformat()


def spell_end(rng, tick):
    if abs(tick) == FAR:
        return rng.choice(["", "infinity" if tick > 0 else "-infinity"])
    return spell(rng, tick)


def make_versions(rng, keys, most, overlaps):
    """Periods with gaps between them, some of them empty or open."""
    versions = []
    for key in keys:
        cuts = sorted(rng.choices(range(200), k=rng.randint(2, most)))
        cuts[0], cuts[-1] = rng.choice([cuts[0], -FAR]), rng.choice([cuts[-1], FAR])
        versions += [(key, a, b) for a, b in pairwise(cuts) if rng.random() < 0.8]
    for _ in range(overlaps):
        start = rng.randrange(200)
        versions.append((rng.choice(keys), start, start + rng.choice([1, 5, 100])))
    rng.shuffle(versions)
    return versions


def write(path, header, rows):
    with open(path, "w") as out:
        csv.writer(out, lineterminator="\n").writerows([header, *rows])


def look_up(*options):
    command = f"{LOOKUP} {' '.join(options)} s.csv t.csv"
    return subprocess.run(command.split(), capture_output=True, text=True, check=False)


def check(seed):
    rng = random.Random(seed)
    keys = [f"key,{i}" for i in range(rng.choice([1, 20, 600]))]
    versions = make_versions(rng, keys, rng.choice([2, 8, 60]), rng.choice([0, 0, 2]))
    by_key = {}
    for n, (key, start, end) in enumerate(versions):
        by_key.setdefault(key, []).append((n, start, end))
    facts = [
        (rng.choice([*keys, "other", ""]), None if rng.random() < 0.03 else rng.randint(-9, 209))
        for _ in range(rng.choice([5, 2000]))
    ]
    source = [[k, "" if at is None else spell(rng, at), "x"] for k, at in facts]
    target = [[n, k, spell_end(rng, a), spell_end(rng, b)] for n, (k, a, b) in enumerate(versions)]
    write("s.csv", ["k", "at", "v"], source)
    write("t.csv", ["n", "k", "from", "to"], target)

    fits = [
        [n for n, start, end in by_key.get(key, []) if at is not None and start <= at < end]
        for key, at in facts
    ]
    doubtful = [f'"s.csv", line {i + 2}: ' for i, found in enumerate(fits) if len(found) > 1]
    wanted = [["k", "at", "v", "_match", "Dest_n"]]
    wanted += [
        row + (["both", str(n[0])] if n else ["source", ""])
        for row, n in zip(source, fits, strict=True)
    ]
    used = {n for found in fits for n in found}
    wanted += [["", "", "", "target", str(n)] for n in range(len(versions)) if n not in used]
    for options in (["-j1"], ["-j3"], ["-j2", "-S32M"]):
        run = look_up(*options)
        if doubtful:
            places = doubtful if "-S32M" in options else doubtful[:1]
            is_right = run.returncode == 1 and any(place in run.stderr for place in places)
        else:
            is_right = not run.returncode and list(csv.reader(run.stdout.splitlines())) == wanted
        if not is_right:
            sys.exit(f"seed {seed} with {options} differs from the model\n{run.stderr}")


for each in range(int(sys.argv[1]), int(sys.argv[2])):
    check(each)

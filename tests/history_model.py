"""history_model.py SEED STEPS day|second: a run of extracts, and the history that each must leave.

Step N's extract is N.csv, and the versions after it are N.wanted. Each line printed is a step: its
number, its --as-of, and then "ok" or the reasons for which it must be refused, with | between them.
"""

import copy
import itertools
import random
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

CODES = "abcd"
CITIES = ["Oslo", "OSLO", "Rome", ""]
OFFSETS = [None, 0, 120, -330, 780]
START = datetime(2024, 10, 26, 22, tzinfo=timezone.utc)  # Europe's clocks go back 3 hours later


@dataclass
class Version:
    city: str
    since: datetime
    till: datetime | None = None


def change(versions, city, now):
    """Gives one key this city, or deletes it for None. Returns the reasons if it cannot."""
    last = versions[-1] if versions else None
    current = last if last and last.till is None else None
    if city == (current.city if current else None):
        return []
    reasons = ["would overlap" for each in versions if each.till and each.till > now]
    if current and current.since > now:
        reasons.append("began after --as-of")
    if reasons:
        return reasons
    if current:
        current.till = now
    if city is not None:
        if last and last.since == now:
            versions.pop()
        versions.append(Version(city, now))
    return []


def listing(history):
    for code, versions in history.items():
        for before, after in itertools.pairwise(versions):
            assert before.since <= before.till <= after.since and before.since < after.since
        for each in versions:
            till = f"{each.till:%F %T}" if each.till else "open"
            yield f"{code}|{each.city or 'NULL'}|{each.since:%F %T}|{till}\n"


def spelled(instant, offset):
    if offset is None:
        return f"{instant:%FT%T}"
    return instant.astimezone(timezone(timedelta(minutes=offset))).isoformat()


def main(seed, steps, precision):
    chance = random.Random(seed)
    stride = timedelta(hours=13) if precision == "day" else timedelta(minutes=30)
    history = {code: [] for code in CODES}
    extract = {}
    latest = START
    for step in range(int(steps)):
        instant = latest + stride * chance.choice([-3, -1, 0, 0, 0, 1, 2, 2, 3])
        latest = max(latest, instant)
        now = instant.replace(hour=0, minute=0) if precision == "day" else instant
        proposed = dict(extract)
        for code in chance.sample(CODES, 2):
            proposed[code] = chance.choice(CITIES + [None] * 3 * (extract.get(code) is not None))
        tried = copy.deepcopy(history)
        reasons = {why for code in CODES for why in change(tried[code], proposed.get(code), now)}
        if not reasons:
            history, extract = tried, proposed
        rows = [f"{code},{city}\n" for code, city in proposed.items() if city is not None]
        Path(f"{step}.csv").write_text("code,city\n" + "".join(rows))
        Path(f"{step}.wanted").write_text("".join(listing(history)))
        print(step, spelled(instant, chance.choice(OFFSETS)), "|".join(sorted(reasons)) or "ok")


main(*sys.argv[1:])

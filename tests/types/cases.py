"""Reads the tables of cases, DIALECT.cases. Each line is a word, and a list with " | " between.

    type DECLARATION...    starts a case for each; the lines below it belong to them all
    needs SQL              makes the type
    reads SQL              shows the column, @, where the client's own printing will not do
    keeps VALUE...         it loads, and reads back as it is, or as after " -> "
    rounds VALUE -> KEPT   it is refused without --round
    cuts VALUE -> KEPT     it is refused without --truncate
    refuses VALUE...       whatever the options
    either VALUE...        it is kept or refused, but never changed

Conditions may follow the word, as in keeps(sync,mariadb): a way of loading (sync or script), a kind
of database, or babelfish; or any of those after "!". In a value, <<x20>> is a byte, <<70*a>> is a
repetition, and <<>> is nothing.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

WAYS = {"sync", "script"}


@dataclass
class Value:
    verdict: str
    given: str
    kept: str
    ways: set


@dataclass
class Case:
    declaration: str
    reads: str
    needs: list = field(default_factory=list)
    values: list = field(default_factory=list)
    title: str = ""
    column: str = ""

    def having(self, verdict, way):
        return [each for each in self.values if each.verdict == verdict and way in each.ways]


def expanded(text):
    text = re.sub(r"<<(\d+)\*(.+?)>>", lambda found: found[2] * int(found[1]), text)
    return re.sub(
        "<<(?:x(..))?>>",
        lambda found: bytes.fromhex(found[1] or "").decode(errors="surrogateescape"),
        text,
    )


def read_cases(database):
    facts = {database.kind}
    if database.kind == "sqlserver" and "Babelfish" in database.sql("SELECT @@VERSION"):
        facts.add("babelfish")
    cases, current = [], []
    for line in Path(__file__).with_name(f"{database.dialect}.cases").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        word, conditions, rest = re.fullmatch(r" *(\w+)(?:\((.*?)\))? (.*)", line).groups()
        conditions = set(conditions.split(",")) if conditions else set()
        applies = all((each.lstrip("!") in facts) != (each[0] == "!") for each in conditions - WAYS)
        items = rest.split(" | ") if applies else []
        if word == "type":
            current = [Case(expanded(each), database.reading(each), title=each) for each in items]
            cases += current
            continue
        for case in current if applies else []:
            if word == "reads":
                case.reads = rest
            elif word == "needs":
                case.needs.append(rest)
            else:
                assert word in ("keeps", "rounds", "cuts", "refuses", "either"), line
                for pair in (expanded(item).split(" -> ") for item in items):
                    case.values.append(Value(word, pair[0], pair[-1], conditions & WAYS or WAYS))
    for number, case in enumerate(cases):
        case.column = f"c{number:03}"
    return cases


def quoted(text):
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def in_array(case, name):
    return replace(case, declaration=f"{case.declaration}[]"), "{%s}", "@[1]"


def in_domains(case, name):
    inner = f"CREATE DOMAIN {name}_inner AS {case.declaration}"
    needs = [*case.needs, inner, f"CREATE DOMAIN {name} AS {name}_inner"]
    return replace(case, declaration=name, needs=needs), None, "@"


def in_composite(case, name):
    needs = [*case.needs, f"CREATE TYPE {name} AS (a text, b {case.declaration}, c int)"]
    return replace(case, declaration=name, needs=needs), '("x,(y",%s,7)', "(@).b"


WRAPPERS = {
    "array": [in_array],
    "domains": [in_domains],
    "composite": [in_composite],
    "nest": [in_domains, in_composite, in_array, in_domains],
}


def wrapped(cases, wrapper):
    """PostgreSQL's cases again, inside another type. Spellings that only we know are left out."""
    for case in cases:
        if "[]" in case.declaration or not case.having("keeps", "script"):
            continue
        case = replace(case, title=f"{wrapper} of {case.title}", column=f"{wrapper}_{case.column}")
        case.values = [each for each in case.values if each.ways == WAYS]
        if in_composite in WRAPPERS[wrapper]:  # whose text is refused, and never cut
            case.values = [
                replace(v, verdict="either") if v.verdict == "cuts" else v for v in case.values
            ]
        for depth, wrap in enumerate(WRAPPERS[wrapper]):
            case, frame, reads = wrap(case, f"{case.column}_{depth}")
            case.reads = case.reads.replace("@", f"({reads})")
            if frame:
                case.values = [replace(v, given=frame % quoted(v.given)) for v in case.values]
        yield case

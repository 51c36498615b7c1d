"""Faults in SQL that hold in every dialect."""

import re
from collections.abc import Iterator

lazy from rapidfuzz.distance import OSA

from pytest_questwalk.languages._slips import STAND_IN
from pytest_questwalk.languages.base import Fault, words

VERBS = words("select insert update delete create")
OBJECTS = words("table index database schema extension function trigger sequence")
NEVER_VALID = {
    r"\balter table\s+(?:add|drop|rename|alter) (?:column|constraint)\b": "ALTER TABLE names no table",
    r"\b(?:order|group) (?!by\b)\w+ (?:asc|desc);": "BY is missing",
    r"\bdelete \* from\b": "DELETE takes no *",
    r", ?,": "a comma is doubled",
    r"\bwhere (?:and|or|where)\b|\bfrom from\b": "a keyword has nothing before it",
}


def faults(bare: str) -> list[Fault]:
    """`bare` has no comments and only empty strings. A statement counts once it has its semicolon."""
    found, row = [], 1
    for statement in bare.lower().split(";")[:-1] if not STAND_IN.search(bare) else ():
        found += [Fault(row + statement.count("\n", 0, at), "sql-syntax", why) for at, why in _slips(f"{statement};")]
        row += statement.count("\n")
    return found


def _slips(statement: str) -> Iterator[tuple[int, str]]:
    start = re.match(r"\s*+(\w+)\s+(\S+)", statement)
    if not start:
        return
    verb, second = start.groups()
    if meant := _near(verb, VERBS):
        if re.search(r"\b(?:from|into|set|table)\b", statement) and not verb.startswith(meant):
            yield start.start(1), f"{meant.upper()} is spelt {verb}"
    elif verb in ("create", "drop") and (meant := _near(second, OBJECTS)):
        yield start.start(2), f"{meant.upper()} is spelt {second}"
    if verb in VERBS or verb in ("alter", "with"):
        yield from _in_statement(statement, start.start(1))


def _in_statement(statement: str, start: int) -> Iterator[tuple[int, str]]:
    for pattern, why in NEVER_VALID.items():
        if found := re.search(pattern, statement):
            yield found.start(), why
    plain = re.sub(r"\'\'|\"[\w ]*\"", "", statement)
    if abs(plain.count("(") - plain.count(")")) == 1 and not re.search(r"""['"\\]""", plain):
        yield start, "the statement's brackets do not match"
    if plain.count("'") == 1 and "\\" not in plain and "$" not in plain:
        yield start, "the statement has a ' with no partner"
    lists = re.match(r"\s*insert into \S+\s*\(([^()]+)\)\s*values\s*\(([^()\[\]\"]+)\)", statement)
    if lists and lists[1].count(",") != lists[2].count(","):
        yield lists.start(2), "the numbers of columns and of values differ"


def _near(word: str, keywords: frozenset[str]) -> str:
    return next((each for each in sorted(keywords) if OSA.distance(word, each) == 1), "") if len(word) > 3 else ""

"""Finds a name that nothing binds, beside a bound one that it was plainly meant to be."""

import re
from collections.abc import Collection

lazy from rapidfuzz.distance import OSA

from pytest_questwalk.languages.base import Fault, words

MAX_NAMES = 200
SHORT_AND_LONG = [
    set(pair.split("/"))
    for pair in words("e/err e/error err/error e/event req/request res/response res/result msg/message cb/callback")
]


def misspelt(
    rule: str, code: str, unbound: Collection[str], here: Collection[str], page: Collection[str]
) -> list[Fault]:
    """`code` has no comments. `here` are the names that this block binds, `page` those that any block does."""
    faults = []
    for name in sorted(unbound)[:MAX_NAMES] if len(here) < MAX_NAMES else ():
        idle = (
            each
            for each in sorted(here)
            if (is_slip(name, each) or {name, each} in SHORT_AND_LONG) and _is_idle_before(each, name, code)
        )
        restyled = (each for each in sorted(page) if name not in page and _is_restyled(name, each))
        meant = next(idle, "") or next(restyled, "")
        if meant and (places := _places(name, code)):
            message = f"{name} is not defined, but {meant} is"
            faults.append(Fault(code.count("\n", 0, places[0]) + 1, rule, message, "", (name, meant)))
    return faults


def _places(name: str, code: str) -> list[int]:
    return [found.start() for found in re.finditer(rf"(?<![\w.]){re.escape(name)}\b", code)]


def _is_idle_before(bound: str, name: str, code: str) -> bool:
    """It is bound on an earlier line, and then never used."""
    places, uses = _places(bound, code), _places(name, code)
    return len(places) == 1 and bool(uses) and "\n" in code[places[0] : uses[0]]


def is_slip(name: str, bound: str) -> bool:
    """Names that differ in a digit, in their first letter or in their last capital are told apart on purpose."""
    if min(len(name), len(bound)) < 4 or name[0] != bound[0] or OSA.distance(name, bound) != 1:
        return False
    if name[-1].isdigit() != bound[-1].isdigit():
        return False
    return len({re.sub(r"\d|_$|(?<=[a-z])[A-Z]$|(?<=_)[a-zA-Z]$", "", each) for each in (name, bound)}) == 2


def _is_restyled(name: str, bound: str) -> bool:
    """`totalPrice` for `total_price`. A class, its instance and a constant often share their letters."""
    plain = [each.replace("_", "").lower() for each in (name, bound)]
    return name[0] == bound[0] and name[0].islower() and name[-1] == bound[-1] and plain[0] == plain[1]

"""How one name is a slip of the hand away from another."""

import re
from collections.abc import Iterable
from enum import IntEnum

lazy from rapidfuzz.distance import OSA

ON_PURPOSE = re.compile(r"\d|_$|(?<=[a-z])[A-Z]$|(?<=_)[a-zA-Z]$")
ENDING = re.compile(r"[sdr](?![a-z])")
"""`users`, `parsed` and `user` are words of their own beside `user`, `parse` and `use`."""


class Gap(IntEnum):
    """The further apart, the more other evidence it takes to call one name a slip for the other."""

    SWAP = 1
    """Two neighbouring letters have changed places."""
    INNER = 2
    """One letter inside a longer word is lost, added or wrong. Two real names seldom differ so."""
    EDIT = 3
    """Any other single edit after the first letter, such as a plural."""
    FAR = 4


def gap(name: str, other: str) -> Gap:
    """Names that differ in a digit or in their last capital are told apart on purpose."""
    if name == other or OSA.distance(name, other, score_cutoff=1) > 1:
        return Gap.FAR
    if sorted(name) == sorted(other):
        return Gap.SWAP if name[-1].isalpha() and other[-1].isalpha() else Gap.FAR
    if min(len(name), len(other)) < 4 or name[0] != other[0] or name[-1].isdigit() != other[-1].isdigit():
        return Gap.FAR
    if ON_PURPOSE.sub("", name) == ON_PURPOSE.sub("", other):
        return Gap.FAR
    is_inner = name[-1] == other[-1] and not _differs_in_an_ending(name, other)
    is_long = max(len(name), len(other)) > (6 if len(name) == len(other) else 5)
    return Gap.INNER if is_inner and is_long and not name.startswith("__") else Gap.EDIT


def _differs_in_an_ending(name: str, other: str) -> bool:
    shorter, longer = sorted((name, other), key=len)
    return any(longer[: found.start()] + longer[found.end() :] == shorter for found in ENDING.finditer(longer))


def is_restyled(name: str, other: str) -> bool:
    """`totalPrice` for `total_price`. A class, its instance and a constant often share their letters."""
    plain = [each.replace("_", "").lower() for each in (name, other)]
    return (
        name[0] == other[0]
        and "_" not in name[-1] + other[-1]
        and plain[0] == plain[1]
        and not name.isupper()
        and not other.isupper()
    )


def is_reworded(name: str, other: str) -> bool:
    """Two long names that share most of their letters in order, as `exponential` and `exponentiation` do."""
    is_numbered = name.rstrip("0123456789") == other.rstrip("0123456789")
    is_a_part = name.lower() in other.lower() or other.lower() in name.lower()
    is_alike = name[:2] == other[:2] and OSA.normalized_similarity(name, other) >= 0.7
    return len(name) > 5 and is_alike and not is_numbered and not is_a_part


def is_shuffled(name: str, other: str) -> bool:
    return sorted(name.lower()) == sorted(other.lower())


def near_miss(name: str, candidates: Iterable[str]) -> str | None:
    """Laxer than `gap`, for a correction that the walk will try. `file1` is no slip for `file2`."""
    allowed, skeleton = 1 if len(name) < 8 else 2, re.sub(r"\d+", "", name)
    distances = {other: OSA.distance(name.lower(), other.lower(), score_cutoff=allowed) for other in candidates}
    close = [
        other
        for other, distance in distances.items()
        if distance <= allowed
        and other != name
        and (re.sub(r"\d+", "", other) != skeleton or len(name) - len(skeleton) > 2)
    ]
    if len(name.partition(".")[0] or name) <= 2:
        close = [other for other in close if is_shuffled(name, other)]
    return min(close, key=lambda other: (distances[other], not is_shuffled(name, other), other), default=None)


def swaps(word: str) -> set[str]:
    """All that lie a `Gap.SWAP` away."""
    return {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)}

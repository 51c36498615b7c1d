"""Which names are invented, and which are a slip away from another."""

import re
from collections.abc import Iterable

lazy from rapidfuzz.distance import OSA

INVENTED = re.compile(
    r"(?:my|your|some|the|an?|old|new|other|another|large|long|big|unwanted|important|empty)?[-_]?"
    r"(?:file|filename|dir|directory|dirname|folder|path|script|program|command|branch|source|destination|dest|target"
    r"|foo|bar|baz|qux|example|sample|logfile|pattern|name)s?(?:[-_]?name)?[-_]?[\dab]?(?:\.\w+){0,3}",
    re.IGNORECASE,
)
READERS_OWN = re.compile(r"(?:my|your)[-_]?\w+", re.IGNORECASE)


def is_shuffled(name: str, other: str) -> bool:
    return sorted(name.lower()) == sorted(other.lower())


def near_miss(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that is a slip of the finger away. `file1` is no slip for `file2`."""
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

"""Puts a listing that shows only a part of a file into that file, as a reader would."""

import re

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Language
from pytest_questwalk.page.patterns import pattern

MAX_FILE = 20_000
"""Longer files are not pieced together."""
ELISION = pattern(
    r"^[ \t]*+(?:(?:#|//|/\*|<!--)[ \t]*+\(?)?(?:\.\.\.|…)|[{\[,][ \t]*+(?:\.\.\.|…)[ \t]*+[}\]]"
    r"|^[ \t]*+(?:\w++ = \.\.\.$|(?:#|//)[^\n]{0,40}\b(?:omitted|existing code|snip\b))",
    re.MULTILINE,
)
SPREAD = pattern(r"\.\.\.(?=[\w(\[{])")
DEFINITION = pattern(r"(?:async )?(?:def|class) \w++")
TABLE = pattern(r"^\[[\w.\"-]++\]", re.MULTILINE)


def merged(old: str | None, listing: str, path: str) -> str | None:
    """What the file holds afterwards; None if only a person can tell. `old` is None if there is no such file."""
    if is_elided(listing):
        return _placed(old, listing) if old and can_place(listing, path) else None
    return f"{old.rstrip()}\n\n{listing}" if old and continues(old, listing, path) else listing


def is_elided(text: str) -> bool:
    return bool(ELISION.search(SPREAD.sub("", text)))


def restates(old: str, listing: str) -> bool:
    """Whether the listing is a new version of the whole file: it opens as that does, and is not much shorter."""
    before, after = _code_rows(old[:MAX_FILE]), _code_rows(listing)
    return bool(before) and before[0] in after[:3] and 2 * len(set(before).intersection(after)) >= len(set(before))


def continues(old: str, listing: str, path: str) -> bool:
    """Whether the listing goes after what the file holds: it builds on that, or only defines other things."""
    if len(old) > MAX_FILE or _code_rows(old)[:1] == _code_rows(listing)[:1]:
        return False
    if path.endswith((".toml", ".ini", ".cfg")):
        return bool(TABLE.match(listing)) and set(TABLE.findall(old)).isdisjoint(TABLE.findall(listing))
    language = languages.by_file(path)
    if not language or not language.can_try(listing):
        return False
    (needs, binds), known = names(listing, language), names(old, language)[1]
    return binds.isdisjoint(known) and (only_defines(listing) or not needs.isdisjoint(known))


def only_defines(listing: str) -> bool:
    return all(row[0] in " \t@)" or DEFINITION.match(row) for row in _code_rows(listing))


def names(code: str, language: Language) -> tuple[set[str], set[str]]:
    """The names that the code takes from elsewhere, and those that it binds."""
    needs, gives = ({thing.name for thing in things if thing.kind == "name"} for things in language.effects(code))
    return needs, gives - needs


def can_place(listing: str, path: str) -> bool:
    """One function of a Python file, with its start left out, then new lines, then its last line."""
    rows = _code_rows(listing)
    if not path.endswith(".py") or len(rows) < 3 or not DEFINITION.match(rows[0]):
        return False
    return all(row[0] == " " for row in rows[1:]) and bool(_new_rows(listing))


def _placed(old: str, listing: str) -> str | None:
    rows = old.split("\n")
    *new, last = _new_rows(listing)
    opening = DEFINITION.match(_code_rows(listing)[0])
    start = next((at for at, row in enumerate(rows) if opening and re.match(rf"{opening[0]}\b", row)), len(rows))
    end = next((at for at in range(start + 1, len(rows)) if rows[at][:1] not in ("", " ", ")")), len(rows))
    place = next((at for at in range(end - 1, start, -1) if rows[at].strip()), None)
    if place is None or rows[place] != last:
        return None
    return "\n".join([*rows[:place], *new, *rows[place:]])


def _new_rows(listing: str) -> list[str]:
    """The rows after the last one that leaves something out, if only such rows come between it and the first."""
    rows = listing.strip("\n").split("\n")[1:]
    start = next((at for at, row in enumerate(rows) if row.strip() and not is_elided(row)), len(rows))
    return [] if not start or any(map(is_elided, rows[start:])) else rows[start:]


def _code_rows(text: str) -> list[str]:
    return [row for row in text.split("\n") if row.strip() and not row.lstrip().startswith(("#", "//"))]

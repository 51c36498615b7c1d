"""Tells a page to look things up in from a page to follow, by its headings."""

import re
from typing import Literal

from pytest_questwalk.page.patterns import pattern

Genre = Literal["lesson", "notes", "reference"]

LOOKS_UP = pattern(
    r"`|\w\(.*\)$|^\W*(?:synopsis|usage|options|api(?: reference)?|description|licen[sc]e|contributing|see also"
    r"|benchmarks?|table of contents|notable changes|(?:running )?tests)\W*$",
    re.IGNORECASE,
)
TEACHES = pattern(
    r"\b(?:tutorial|quest|lesson|chapter|exercise|lab|walkthrough|objectives|challenge|step \d)\b", re.IGNORECASE
)


def of(headings: list[str]) -> Genre:
    looks_up = sum(bool(LOOKS_UP.search(heading[:200])) for heading in headings)
    teaches = sum(bool(TEACHES.search(heading)) for heading in headings)
    if looks_up >= 2 and 10 * teaches < looks_up:
        return "reference"
    return "notes" if len(headings) > 4 and not teaches else "lesson"

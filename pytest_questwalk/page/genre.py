"""Tells a page to look things up in from a page to follow, by its headings and its length."""

from typing import Literal

from pytest_questwalk.page.phrases import Phrase

type Genre = Literal["lesson", "notes", "reference"]

MAX_BLOCKS_OF_A_PLAIN_LESSON = 40
LOOKS_UP = Phrase(
    r"`|(?<=\w)\(.{0,200}\)$",
    r"^\W*(?:synopsis|usage|options|api(?: reference)?|description|see also)\W*$",
    r"^\W*(?:licen[sc]e|contributing|benchmarks?|table of contents|notable changes|(?:running )?tests)\W*$",
)
TEACHES = Phrase("tutorial|quest|lesson|chapter|lab|walkthrough", "exercise|objectives|challenge", r"step \d")


def of(headings: list[str], blocks: int) -> Genre:
    looks_up = sum(bool(LOOKS_UP.found_in(heading)) for heading in headings)
    teaches = sum(bool(TEACHES.found_in(heading)) for heading in headings)
    if looks_up >= 2 and 10 * teaches < looks_up:
        return "reference"
    is_long = len(headings) > 4 or blocks > MAX_BLOCKS_OF_A_PLAIN_LESSON
    return "notes" if is_long and not teaches else "lesson"

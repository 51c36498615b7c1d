"""A slice (one character's level) in walking order, and the rotation of slices and windows by date."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from pytest_questwalk.curriculum.catalog import ALL_LEVELS, Character, Curriculum, Level
from pytest_questwalk.curriculum.order import in_order
from pytest_questwalk.curriculum.pages import QuestPage, is_draft, is_support_page
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import SlicePlan


class Window(NamedTuple):
    number: int
    """From 0."""
    of: int
    size: int

    @property
    def offset(self) -> int:
        return self.number * self.size


@dataclass(frozen=True)
class Slice:
    character: Character
    code: str
    level: Level
    quests: list[QuestPage]
    """The whole slice, or the part of it that is to be walked."""
    total_quests: int
    notes: list[str]
    window: Window | None = None
    """Set where the date chose the part."""

    @property
    def id(self) -> str:
        return f"{self.character.key}/{self.code}"

    def plan(self) -> SlicePlan:
        names = [quest.name for quest in self.quests]
        return SlicePlan(
            id=self.id, quests=names, total_quests=self.total_quests, theme=self.level.theme, tier=self.level.tier
        )

    def rotated_window(self, size: int, turn: int) -> Slice:
        of = max(1, math.ceil(self.total_quests / size))
        window = Window(turn % of, of, size)
        return replace(self, quests=self.quests[window.offset : window.offset + size], window=window)


class Turn(NamedTuple):
    """The slice of a day. `visit` goes up by one each time that the rotation comes back to it."""

    character: Character
    level: str
    visit: int


def whole_slice(curriculum: Curriculum, character: Character, level: str) -> Slice:
    quests = in_order(curriculum.pages_at(level), required_first=curriculum.layout.required_first)
    notes = _notes(quests) if quests else [f"level {level} has no main or side quest"]
    notes += [f"{page.name} is left out: {page.why_stray()}" for page in curriculum.strays_at(level)]
    return Slice(character, level, curriculum.levels[level], quests, len(quests), notes)


def parse_name(curriculum: Curriculum, name: str) -> tuple[Character | None, str | None]:
    """`CHARACTER:LEVEL` or `CHARACTER/LEVEL`. Either part may be left out; `next` leaves out both."""
    key, _, level = name.strip().replace("/", ":").partition(":")
    if key in ALL_LEVELS and not level:
        key, level = "", key
    character = None if key in ("", "next") else curriculum.character(key)
    return character, curriculum.level_code(level, character) if level else None


def rotation(curriculum: Curriculum, day: date, character: Character | None, level: str | None) -> Turn:
    """Fill in from the date whichever of the two is not given."""
    visit = day.toordinal()
    if not character:
        visit, place = divmod(visit, len(curriculum.characters))
        character = list(curriculum.characters.values())[place]
    if level:
        return Turn(character, level, day.toordinal())
    levels = character.levels or ALL_LEVELS
    visit, place = divmod(visit, len(levels))
    return Turn(character, levels[place], visit)


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise QuestwalkError(f"{text!r} is not a date; write it as YYYY-MM-DD") from error


def _notes(quests: list[QuestPage]) -> list[str]:
    notes = []
    if drafts := [quest.name for quest in quests if is_draft(quest.meta)]:
        notes.append(f"drafts (`walk-drafts = false` leaves them out): {', '.join(drafts)}")
    if support := [quest.name for quest in quests if is_support_page(quest.meta)]:
        notes.append(f"support pages (`walk-support-pages = false` leaves them out): {', '.join(support)}")
    place = {quest.permalink: number for number, quest in enumerate(quests)}
    return notes + [
        f"{quest.name} comes before {target}, which it requires: they are in a cycle (see `questwalk network`)"
        for number, quest in enumerate(quests)
        for target in quest.required()
        if place.get(target, number) > number
    ]

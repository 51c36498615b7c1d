"""What to walk next: which slice, and which of its pages."""

from dataclasses import replace
from datetime import datetime

from pytest_questwalk.curriculum.catalog import ALL_LEVELS, Character
from pytest_questwalk.curriculum.slices import Slice
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import NEVER, WORST_FIRST, SliceEntry, level_of


def ranked(book: Book, character: Character | None = None) -> list[str]:
    """The slices worth a walk, best first. Those at rest are left out, and so are stuck ones that nobody has edited.

    Three keys come before the verdict: a repair is checked at once, and a slice that stays broken keeps none waiting.
    """
    keys = []
    for slice_id in _candidates(book, character):
        entry, standings = book.ledger.slices.get(slice_id, SliceEntry()), book.standings(slice_id)
        urgent, due = any(each.urgent for each in standings), any(each.due for each in standings)
        if urgent or (not entry.stuck and (due or any(each.failing for each in standings))):
            known = any(standing.grade for standing in standings)
            keys.append((not urgent, not due, known, *worst_first(entry), slice_id))
    return [key[-1] for key in sorted(keys)]


def _candidates(book: Book, character: Character | None) -> list[str]:
    if character:
        return [f"{character.key}/{level}" for level in character.levels or ALL_LEVELS]
    return [slice_id for slice_id in book.slice_ids() if slice_id.partition("/")[0] in book.curriculum.characters]


def per_character(book: Book) -> list[str]:
    """Each character's best slice, in the order of paths.yml. One with nothing to walk is left out."""
    return [best for character in book.curriculum.characters.values() for best in ranked(book, character)[:1]]


def of_the_day(book: Book) -> list[str]:
    """Every slice with a repair to check, then one for each character up to the cap. No level is taken twice."""
    chosen: dict[str, str] = {}
    for slice_id in ranked(book):
        if any(standing.urgent for standing in book.standings(slice_id)):
            chosen.setdefault(level_of(slice_id), slice_id)
    cap = len(chosen) + (book.caps.max_walkthroughs_per_run or len(book.curriculum.characters))
    for character in book.curriculum.characters.values():
        best = next((slice_id for slice_id in ranked(book, character) if level_of(slice_id) not in chosen), None)
        if best and len(chosen) < cap:
            chosen[level_of(best)] = best
    return list(chosen.values())


def to_fix(book: Book) -> list[str]:
    """The slices with a failing page, worst first, one for each level. Stuck ones are left out."""
    entries = book.ledger.slices
    chosen: dict[str | None, str] = {}
    for slice_id in sorted(entries, key=lambda slice_id: (*worst_first(entries[slice_id]), slice_id)):
        if not entries[slice_id].stuck and any(standing.failing for standing in book.standings(slice_id)):
            chosen.setdefault(entries[slice_id].level, slice_id)
    return list(chosen.values())


def worst_first(entry: SliceEntry) -> tuple[int, float, datetime]:
    return WORST_FIRST.index(entry.verdict), -1 if entry.average is None else entry.average, entry.last_run or NEVER


def neediest(book: Book, whole: Slice, size: int) -> Slice:
    """A window, in the slice's order. It takes every repaired page, then those that are due, oldest first."""
    coverage = book.ledger.slices.get(whole.id, SliceEntry()).coverage or {}
    urgency = {}
    standings = book.standings(whole.id)
    for standing in standings:
        attempt = next(iter(standing.errors), None if standing.gap == "changed" else standing.walk)
        old = coverage.get(standing.page)
        unhashed_date = old.date if old and not old.sha256 else None
        urgency[standing.page] = (
            not standing.urgent,
            not standing.due,
            attempt.at if attempt else NEVER,
            unhashed_date or "",
        )
    size = max(size, sum(standing.urgent for standing in standings))
    chosen = set(sorted(whole.quests, key=lambda quest: urgency[quest.name])[:size])
    return replace(whole, quests=[quest for quest in whole.quests if quest in chosen])

"""Joining two ledgers: per page and per event, so that neither side loses coverage, and a breaker only tightens."""

from copy import deepcopy

import msgspec

from pytest_questwalk.ledger import breaker
from pytest_questwalk.ledger.format import NEVER, Ledger, SliceEntry
from pytest_questwalk.ledger.summary import tally
from pytest_questwalk.ledger.walks import joined

OUTCOMES = ("proposed", "pending", "progress", "round")


def absorb(ledger: Ledger, other: Ledger, history_cap: int) -> None:
    """Verdicts and flags are left for `Book.refresh` to work out."""
    other = deepcopy(other)
    for page, walks in other.pages.items():
        ledger.pages[page] = joined([*ledger.pages.get(page, []), *walks])
    for slice_id, theirs in other.slices.items():
        ours = ledger.slices.get(slice_id)
        ledger.slices[slice_id] = _joined_entry(ours, theirs, history_cap) if ours else theirs


def _joined_entry(one: SliceEntry, other: SliceEntry, history_cap: int) -> SliceEntry:
    older, newer = sides = sorted((one, other), key=lambda side: (side.last_run or NEVER, msgspec.json.encode(side)))
    entry = deepcopy(newer)
    unseen = [event for event in older.history if entry.note(event, history_cap)]
    entry.runs = max(older.runs, newer.runs + sum(event.event == "walk" for event in unseen))
    entry.last_fixed = max(filter(None, (older.last_fixed, newer.last_fixed)), default=None)
    _join_coverage(entry, older)
    _join_breakers(entry, sides)
    return entry


def _join_coverage(entry: SliceEntry, older: SliceEntry) -> None:
    """Only coverage with no page hash depends on this; ours is rebuilt from the pages' walks."""
    coverage = dict(entry.coverage or {})
    for page, theirs in (older.coverage or {}).items():
        if page not in coverage or (theirs.date or "") > (coverage[page].date or ""):
            coverage[page] = theirs
    if coverage != (entry.coverage or {}):
        entry.coverage = coverage
        tally(entry, coverage.values(), len(coverage))
        entry.reason = "merged coverage with no page hashes; walk it again"


def _join_breakers(entry: SliceEntry, sides: list[SliceEntry]) -> None:
    """A side that has not seen the last reset is out of date, except for its fixes since."""
    entry.cleared = max(filter(None, (side.cleared for side in sides)), default=None)
    current = [side for side in sides if side.cleared == entry.cleared]
    fixes = [fix for side in sides for fix in side.fixes if fix.at > (entry.cleared or NEVER)]
    furthest = {fix.id: fix for fix in sorted(fixes, key=lambda fix: OUTCOMES.index(fix.outcome))}
    entry.fixes = sorted(furthest.values(), key=lambda fix: (fix.at, fix.id))
    inherited = max(0, *(side.fix_rounds - breaker.rounds(side.fixes) for side in current))
    entry.fix_rounds = inherited + breaker.rounds(entry.fixes)
    entry.stuck = entry.needs_human = any(side.stuck for side in current)
    entry.stuck_reason = next((side.stuck_reason for side in reversed(current) if side.stuck), None)

"""Which parts of a long block or transcript are shown at once, and which wait behind a click."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from pytest_questwalk.report.transcript import Entry

ROWS_AT_THE_TOP = 3
ROWS_AROUND_A_FAULT = 5
ROWS_WITHOUT_A_FAULT = 14
ENTRIES_WITHOUT_A_FAULT = 4
FEWEST_ROWS_FOLDED = 6
FEWEST_ENTRIES_FOLDED = 3

type Stretches = list[tuple[bool, list[int]]]
"""Runs of indexes, each with whether it is folded."""


def folded_rows(count: int, faults: Iterable[int]) -> Stretches:
    near = {row for fault in faults for row in range(fault - ROWS_AROUND_A_FAULT, fault + ROWS_AROUND_A_FAULT + 1)}
    return _stretches(count, near | set(range(ROWS_AT_THE_TOP if near else ROWS_WITHOUT_A_FAULT)), FEWEST_ROWS_FOLDED)


def folded_entries(entries: Sequence[Entry]) -> Stretches:
    """What went wrong, and what anyone but the page did, is never folded."""
    telling = {place for place, entry in enumerate(entries) if entry.status == "failed" or entry.by != "page"}
    telling |= set([place for place, entry in enumerate(entries) if entry.status == "blocked"][:1])
    return _stretches(len(entries), telling or set(range(ENTRIES_WITHOUT_A_FAULT)), FEWEST_ENTRIES_FOLDED)


def _stretches(count: int, shown: set[int], fewest: int) -> Stretches:
    runs = ((is_shown, list(run)) for is_shown, run in groupby(range(count), shown.__contains__))
    return [(not is_shown and len(run) >= fewest, run) for is_shown, run in runs]

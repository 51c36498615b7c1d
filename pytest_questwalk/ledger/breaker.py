"""The circuit breaker: a slice that fixes do not improve, or whose page cannot be walked, goes to a person."""

from datetime import datetime

from pytest_questwalk.ledger.format import NEVER, Fix, SliceEntry
from pytest_questwalk.ledger.standing import Standing
from pytest_questwalk.ledger.walks import ERRORS_KEPT
from pytest_questwalk.markup import counted


def apply(entry: SliceEntry, standings: list[Standing], max_rounds: int) -> None:
    """Call once the slice's summary is up to date."""
    if _has_recovered(entry, standings):
        if entry.stuck or entry.fix_rounds or entry.fixes:
            clear(entry, max(standing.walk.at for standing in standings if standing.walk))
        return
    for fix in [fix for fix in entry.fixes if fix.outcome == "pending"]:
        _settle(fix, standings)
        entry.fix_rounds += fix.outcome == "round"
    if max_rounds:  # several fixes may be settled by one walk, or arrive by a merge
        entry.fix_rounds = min(entry.fix_rounds, max_rounds)
    if not entry.stuck and (reason := _reason_to_trip(entry, standings, max_rounds)):
        entry.stuck, entry.needs_human, entry.stuck_reason = True, True, reason


def clear(entry: SliceEntry, at: datetime) -> None:
    entry.cleared = max(at, entry.cleared or NEVER)
    entry.fixes = [fix for fix in entry.fixes if fix.at > entry.cleared]
    entry.fix_rounds = rounds(entry.fixes)
    entry.stuck, entry.needs_human, entry.stuck_reason = False, False, None


def rounds(fixes: list[Fix]) -> int:
    return sum(fix.outcome == "round" for fix in fixes)


def awaits_walk(fix: Fix, standing: Standing) -> bool:
    walked_since = not standing.gap and standing.walk and standing.walk.at > fix.at
    return fix.outcome == "pending" and standing.page in fix.pages and not walked_since and standing.gap != "left out"


def _has_recovered(entry: SliceEntry, standings: list[Standing]) -> bool:
    """A breaker that no fix of ours tripped names no page, so all of them must have been walked."""
    known = [standing for standing in standings if not standing.gap]
    if not known or any(standing.last_failed or standing.errors for standing in standings):
        return False
    return len(known) == len(standings) or (bool(entry.fixes) and all(s.gap != "left out" for s in standings))


def _settle(fix: Fix, standings: list[Standing]) -> None:
    """A fix costs a round if its pages, walked again, have no fewer open issues than before."""
    if not any(awaits_walk(fix, standing) for standing in standings):
        left = open_issues(fix.pages, standings)
        fix.outcome = "round" if left and left >= fix.open_issues else "progress"


def open_issues(pages: list[str], standings: list[Standing]) -> int:
    return sum(standing.coverage.open_issues for standing in standings if standing.coverage and standing.page in pages)


def _reason_to_trip(entry: SliceEntry, standings: list[Standing], max_rounds: int) -> str | None:
    if 0 < max_rounds <= entry.fix_rounds and any(standing.failing for standing in standings):
        return f"still failing after {counted(entry.fix_rounds, 'fix round')} (max {max_rounds})"
    for standing in standings:
        errors = [walk for walk in standing.errors if walk.at > (entry.cleared or NEVER)]
        if len(errors) >= ERRORS_KEPT:
            return f"{standing.page} could not be walked {len(errors)} times in a row: {errors[0].error}"
    return None

"""A slice's verdict, figures and flags, from the standing of each page that it holds today."""

from collections import Counter
from collections.abc import Collection

from pytest_questwalk.ledger.format import NEVER, WORST_FIRST, Block, Coverage, Grade, SliceEntry, Walk, to_the_second
from pytest_questwalk.ledger.standing import Standing
from pytest_questwalk.markup import counted


def summarise(entry: SliceEntry, standings: list[Standing]) -> None:
    current = [standing for standing in standings if not standing.gap]
    tally(entry, [standing.coverage for standing in current if standing.coverage], len(standings))
    entry.judged, entry.meant = _steps([standing.walk for standing in current if standing.walk])
    unhashed = {page: old for page, old in (entry.coverage or {}).items() if not old.sha256}
    ours = {standing.page: standing.coverage for standing in standings if standing.coverage}
    entry.coverage = dict(sorted((unhashed | ours).items()))
    # Findings stay open until their page changes, also where no result counts.
    unchanged = [page for each in standings if each.gap != "changed" and (page := entry.coverage.get(each.page))]
    entry.open_issues = sum(page.open_issues for page in unchanged)
    entry.high_priority_issues = sum(page.high for page in unchanged)
    entry.total_quests = entry.requested = len(standings)
    entry.mode, entry.executed = "execute", any(standing.walk and standing.walk.is_tested for standing in current)
    complete = bool(standings) and len(current) == len(standings)
    entry.perfect = complete and all(standing.is_sound for standing in standings)
    entry.by_waiver = entry.perfect and any(page.waived for page in ours.values())
    entry.blocked = complete and entry.verdict == "blocked"
    entry.needs = _needs(current)
    entry.reason = "" if entry.perfect else _reason(entry, standings)
    walks = [walk for standing in standings for walk in (standing.walk, *standing.errors) if walk]
    last = max(walks, key=lambda walk: (walk.at, walk.run), default=None)
    if last and to_the_second(last.at) >= (entry.last_run or NEVER):
        entry.last_run, entry.last_run_date, entry.run_url = to_the_second(last.at), last.at.date(), last.url
    entry.perfect_since = (entry.perfect_since or entry.last_run_date) if entry.perfect else None


def withdraw(entry: SliceEntry) -> None:
    """For a slice with no result of ours: old figures stay, but they certify nothing."""
    if entry.perfect:
        entry.perfect, entry.perfect_since = False, None
        entry.reason = "its coverage has no page hashes; walk it again"


def tally(entry: SliceEntry, coverage: Collection[Coverage], pages: int) -> None:
    grades = Counter(page.verdict for page in coverage)
    entry.verdict, entry.average = worst(coverage), average(coverage, pages)
    entry.covered = entry.scored = len(coverage)
    entry.counts = {"pass": grades["pass"], "warn": grades["warn"], "fail": grades["fail"]}
    entry.counts |= {grade: grades[grade] for grade in WORST_FIRST if grade and grades[grade]}
    entry.open_issues = sum(page.open_issues for page in coverage)
    entry.high_priority_issues = sum(page.high for page in coverage)


def worst(coverage: Collection[Coverage]) -> Grade | None:
    return min((page.verdict for page in coverage if page.verdict), key=WORST_FIRST.index, default=None)


def average(coverage: Collection[Coverage], pages: int) -> float | None:
    """Over all `pages`: one with no score counts as 0, so that knowing little cannot look good."""
    scores = [page.average for page in coverage if page.average is not None]
    return round(sum(scores) / pages, 1) if scores else None


def _steps(walks: list[Walk]) -> tuple[int, int]:
    """Judged and meant. Neither is given while an older record, which has no counts, would make them wrong."""
    if any(walk.meant is None for walk in walks):
        return 0, 0
    return sum(walk.judged for walk in walks), sum(walk.meant or 0 for walk in walks)


def need_of(block: Block) -> str:
    return ": ".join(filter(None, dict.fromkeys((block.cause, block.needs)))) or "unknown"


def _needs(standings: list[Standing]) -> list[str]:
    """What blocks the most steps comes first. A step that follows from a failed one adds nothing."""
    needs = Counter(need_of(block) for standing in standings for block in standing.blocks if block.cause != "earlier")
    return sorted(needs, key=lambda need: (-needs[need], need))


def _reason(entry: SliceEntry, standings: list[Standing]) -> str:
    if not standings:
        return "no quests"
    gaps = Counter(standing.gap for standing in standings if standing.gap)
    parts = [f"covered {entry.covered}/{len(standings)}"] if gaps else []
    parts += [f"{count} {gap}" for gap, count in sorted(gaps.items())]
    parts += [f"{count} {grade}" for grade in WORST_FIRST[1:-1] if grade and (count := entry.counts.get(grade))]
    if findings := sum(s.coverage.open_issues for s in standings if s.grade and s.coverage and not s.failing):
        parts.append(f"{counted(findings, 'finding')} of a review")
    return "; ".join(parts)

"""A slice's or a page's standing as one line for the terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import SliceEntry
from pytest_questwalk.ledger.standing import Standing
from pytest_questwalk.ledger.summary import need_of
from pytest_questwalk.markup import counted

NEEDS_SHOWN = 8


def state_of(entry: SliceEntry) -> str:
    if entry.perfect:
        return "perfect by waiver" if entry.by_waiver else "perfect"
    if entry.stuck:
        return "stuck"
    complete = entry.covered == entry.total_quests
    return "blocked" if entry.blocked else "untested" if complete and entry.verdict == "untested" else "open"


def steps_of(entry: SliceEntry) -> str:
    return f"judged {entry.judged:,} of {counted(entry.meant, 'step')}" if entry.meant else ""


def why(entry: SliceEntry) -> str:
    rounds = counted(entry.fix_rounds, "fix round") if entry.fix_rounds and not entry.stuck else ""
    return "; ".join(filter(None, (entry.stuck_reason, entry.reason, rounds)))


def unblocking(entry: SliceEntry, written: Callable[[str], str] = str) -> str:
    more = len(entry.needs) - NEEDS_SHOWN
    return ", ".join(map(written, entry.needs[:NEEDS_SHOWN])) + (f", and {more} more" if more > 0 else "")


def slice_line(book: Book, slice_id: str) -> str:
    entry = book.ledger.slices.get(slice_id, SliceEntry(reason="never walked"))
    old = "old figures, with no page hashes" if entry.runs and not book.has_results(slice_id) else ""
    needs = f"needs {unblocking(entry)}" if entry.needs else ""
    details = "; ".join(filter(None, (why(entry), steps_of(entry), needs, old)))
    return f"{slice_id}: {state_of(entry)}" + (f" ({details})" if details else "")


def page_line(standing: Standing) -> str:
    lines = [f"  {standing.gap or standing.grade:12}  {standing.page}", *_details(standing)]
    return f"\n{'':18}".join(lines)


def _details(standing: Standing) -> Iterator[str]:
    walk = standing.walk
    if standing.errors:
        yield standing.errors[0].error
    if standing.gap == "left out":
        yield "a mistake in its front matter keeps it out of the slice; `questwalk slice` names it"
    if standing.gap or not walk:
        return
    if walk.verdict == "empty":
        yield "nothing to run"
    yield from (f"failed at line {line}: {reason}" for line, reason in walk.failures())
    if walk.budget_exhausted:
        yield "a model ran out of turns on it"
    if walk.score is not None:
        findings = counted(walk.recommendations, "finding")
        yield f"a model scored it {walk.score:g} on {walk.reviewed or walk.at:%Y-%m-%d}, with {findings}"
    needs = defaultdict(list)
    for block in standing.blocks:
        needs["an earlier failure" if block.cause == "earlier" else need_of(block)].append(block.line)
    yield from (f"blocked at {_lines(lines)} by {need}" for need, lines in needs.items())
    if standing.coverage and standing.coverage.waived:
        yield f"waived {standing.coverage.waived}"


def _lines(numbers: list[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"

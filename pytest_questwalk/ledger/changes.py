"""Every change to the ledger. Each is made under the lock, written whole or not at all, and safe to repeat."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import write_atomic
from pytest_questwalk.ledger import breaker, dashboard, intake, store
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import NEVER, Event, Fix, Ledger, Outcome, encode, level_of, to_the_second
from pytest_questwalk.ledger.merge import absorb
from pytest_questwalk.ledger.waivers import Waiver, add_waivers
from pytest_questwalk.ledger.waiving import Request


def update(root: Path, runs: Iterable[SealedRun], now: datetime | None = None) -> tuple[Book, list[str]]:
    """Record sealed runs, all or none. Also returns the slices that hold a page which they walked."""
    with _changing(root, now) as book:
        pages = {page for sealed in runs for page in intake.take(book, sealed)}
    levels = {book.curriculum.pages[page].level for page in pages}
    return book, [slice_id for slice_id in book.ledger.slices if level_of(slice_id) in levels]


def record_fix(
    root: Path,
    slice_name: str,
    fix_id: str,
    *,
    outcome: Outcome = "pending",
    asked: Mapping[str, str] = frozendict(),
    merged_pr: int | None = None,
    now: datetime | None = None,
) -> Book:
    """Note an attempt to repair the slice's failing pages. A fix never certifies, and one `fix_id` counts once.

    One that is `pending` is judged when its pages have been walked again; a `round` gave nothing to propose.
    """
    with _changing(root, now) as book:
        for slice_id in _with_siblings(book, slice_name):
            entry, standings = book.ledger.entry(slice_id), book.standings(slice_id)
            known = [fix.id for fix in entry.fixes] + [event.id for event in entry.history if event.event == "fix"]
            if entry.stuck or fix_id in known:
                continue
            failed = [standing for standing in standings if standing.last_failed]
            tried = [standing.page for standing in [each for each in failed if each.gap == "changed"] or failed]
            before = breaker.open_issues(tried, standings)
            entry.fixes.append(Fix(fix_id, book.now, tried, before, outcome, dict(asked)))
            entry.fix_rounds += outcome == "round"
            entry.last_fixed = book.now.date()
            event = _event("fix", book.now)
            event.id, event.merged_pr, event.fix_rounds, event.stuck = fix_id, merged_pr, entry.fix_rounds, entry.stuck
            entry.note(event, book.config.history.cap)
    return book


def reset(root: Path, slice_names: list[str], now: datetime | None = None) -> list[str]:
    """Clear the breaker of these slices, or of `all`. Coverage stays. Returns those that had something to clear."""
    with _changing(root, now) as book:
        named = [slice_id for name in slice_names if name != "all" for slice_id in _with_siblings(book, name)]
        entries = {
            slice_id: entry
            for slice_id, entry in book.ledger.slices.items()
            if ("all" in slice_names or slice_id in named) and (entry.stuck or entry.fix_rounds or entry.fixes)
        }
        for entry in entries.values():
            breaker.clear(entry, book.now)
            entry.note(_event("reset", book.now), book.config.history.cap)
    return list(entries)


def waive(root: Path, target: str, request: Request) -> list[Waiver]:
    """Accept what could not be walked on a quest, or on every page of a slice."""
    with _changing(root, None) as book:
        waivers = request.waivers(book, target)
        add_waivers(root, waivers)
        for waiver in waivers:
            book.judge.waivers.setdefault(waiver.page, []).append(waiver)
    return waivers


def merge(root: Path, others: Iterable[Ledger], now: datetime | None = None) -> Book:
    """Join other ledgers into the repository's."""
    with _changing(root, now) as book:
        for other in others:
            absorb(book.ledger, other, book.config.history.cap)
    return book


def merge_to_file(root: Path, ledgers: list[Ledger], out: Path, now: datetime | None = None) -> Book:
    """Join ledgers without reading the repository's, which a git conflict may have made unreadable."""
    book = Book(Curriculum(root), ledgers[0], now)
    for other in ledgers[1:]:
        absorb(book.ledger, other, book.config.history.cap)
    book.refresh()
    book.ledger.generated = max(ledger.generated or NEVER for ledger in ledgers)
    if out.resolve() != (root / store.LEDGER).resolve():
        write_atomic(out, encode(book.ledger), durable=True)
        return book
    with store.locked(root):
        write_atomic(out, encode(book.ledger), durable=True)
        write_atomic(root / store.DASHBOARD, dashboard.render(book))
    return book


def write_dashboard(root: Path, now: datetime | None = None) -> Book:
    with _locked_book(root, now) as (book, _):
        write_atomic(root / store.DASHBOARD, dashboard.render(book))
    return book


@contextmanager
def _changing(root: Path, now: datetime | None) -> Iterator[Book]:
    with _locked_book(root, now) as (book, before):
        yield book
        book.refresh()
        if encode(book.ledger) != before:
            book.ledger.generated = to_the_second(book.now)
            write_atomic(root / store.LEDGER, encode(book.ledger), durable=True)
        write_atomic(root / store.DASHBOARD, dashboard.render(book))


@contextmanager
def _locked_book(root: Path, now: datetime | None) -> Iterator[tuple[Book, str]]:
    """The book, and its ledger as it was stored."""
    curriculum = Curriculum(root)
    curriculum.slice_ids()  # refuses a folder that holds no curriculum, before anything is made in it
    with store.locked(root):
        ledger = store.load(root)
        stored = encode(ledger)
        yield Book(curriculum, ledger, now), stored


def _with_siblings(book: Book, slice_name: str) -> list[str]:
    """A slice and the others of its level: they hold the same pages, so one fix or reset is the same for all."""
    level = level_of(book.slice_named(slice_name))
    return [slice_id for slice_id in book.slice_ids() if level_of(slice_id) == level]


def _event(kind: str, at: datetime) -> Event:
    return Event(event=kind, at=to_the_second(at), date=at.date().isoformat())

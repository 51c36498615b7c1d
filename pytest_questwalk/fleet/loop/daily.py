"""The day's walk: whole, or one character's share of it in a matrix of jobs."""

from pytest_questwalk.ai.preflight import Preflight
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop import health
from pytest_questwalk.fleet.loop.walking import chosen_agent, walk
from pytest_questwalk.ledger.book import Book, open_book
from pytest_questwalk.ledger.ranking import of_the_day
from pytest_questwalk.ledger.selection import select


def shares(book: Book) -> dict[str, list[str]]:
    """The day's slices, by character."""
    found: dict[str, list[str]] = {}
    for slice_id in of_the_day(book):
        found.setdefault(slice_id.partition("/")[0], []).append(slice_id)
    if not found:
        raise IdleError("no slice needs a walk")
    return found


def walk_all(job: Job) -> tuple[SealedRun, Preflight | None]:
    book = open_book(job.base.root)
    slices = [slice_id for share in shares(book).values() for slice_id in share]
    model = health.check_model(job)
    return _walk(job, book, slices, has_model=not model), model


def walk_share(job: Job, character: str) -> None:
    book = open_book(job.base.root)
    key, found = book.curriculum.character(character).key, shares(book)
    if key not in found:
        raise IdleError(f"{key} has no slice to walk today")
    job.reports /= key
    job.budget_share = 1 / len(found)
    _walk(job, book, found[key], has_model=not health.check_model(job))


def _walk(job: Job, book: Book, slices: list[str], *, has_model: bool) -> SealedRun:
    selection = select(job.base.root, slices=slices, quests=[], window=book.caps.max_quests_per_slice)
    mode = chosen_agent(job, model_works=has_model)
    unchanged = {
        standing.page
        for slice_id in slices
        for standing in book.standings(slice_id)
        if standing.walk and standing.gap != "changed" and standing.walk.agent in (mode, "all")
    }
    return walk(job, job.base.root, selection, mode, seen=unchanged)

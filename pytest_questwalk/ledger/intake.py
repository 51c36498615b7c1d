"""Taking one sealed run into the ledger."""

from datetime import timedelta

from msgspec.structs import replace

from pytest_questwalk.curriculum.pages import QuestPage
from pytest_questwalk.dates import moment_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import NEVER, Event, Walk, level_of, to_the_second
from pytest_questwalk.ledger.summary import average, worst
from pytest_questwalk.ledger.walks import joined, walk_of

CLOCK_SKEW = timedelta(hours=1)


def take(book: Book, sealed: SealedRun) -> list[str]:
    """Returns the pages recorded: those of the run that are this curriculum's quests."""
    run, ledger = sealed.run, book.ledger
    _check(book, sealed)
    known = book.curriculum.pages
    walks = {quest.page: walk_of(quest, run, book.settings_hash) for quest in sealed.quests() if quest.page in known}
    for page, walk in walks.items():
        earlier = ledger.pages.get(page, [])
        if all(other.run != run.id for other in earlier):
            if all(other.verdict == "error" for other in earlier) and walk.verdict != "error" and walk.score is None:
                walk = _with_inherited_review(book, known[page], walk)
            ledger.pages[page] = joined([*earlier, walk])
    planned = set(run.planned)
    for slice_id in [plan.id for plan in run.slices] or book.slice_ids():
        asked = [page.name for page in book.curriculum.pages_at(level_of(slice_id)) if page.name in planned]
        if walked := {page: walks[page] for page in asked if page in walks}:
            _note(book, sealed, slice_id, walked, truncated=len(walked) < len(asked))
    return list(walks)


def _with_inherited_review(book: Book, page: QuestPage, walk: Walk) -> Walk:
    """IT-Journey's findings have no page hash. They hold for the version first walked, unless it says it is newer."""
    entries = (old for entry in book.ledger.slices.values() if (old := (entry.coverage or {}).get(page.name)))
    dated = [(at, old) for old in entries if not old.sha256 and (at := moment_of(old.date))]
    if not dated:
        return walk
    at, old = max(dated, key=lambda review: review[0])
    edited = moment_of(page.meta.get("lastmod")) or NEVER
    if not old.open_issues or edited.date() > at.date():
        return walk
    return replace(walk, score=old.average or 0.0, recommendations=old.open_issues, high=old.high, reviewed=at)


def _check(book: Book, sealed: SealedRun) -> None:
    planned = set(sealed.run.planned)
    if strangers := [entry.page for entry in sealed.records if entry.page not in planned]:
        raise QuestwalkError(f"the run has a result for {strangers[0]}, which its plan does not list", sealed.folder)
    if sealed.run.started > book.now + CLOCK_SKEW:
        cause = f"the run is dated {sealed.run.started:%Y-%m-%d %H:%M}, in the future; check both machines' clocks"
        raise QuestwalkError(cause, sealed.folder)
    if sealed.records and not any(entry.page in book.curriculum.pages for entry in sealed.records):
        cause = f"the run walked no quest under {book.curriculum.pages_folder}, and the ledger holds only those"
        raise QuestwalkError(cause, sealed.folder)


def _note(book: Book, sealed: SealedRun, slice_id: str, walks: dict[str, Walk], *, truncated: bool) -> None:
    graded = [book.judge.graded(page, walk)[0] for page, walk in walks.items() if walk.verdict != "error"]
    errored, at = len(walks) - len(graded), to_the_second(sealed.run.started)
    event = Event(
        event="walk",
        at=at,
        date=at.date().isoformat(),
        mode="execute",
        verdict=worst(graded) or "fail",
        average=average(graded, len(walks)),
        open_issues=sum(page.open_issues for page in graded),
        perfect=worst(graded) == "pass" and not errored and not truncated,
        run_url=sealed.run.url,
        id=sealed.run.id,
    )
    entry = book.ledger.entry(slice_id)
    if entry.note(event, book.config.history.cap):
        entry.runs += 1
        if event is next(known for known in reversed(entry.history) if known.event == "walk"):
            entry.total, entry.errored, entry.truncated = len(walks), errored, truncated

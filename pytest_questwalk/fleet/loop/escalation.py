"""A report that merges by itself is read by nobody, so what the loop gives up on gets an issue."""

from collections.abc import Sequence

from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.text import marker, slug
from pytest_questwalk.ledger import store
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import level_of
from pytest_questwalk.markup import markdown, table

EXHAUSTED = "The agent ran out of turns on it, so no fixer will touch it. It may be too long."


def call_a_person(job: Job, book: Book, runs: Sequence[SealedRun]) -> None:
    known = store.load(job.base.root).slices
    calls = {
        f"level {level_of(name)}": (_why_stuck(book, name), f"stuck since {entry.cleared or 'the start'}")
        for name, entry in book.ledger.slices.items()
        if entry.stuck and not (name in known and known[name].stuck)
    }
    for quest in (quest for sealed in runs for quest in sealed.quests()):
        if quest.agent and quest.agent.ended == "budget_exhausted":
            calls[quest.page] = (EXHAUSTED, f"page {quest.sha256}")
    issues = job.github.issues("all", label="automated") if calls else []
    for subject, (why, occasion) in calls.items():
        key, title = f"questwalk needs-human {slug(subject, 200)}", f"The quest loop needs a person for {subject}"
        # An issue that a person has closed is not opened again for the same occasion.
        if not any(old.state == "open" or marker(occasion) in old.text for old in job.github.marked(issues, key)):
            job.issues.open(key, title, f"{why}\n\n{marker(occasion)}", [NEEDS_HUMAN, "automated"])


def _why_stuck(book: Book, slice_id: str) -> str:
    rows = [
        (t"{standing.page:code}", line, t"{reason:code}")
        for standing in book.standings(slice_id)
        if standing.failing and standing.walk
        for line, reason in standing.walk.failures()
    ]
    reset = f"questwalk ledger reset {slice_id}"
    parts = [
        markdown(t"{slice_id:code} is stuck: {book.ledger.slices[slice_id].stuck_reason}."),
        table(("Page", "Line", "Error"), rows) if rows else "",
        "`questwalk shell PAGE:LINE` opens a terminal just before that line. The loop walks a failing page again "
        "once it is edited, and takes up the level when none fails.",
        markdown(t"To have it try again sooner, run {reset:code} and commit the ledger."),
    ]
    return "\n\n".join(filter(None, parts))

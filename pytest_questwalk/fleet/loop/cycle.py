"""One turn of the loop, ending in one pull request with the reports and the ledger."""

from collections.abc import Sequence
from typing import get_args

from pytest_questwalk.ai.config import variable
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import read_bytes
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop import health
from pytest_questwalk.fleet.loop.fixing import branch_of
from pytest_questwalk.fleet.loop.walking import WALKER, AgentMode, walk
from pytest_questwalk.fleet.merge_policies import REPORT_BRANCHES, REPORT_LABELS, report_scope
from pytest_questwalk.fleet.text import marker, slug
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.ledger import changes
from pytest_questwalk.ledger.book import Book, open_book
from pytest_questwalk.ledger.format import NEVER, level_of
from pytest_questwalk.ledger.selection import select
from pytest_questwalk.ledger.status import slice_line
from pytest_questwalk.markup import code, plain
from pytest_questwalk.report.session import write_session_reports
from pytest_questwalk.report.site import write_report

AGENT_VARIABLE = "QUEST_WALK_AGENT"


def open_ledger(job: Job) -> tuple[Tree, Book]:
    """A tree whose ledger knows of the fixes that have merged since their slices were last walked."""
    tree = job.tree()
    book = open_book(tree.root)
    unwell = {level_of(name): entry for name, entry in book.ledger.slices.items() if entry.open_issues}
    for entry in unwell.values():
        for pull in job.github.pulls("closed", branch_of(entry.slug)):
            if pull.merged_at and pull.merged_at >= (entry.last_run or NEVER):
                book = changes.record_fix(tree.root, entry.slug, f"pull-{pull.number}", merged_pr=pull.number)
    return tree, book


def walk_and_record(job: Job, tree: Tree, slices: Sequence[str], window: int) -> SealedRun:
    selection = select(tree.root, slices=list(slices), quests=[], window=window)
    if not selection.pages:
        raise IdleError("no slice needs a walk")
    mode = _agent_mode(job)
    sealed = walk(job, tree.root, selection, mode)
    health.check_progress(job, sealed)
    changes.update(tree.root, [sealed])
    for path in write_session_reports(sealed, tree.root):
        tree.apply({f"{job.fleet.report_pages}/{path.name}": read_bytes(path)})
    write_report([sealed], tree.root, job.reports)
    return sealed


def propose_record(job: Job, tree: Tree, sealed: SealedRun, name: str) -> None:
    """A second run on the same day rewrites the first one's pull request."""
    book, day = open_book(tree.root), f"{sealed.run.started:%Y-%m-%d}"
    _call_a_person(job, book, sealed)
    totals, slices = book.ledger.totals, len(book.curriculum.slice_ids())
    lines = "\n".join(f"- {plain(slice_line(book, plan.id))}" for plan in sealed.run.slices)
    evidence = f"The sealed evidence is the run {code(sealed.run.id)}. {sealed.run.url or ''}"
    proposal = Proposal(
        branch=f"{REPORT_BRANCHES}{day}-{slug(name)}",
        title=f"Record the walk of {day}: {totals.perfect} of {slices} slices are perfect",
        body=f"{lines}\n\n{evidence}",
        labels=REPORT_LABELS,
        scope=report_scope(job.base.root),
    )
    job.pulls.open(tree, proposal, replace=True)


def _agent_mode(job: Job) -> AgentMode:
    modes: dict[str, AgentMode] = {mode: mode for mode in get_args(AgentMode)}
    if (chosen := variable(AGENT_VARIABLE) or "stuck") not in modes:
        raise QuestwalkError(f"{AGENT_VARIABLE}: {unknown_name('mode', chosen, modes)}")
    if not roles.can_ask(job, WALKER):
        return "off"
    health.check_model(job)
    return modes[chosen]


def _call_a_person(job: Job, book: Book, sealed: SealedRun) -> None:
    """A report that merges by itself is read by nobody, so what the loop gives up on gets an issue."""
    known = open_book(job.base.root).ledger.slices
    calls = {
        f"level {level_of(name)}": (
            f"{plain(entry.stuck_reason or '')}.\n\nThe loop leaves it alone now. "
            f"When it is repaired, run {code(f'questwalk ledger reset {name}')} and commit the ledger.",
            f"stuck since {entry.cleared or 'the start'}",
        )
        for name, entry in book.ledger.slices.items()
        if entry.stuck and not (name in known and known[name].stuck)
    }
    for quest in sealed.quests():
        if quest.agent and quest.agent.ended == "budget_exhausted":
            why = "The agent ran out of turns on it, so no fixer will touch it. It may be too long."
            calls[quest.page] = (why, f"page {quest.sha256}")
    issues = job.github.issues("all", label="automated") if calls else []
    for subject, (why, occasion) in calls.items():
        key, title = f"questwalk needs-human {slug(subject, 200)}", f"The quest loop needs a person for {subject}"
        # An issue that a person has closed is not opened again for the same occasion.
        if not any(old.state == "open" or marker(occasion) in old.text for old in job.github.marked(issues, key)):
            job.issues.open(key, title, f"{why}\n\n{marker(occasion)}", [NEEDS_HUMAN, "automated"])

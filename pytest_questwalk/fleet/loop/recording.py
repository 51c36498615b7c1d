"""From sealed runs to the ledger, the reports, and the one pull request that holds them."""

from collections.abc import Sequence

from pytest_questwalk.ai.preflight import Preflight
from pytest_questwalk.browser.illustrated import write_illustrated_report
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import read_bytes
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop import health
from pytest_questwalk.fleet.loop.escalation import call_a_person
from pytest_questwalk.fleet.loop.fixing import branch_of
from pytest_questwalk.fleet.loop.index import write_index
from pytest_questwalk.fleet.merge_policies import REPORT_BRANCHES, REPORT_LABELS, report_scope
from pytest_questwalk.fleet.text import slug
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.ledger import changes, store
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.format import NEVER, level_of
from pytest_questwalk.ledger.status import slice_line
from pytest_questwalk.markup import code, plain
from pytest_questwalk.report.session import write_session_reports


def record(job: Job, runs: Sequence[SealedRun], model: Preflight | None) -> Tree:
    """A tree whose ledger and report pages hold the runs. `model` is what is wrong with the model, if anything."""
    health.report(job, runs, model)
    tree = job.tree()
    _note_merged_fixes(job, tree)
    changes.update(tree.root, runs)
    for path in (path for sealed in runs for path in write_session_reports(sealed, tree.root)):
        tree.apply({f"{job.fleet.report_pages}/{path.name}": read_bytes(path)})
    write_illustrated_report(runs, tree.root, job.reports, job.say)
    return tree


def propose(job: Job, tree: Tree, runs: Sequence[SealedRun], name: str) -> None:
    """A second run on the same day rewrites the first one's pull request."""
    book, day = open_book(tree.root), f"{runs[0].run.started:%Y-%m-%d}"
    write_index(book, job.fleet.report_pages)
    call_a_person(job, book, runs)
    totals, slices = book.ledger.totals, len(book.curriculum.slice_ids())
    lines = "\n".join(f"- {plain(slice_line(book, plan.id))}" for sealed in runs for plan in sealed.run.slices)
    evidence = f"The sealed evidence: {', '.join(code(sealed.run.id) for sealed in runs)}. {runs[0].run.url or ''}"
    proposal = Proposal(
        branch=f"{REPORT_BRANCHES}{day}-{slug(name)}",
        title=f"Record the walk of {day}: {totals.perfect} of {slices} slices are perfect",
        body=f"{lines}\n\n{evidence}",
        labels=REPORT_LABELS,
        scope=report_scope(job.base.root),
    )
    job.pulls.open(tree, proposal, replace=True)


def _note_merged_fixes(job: Job, tree: Tree) -> None:
    """Those since the slice was last walked. Each is dated by its merge, so that today's walk settles it."""
    unwell = {level_of(name): entry for name, entry in store.load(tree.root).slices.items() if entry.open_issues}
    for entry in unwell.values():
        for pull in job.github.pulls("closed", branch_of(entry.slug)):
            if pull.merged_at and pull.merged_at >= (entry.last_run or NEVER):
                fix_id = f"pull-{pull.number}"
                changes.record_fix(tree.root, entry.slug, fix_id, merged_pr=pull.number, now=pull.merged_at)

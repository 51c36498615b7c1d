"""quest-validation: the score, the network and a walk of a pull request's quests. Only what it breaks fails it."""

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.requires import changed_pages
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop.validation import network_findings, score_findings, walk_findings
from pytest_questwalk.fleet.loop.walking import WALKER, walk
from pytest_questwalk.guard.changes import changes_between, file_at, merge_bases
from pytest_questwalk.ledger.selection import Selection
from pytest_questwalk.markup import code, plain, table
from pytest_questwalk.settings import OWN_FILE

KEY = "questwalk quest-validation"
REVIEW_SWITCH = "QUEST_REVIEW_ENABLED"


def run(job: Job) -> None:
    pull = job.open_pull()
    root, head = job.base.root, job.fetch(pull)
    base = Curriculum(root)
    folders = {
        folder for change in changes_between(root, job.base.start, head) for folder in (root / change.path).parents
    }
    if folders.isdisjoint((base.pages_folder, base.data_folder)):
        job.report(pull, KEY, "### Quest validation\n\nNo quest changes.", only_to_replace=True)
        return
    fork = merge_bases(root, job.base.start, head)[0]
    before, after = _curriculum_at(job, fork), _curriculum_at(job, head)
    paths = sorted(changed_pages(after.root, fork) & {page.path for page in after.pages.values()})
    reviewed = job.is_on(REVIEW_SWITCH) and roles.can_ask(job, WALKER)
    quests = list(walk(job, after.root, Selection(paths), "all" if reviewed else None).quests())
    findings = [
        *network_findings(before, after),
        *score_findings(before, after, [quest.page for quest in quests]),
        *walk_findings(job, quests, before.root, pull),
    ]
    rows = [(finding.kind, code(finding.place), plain(finding.message)) for finding in findings]
    found = table(("Result", "Place", "Finding"), rows) if rows else "Nothing was found."
    job.report(pull, KEY, f"### Quest validation\n\nQuests walked: {len(paths)}.\n\n{found}", only_to_replace=not rows)
    for finding in findings:
        if finding.kind == "fails":
            job.fail(finding.message, finding.page, finding.line)


def _curriculum_at(job: Job, commit: str) -> Curriculum:
    """Laid out as the default branch says, so that a change cannot hide its quests or point at other files."""
    tree = job.clone.tree(commit)
    tree.apply({name: file_at(job.base.root, job.base.start, name) for name in ("pyproject.toml", OWN_FILE)})
    return Curriculum(tree.root)


LANE = Lane(
    name="quest-validation",
    summary="Scores, links and walks the quests that a pull request changes.",
    run=run,
    switch=None,
    more_switches=(REVIEW_SWITCH,),
    check=True,
    inputs={"pr": "the pull request's number"},
    roles=(WALKER,),
    # No path filter: auto-merge waits for this check on every pull request.
    workflow=Workflow(
        on={"pull_request": {}}, permissions={"pull-requests": "write"}, tools=("image",), keeps_reports=True
    ),
)

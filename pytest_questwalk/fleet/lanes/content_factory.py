"""content-factory: the worklist, one pull request of mechanical fixes, and one improved page per collection."""

from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path, PurePosixPath

from pytest_questwalk import actions, markup
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import read_page
from pytest_questwalk.fleet import roles, text
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.content import worklist
from pytest_questwalk.fleet.content.cms_index import Entry, Indexer
from pytest_questwalk.fleet.content.editing import apply_sound, dropped_note
from pytest_questwalk.fleet.content.saving import keep_in_reports
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import HeldError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.guard.changes import changes_between
from pytest_questwalk.guard.classes import Classes, guard_settings
from pytest_questwalk.prose.lint import has_glossary, lint_text, load_glossary

CURATOR = Role(name="content-curator", edits=True, turns=40)
MECHANICAL_BRANCH = "cms/mechanical"


def run(job: Job) -> None:
    today = datetime.now(UTC).date()
    indexer = Indexer(job.base.root, today)
    collections = [name for name in indexer.config.collections if name != "pages"]
    if wanted := job.inputs.get("collection"):
        if wanted not in indexer.config.collections:
            raise QuestwalkError(unknown_name("collection", wanted, indexer.config.collections))
        collections = [wanted]
    entries = indexer.index()
    outputs = worklist.outputs(entries, indexer.config, today)
    keep_in_reports(job.reports, {Path("cms", path.parent.name, path.name): text for path, text in outputs.items()})
    actions.add_summary(worklist.worklist(entries, indexer.config, today))
    classes = Classes(guard_settings(job.base.root))
    # An HTML page needs a person, and so does a file that is not text.
    entries = [entry for entry in entries if classes.of(entry.path) == "content" and entry.is_text]
    with job.item("mechanical fixes"):
        _fix_mechanically(job, indexer, entries)
    pulls = job.github.pulls("all")
    waiting = [pull for pull in pulls if pull.state == "open" and {"auto:content", "cms"} & pull.label_names]
    busy = {c.path for pull in waiting for c in changes_between(job.base.root, job.base.start, job.fetch(pull))}
    ours = [pull for pull in pulls if not pull.from_fork]
    undecided_or_declined = {pull.head.ref for pull in ours if not pull.merged_at}
    for name in collections:
        with job.item(name):
            if any(p.head.ref.startswith(_prefix(name)) and p.created_at.date() == today for p in ours):
                raise HeldError("it has had today's pull request")
            queue = (entry for entry in worklist.weakest_first(entries, indexer.config) if entry.collection == name)
            free = [entry for entry in queue if entry.path not in busy and _branch(entry) not in undecided_or_declined]
            if not free:
                raise HeldError("no page is free to work on")
            for entry in worklist.choices(free, today):
                if not (reason := _improve(job, entry, today)):
                    break
                job.warn(f"{entry.path}: no pull request: {reason}")


def _fix_mechanically(job: Job, indexer: Indexer, entries: list[Entry]) -> None:
    fixes = list(islice(indexer.mechanical_fixes(entries), indexer.config.loop.mechanical_batch_size or None))
    if not fixes or job.github.pulls(branch=MECHANICAL_BRANCH):
        return
    tree = job.tree()
    dropped = apply_sound(job, tree, {fix.page: fix.after for fix in fixes})
    changed = tree.changed()
    rows = ((markup.code(fix.page), ", ".join(fix.fields)) for fix in fixes if fix.page in changed)
    body = f"Only the shape of front matter changes.{dropped_note(dropped)}\n\n{markup.table(('Page', 'Fields'), rows)}"
    labels = ["cms", "automated", "cms-mechanical"]
    title = "chore(cms): normalize front matter"
    job.pulls.open(tree, Proposal(branch=MECHANICAL_BRANCH, title=title, body=body, labels=labels, scope=Scope()))


def _improve(job: Job, entry: Entry, today: date) -> str | None:
    """Returns why the role's work on this page was of no use, if it was not."""
    problems = (
        "\n".join(map(worklist.bullet, entry.problems_for("substantive"))) or "- Nothing; it is the weakest page."
    )
    job.say(f"{entry.collection}: {entry.path}, health {entry.health}")
    task = f"Improve {entry.path}, and no other file. The index says of it:\n{problems}"
    if wording := _lint(job.base.root, entry.path):
        task += "\nThe brand lint must end clean. It finds:\n" + "\n".join(wording)
    if not (work := roles.ask(job, CURATOR, task, roles.Summary, scope=Scope([entry.path]))):
        return None
    tree = job.tree()
    dropped = apply_sound(job, tree, work.edits)
    after = Indexer(tree.root, today).entry(entry.path)
    if reason := "; ".join(dropped) or _why_no_better(tree, entry, after):
        return reason
    health = markup.markdown(t"{entry.path:code}: health {entry.health}, now {after.health}. The index had found:")
    proposal = Proposal(
        branch=_branch(entry),
        title=f"content({entry.collection}): improve {text.slug(PurePosixPath(entry.path).stem)}",
        body=f"{health}\n\n{problems}\n\n{markup.prose(work.answer.summary)}",
        labels=["auto:content", f"collection/{entry.collection}"],
        scope=Scope(),
    )
    job.pulls.open(tree, proposal)
    return None


def _why_no_better(tree: Tree, before: Entry, after: Entry) -> str:
    if not tree.changed():
        return "the role changed nothing"
    if not (tree.root / after.path).exists():
        return "the role deleted the page"
    if after.read_only or after.health < before.health:
        return "the edit lowers the page's health, or takes it out of the index"
    return "; ".join(_lint(tree.root, after.path))


def _lint(root: Path, page: str) -> list[str]:
    findings = lint_text(read_page(root / page), page, load_glossary(root)) if has_glossary(root) else []
    return [f"line {finding.line}: {finding.message()}" for finding in findings]


def _prefix(collection: str) -> str:
    return f"content/curator-{text.slug(collection)}-"


def _branch(entry: Entry) -> str:
    """With the folder, since pages in different folders share names."""
    path = PurePosixPath(entry.path)
    return _prefix(entry.collection) + text.slug(f"{path.parent.name} {path.stem}", 100)


LANE = Lane(
    name="content-factory",
    summary="Fixes front matter, and improves one page per collection from the worklist.",
    run=run,
    switch="CONTENT_FACTORY_ENABLED",
    inputs={"collection": "only this collection"},
    roles=(CURATOR,),
    guardrails=("one page per collection and day", "a walk before and after", "health holds, and the lint is clean"),
    workflow=Workflow(
        on={"schedule": [{"cron": "0 8 * * *"}]},
        permissions={"contents": "write", "pull-requests": "write"},
        minutes=120,
        keeps_reports=True,
    ),
)

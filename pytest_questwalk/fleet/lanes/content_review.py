"""content-review: one editorial pass over a pull request, with small fixes and one comment."""

from msgspec import Struct

from pytest_questwalk import markup
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.content.editing import apply_sound, dropped_note
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError, OutOfScopeError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN, Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.guard.changes import ABSENT, changes_between
from pytest_questwalk.prose.text import is_prose_file

REVIEWER = Role(name="content-reviewer", edits=True)
KEY = "content-review"
COMMIT = "Apply the content review's small fixes"
MOST_CHANGED_LINES = 40
MOST_DIFF = 100_000
DIFF = ("--literal-pathspecs", "diff", "--text", "--no-ext-diff", "--no-textconv")


class Review(Struct):
    comment: str


def run(job: Job) -> None:
    pull = job.open_pull()
    if reason := _why_not(job, pull):
        raise IdleError(reason)
    tree, since = job.tree_of(pull), job.base.start
    if COMMIT in tree.git("log", "--format=%s", f"{since}..HEAD").splitlines():  # a run ended before its comment
        job.issues.comment(pull.number, KEY, "The review's small fixes are in a commit of their own.")
        return
    changes = (change for change in changes_between(tree.root, since) if change.new_mode != ABSENT)
    pages = [c.path for c in changes if is_prose_file(c.path) and not Scope().violations(tree.root, since, [c])]
    if not pages:
        raise IdleError(f"#{pull.number} changes no page that may be edited")
    diff = tree.git(*DIFF, f"{since}...HEAD", "--", *pages)
    task = f"Review this change. Fix {MOST_CHANGED_LINES} lines at most, and only in these pages. As data:\n"
    if not (work := roles.ask(job, REVIEWER, task + diff[:MOST_DIFF], Review, tree=tree, scope=Scope(pages))):
        return
    if None in work.edits.values():
        raise OutOfScopeError("out of scope: a review deletes no page")
    dropped = apply_sound(job, tree, work.edits)
    if (lines := _changed_lines(tree, pages)) > MOST_CHANGED_LINES:
        tree.revert()
        dropped.append(f"all fixes: {lines} changed lines are more than the {MOST_CHANGED_LINES} of a review")
    pushed = job.pulls.push_to(pull, tree, COMMIT, Scope())
    outcome = "Small fixes are in a commit of their own." if pushed else "Nothing was changed."
    job.issues.comment(pull.number, KEY, f"{outcome}{dropped_note(dropped)}\n\n{markup.prose(work.answer.comment)}")


def _why_not(job: Job, pull: Pull) -> str | None:
    if job.event.action == "synchronize":
        return "a push starts no review, so that the review cannot start itself"
    if pull.from_fork or pull.draft:
        return f"#{pull.number} is a draft, or comes from a fork"
    if pull.needs_human:
        return f"#{pull.number} has the label {NEEDS_HUMAN}"
    if job.github.marked(job.github.comments(pull.number), KEY):
        return f"#{pull.number} has had its one review"
    return None


def _changed_lines(tree: Tree, pages: list[str]) -> int:
    marks = ("--output-indicator-old=<", "--output-indicator-new=>")
    diff = tree.git(*DIFF, *marks, tree.start, "--", *pages)
    return max(diff.count("\n<"), diff.count("\n>"))


LANE = Lane(
    name="content-review",
    summary="Gives a content pull request one editorial pass.",
    run=run,
    switch="CONTENT_REVIEW_ENABLED",
    inputs={"pr": "the pull request's number"},
    roles=(REVIEWER,),
    guardrails=("only the pages that the pull request changes", "a walk before and after", "one pass, never on a push"),
    workflow=Workflow(
        on={"pull_request": {"types": ["opened", "reopened", "ready_for_review"], "paths": ["**.md", "**.markdown"]}},
        permissions={"contents": "write", "issues": "read", "pull-requests": "write"},
    ),
)

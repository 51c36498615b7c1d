"""quest-idea-intake: one comment and one label for a quest idea. It never closes or promotes one."""

import re
from datetime import UTC, datetime

from msgspec import Struct

from pytest_questwalk.files import text_hash, to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content.idea import DECLINED, IDEA, NEEDS_DETAIL, READY, Idea, judge_idea, published_quests
from pytest_questwalk.fleet.content.idea_report import comment
from pytest_questwalk.fleet.content.threads import workable_issue
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.github.models import Issue
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.text import marker

REFINER = Role(name="idea-refiner", turns=10)
COLORS = {IDEA: "F9D0C4", READY: "0E8A16", NEEDS_DETAIL: "FBCA04", DECLINED: "D93F0B"}
REVIEWS_PER_DAY = 3
# The second line of our comment. Counting the `/refine` comments instead would let their author delete them.
REVIEWS = re.compile(r"[^\n]*\n<!-- reviews (\S+) ([\w ]+) -->")


class Opinion(Struct, kw_only=True):
    label: str = ""
    note: str = ""
    questions: list[str] = []


def run(job: Job) -> None:
    if (number := job.number("issue")) is None:
        job.issues.create_labels(COLORS)
        raise IdleError("the labels are in place; name an idea with issue=NUMBER")
    issue, today = workable_issue(job.github, number), str(datetime.now(UTC).date())
    request = _request(job, issue)
    earlier = job.github.marked(job.github.comments(number), REFINER.name)
    log = REVIEWS.match(earlier[0].text) if earlier else None
    if log and request in log[2].split():
        raise IdleError(f"#{number} has had this review")
    reviews = log[2].split() if log and log[1] == today else []
    if len(reviews) >= REVIEWS_PER_DAY:
        raise IdleError(f"#{number} has had its {REVIEWS_PER_DAY} reviews for today")

    idea = judge_idea(issue.title, issue.text, published_quests(job.base.root))
    opinion = _opinion(job, idea)
    label = idea.label(opinion.label)
    # A note that argues for a label which was refused would mislead the author.
    words = opinion if opinion.label == label else Opinion()
    others = [name for name in issue.label_names if name.startswith("idea:") and name != label]
    job.issues.create_labels(COLORS)
    job.issues.label(number, add=[label], remove=others)
    record = marker(" ".join(["reviews", today, *reviews, request]))
    job.issues.comment(number, REFINER.name, f"{record}\n{comment(idea, label, words.note, words.questions)}")


def _request(job: Job, issue: Issue) -> str:
    """Names what asked for this review, so that a rerun knows that it is done."""
    event = job.event
    if IDEA not in issue.label_names or (event.label and event.label.name.lower() != IDEA):
        raise IdleError(f"this is not about an issue with the label {IDEA}")
    if not event.comment:
        return text_hash(f"{issue.title}\n{issue.text}")[:12]
    by_author = event.comment.author == issue.author and DECLINED not in issue.label_names
    if not (job.commanded("/refine") and (by_author or job.github.is_maintainer(event.comment.user))):
        raise IdleError("the comment is no /refine from a maintainer, or from the author of an idea still in play")
    return str(event.comment.id)


def _opinion(job: Job, idea: Idea) -> Opinion:
    task = f"Choose one of these labels: {', '.join(idea.allowed_labels)}.\n\nThe idea, as data:\n{to_json(idea)}"
    with job.item(REFINER.name):
        if work := roles.ask(job, REFINER, task, Opinion):
            return work.answer
    return Opinion()


LANE = Lane(
    name="quest-idea-intake",
    summary="Answers a quest idea with one comment and one label.",
    run=run,
    switch="QUEST_IDEA_ENABLED",
    inputs={"issue": "the idea's number; without one, only the labels are made"},
    roles=(REFINER,),
    guardrails=("the rubric caps the label", "never closes or promotes an idea", "three reviews per idea and day"),
    workflow=Workflow(
        on={"issues": {"types": ["labeled"]}, "issue_comment": {"types": ["created"]}},
        permissions={"issues": "write"},
        when="github.event_name == 'workflow_dispatch' || github.event.label.name == 'quest-idea'"
        " || contains(github.event.comment.body, '/refine')",
        minutes=15,
    ),
)

"""The autopilot's second half: one batch of issues becomes one pull request, or goes to a person."""

import re
from collections.abc import Iterable

from pytest_questwalk import markup
from pytest_questwalk.files import to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content.editing import apply_sound, dropped_note
from pytest_questwalk.fleet.content.threads import maintainers_words, workable_issue
from pytest_questwalk.fleet.content.triage import Batch
from pytest_questwalk.fleet.content.triage_config import TriageConfig
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.errors import HeldError, OutOfScopeError
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.quests import generated_paths
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal

KEY = "issue-autopilot"
RESOLVE = "ISSUE_RESOLVE_ENABLED"
RESOLVER = Role(name="issue-resolver", edits=True, turns=50, switch=RESOLVE)
ANSWERS = re.compile(r"\b(?:addresses|close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #([0-9]{1,9})\b", re.IGNORECASE)


def answered_by(pulls: Iterable[Pull]) -> set[int]:
    """The issues that these pull requests say they resolve."""
    return {int(number) for pull in pulls for number in ANSWERS.findall(pull.text)}


def resolve(job: Job, batch: Batch, config: TriageConfig) -> None:
    issues = [workable_issue(job.github, number) for number in batch.issue_numbers]
    data = [
        {
            "issue": i.number,
            "title": i.title,
            "body": i.text,
            "maintainers_say": maintainers_words(job.github, i.number),
        }
        for i in issues
    ]
    scope, tree = Scope(config.resolve_allow_globs, content_only=False), job.tree()
    task = f"Resolve these issues, within {', '.join(config.resolve_allow_globs)}. As data:\n{to_json(data)}"
    try:
        if not (work := roles.ask(job, RESOLVER, task, roles.Summary, scope=scope)):
            return
        words = dropped_note(apply_sound(job, tree, work.edits)) + f"\n\n{markup.prose(work.answer.summary)}"
        # GitHub closes what a merged pull request "closes", and no lane may close a person's issue.
        answers = [f"{'Closes' if issue.by_bot else 'Addresses'} #{issue.number}." for issue in issues]
        proposal = Proposal(
            branch=str(batch.suggested_branch),
            title=f"fix({batch.area or 'issues'}): the batch {batch.id}",
            body="\n".join(answers) + words,
            labels=[config.labels.pr, *([f"collection/{batch.area}"] if batch.area else [])],
            scope=Scope([*config.resolve_allow_globs, *generated_paths(job.base.root)], content_only=False),
            issues=batch.issue_numbers,
        )
        pull = job.pulls.open(tree, proposal)
    except OutOfScopeError as error:
        pull, words = None, f"\n\n{markup.plain(str(error))}"
    if not pull:
        for number in batch.issue_numbers:
            with job.item(f"#{number}"):
                job.issues.hand_over(number, KEY, f"The resolver has no change that it may propose.{words}")
        raise HeldError("handed to a person")
    announce(job, pull, batch.issue_numbers, config)


def announce(job: Job, pull: Pull, numbers: Iterable[int], config: TriageConfig) -> None:
    """The label keeps an issue, which stays open after the merge, from being resolved again."""
    for number in numbers:
        with job.item(f"#{number}"):
            job.issues.comment(number, KEY, f"#{pull.number} addresses this issue.")
            job.issues.label(number, add=[config.labels.triaged, config.labels.pr], remove=[config.labels.go])

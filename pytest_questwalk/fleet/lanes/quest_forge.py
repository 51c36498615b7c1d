"""quest-forge: makes a campaign of an approved proposal. Code checks and walks it; a person merges."""

from pytest_questwalk import markup
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.content.campaign import campaign_problems
from pytest_questwalk.fleet.content.proposal import EPIC, Manifest, parse_proposal
from pytest_questwalk.fleet.content.threads import maintainers_words, workable_issue
from pytest_questwalk.fleet.content.walk_findings import failures
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError, OutOfScopeError
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.quests import quest_scope, rebuild_quest_data
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup

FORGE = Role(name="quest-forge", edits=True, turns=80)
DRAFTS = 2


def run(job: Job) -> None:
    if (number := job.number("issue")) is None:
        raise IdleError("name a proposal with issue=NUMBER")
    texts = [_approved_body(job, number), *maintainers_words(job.github, number)]
    manifest, branch = parse_proposal(*texts), f"quest/forge-issue-{number}"
    if refusals := manifest.refusals():
        job.issues.comment(
            number, FORGE.name, markup.markdown(t"This proposal cannot be forged: {'; '.join(refusals):prose}")
        )
        raise IdleError(f"#{number} cannot be forged")
    job.say(manifest.outline().rstrip())
    earlier = [pull for pull in job.github.pulls("all", branch) if pull.state == "open" or pull.merged_at]
    if pull := earlier[-1] if earlier else _forge(job, number, branch, manifest, texts):
        job.issues.comment(number, FORGE.name, f"The campaign is in #{pull.number}, for a person to review.")


def _approved_body(job: Job, number: int) -> str:
    """The event holds the body as the maintainer saw it; the author may have edited it since."""
    event, live = job.event, workable_issue(job.github, number)
    if not event.issue:
        return live.text
    if event.comment:
        approved = job.commanded("/forge-quest") and job.github.is_maintainer(event.comment.user)
    else:
        # An issue template lets any author set a label; anybody else needs the right to.
        by_stranger = not event.sender or (
            event.sender.login == live.author and not job.github.is_maintainer(live.user)
        )
        approved = event.label is not None and event.label.name.lower() == EPIC and not by_stranger
    if not approved:
        raise IdleError(f"only a maintainer's label {EPIC} or comment /forge-quest starts the forge")
    return event.issue.text


def _forge(job: Job, number: int, branch: str, manifest: Manifest, texts: list[str]) -> Pull | None:
    curriculum = Curriculum(job.base.root)
    if standing := curriculum.problems():  # no draft could pass, so none is paid for
        raise standing[0]
    tree, folder = job.tree(), curriculum.layout.pages
    task = f"Write the campaign under {folder}/. As data:\n{to_json({'manifest': manifest, 'proposal': texts})}"
    problems: list[str] = []
    for _ in range(DRAFTS):
        retry = "\nYour draft is in the copy. Code has refused it:\n" + "\n".join(problems) if problems else ""
        if not (work := roles.ask(job, FORGE, task + retry, roles.Summary, tree=tree, scope=Scope([f"{folder}/"]))):
            return None
        if old := [name for name in work.edits if (job.base.root / name).exists()]:
            raise OutOfScopeError(f"out of scope: {old[0]}: the forge only adds pages")
        tree.apply(work.edits)
        pages = tree.changed()
        if not (problems := campaign_problems(tree.root, pages, manifest)):
            verdicts, problems = _walk(job, tree, pages)
        if not problems:
            break
    else:
        listed = "\n".join(problems)
        job.issues.comment(
            number, FORGE.name, markup.markdown(t"The campaign did not pass the checks:\n\n{listed:block}")
        )
        raise QuestwalkError(f"the campaign did not pass the checks\n{listed}")
    rebuild_quest_data(job, tree)
    walked = markup.table(("Page", "Walk"), ((markup.code(page), verdict) for page, verdict in verdicts.items()))
    proposal = Proposal(
        branch=branch,
        title=f"content(quests): forge the campaign of issue {number}",
        body=f"From #{number}.\n\n{manifest.outline()}\n{walked}\n\n{markup.prose(work.answer.summary)}",
        labels=["auto:content", "auto:quest", "automated"],
        scope=quest_scope(job.base.root),
        issues=[number],
    )
    return job.pulls.open(tree, proposal)


def _walk(job: Job, tree: Tree, pages: list[str]) -> tuple[dict[str, str], list[str]]:
    """Each page's verdict, and what is broken."""
    with Runner(Setup(tree.root, job.settings), [tree.root / page for page in pages]) as runner:
        quests = list(runner.quests())
    broken = [f"{quest.page}: {quest.error}" for quest in quests if quest.verdict == "error"]
    broken += [f"{quest.page}: {failure}" for quest in quests for failure in failures(quest)]
    return {quest.page: quest.verdict for quest in quests}, broken


LANE = Lane(
    name="quest-forge",
    summary="Makes a campaign of an approved proposal, checks it and walks it.",
    run=run,
    switch="QUEST_FORGE_ENABLED",
    inputs={"issue": "the proposal's number"},
    roles=(FORGE,),
    autonomy="L1",
    guardrails=("only new quests", "code checks hashes, numbers and structure, and walks them", "a person merges"),
    workflow=Workflow(
        on={"issues": {"types": ["labeled"]}, "issue_comment": {"types": ["created"]}},
        permissions={"contents": "write", "issues": "write", "pull-requests": "write"},
        when="github.event_name == 'workflow_dispatch' || github.event.label.name == 'epic-quest'"
        " || contains(github.event.comment.body, '/forge-quest')",
        tools=("image",),
        minutes=90,
    ),
)

"""The fix arm: for each level with a failing quest, one pull request of repairs that a second walk has proved."""

from collections.abc import Sequence
from functools import partial

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.files import read_page
from pytest_questwalk.fleet import environment, roles
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.errors import DeclinedError, HeldError, IdleError, OutOfScopeError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop.proof import proof, transcript
from pytest_questwalk.fleet.merge_policies import FIX_BRANCHES
from pytest_questwalk.fleet.quests import quest_scope, rebuild_quest_data
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import level_of
from pytest_questwalk.prose.rewrite import rewrite
from pytest_questwalk.repair import fix
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.walk.quest import Walker

FIXER = Role(name="quest-fixer", edits=True, turns=20, on_quest_model=True, home="quest-fix")
LABELS = ("auto:content", "auto:quest-fix", "automated")
# After any other failure the model was not really heard, so the attempt must not count against the slice.
HAD_ITS_CHANCE = frozenset({"turns", "refusal", "other"})


def branch_of(slice_id: str) -> str:
    """By level: characters who share a level share its pages."""
    return FIX_BRANCHES + level_of(slice_id)


def fix_slices(job: Job, book: Book, slice_ids: Sequence[str], in_vain: list[str]) -> None:
    """Within the budget. Each slice that was tried, and gave nothing to propose, is added to `in_vain`."""
    if not environment.push_token() and not job.dry_run:
        raise QuestwalkError(f"set {' or '.join(environment.PUSH_TOKENS)}: without it a fix would start no checks")
    waiting = {pull.head.ref for pull in job.github.pulls() if not pull.from_fork}
    waiting = {branch for branch in waiting if branch.startswith(FIX_BRANCHES)}
    free = [slice_id for slice_id in slice_ids if branch_of(slice_id) not in waiting]
    allowed = book.caps.fixes_allowed(len(waiting))
    job.say(f"{len(slice_ids)} to fix, {len(slice_ids) - len(free)} with a fix open; the budget allows {allowed} now")
    for slice_id in free:
        if not allowed:
            break
        with job.item(slice_id):
            if _fix_slice(job, book, slice_id):
                allowed -= 1  # the budget counts pull requests, so a hopeless slice keeps no other waiting
            else:
                in_vain.append(slice_id)


def _fix_slice(job: Job, book: Book, slice_id: str) -> bool:
    failing = [standing for standing in book.standings(slice_id) if standing.failing]
    exhausted = [standing.page for standing in failing if standing.walk and standing.walk.budget_exhausted]
    tree = job.tree()
    walker = Walker(tree.root, job.settings)
    proposer = partial(_propose, job) if roles.can_ask(job, FIXER) else None
    repairs = []
    for page in (standing.page for standing in failing if standing.page not in exhausted):
        repairs.append(repaired := fix.repair_page(walker, tree.root / page, proposer))
        if repaired.quest.error:
            job.fail(repaired.quest.error)
        job.say("\n".join([f"{page}: {len(repaired.kept)} kept", *(f"left: {item.why}" for item in repaired.left)]))
        if repaired.kept:
            rewrite(tree.root / page, repaired.text)
    if not (edits := sum(len(repaired.kept) for repaired in repairs)):
        if any(repaired.quest.error for repaired in repairs):
            raise HeldError("a page could not be walked, so this attempt does not count")
        return False
    rebuild_quest_data(tree)
    proposal = Proposal(
        branch=branch_of(slice_id),
        title=f"Repair {edits} step{'s' * (edits > 1)} in level {level_of(slice_id)}",
        body=proof(repairs, exhausted),
        labels=LABELS,
        scope=quest_scope(job.base.root),
    )
    try:
        job.pulls.open(tree, proposal)
    except DeclinedError as reason:
        job.say(f"{slice_id}: {reason}")
        return False
    return True


def _propose(job: Job, quest: Quest, step: Step, refusals: list[str]) -> fix.Proposal | None:
    tree = job.tree()
    path = tree.root / quest.page
    rewrite(path, quest.source)
    task = [f"In {quest.page}, the step at line {line_of(step)} failed: {step.reason}", step.hint, transcript(step)]
    task += [f"An earlier repair was refused: {refusal}" for refusal in refusals]
    try:
        scope = Scope(allow=[quest.page], content_only=False)
        work = roles.ask(job, FIXER, "\n\n".join(filter(None, task)), roles.Summary, tree=tree, scope=scope)
    except OutOfScopeError as error:
        job.warn(f"the fixer's work on {quest.page} is thrown away: {error}")
        return None
    except roles.RoleError as error:
        if error.failure.kind not in HAD_ITS_CHANCE:
            raise IdleError(str(error)) from error
        job.warn(str(error))
        return None
    if not work or not work.edits.get(quest.page):
        return None
    tree.apply(work.edits)
    return fix.Proposal(text=read_page(path), why=work.answer.summary)

"""The fix arm: for each level with a failing quest, one pull request of repairs that a second walk has proved."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.errors import DeclinedError, HeldError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.loop.fixer import Fixer
from pytest_questwalk.fleet.loop.proof import for_review, proof
from pytest_questwalk.fleet.merge_policies import FIX_BRANCHES
from pytest_questwalk.fleet.quests import quest_scope, rebuild_quest_data
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import level_of
from pytest_questwalk.markup import counted
from pytest_questwalk.prose.rewrite import rewrite
from pytest_questwalk.repair import fix
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup

LABELS = ("auto:content", "auto:quest-fix", "automated")


@dataclass(frozen=True)
class Attempt:
    slice_id: str
    proposed: bool
    asked: dict[str, str]
    """The pages that a model tried to repair, each with its hash."""


def branch_of(slice_id: str) -> str:
    """By level: characters who share a level share its pages."""
    return FIX_BRANCHES + level_of(slice_id)


def fix_slices(job: Job, book: Book, slice_ids: Sequence[str], *, ask_again: bool = False) -> Iterator[Attempt]:
    """Within the budget. A model sees each version of a page once, unless a person has it `ask_again`."""
    if not environment.push_token() and not job.dry_run:
        raise QuestwalkError(f"set {' or '.join(environment.PUSH_TOKENS)}: without it a fix would start no checks")
    waiting = {pull.head.ref for pull in job.github.pulls() if not pull.from_fork}
    waiting = {branch for branch in waiting if branch.startswith(FIX_BRANCHES)}
    free = [slice_id for slice_id in slice_ids if branch_of(slice_id) not in waiting]
    allowed = book.caps.fixes_allowed(len(waiting))
    job.say(f"{len(slice_ids)} to fix, {len(slice_ids) - len(free)} with a fix open; the budget allows {allowed} now")
    fixer = Fixer(job)
    for slice_id in free:
        if not allowed:
            break
        with job.item(slice_id):
            fixes = [] if ask_again else book.ledger.slices[slice_id].fixes
            attempt = _fix_slice(job, book, slice_id, fixer, {seen for fix in fixes for seen in fix.asked.items()})
            allowed -= attempt.proposed  # the budget counts pull requests, so a hopeless slice keeps no other waiting
            yield attempt


def _fix_slice(job: Job, book: Book, slice_id: str, fixer: Fixer, seen: Collection[tuple[str, str]]) -> Attempt:
    walks = {each.page: each.walk for each in book.standings(slice_id) if each.failing and each.walk}
    exhausted = [page for page, walk in walks.items() if walk.budget_exhausted]
    tree = job.tree()
    repairs, asked, unheard = [], {}, False
    for page, version in ((page, walk.sha256) for page, walk in walks.items() if page not in exhausted):
        is_new = (page, version) not in seen and fixer.is_there
        with Runner(Setup(tree.root, job.settings), [tree.root / page]) as runner:
            repairs.append(repaired := fix.repair_page(runner, tree.root / page, fixer.propose if is_new else None))
        if repaired.quest.error:
            job.fail(repaired.quest.error)
        elif is_new and fixer.failure and repaired.left:
            unheard = True
        elif is_new:
            asked[page] = version
        job.say("\n".join([f"{page}: {len(repaired.kept)} kept", *(f"left: {item.why}" for item in repaired.left)]))
        if repaired.kept:
            rewrite(tree.root / page, repaired.text)
    if any(repaired.kept for repaired in repairs):
        return Attempt(slice_id, _open_pull(job, tree, slice_id, repairs, exhausted), asked)
    if unheard or any(repaired.quest.error for repaired in repairs):
        raise HeldError(f"{fixer.failure if unheard else 'a page could not be walked'}; this attempt does not count")
    return Attempt(slice_id, False, asked)


def _open_pull(job: Job, tree: Tree, slice_id: str, repairs: list[fix.Repairs], exhausted: list[str]) -> bool:
    rebuild_quest_data(job, tree)
    edits = sum(len(repaired.kept) for repaired in repairs)
    proposal = Proposal(
        branch=branch_of(slice_id),
        title=f"Repair {counted(edits, 'step')} in level {level_of(slice_id)}",
        body=proof(repairs, exhausted),
        labels=(*LABELS, NEEDS_HUMAN) if for_review(repairs) else LABELS,
        scope=quest_scope(job.base.root),
    )
    try:
        job.pulls.open(tree, proposal)
    except DeclinedError as reason:
        job.say(f"{slice_id}: {reason}")
        return False
    return True

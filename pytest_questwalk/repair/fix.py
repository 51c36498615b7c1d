"""The fix arm: for each failed step, an edit, a second walk, and the gate."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from pytest_questwalk.evidence.records import Quest, Step, Verdict
from pytest_questwalk.prose.lint import is_vendored
from pytest_questwalk.prose.rewrite import unified_diff
from pytest_questwalk.repair.finding import Finding, Proposal
from pytest_questwalk.repair.gate import objections
from pytest_questwalk.repair.pairing import pair_steps
from pytest_questwalk.repair.rules import certain_repairs
from pytest_questwalk.walk.quest import Walker

__all__ = ["Kept", "Left", "Proposal", "Proposer", "Repairs", "repair_page", "repair_pages"]

Proposer = Callable[[Quest, Step, list[str]], Proposal | None]
"""A model's offer for a failed step of the quest, given why the gate refused its last one."""
OFFERS_PER_FINDING = 2
RULE_WALKS_PER_FINDING = 12


class Kept(Struct, frozen=True):
    why: str
    by: Literal["rule", "model"]
    diff: str
    before: Step
    after: Step


class Left(Struct, frozen=True):
    step: Step
    why: str


class Repairs(Struct, frozen=True):
    page: str
    original: str
    text: str
    verdict_before: Verdict
    quest: Quest
    """The walk of `text`."""
    kept: list[Kept]
    left: list[Left]


def repair_pages(walker: Walker, paths: Sequence[Path]) -> Iterator[Repairs]:
    """With no model, several at once, and in the order given."""
    with ThreadPoolExecutor(walker.settings.jobs or os.cpu_count()) as pool:
        try:
            yield from pool.map(partial(repair_page, walker), paths)
        finally:
            walker.cancel()


def repair_page(walker: Walker, path: Path, proposer: Proposer | None = None) -> Repairs:
    """Walk a page and repair what can be proved. Nothing is saved. If it cannot be walked, see `quest.error`."""
    first = quest = walker.walk(path)
    if first.error:
        return Repairs(first.page, first.source, first.source, first.verdict, first, [], [])
    kept: list[Kept] = []
    left: list[Left] = []
    while step := next(
        (step for step in quest.steps_that("failed") if all(step is not each.step for each in left)), None
    ):
        search = _Search(walker, path, quest, step)
        if found := search.run(proposer):
            after, repair = found
            now = {id(old.step): new.step for old, new in pair_steps(quest, after).pairs}
            left = [Left(now[id(each.step)], each.why) for each in left if now[id(each.step)].status == "failed"]
            kept.append(repair)
            quest = after
        else:
            left.append(Left(step, search.why_not))
    return Repairs(first.page, first.source, quest.source, first.verdict, quest, kept, left)


class _Search:
    """For one failed step."""

    def __init__(self, walker: Walker, path: Path, before: Quest, target: Step) -> None:
        self._walker, self._path, self._before, self._target = walker, path, before, target
        self._tried = {before.source}
        self.why_not = "no repair is certain"

    def run(self, proposer: Proposer | None) -> tuple[Quest, Kept] | None:
        if is_vendored(self._before.source, self._before.page):
            self.why_not = "the page is vendored, so it is never edited"
            return None
        return self._by_rules(self._before, self._target, []) or (self._by_model(proposer) if proposer else None)

    def _by_rules(self, quest: Quest, step: Step, whys: list[str]) -> tuple[Quest, Kept] | None:
        """A block may hold several faults. Their repairs are proved together, since it passes only with all."""
        for proposal in certain_repairs(Finding(quest, step)):
            if proposal.text in self._tried or len(self._tried) > RULE_WALKS_PER_FINDING:
                continue
            self._tried.add(proposal.text)
            reasons = list(dict.fromkeys([*whys, proposal.why]))
            after, refusals = self._judge(Proposal(proposal.text, "; ".join(reasons)))
            if not refusals:
                return after, self._kept(after, "; ".join(reasons), "rule")
            now = self._counterpart(after)
            moved_on = now and now.status == "failed" and (now.line, now.reason) != (step.line, step.reason)
            if now and moved_on and (found := self._by_rules(after, now, reasons)):
                return found
        return None

    def _by_model(self, proposer: Proposer) -> tuple[Quest, Kept] | None:
        refusals: list[str] = []
        for _ in range(OFFERS_PER_FINDING):
            proposal = proposer(self._before, self._target, refusals)
            if not proposal or proposal.text == self._before.source:
                break
            after, refusals = self._judge(proposal)
            if not refusals:
                return after, self._kept(after, proposal.why, "model")
        return None

    def _judge(self, proposal: Proposal) -> tuple[Quest, list[str]]:
        after = self._walker.walk(self._path, proposal.text)
        refusals = objections(self._walker.root, self._before, after, self._target)
        self.why_not = f"an edit ({proposal.why}) was reverted: {'; '.join(refusals[:3])}"
        return after, refusals

    def _counterpart(self, after: Quest) -> Step | None:
        pairs = [] if after.error else pair_steps(self._before, after).pairs
        return next((new.step for old, new in pairs if old.step is self._target), None)

    def _kept(self, after: Quest, why: str, by: Literal["rule", "model"]) -> Kept:
        diff = unified_diff(after.page, self._before.source.encode(), after.source.encode()).decode(errors="replace")
        step = self._counterpart(after)
        assert step, "the gate refuses an edit that loses a step"
        return Kept(why, by, diff, self._target, step)

"""The search for one failed step's repair: an edit, a second walk, and the gate."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.repair import included, stale_output
from pytest_questwalk.repair.failed_step import FailedStep, Proposal
from pytest_questwalk.repair.objections import objections, side_effects
from pytest_questwalk.repair.pairing import pair_steps, walked_steps
from pytest_questwalk.repair.rules import certain_repairs

OFFERS_PER_STEP = 2
RULE_WALKS_PER_STEP = 12

type Proposer = Callable[[Quest, Step, list[str]], Proposal | None]
"""A model's offer for a failed step of the quest, given why the gate refused its last one."""
type Author = Literal["rule", "model", "output"]
type Rules = Callable[[FailedStep], Iterator[Proposal]]


class Proof(NamedTuple):
    why: str
    by: Author
    quests: list[Quest]
    """The walk of the edited page, and of the rest of its chain."""


class Search:
    """`quests` is the walk of a chain or a page. `walk` repeats it with another text at fault.

    That is the text of the page at `place`, or of the included file that `target` blames.
    """

    def __init__(
        self, root: Path, walk: Callable[[str], list[Quest]], quests: list[Quest], place: int, target: Step
    ) -> None:
        self._root, self._walk, self._quests, self._place, self._target = root, walk, quests, place, target
        self._before = quests[place]
        self._tried = {included.text_at_fault(root, self._before, target.file)}
        self.why_not = "no repair is certain"

    def by_rules(self) -> Proof | None:
        return self._follow(certain_repairs, "rule", self._before, self._target, [])

    def by_real_output(self) -> Proof | None:
        return self._follow(stale_output.with_real_output, "output", self._before, self._target, [])

    def by_model(self, proposer: Proposer) -> Proof | None:
        refusals: list[str] = []
        for _ in range(OFFERS_PER_STEP):
            proposal = proposer(self._before, self._target, refusals)
            if not proposal or proposal.text == self._before.source:
                break
            proof = Proof(proposal.why, "model", self._walk(proposal.text))
            if not (refusals := self._refusals(proof)):
                return proof
        return None

    def counterpart(self, after: Quest) -> Step | None:
        """The target in the walk of an edited page, or the step that has replaced it."""
        if after.error:
            return None
        steps = pair_steps(self._root, self._before, after)
        candidates = [*(new for old, new in steps.pairs if old.step is self._target), *steps.added]
        return candidates[0].step if candidates else None

    def _follow(self, rules: Rules, by: Author, quest: Quest, step: Step, whys: list[str]) -> Proof | None:
        """A block may hold several faults. Their repairs are proved together, since it passes only with all."""
        for proposal in self._proposals(rules, quest, step):
            if proposal.text in self._tried or len(self._tried) > RULE_WALKS_PER_STEP:
                continue
            self._tried.add(proposal.text)
            reasons = list(dict.fromkeys([*whys, proposal.why]))
            proof = Proof("; ".join(reasons), by, self._walk(proposal.text))
            if not self._refusals(proof):
                return proof
            now = self.counterpart(after := proof.quests[self._place])
            moved_on = now and now.status == "failed" and now.file == step.file and _symptom(now) != _symptom(step)
            if now and moved_on and (found := self._follow(rules, by, after, now, reasons)):
                return found
        return None

    def _proposals(self, rules: Rules, quest: Quest, step: Step) -> Iterator[Proposal]:
        steps = walked_steps(self._root, quest)
        walked = next(walked for walked in steps if walked.step is step)
        if not step.file:
            yield from rules(FailedStep(quest, steps, walked))
            return
        text = included.text_at_fault(self._root, quest, step.file)
        for proposal in rules(included.failed_in(step.file, text, quest, steps, walked)):
            if included.stays_in_view(step.file, text, proposal.text, quest):
                yield proposal
            else:
                self.why_not = f"an edit ({proposal.why}) would reach beyond the lines that the page includes"

    def _refusals(self, proof: Proof) -> list[str]:
        after = proof.quests[self._place]
        if proof.by == "output":
            refusals = self._output_refusals(after)
        else:
            refusals = objections(self._root, self._before, after, self._target, allow_dead_steps=proof.by == "model")
        others = (both for both in zip(self._quests, proof.quests, strict=True) if both[1] is not after)
        refusals += [f"{new.page}, {harm}" for old, new in others for harm in side_effects(old, new)]
        self.why_not = f"an edit ({proof.why}) was reverted: {'; '.join(refusals[:3])}"
        return refusals

    def _output_refusals(self, after: Quest) -> list[str]:
        if after.error or not stale_output.changes_only_output(
            walked_steps(self._root, self._before), walked_steps(self._root, after)
        ):
            return ["the output cannot stand in the page as it is"]
        now = self.counterpart(after)
        return list(side_effects(self._before, after)) if now and now.status == "passed" else ["the step still fails"]


def _symptom(step: Step) -> object:
    return step.line, step.file_line, step.decided_by, step.instead, [command.output for command in step.commands]

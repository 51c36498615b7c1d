"""Repairs each failed step of a page or a chain in turn. Nothing is saved here."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from pytest_questwalk.evidence.records import Quest, Step, Verdict
from pytest_questwalk.files import read_page
from pytest_questwalk.page.formats import format_of
from pytest_questwalk.prose.lint import is_vendored
from pytest_questwalk.prose.rewrite import unified_diff
from pytest_questwalk.repair.failed_step import Proposal
from pytest_questwalk.repair.included import text_at_fault
from pytest_questwalk.repair.objections import for_review
from pytest_questwalk.repair.pairing import pair_steps
from pytest_questwalk.repair.search import Author, Proof, Proposer, Search
from pytest_questwalk.runner.pages import Chain
from pytest_questwalk.runner.runner import Runner

__all__ = ["Edit", "Kept", "Left", "Proposal", "Proposer", "Repairs", "repair_page", "repair_pages"]

type StaleOutputs = Literal["leave", "offer", "accept"]


class Edit(NamedTuple):
    file: str
    original: str
    text: str


class Kept(Struct, frozen=True):
    why: str
    by: Author
    diff: str
    before: Step
    after: Step | None
    """None if a dead step was removed."""
    needs_review: str = ""
    """Why a person must judge it: it takes a dead step's call away."""


class Left(Struct, frozen=True):
    step: Step
    why: str
    offer: str = ""
    """A diff that puts the real output on the page, which a second walk has confirmed."""


class Repairs(Struct, frozen=True):
    page: str
    original: str
    text: str
    verdict_before: Verdict
    quest: Quest
    """The walk of `text`. If the page cannot be walked, see its `error`."""
    kept: list[Kept]
    left: list[Left]
    included: list[Edit] = []
    """The repairs that stand in files which the page includes."""


def repair_pages(runner: Runner, outputs: StaleOutputs) -> Iterator[tuple[Path, Repairs]]:
    """The runner's pages and the files that they include: with no model, several at once."""
    wanted = set(runner.pages)

    def repair_chain(chain: Chain) -> list[tuple[Path, Repairs]]:
        mender = _Mender(runner, chain, None, outputs, edits_includes=True)
        return [(path, mender.repair(path)) for path in chain if path in wanted]

    return (result for results in runner.map(repair_chain) for result in results)


def repair_page(runner: Runner, path: Path, proposer: Proposer | None = None) -> Repairs:
    """One page and no other file, in this thread. What no rule repairs goes to the proposer."""
    return _Mender(runner, (path,), proposer, "leave", edits_includes=False).repair(path)


class _Mender:
    """Holds a chain's texts as repaired so far, and their latest walk."""

    def __init__(
        self, runner: Runner, chain: Chain, proposer: Proposer | None, outputs: StaleOutputs, *, edits_includes: bool
    ) -> None:
        self._runner, self._chain, self._proposer, self._outputs = runner, chain, proposer, outputs
        self._root, self._edits_includes = runner.setup.root, edits_includes
        self._drafts: dict[str, str] = {}
        self._texts: dict[Path, str] = {}
        self._first = self._quests = runner.walk_now(chain)

    def repair(self, path: Path) -> Repairs:
        place = self._chain.index(path)
        kept: list[Kept] = []
        left: list[Left] = []
        while step := _next_failed(quest := self._quests[place], left):
            result = self._repair_step(path, place, step)
            if isinstance(result, Left):
                left.append(result)
                continue
            kept.append(result)
            now = {id(old.step): new.step for old, new in pair_steps(self._root, quest, self._quests[place]).pairs}
            moved = ((now.get(id(each.step)), each) for each in left)
            left = [Left(step, each.why, each.offer) for step, each in moved if step and step.status == "failed"]
        first = self._first[place]
        files = dict.fromkeys(each.before.file for each in kept if each.before.file)
        included = [Edit(file, read_page(self._root / file), self._drafts[file]) for file in files]
        return Repairs(first.page, first.source, quest.source, first.verdict, quest, kept, left, included)

    def _repair_step(self, path: Path, place: int, step: Step) -> Kept | Left:
        before = self._quests[place]
        old = text_at_fault(self._root, before, step.file)
        if why := self._why_not_edited(before, step, old):
            return Left(step, why)

        def walk(text: str) -> list[Quest]:
            if step.file:
                return self._runner.walk_now(self._chain, self._texts, self._drafts | {step.file: text})
            return self._runner.walk_now(self._chain, self._texts | {path: text}, self._drafts)

        search = Search(self._root, walk, self._quests, place, step)
        if not (proof := search.by_rules() if step.file else self._prove(search)):
            return Left(step, search.why_not)
        after = proof.quests[place]
        new = text_at_fault(self._root, after, step.file)
        diff = unified_diff(step.file or after.page, old.encode(), new.encode()).decode(errors="replace")
        if proof.by == "output" and self._outputs == "offer":
            return Left(step, "if the command is right, --accept-output makes this change", diff)
        self._quests, self._texts[path], self._drafts = proof.quests, after.source, after.drafts
        review = "; ".join(for_review(self._root, before, after))
        return Kept(proof.why, proof.by, diff, step, search.counterpart(after), review)

    def _why_not_edited(self, quest: Quest, step: Step, text: str) -> str:
        if is_vendored(quest.source, quest.page):
            return "the page is vendored, so it is never edited"
        if not step.file:
            return ""
        if not self._edits_includes:
            return f"the fault is in an included file, at {step.file}:{step.file_line}"
        if format_of(step.file) and is_vendored(text, step.file):
            return "the included file is vendored, so it is never edited"
        return "the included file holds a secret" if self._runner.secrets.mask(text) != text else ""

    def _prove(self, search: Search) -> Proof | None:
        proof = search.by_rules()
        if not proof and self._outputs != "leave":
            proof = search.by_real_output()
        return proof or (search.by_model(self._proposer) if self._proposer else None)


def _next_failed(quest: Quest, left: list[Left]) -> Step | None:
    given_up = {id(each.step) for each in left}
    return (
        None if quest.error else next((step for step in quest.steps_that("failed") if id(step) not in given_up), None)
    )

"""Holds code that never ran, such as a fragment or a function's body, against the libraries that it names."""

from collections import defaultdict
from functools import cached_property

from pytest_questwalk.languages.base import Absence, Language, Reference
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.protocol import normalised
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk.findings import Finding
from pytest_questwalk.walk.reading import UNREAD, language_of
from pytest_questwalk.walk.state import PageWalk
lazy from pytest_questwalk.languages.misspelling import near_miss
lazy from pytest_questwalk.verdict import names, wording
lazy from pytest_questwalk.verdict.surroundings import project_tries_to_import

RULE = "absent-member"
SECONDS = 20


class References:
    """The libraries are asked once for a page, and only if some of its code was left unrun."""

    def __init__(self, walk: PageWalk) -> None:
        self._walk = walk
        self._asked: dict[Language, dict[Reference, Absence]] = {}

    def fault_in(self, step: PlannedStep, ruling: Ruling) -> Finding | None:
        language = language_of(step)
        if not language or not language.finds_references or not self._is_worth_asking(step, ruling):
            return None
        has_run = ruling.status == "passed" and step.action == "run"
        for line, reference in self._references[id(step)]:
            if has_run and not (reference.deferred and self._is_the_projects(reference)):
                continue
            if (absence := self._absences(language).get(reference)) and (found := self._fault(reference, absence)):
                return None if self._may_be_meant(step) else Finding(line, found)
        return None

    def _is_worth_asking(self, step: PlannedStep, ruling: Ruling) -> bool:
        if ruling.status == "failed" or ruling.cause == "unsure" or RULE in self._walk.session.settings.ignore_rules:
            return False
        if ruling.rule == "invented-member":
            return False
        if step.rule in UNREAD or step.may_fail or step.must_fail or step.exercise:
            return False
        if ruling.status == "passed" and step.action == "run":
            return not ruling.rule and "def " in step.text and bool(self._project)
        return True

    def _fault(self, reference: Reference, absence: Absence) -> Ruling | None:
        """What the standard library lacks may be there on another system, so only a slip counts."""
        right = near_miss(absence.word, absence.others)
        if names.INVENTED_MEMBER.fullmatch(absence.word) or not (right or self._is_the_projects(reference)):
            return None
        if self._is_the_projects(reference) and project_tries_to_import(self._walk.machine, absence.word):
            return None
        what = "takes no argument" if absence.word in reference.keywords else "has no"
        reason, hint = f"{absence.owner} {what} {absence.word}", f"did you mean {right}?" if right else ""
        instead = (absence.word, right) if right else None
        return Ruling("failed", reason, needs=absence.word, hint=hint, instead=instead, rule=RULE)

    def _may_be_meant(self, step: PlannedStep) -> bool:
        page = self._walk.survey
        return page.is_of_the_past(step) or wording.HAS_A_BUG.anywhere_in(page.paragraph(step.lines[0], -1))

    @cached_property
    def _project(self) -> frozenset[str]:
        session = self._walk.session
        return self._walk.machine.backend.project if session.settings.install else frozenset()

    def _is_the_projects(self, reference: Reference) -> bool:
        return normalised(reference.path.partition(".")[0]) in self._project

    @cached_property
    def _references(self) -> dict[int, list[tuple[int, Reference]]]:
        """Those to the project and the standard library, each with its line, by the identity of their step."""
        pieces: dict[Language, list[tuple[PlannedStep, int, str]]] = defaultdict(list)
        for step in self._walk.plan.steps:
            if (language := language_of(step)) and language.finds_references:
                typed = [(step, each.line, each.text) for each in step.commands if not (each.skip or each.shell)]
                pieces[language] += typed if step.commands else [(step, step.first, step.text)]
        found: dict[int, list[tuple[int, Reference]]] = defaultdict(list)
        for language, codes in pieces.items():
            blocks = language.references([code for *_, code in codes], self._project)
            for (step, first, _), block in zip(codes, blocks, strict=True):
                ours = (each for each in block if language.is_standard(each) or self._is_the_projects(each))
                found[id(step)] += ((first + each.row - 1, each) for each in ours)
        return found

    def _absences(self, language: Language) -> dict[Reference, Absence]:
        if language not in self._asked:
            steps = (step for step in self._walk.plan.steps if language_of(step) is language)
            wanted = [reference for step in steps for _, reference in self._references[id(step)]]
            self._asked[language] = language.look_up(
                wanted, lambda argv, given: self._walk.machine.exec(argv, given, SECONDS)
            )
        return self._asked[language]

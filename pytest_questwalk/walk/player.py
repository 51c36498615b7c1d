"""Plays the steps of one page, and stamps each with what was observed."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from pytest_questwalk.evidence.records import Command, Quest, Step
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import HandWork, Plan, PlannedStep
from pytest_questwalk.page.vocabulary import family
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.walk import saving
from pytest_questwalk.walk.history import Trouble
from pytest_questwalk.walk.ruling import Ruling, blocked
from pytest_questwalk.walk.running import StepRun
from pytest_questwalk.walk.session import Session
from pytest_questwalk.walk.stall import Stall

ASSUMED_PROJECT_NAMES = 3
MAX_KEPT_OUTPUT = 8 << 20


class Companion(Protocol):
    """Follows one quest while its sandbox is alive: the agent, or the collector of what the quest built."""

    def after_step(self, planned: PlannedStep, step: Step) -> Step: ...

    def finish(self, quest: Quest) -> Quest: ...


CompanionFactory = Callable[["Player"], Companion]


class Player:
    def __init__(self, page: str, plan: Plan, session: Session) -> None:
        self.page, self.plan, self.session = page, plan, session
        self.steps: list[Step] = []
        self.began = time.monotonic()
        self.seconds_left = session.settings.limits.quest_seconds
        self.output_left = MAX_KEPT_OUTPUT
        self.loose_files: dict[str, PlannedStep] = {}
        """Listings that only a label names, by file name."""
        self.helper: Callable[[Stall], Ruling] | None = None
        self._absent: dict[tuple[int, int], set[str]] = {}
        self._doubted: set[tuple[int, int]] = set()

    @property
    def machine(self) -> Machine:
        return self.session.machine

    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def play_all(self, steps: Iterable[PlannedStep], companions: Sequence[Companion] = ()) -> None:
        history, exercise = self.session.history, 0
        for planned in steps:
            if planned.exercise != exercise:
                self.session.end_exercise()
                exercise = planned.exercise
            if exercise and planned.action in ("run", "save"):
                self.session.begin_exercise()
            for chore in planned.hand_work:
                self.note_chore(chore)
            step = self._play(planned)
            for companion in companions:
                step = companion.after_step(planned, step)
            if exercise:
                history.keep_only_names(self.page, planned.lines[0])
            self.steps.append(step)
        self._excuse_assumed_project()
        for planned in self.plan.steps:
            if planned.rule == "fragment" and not planned.exercise:
                history.fragments.setdefault(family(planned.language), []).append(planned)

    def _play(self, planned: PlannedStep) -> Step:
        began = time.monotonic()
        commands: list[Command] = []
        line = planned.lines[0]
        if planned.defect:
            line, ruling = planned.defect[0], Ruling("failed", planned.defect[1])
        elif planned.stuck:
            ruling = blocked("input", f"needs a person's input: {planned.reason}", planned.path or "")
            self.note_unsaved(planned)
        elif planned.action == "none":
            ruling = Ruling("skipped", planned.reason)
            if planned.path and planned.loosely_placed:
                self.loose_files[basename(planned.path)] = planned
        elif self.seconds_left <= 0:
            ruling = blocked("limit", "the quest's time is used up", "quest-seconds")
        elif planned.action == "run":
            run = StepRun(self, planned, planned.answers)
            (line, ruling), commands = run.play(), run.commands
            self._absent[planned.lines] = run.absent
            if ruling.status == "failed" and (ruling.absent or (len(run.absent) > 1 and not ruling.certain)):
                self._doubted.add(planned.lines)
        else:
            line, ruling = saving.save_and_check(self, planned)
        self.seconds_left -= time.monotonic() - began
        return _stamp(planned, ruling, line, commands)

    def note_chore(self, chore: HandWork) -> None:
        trouble = Trouble(
            self.page, chore.line, self.session.folder, chore.names, changes_files=chore.edits, chore=chore
        )
        self.session.history.add(trouble)

    def note_unsaved(self, planned: PlannedStep) -> None:
        name = basename(planned.path or "")
        names = frozenset({name, name.rpartition(".")[0]} - {""})
        self.session.history.add(Trouble(self.page, planned.lines[0], self.session.folder, names, changes_files=True))

    def _excuse_assumed_project(self) -> None:
        """A page forgets one file, or two. One that misses more was written for a project that we do not have."""
        everywhere = len(set().union(*self._absent.values())) >= ASSUMED_PROJECT_NAMES
        for step in self.steps:
            if (
                step.status == "failed"
                and step.lines in self._doubted
                and (everywhere or len(self._absent[step.lines]) > 1)
            ):
                step.needs = min(self._absent[step.lines])
                step.reason = (
                    f"needs a prerequisite: the page works on files that it does not supply, such as {step.needs}"
                )
                step.status, step.cause, step.hint, step.instead = "blocked", "prerequisite", "", None
                for command in step.commands:
                    command.status = "blocked" if command.status == "failed" else command.status


def _stamp(planned: PlannedStep, ruling: Ruling, line: int, commands: list[Command]) -> Step:
    return Step(
        lines=planned.lines,
        action=planned.action,
        status=ruling.status,
        reason=ruling.reason or planned.reason,
        rule=planned.rule,
        language=planned.language,
        heading=planned.heading,
        fingerprint=hashlib.sha256(" ".join(planned.text.split()).encode()).hexdigest()[:16],
        path=planned.path if planned.action == "save" else None,
        commands=commands,
        line=line if ruling.status in ("failed", "blocked") else None,
        cause=ruling.cause,
        needs=ruling.needs,
        after=ruling.after,
        hint=ruling.hint,
        instead=ruling.instead,
        diff=ruling.diff,
    )

"""The state of one page's walk, which the parts that play it share, and which observers may look at."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from pytest_questwalk.evidence.records import Command, Quest, Step
from pytest_questwalk.page.steps import Plan, PlannedCommand, PlannedStep
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.verdict.survey import Survey
from pytest_questwalk.walk.session import Session
lazy from pytest_questwalk.verdict.facts import Facts

MAX_KEPT_OUTPUT = 8 << 20
SHORT_OUTPUT = 2000
MAX_EXPERIMENT_SECONDS = 60.0


class StuckCommand(NamedTuple):
    """A command that only a person could get past, as it is offered to a helper."""

    planned: PlannedStep
    command: PlannedCommand
    ruling: Ruling
    records: list[Command]
    """The step's records so far. The last is this command's, and must be so afterwards too."""
    run: Callable[[PlannedCommand, list[str], Command], Ruling]
    """Types a command with these answers, fills in the record, and judges it."""


class RunningJob(NamedTuple):
    index_of_step: int
    planned: PlannedStep
    command: PlannedCommand
    record: Command
    folder: str


class PageWalk:
    def __init__(self, page: str, path: Path, root: Path, plan: Plan, session: Session) -> None:
        self.page, self.path, self.root, self.plan, self.session = page, path, root, plan, session
        self.history = session.history
        self.survey = Survey(page, plan)
        self.steps: list[Step] = []
        self.began = time.monotonic()
        self.seconds_left = session.settings.limits.quest_seconds
        self.seconds_for_experiments = MAX_EXPERIMENT_SECONDS
        self.listings: dict[str, PlannedStep] = {}
        """The block that each file was last saved from whole, by the file's name."""
        self.loose_files: dict[str, PlannedStep] = {}
        """Listings that only a label names, by file name."""
        self.shown_files: dict[str, bytes] = {}
        """Files that were made from what a `cat` shows, by name."""
        self.supplied: dict[str, str] = {}
        """The hash of each file of the repository that was supplied or borrowed from."""
        self.unbindable: set[str] = set()
        """Names that the harness will not try to bind again."""
        self.programs: set[tuple[int, int]] = set()
        """The lines of the listings that were seen to read their command line."""
        self.jobs: dict[int, RunningJob] = {}
        self.is_replay = False
        """It is played only for what it leaves to a later page."""
        self.helper: Callable[[StuckCommand], Ruling] | None = None
        self._output_left = MAX_KEPT_OUTPUT

    @property
    def machine(self) -> Machine:
        return self.session.machine

    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def facts(self, step: PlannedStep, command: PlannedCommand, outcome: Outcome, folder: str) -> Facts:
        return Facts(self.survey, step, command, outcome, folder, self.machine, self.history, self.session.settings)

    def fill(self, record: Command, outcome: Outcome) -> None:
        self._output_left -= len(outcome.output)
        record.output = outcome.output if self._output_left > 0 else outcome.output[-SHORT_OUTPUT:]
        record.exit_code, record.seconds = outcome.exit_code, round(outcome.seconds, 4)

    def own_record(self, text: str, line: int, why: str) -> Command:
        """The record of something that the harness does for the learner."""
        return Command(
            text=text, line=line, status="passed", reason=why, by="harness", started=round(self.elapsed(), 4)
        )


class Observer(Protocol):
    """Follows one quest while its sandbox is alive: the agent, or the collector of what the quest built."""

    def after_step(self, planned: PlannedStep, step: Step) -> Step: ...

    def finish(self, quest: Quest) -> Quest: ...


type ObserverFactory = Callable[[PageWalk], Observer]

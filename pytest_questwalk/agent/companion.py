"""The agent walker: calls a model where the walk is stuck, and in the mode `all` has it review the quest too."""

import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from pytest_questwalk.agent.errand import errand_of, errand_of_listing
from pytest_questwalk.agent.helping import Help
from pytest_questwalk.agent.review import Review, review
from pytest_questwalk.agent.visit import ROLE, Visit, turn_budget
from pytest_questwalk.ai import usage
from pytest_questwalk.ai.config import load_config, quest_model, variable
from pytest_questwalk.ai.conversation import NO_ROUTE, ending_of
from pytest_questwalk.ai.cost_cap import SHARED_FILE_VARIABLE, CostCap
from pytest_questwalk.ai.roles import load_role
from pytest_questwalk.ai.secrets import masked_line
from pytest_questwalk.curriculum.sheets import sheet_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import AgentReport, Quest, Step, Verdict
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk.state import ObserverFactory, StuckCommand

Mode = Literal["stuck", "all"]
WORST_FIRST: tuple[Verdict, ...] = ("error", "fail", "incomplete", "empty", "pass")


def companions(
    mode: Mode,
    root: Path,
    character_of: Callable[[str], str | None],
    max_cost: float | None,
) -> ObserverFactory:
    """The factory that gives each quest of this process its agent. All of them share one cost cap."""
    config = load_config(root)
    if not config.route:
        raise QuestwalkError(f"--walk-agent has {NO_ROUTE}")
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise QuestwalkError(f"--walk-max-cost must be 0 or more, not {max_cost}")
    usage.check_writable()
    cap = _shared_cap(max_cost)

    @cache
    def background(character: str | None) -> str:
        role = load_role(root, ROLE).text if (root / f".claude/agents/{ROLE}.md").exists() else ""
        sheet = character and (sheet_of(root, character) or f"A learner on the {character} path.")
        notes = f"The repository's notes for you. Where they differ, the rules above win:\n{role}" if role else ""
        return "\n\n".join(filter(None, [notes, sheet and f"The learner as whom you read:\n{sheet}"]))

    return lambda player: Agent(Visit(player, config, cap), mode, character_of(player.page), background)


def _shared_cap(usd: float | None) -> CostCap:
    """An xdist worker on another machine cannot see the run's file, so it gets its share of the cap."""
    if shared := variable(SHARED_FILE_VARIABLE):
        return CostCap(usd, Path(shared))
    return CostCap(usd and usd / int(variable("PYTEST_XDIST_WORKER_COUNT") or 1))


class Agent:
    def __init__(
        self, visit: Visit, mode: Mode, character: str | None, background: Callable[[str | None], str]
    ) -> None:
        self._visit, self._mode, self._character, self._background = visit, mode, character, background
        self._asked = 0
        self._helped: dict[int, int] = {}
        """For each errand that succeeded: its line, and the first line of its step."""
        self._written: set[str] = set()
        visit.player.helper = self._help_with_command

    def after_step(self, planned: PlannedStep, step: Step) -> Step:
        if planned.stuck:
            return self._help_with_listing(planned, step)
        if step.status == "failed" and (name := self._file_at_fault(step)):
            return _excused(step, f"the error is in {name}, which the agent wrote")
        if planned.lines[0] in self._helped.values():
            return self._after_help(planned, step)
        if step.after in self._helped.values():
            return structs.replace(step, hint=f"the agent did line {step.after}: its work, or the page, is at fault")
        return step

    def finish(self, quest: Quest) -> Quest:
        visit = self._visit
        reviewing = self._mode == "all"
        marks = review(visit, quest, self._background(self._character)) if reviewing and not visit.failure else None
        if not reviewing and not self._asked:
            return quest
        quest.agent = self._report(marks)
        if quest.agent.ended == "budget_exhausted":
            quest.verdict, quest.agent.score = "fail", 0.0
        elif reviewing:  # a quest that was to be reviewed, and was not, is not certified
            quest.verdict = min(quest.verdict, marks.ceiling() if marks else "incomplete", key=WORST_FIRST.index)
        return quest

    def _help_with_command(self, stall: StuckCommand) -> Ruling:
        errand = None if self._visit.failure else errand_of(stall, self._visit.player)
        if not errand:
            return stall.ruling
        self._asked += 1
        help_ = Help(self._visit, errand, stall.command.line)
        ruling = help_.with_command(stall)
        if ruling.status == "passed":
            self._written |= help_.written
            self._helped[stall.command.line] = stall.planned.lines[0]
        return ruling

    def _help_with_listing(self, planned: PlannedStep, step: Step) -> Step:
        errand = None if self._visit.failure else errand_of_listing(planned, self._visit.player)
        if not errand:
            return step
        self._asked += 1
        help_ = Help(self._visit, errand, planned.lines[0])
        if not help_.with_listing(planned):
            return structs.replace(step, commands=help_.deeds)
        self._written |= help_.written
        self._helped[planned.lines[0]] = planned.lines[0]
        return _only_the_agents(structs.replace(step, commands=help_.deeds))

    def _file_at_fault(self, step: Step) -> str | None:
        """A file of the agent's, if every error of the step gives a line in it."""
        errors = [visible(command.output) for command in step.commands if command.status == "failed"]
        for name in sorted(self._written):
            place = re.compile(rf'(?<![\w.-]){re.escape(name)}(?:: ?|: line |", line )\d')
            if errors and all(map(place.search, errors)):
                return name
        return None

    def _after_help(self, planned: PlannedStep, step: Step) -> Step:
        if step.status == "failed" and step.diff and (planned.promise or step.line in self._helped):
            return _excused(step, "with the agent's, the output is not what the page shows")
        own = any(command.by == "page" and command.status == "passed" for command in step.commands)
        return _only_the_agents(step) if step.status == "passed" and not own else step

    def _report(self, marks: Review | None) -> AgentReport:
        visit = self._visit
        ended = ending_of(visit.failure)
        said = [f"{ended}: {visit.failure}"] if visit.failure else []
        said += [f"Scored {marks.score():g}: {marks.summary}"] if marks else []
        said += [f"Stuck places that it got past: {len(self._helped)} of {self._asked}."] if self._asked else []
        advice = [
            structs.replace(each, area=masked_line(each.area, 300), suggestion=masked_line(each.suggestion, 600))
            for each in (*visit.findings, *(marks.recommendations if marks else ()))
        ]
        return AgentReport(
            mode=self._mode,
            model=quest_model(),
            turns=visit.turns,
            budget=turn_budget(visit.player.plan),
            ended=ended,
            character=self._character,
            summary=masked_line(" ".join(said), 1500),
            dimensions=marks.dimensions() if marks else {},
            score=marks.score() if marks else None,
            recommendations=advice,
            usage=msgspec.to_builtins(visit.records),
        )


def _excused(step: Step, why: str) -> Step:
    reason = f"needs a person's input: {why}"
    for command in step.commands:
        if command.by == "page" and command.status == "failed":
            command.status = "blocked"
    return structs.replace(step, status="blocked", cause="input", reason=reason, hint="", instead=None)


def _only_the_agents(step: Step) -> Step:
    """No command of the page ran, so nothing passed; but nothing is missing any more."""
    reason = "a hand edit, made by the agent"
    return structs.replace(step, status="skipped", reason=reason, cause=None, needs="", line=None)

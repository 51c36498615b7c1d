"""The agent walker: calls a model where the walk is stuck, and in the mode `all` has it review the quest too."""

import math
import re
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from pytest_questwalk.agent.assignment import Assignment, assignment_of, assignment_of_listing
from pytest_questwalk.agent.conversations import ROLE, Conversations, turn_budget
from pytest_questwalk.agent.helping import Helper
from pytest_questwalk.agent.memory import Memory, Place
from pytest_questwalk.agent.review import Review, review
from pytest_questwalk.ai import usage
from pytest_questwalk.ai.config import load_config, quest_model, variable
from pytest_questwalk.ai.conversation import NO_ROUTE, ending_of
from pytest_questwalk.ai.cost_cap import SHARED_FILE_VARIABLE, CostCap
from pytest_questwalk.ai.roles import load_role
from pytest_questwalk.ai.secrets import masked_line
from pytest_questwalk.curriculum.sheets import sheet_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import AgentReport, Help, Quest, Step, Verdict
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk.findings import fingerprint
from pytest_questwalk.walk.state import ObserverFactory, PageWalk, StuckCommand

Mode = Literal["replay", "stuck", "all"]
WORST_FIRST: tuple[Verdict, ...] = ("error", "fail", "incomplete", "empty", "pass")


def agents(
    mode: Mode,
    root: Path,
    reports: Path,
    character_of: Callable[[str], str | None],
    max_cost: float | None,
    seen: Collection[str] = (),
) -> ObserverFactory:
    """Gives each quest of this process its agent, under one cost cap. No model is asked about the pages `seen`."""
    config, memory = load_config(root), Memory(root, reports)
    if mode != "replay":
        if not config.route:
            raise QuestwalkError(f"--walk-agent has {NO_ROUTE}")
        usage.check_writable()
    if max_cost is not None and not 0 <= max_cost < math.inf:
        raise QuestwalkError(f"--walk-max-cost must be 0 or more, not {max_cost}")
    cap = _shared_cap(max_cost)

    @cache
    def background(character: str | None) -> str:
        role = load_role(root, ROLE).text if (root / f".claude/agents/{ROLE}.md").exists() else ""
        sheet = character and (sheet_of(root, character) or f"A learner on the {character} path.")
        notes = f"The repository's notes for you. Where they differ, the rules above win:\n{role}" if role else ""
        return "\n\n".join(filter(None, [notes, sheet and f"The learner as whom you read:\n{sheet}"]))

    def agent_of(walk: PageWalk) -> Agent:
        talks = Conversations(walk, config, cap, has_model=mode != "replay" and walk.page not in seen)
        character = character_of(walk.page)
        return Agent(talks, mode == "all" and talks.has_model, character, background, memory.of(walk.page))

    return agent_of


def _shared_cap(usd: float | None) -> CostCap:
    """An xdist worker on another machine cannot see the run's file, so it gets its share of the cap."""
    if shared := variable(SHARED_FILE_VARIABLE):
        return CostCap(usd, Path(shared))
    return CostCap(usd and usd / int(variable("PYTEST_XDIST_WORKER_COUNT") or 1))


class Agent:
    def __init__(
        self,
        talks: Conversations,
        reviews: bool,
        character: str | None,
        background: Callable[[str | None], str],
        kept: dict[Place, Help],
    ) -> None:
        self._talks, self._reviews, self._character, self._background = talks, reviews, character, background
        self._kept = kept
        self._helps: list[Help] = []
        self._chosen_folder = ""
        """Where a value of the agent's has taken the shell."""
        self._asked = self._solved = 0
        self._helped: dict[int, int] = {}
        """For each assignment that succeeded: its line, and the first line of its step."""
        self._written: set[str] = set()
        if talks.has_model or kept:  # with no helper, the walk tries values of its own
            talks.walk.helper = self._help_with_command

    def after_step(self, planned: PlannedStep, step: Step) -> Step:
        if planned.stuck:
            return self._help_with_listing(planned, step)
        if step.status == "failed" and (name := self._file_at_fault(step)):
            return _excused(step, f"the error is in {name}, which the agent wrote")
        if step.status == "failed" and self._is_lost(step):
            return _excused(step, "the agent chose this folder")
        if planned.lines[0] in self._helped.values():
            return self._after_help(planned, step)
        if step.after in self._helped.values():
            return structs.replace(step, hint=f"the agent did line {step.after}: its work, or the page, is at fault")
        return step

    def finish(self, quest: Quest) -> Quest:
        talks = self._talks
        reviewing, quest.helps = self._reviews, self._helps
        marks = review(talks, quest, self._background(self._character)) if reviewing and not talks.failure else None
        if not reviewing and not self._asked:
            return quest
        quest.agent = self._report(marks)
        if quest.agent.ended == "budget_exhausted":
            quest.verdict, quest.agent.score = "fail", 0.0
        elif reviewing:  # a quest that was to be reviewed, and was not, is not certified
            quest.verdict = min(quest.verdict, marks.ceiling() if marks else "incomplete", key=WORST_FIRST.index)
        return quest

    def _help_with_command(self, stuck: StuckCommand) -> Ruling:
        walk, line = self._talks.walk, stuck.command.line
        if not (helper := self._helper(assignment_of(stuck, walk), stuck.planned, line)):
            return stuck.ruling
        folder, ruling = walk.machine.cwd, helper.with_command(stuck)
        self._note(helper, stuck.planned, line)
        if helper.given and walk.machine.cwd != folder:
            self._chosen_folder = walk.machine.cwd
        return ruling

    def _help_with_listing(self, planned: PlannedStep, step: Step) -> Step:
        if not (helper := self._helper(assignment_of_listing(planned, self._talks.walk), planned, planned.lines[0])):
            return step
        succeeded = helper.with_listing(planned)
        self._note(helper, planned, planned.lines[0])
        step = structs.replace(step, commands=helper.deeds)
        return _only_the_agents(step) if succeeded else step

    def _helper(self, assignment: Assignment | None, planned: PlannedStep, line: int) -> Helper | None:
        kept = self._kept.get(self._place(planned, line))
        return Helper(self._talks, assignment, line, kept) if assignment and (kept or self._talks.may_ask) else None

    def _place(self, planned: PlannedStep, line: int) -> Place:
        mark = fingerprint(planned)
        return mark, (sum(step.fingerprint == mark for step in self._talks.walk.steps), line - planned.lines[0])

    def _note(self, helper: Helper, planned: PlannedStep, line: int) -> None:
        self._asked += helper.asked
        if given := helper.given:
            self._solved += helper.asked
            self._written |= helper.written
            self._helped[line] = planned.lines[0]
            mark, place = self._place(planned, line)
            self._helps.append(
                Help(fingerprint=mark, place=place, edits=helper.edits, values=given.values, answers=given.answers)
            )

    def _is_lost(self, step: Step) -> bool:
        """It misses a file in a folder that the agent chose."""
        missing = any("No such file" in command.output for command in step.commands if command.status == "failed")
        return missing and self._chosen_folder == self._talks.walk.machine.cwd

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
        talks = self._talks
        ended = ending_of(talks.failure)
        said = [f"{ended}: {talks.failure}"] if talks.failure else []
        said += [f"Scored {marks.score():g}: {marks.summary}"] if marks else []
        said += [f"Stuck places that it got past: {self._solved} of {self._asked}."] if self._asked else []
        advice = [
            structs.replace(each, area=masked_line(each.area, 300), suggestion=masked_line(each.suggestion, 600))
            for each in (*talks.findings, *(marks.recommendations if marks else ()))
        ]
        return AgentReport(
            mode="all" if self._reviews else "stuck",
            model=quest_model(),
            turns=talks.turns,
            budget=turn_budget(talks.walk.plan),
            ended=ended,
            character=self._character,
            summary=masked_line(" ".join(said), 1500),
            dimensions=marks.dimensions() if marks else {},
            score=marks.score() if marks else None,
            recommendations=advice,
            usage=msgspec.to_builtins(talks.records),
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

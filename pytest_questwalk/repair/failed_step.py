"""A failed step as a repair rule sees it, and the means to edit the page around it."""

import re
from functools import cached_property
from typing import NamedTuple

from pytest_questwalk.evidence.records import Command, Quest
from pytest_questwalk.repair.page_lines import Changes, PageLines
from pytest_questwalk.repair.pairing import Walked
from pytest_questwalk.report.findings import command_at_fault
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.sandbox.terminal_text import visible

LONGEST_LINE = 400
"""Rules read no further into a line of output, and edit no longer line of a page, so their time is linear."""
PROMPT = re.compile(r"[\s>!]*+(?:.*[$%❯➜] +)?")


class Proposal(NamedTuple):
    text: str
    """The whole page, edited."""
    why: str


class FailedStep:
    """Lines are numbered as in the file, from 1. `steps` is the whole page."""

    def __init__(self, quest: Quest, steps: list[Walked], walked: Walked) -> None:
        self.quest, self.steps, (self.planned, self.step) = quest, steps, walked
        self.line = line_of(self.step)
        self.page = PageLines(quest.source, quest.page)
        self.command = command_at_fault(self.step) if self.step.status == "failed" else None
        self.typed = self.command.text if self.command else ""

    @cached_property
    def ran_before(self) -> list[Command]:
        """The page's commands that passed before the line at fault, the latest first."""
        commands = (command for step in self.quest.steps for command in step.commands if command.by == "page")
        return [command for command in commands if command.status == "passed" and command.line < self.line][::-1]

    @cached_property
    def holder(self) -> FailedStep:
        """The step whose text holds the line at fault: this one, or the listing that it runs."""
        before = [walked for walked in self.steps if walked.step.lines[0] <= self.line <= walked.step.lines[1]]
        return self.other(before[0]) if before and self.line not in self.body else self

    @property
    def at_fault(self) -> range:
        """The lines of the failed command, or else of the whole block."""
        return self.lines_of(self.command) if self.command and self.holder is self else self.holder.body

    @property
    def body(self) -> range:
        first = self.planned.first or self.step.lines[0] + 1
        return range(first, min(first + len(self.planned.text.splitlines()), self.step.lines[1] + 1))

    @cached_property
    def margin(self) -> str:
        return self.page.margin(self.body.start, self.planned.text)

    def __getitem__(self, number: int) -> str:
        return self.page[number]

    def other(self, walked: Walked) -> FailedStep:
        return FailedStep(self.quest, self.steps, walked)

    def says(self, pattern: str) -> re.Match[str] | None:
        """In a line of what the failed command printed."""
        return next(filter(None, (re.search(pattern, line) for line in self._printed)), None)

    def lines_of(self, command: Command) -> range:
        return range(command.line, command.line + command.text.count("\n") + 1)

    def edited(self, changes: Changes) -> str:
        return self.page.edited(changes)

    def substituted(self, pattern: str, replacement: str, lines: range | None = None) -> str:
        """The page with a substitution made in each line at fault. `^` stands after the margin."""
        width = len(self.holder.margin)
        return self.edited(
            {
                number: self[number][:width] + re.sub(pattern, replacement, self[number][width:])
                for number in lines or self.at_fault
                if len(self[number]) <= LONGEST_LINE
            }
        )

    def retyped(self, command: Command, text: str) -> str:
        """The page with another text for a command of one line."""
        return self.edited({command.line: self[command.line].replace(command.text, text, 1)})

    def preceded_by(self, text: str) -> str:
        """The page with one more command before the failed one and its comments, behind the same prompt."""
        lead, found, _ = self[self.line].partition(self.typed.partition("\n")[0] or "\n")
        if not found or self.line not in self.body or not PROMPT.fullmatch(lead):
            return self.retyped(self.command, f"{text} && {self.typed}") if self.command else self.quest.source
        first = self.line
        while first - 1 in self.body and self[first - 1].lstrip(" \t>").startswith("# "):
            first -= 1
        return self.edited({first: f"{lead}{text}\n{self[first]}"})

    @cached_property
    def _printed(self) -> list[str]:
        return [line[:LONGEST_LINE] for line in visible(self.command.output if self.command else "").split("\n")]

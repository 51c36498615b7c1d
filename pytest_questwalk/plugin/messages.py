"""What the terminal says of one quest."""

import shlex
import textwrap
from collections import Counter

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.markup import counted
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.sandbox.terminal_text import visible

SHOWN_LINES = 20


def failure(quest: Quest, shown: str, shell_options: list[str]) -> str:
    steps = [step for step in quest.steps_that("failed") if not step.known]
    if not steps and quest.verdict == "incomplete":
        steps = [step for step in quest.steps_that("blocked") if step.after is None]
    followers = Counter(step.after for step in quest.steps)
    parts = [_finding(step, shown, shell_options, followers[step.lines[0]]) for step in steps]
    if quest.agent and quest.agent.summary and not steps:
        parts.append(f"{shown}: the agent lowered the verdict: {quest.agent.summary}")
    return visible("\n\n".join(parts))


def why_skipped(quest: Quest) -> str:
    blocked = quest.steps_that("blocked")
    if not blocked:
        return visible(quest.agent.summary) if quest.agent and quest.verdict == "incomplete" else "nothing to run"
    first = blocked[0]
    counts = f"{len(quest.steps_that('passed'))} passed, {len(blocked)} blocked"
    return visible(
        f"incomplete ({counts}): line {line_of(first)} {first.reason}" + f" ({first.hint})" * bool(first.hint)
    )


def _finding(step: Step, shown: str, shell_options: list[str], followers: int) -> str:
    place = f"{shown}:{line_of(step)}"
    lines = [f"{place}: {step.reason}"]
    if step.heading:
        lines.append(f"  under “{step.heading}”")
    command = next((each for each in step.commands if each.line == step.line and each.status == step.status), None)
    if command:
        lines += ["", _indented(f"$ {command.text}"), _indented(step.diff or visible(command.output))]
        lines += [f"    [exit status {command.exit_code}]"] * bool(command.exit_code) + [""]
    if step.hint:
        lines.append(f"  hint: {step.hint}")
    if followers:
        lines.append(f"  it holds up {counted(followers, 'later step')}")
    lines.append(f"  to look around: {shlex.join(['questwalk', 'shell', place, *shell_options])}")
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def _indented(text: str) -> str:
    lines = [line[:300] for line in text.rstrip().split("\n")]
    if len(lines) > SHOWN_LINES:
        half = SHOWN_LINES // 2
        lines[half:-half] = [f"[{len(lines) - SHOWN_LINES} more lines]"]
    return textwrap.indent("\n".join(lines), "    ")

"""What the terminal says of one quest."""

import shlex
import textwrap
from collections.abc import Callable

from pytest_questwalk import actions
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.languages import by_label
from pytest_questwalk.markup import counted
from pytest_questwalk.report.findings import Finding, command_at_fault, findings_of
from pytest_questwalk.report.tally import Tally, is_doubt
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.sandbox.terminal_text import visible

SHOWN_LINES = 20


def printable(text: str) -> str:
    """Other people's text, which neither a terminal nor the Actions runner will act on."""
    return actions.inert(visible(text)) if actions.in_actions() else visible(text)


def failure(quest: Quest, place_of: Callable[[str], str], shell_options: list[str]) -> str:
    """`place_of` names a file as the user would type it. An incomplete quest fails under `--walk-strict`."""
    found = [each for each in findings_of(quest) if each.step and not each.is_known]
    if not found and quest.verdict == "incomplete":
        first = [step for step in quest.steps_that("blocked") if step.after is None]
        found = [Finding(quest.page, quest.title, step.reason, step) for step in first]
    parts = [_finding(each, place_of, shell_options) for each in found]
    if quest.agent and quest.agent.summary and not found:
        parts.append(f"{place_of(quest.page)}: the agent lowered the verdict: {quest.agent.summary}")
    return printable("\n\n".join(parts))


def why_skipped(quest: Quest) -> str:
    blocked = quest.steps_that("blocked")
    if not blocked:
        return printable(quest.agent.summary) if quest.agent and quest.verdict == "incomplete" else "nothing to run"
    first, advice = blocked[0], blocked[0].remedy or blocked[0].hint
    counts = Tally().add(quest.steps).sentence
    return printable(f"incomplete ({counts}): line {line_of(first)} {first.reason}" + f" ({advice})" * bool(advice))


def headline(found: Finding, place_of: Callable[[str], str]) -> str:
    rule = found.step and found.step.decided_by
    return f"{place_of(found.file)}:{found.line}: {found.reason}" + f" [{rule}]" * bool(rule)


def readings(found: Finding) -> list[str]:
    doubt = found.step.readings if found.step and is_doubt(found.step) else []
    return [f"  {'or' if number else 'either'}: {reading}" for number, reading in enumerate(doubt)]


def _finding(found: Finding, place_of: Callable[[str], str], shell_options: list[str]) -> str:
    step = found.step
    assert step
    on_page = f"{place_of(found.page)}:{line_of(step)}"
    lines = [headline(found, place_of)]
    lines += [f"  included at {on_page}"] * bool(step.file) + [f"  under “{step.heading}”"] * bool(step.heading)
    if command := command_at_fault(step):
        lines += ["", _indented("$ " * _is_shell(step) + command.text), _indented(step.diff or visible(command.output))]
        lines += [f"    [exit status {command.exit_code}]"] * bool(command.exit_code) + [""]
    lines += readings(found)
    if advice := step.hint or step.remedy:
        lines.append(f"  hint: {advice}")
    if found.holds_up:
        lines.append(f"  it holds up {counted(found.holds_up, 'later step')}")
    lines.append(f"  to look around: {shlex.join(['questwalk', 'shell', on_page, *shell_options])}")
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def _is_shell(step: Step) -> bool:
    language = by_label(step.language)
    return not language or language.name == "shell"


def _indented(text: str) -> str:
    lines = [line[:300] for line in text.rstrip().split("\n")]
    if len(lines) > SHOWN_LINES:
        half = SHOWN_LINES // 2
        lines[half:-half] = [f"[{len(lines) - SHOWN_LINES} more lines]"]
    return textwrap.indent("\n".join(lines), "    ")

"""A walk as it would stand in a terminal: for the terminal picture, the film and Allure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_questwalk.evidence.records import Quest, Status, Step
from pytest_questwalk.report.findings import command_at_fault
from pytest_questwalk.report.wording import line_of, prompt_of
from pytest_questwalk.sandbox.terminal_text import visible

DIFF_HEADER = re.compile(r"@@ |--- promised$|\+\+\+ real$")


@dataclass(frozen=True)
class Entry:
    step: Step
    text: str
    status: Status
    output: str = ""
    note: str = ""
    """Why it did not pass, or with whose help it did."""
    by: str | None = "page"
    """None for what was not typed: a saved file, or a block that was only checked or never reached."""

    @property
    def prompt(self) -> str:
        return {None: "#", "page": prompt_of(self.step)}.get(self.by, f"{self.by} $")


def transcript(quest: Quest) -> list[Entry]:
    return [entry for step in quest.steps for entry in entries_of(step)]


def entries_of(step: Step) -> Iterator[Entry]:
    shown = [command for command in step.commands if command.status != "skipped" or command.by == "harness"]
    for command in shown:
        note = command.reason or (step.reason if command.by == "page" and command.status != "passed" else "")
        yield Entry(step, visible(command.text).strip("\n"), command.status, command.output, note, command.by)
    if step.status in ("failed", "blocked") and not command_at_fault(step):
        yield Entry(step, _about(step), step.status, step.diff, step.reason, None)
    elif step.action == "save" and step.status == "passed" and not shown:
        yield Entry(step, _about(step), "passed", by=None)


def as_text(entries: list[Entry]) -> str:
    lines = []
    for entry in entries:
        lines += [f"{entry.prompt} {entry.text}", visible(entry.output).strip("\n")]
        lines += [f"[{entry.status}] {entry.note}"] * bool(entry.note or entry.status != "passed")
    return "\n".join(filter(None, lines))


def without_middle(output: str, lines: int) -> str:
    """At most that many lines, and none of them endless."""
    kept = [line if len(line) <= 600 else visible(line)[:400] for line in output.strip("\r\n").split("\n")]
    if len(kept) > lines:
        head = lines // 2
        kept[head : head + 1 - lines] = [f"\x1b[0;90m… {len(kept) - lines + 1} more lines …\x1b[0m"]
    return "\n".join(kept)


def diff_lines(diff: str) -> list[str]:
    """Without headers, and without blank lines that both sides have."""
    return [line for line in visible(diff).split("\n") if line.strip() and not DIFF_HEADER.match(line)]


def _about(step: Step) -> str:
    return f"save {step.path}" if step.action == "save" else f"the block at line {line_of(step)}"

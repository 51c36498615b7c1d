"""The overseer's part of PLAN.md: what it shows, and the state that it keeps there for its next run."""

import re
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from pytest_questwalk.control.plan_file import PLAN_FILE
from pytest_questwalk.control.tasks import Tasks, TaskStatus
from pytest_questwalk.errors import QuestwalkError

STATE = re.compile(r"<!-- overseer:state (.*) -->")


class Progress(Struct, frozen=True):
    status: TaskStatus
    active: datetime
    """When it got this status, or its last commit."""
    merged: str | None = None
    """Its last commit since it got this status."""


class Deviation(Struct, frozen=True):
    code: str
    detail: str
    task: str | None = None
    commit: str | None = None
    """Set for a breach of policy."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.commit and self.commit[:7], self.task, f"{self.code}: {self.detail}")))


class State(Struct, frozen=True):
    commit: str
    status: Literal["on_track", "at_risk", "off_track", "frozen"]
    tasks: dict[str, Progress]
    recent: list[str] = []
    deviations: list[Deviation] = []


def read_state(marked: str) -> State | None:
    found = STATE.search(marked)
    try:
        return msgspec.json.decode(found[1], type=State) if found else None
    except msgspec.DecodeError as error:
        cause = f"the overseer's state is damaged ({error}); empty the overseer's part to start again"
        raise QuestwalkError(cause, PLAN_FILE) from error


def render(state: State, tasks: Tasks, assessment: str) -> str:
    rows = [f"| {task.id} | {_as_text(task.title)} | `{task.status}` |" for task in tasks.tasks]
    sections = {
        "Status": [f"`{state.status}`, as of commit `{state.commit}`."],
        "Tasks": ["| Task | Title | Status |", "|---|---|---|", *rows] if rows else [],
        "Recent changes": [f"- {_as_text(change)}" for change in state.recent],
        "Deviations": [f"- {_as_text(str(deviation))}" for deviation in state.deviations],
        "Next ready tasks": [f"- {task.id} {_as_text(task.title)}" for task in tasks.ready()],
    }
    if assessment.strip():
        sections["A model's assessment"] = [_as_text(assessment)]
    shown = "".join(f"## {heading}\n\n" + "\n".join(lines or ["None."]) + "\n\n" for heading, lines in sections.items())
    # Inside JSON strings, escapes keep a title from ending the comment or opening a template tag.
    stored = re.sub(r"[<>%]|\{(?=\{)", lambda sign: f"\\u{ord(sign[0]):04x}", msgspec.json.encode(state).decode())
    return f"\n\n{shown}<!-- overseer:state {stored} -->\n"


def _as_text(text: str) -> str:
    """One line in which no markup, marker or template tag takes effect."""
    markup = r"[&<>{\\`*\[|~$]|(?<!\w)_|_(?!\w)|^#"
    return re.sub(markup, lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))

"""How every guard command reports: lines for people or JSON, and annotations under GitHub Actions."""

import sys
from collections.abc import Iterable
from typing import Literal, NamedTuple

from pytest_questwalk.actions import annotation, in_actions
from pytest_questwalk.files import to_json
from pytest_questwalk.guard.changes import Violation
from pytest_questwalk.markup import log_line


class Note(NamedTuple):
    message: str
    file: str | None = None
    line: int | None = None
    level: Literal["error", "warning", "notice"] = "error"


def report(guard: str, notes: Iterable[Note], summary: str, as_json: object | None) -> None:
    """With `as_json`, standard output holds that and nothing else."""
    for note in notes:
        if as_json is None:
            place = ":".join(str(part) for part in (note.file, note.line) if part)
            print(log_line(f"{place}: {note.message}" if place else note.message))
        if in_actions():
            command = annotation(note.level, note.message, file=note.file, line=note.line, title=f"questwalk {guard}")
            print(command, file=sys.stdout if as_json is None else sys.stderr)
    sys.stdout.write(log_line(summary) + "\n" if as_json is None else to_json(as_json))


def violation_notes(violations: Iterable[Violation]) -> Iterable[Note]:
    return (Note(f"{violation.code}: {violation.rule}", violation.path) for violation in violations)

"""A ruling with its place on the page, and the record of a step that is made from it."""

import hashlib
from typing import NamedTuple

from pytest_questwalk import languages
from pytest_questwalk.evidence.records import Command, StaleOutput, Step
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk import events
from pytest_questwalk.walk.state import PageWalk


class Finding(NamedTuple):
    line: int
    ruling: Ruling
    within: PlannedStep | None = None
    """The earlier listing that holds the line."""
    diff: str = ""
    stale: StaleOutput | None = None


def place_of(walk: PageWalk, step: PlannedStep, command: PlannedCommand, ruling: Ruling, output: str) -> Finding:
    """The line to edit: the one with the wrong name, or that the traceback or the compiler names."""
    if ruling.instead and (row := _row_with(ruling.instead[0], command.text)) is not None:
        return Finding(command.line + row, ruling)
    for frame in languages.frames(output):
        if not frame.file and not command.shell and 0 <= frame.line - command.line <= command.text.count("\n"):
            return Finding(frame.line, ruling)
        if listing := walk.listings.get(basename(frame.file)):
            events.note_file(walk, step, frame.file, "misprinted")  # so that another run of it is no second finding
            return Finding(listing.first_of_content + min(frame.line - 1, listing.content.count("\n")), ruling, listing)
    return Finding(command.line, ruling)


def fingerprint(planned: PlannedStep) -> str:
    return hashlib.sha256(" ".join(planned.text.split()).encode()).hexdigest()[:16]


def stamp(planned: PlannedStep, found: Finding, commands: list[Command]) -> Step:
    ruling, holder = found.ruling, found.within or planned
    is_wrong = ruling.status in ("failed", "blocked")
    file, file_line = holder.locate(found.line) if is_wrong else ("", 0)
    for command in commands if planned.origin else ():
        place = planned.locate(command.line)
        command.line = planned.lines[0] if place[0] else place[1]
    return Step(
        lines=planned.lines,
        action=planned.action,
        status=ruling.status,
        reason=ruling.reason or planned.reason,
        rule=planned.rule,
        language=planned.language,
        heading=planned.heading,
        fingerprint=fingerprint(planned),
        path=planned.path if planned.action == "save" else None,
        commands=commands,
        line=(holder.lines[0] if file else file_line) if is_wrong else None,
        cause=ruling.cause,
        needs=ruling.needs if ruling.status != "passed" else "",
        after=ruling.after,
        hint=ruling.hint,
        instead=ruling.instead if ruling.status == "failed" else None,
        diff=found.diff,
        decided_by=ruling.rule,
        basis=ruling.basis,
        readings=ruling.readings,
        remedy=ruling.remedy,
        outage=ruling.outage,
        file=file or None,
        file_line=file_line if file else None,
        stale=found.stale,
    )


def _row_with(word: str, text: str) -> int | None:
    found = whole_word(word).search(text)
    return text.count("\n", 0, found.start()) if found else None

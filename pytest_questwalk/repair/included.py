"""A fault in an included file. The rules edit that file as if it were the page."""

from collections import defaultdict, deque
from pathlib import Path

from msgspec.structs import replace

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.files import read_page
from pytest_questwalk.repair.failed_step import FailedStep
from pytest_questwalk.repair.pairing import Walked

NOWHERE = 0
"""The line of whatever stands in another file."""


def text_at_fault(root: Path, quest: Quest, file: str | None) -> str:
    """Of the included file, as it was walked; with no file, of the page."""
    return (quest.drafts.get(file) or read_page(root / file)) if file else quest.source


def failed_in(file: str, text: str, quest: Quest, steps: list[Walked], walked: Walked) -> FailedStep:
    """The steps up to the failed one, with the lines that they have in the file."""
    count = next(number for number, each in enumerate(steps, 1) if each is walked)
    moved = [_with_lines_of(file, each) for each in steps[:count]]
    return FailedStep(replace(quest, page=file, source=text, steps=[each.step for each in moved]), moved, moved[-1])


def stays_in_view(file: str, old: str, new: str, quest: Quest) -> bool:
    """Only lines that the page shows may change. None may come or go, as other pages may include lines by number."""
    shown = {line for listing in quest.listings.values() if listing.file == file for line in listing.lines}
    return old.count("\n") == new.count("\n") and changed_lines(old, new).keys() <= shown


def changed_lines(old: str, new: str) -> dict[int, str]:
    """By line, from 1, for texts with as many lines."""
    rows = enumerate(zip(old.split("\n"), new.split("\n"), strict=True), 1)
    return {number: now for number, (was, now) in rows if was != now}


def _with_lines_of(file: str, walked: Walked) -> Walked:
    planned, step = walked
    lines = planned.origin.lines if planned.origin and planned.origin.file == file else ()
    places: dict[str, deque[int]] = defaultdict(deque)
    for command in planned.commands if lines else ():
        places[command.text].append(planned.locate(command.line)[1])
    commands = [
        replace(command, line=places[command.text].popleft() if places[command.text] else NOWHERE)
        for command in step.commands
        if command.by == "page"
    ]
    span = min(lines, default=NOWHERE), max(lines, default=NOWHERE)
    line = step.file_line if step.file == file else None
    return Walked(replace(planned, first=span[0], lines=span), replace(step, lines=span, line=line, commands=commands))

"""What a person would have to do where the walk is stuck, and so the only things that a model may do there."""

import re
from dataclasses import dataclass

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.rules.commands import BLANK, BRACKETED
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.walk.state import PageWalk, StuckCommand

# No operator, quote, expansion or leading dash: a value stays a value, and cannot become `x || true`.
VALUE = re.compile(r"(?>(?:[\w./~][\w@.,:/+=%~^-]*+ ?)+)")


@dataclass(frozen=True)
class Assignment:
    task: str
    blanks: frozenset[str] = frozenset()
    takes_answers: bool = False
    edited: str = ""
    """The file of a hand edit. The assignment is done once it has changed: there is no command to run."""
    files: frozenset[str] = frozenset()
    """The names of the files and folders that the page asks the reader to make or change."""
    spared: frozenset[str] | None = None
    """Where the page says "change something", any file will do but those of these names, which later steps use."""

    def check_writable(self, path: str) -> None:
        """`path` is absolute."""
        name = basename(path)
        open_ended = self.spared is not None and name not in self.spared and "/." not in path
        if path != self.edited and name not in self.files and not open_ended:
            raise QuestwalkError(f"the page does not ask for {name} here; if it should, call `give_up` and say so")

    def filled_in(self, text: str, values: dict[str, str]) -> str:
        if strangers := values.keys() - self.blanks:
            raise QuestwalkError(f"{min(strangers)!r} is no placeholder; this command has {sorted(self.blanks)}")
        if bad := [value for value in values.values() if not VALUE.fullmatch(value)]:
            raise QuestwalkError(f"{bad[0]!r} is not a plain value: no quotes, options or shell syntax")
        blanks = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        return re.sub(blanks, lambda blank: values[blank[0]], text) if values else text


def assignment_of_listing(planned: PlannedStep, walk: PageWalk) -> Assignment | None:
    """For a block that shows only a part of a file. Without the rest of that file there is nothing to edit."""
    if not planned.stuck or not planned.path or walk.machine.read(planned.path) is None:
        return None
    task = f"Work the listing at line {planned.lines[0]} into {planned.path}, as the page says."
    return Assignment(task, edited=walk.machine.resolve(planned.path))


def assignment_of(stuck: StuckCommand, walk: PageWalk) -> Assignment | None:
    """None where a model could change nothing, so that none is paid."""
    command, ruling = stuck.command, stuck.ruling
    if stuck.planned.optional or stuck.planned.must_fail or command.endless:
        return None
    if command.rule == "editor" and command.stuck:
        task = f"The command opens {command.needs} in an editor. Write what the page tells the reader to type there."
        return Assignment(task, edited=walk.machine.resolve(command.needs))
    if ruling.rule == "waits-for-input":
        return Assignment(
            "The command waits for input. Give `resume` the answers, one for each prompt.", takes_answers=True
        )
    if blanks := _blanks(stuck):
        return Assignment(f"Give `resume` a value for each placeholder: {', '.join(sorted(blanks))}", blanks=blanks)
    return _hand_work(stuck, walk)


def _blanks(stuck: StuckCommand) -> frozenset[str]:
    if stuck.ruling.rule != "stand-in" or (stuck.command.stuck and stuck.command.rule != "placeholder"):
        return frozenset()
    found = (match[0] for pattern in (BLANK, BRACKETED) for match in pattern.finditer(stuck.command.text))
    blanks = {blank[max(0, blank.find("<")) :] for blank in (*found, stuck.ruling.needs)}
    stands_for_code = blanks & {"...", "…"} or any(stuck.command.text.lstrip().startswith(blank) for blank in blanks)
    return frozenset() if stands_for_code else frozenset(blanks)


def _hand_work(stuck: StuckCommand, walk: PageWalk) -> Assignment | None:
    asked = (event.hand_work for event in walk.history.events if event.page == walk.page)
    work = next((each for each in asked if each and f"line {each.line} {each.what}" in stuck.ruling.reason), None)
    if not work:
        return None
    later = (step.text for step in walk.plan.steps if step.lines[0] > stuck.planned.lines[0])
    rest = (command.text for command in stuck.planned.commands if command.line > stuck.command.line)
    spared = names_in("\n".join([*later, *rest])) - {basename(stuck.ruling.needs)} if work.edits else None
    task = f"The command lacks what line {work.line} asks the reader to do by hand. Do that with `write`."
    return Assignment(task, files=work.names, spared=spared)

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
class Errand:
    task: str
    blanks: frozenset[str] = frozenset()
    takes_answers: bool = False
    edited: str = ""
    """The file of a hand edit. The errand is done once it has changed: there is no command to run."""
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


def errand_of_listing(planned: PlannedStep, player: PageWalk) -> Errand | None:
    """For a block that shows only a part of a file. Without the rest of that file there is nothing to edit."""
    if not planned.stuck or not planned.path or player.machine.read(planned.path) is None:
        return None
    task = f"Work the listing at line {planned.lines[0]} into {planned.path}, as the page says."
    return Errand(task, edited=player.machine.resolve(planned.path))


def errand_of(stall: StuckCommand, player: PageWalk) -> Errand | None:
    """None where a model could change nothing, so that none is paid."""
    command, ruling = stall.command, stall.ruling
    if stall.planned.optional or stall.planned.must_fail or command.endless:
        return None
    if command.rule == "editor" and command.stuck:
        task = f"The command opens {command.needs} in an editor. Write what the page tells the reader to type there."
        return Errand(task, edited=player.machine.resolve(command.needs))
    if ruling.reason.startswith("waits for"):
        return Errand(
            "The command waits for input. Give `resume` the answers, one for each prompt.", takes_answers=True
        )
    if blanks := _blanks(stall):
        return Errand(f"Give `resume` a value for each placeholder: {', '.join(sorted(blanks))}", blanks=blanks)
    return _chore(stall, player)


def _blanks(stall: StuckCommand) -> frozenset[str]:
    if "to fill in" not in stall.ruling.reason:
        return frozenset()
    found = (match[0] for pattern in (BLANK, BRACKETED) for match in pattern.finditer(stall.command.text))
    blanks = {blank[max(0, blank.find("<")) :] for blank in (*found, stall.ruling.needs)}
    stands_for_code = blanks & {"...", "…"} or any(stall.command.text.lstrip().startswith(blank) for blank in blanks)
    return frozenset() if stands_for_code else frozenset(blanks)


def _chore(stall: StuckCommand, player: PageWalk) -> Errand | None:
    chores = (event.hand_work for event in player.history.events if event.page == player.page)
    chore = next((each for each in chores if each and f"line {each.line} {each.what}" in stall.ruling.reason), None)
    if not chore:
        return None
    later = (step.text for step in player.plan.steps if step.lines[0] > stall.planned.lines[0])
    rest = (command.text for command in stall.planned.commands if command.line > stall.command.line)
    spared = names_in("\n".join([*later, *rest])) - {basename(stall.ruling.needs)} if chore.edits else None
    task = f"The command lacks what line {chore.line} asks the reader to do by hand. Do that with `write`."
    return Errand(task, files=chore.names, spared=spared)

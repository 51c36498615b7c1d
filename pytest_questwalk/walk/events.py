"""Writes what happens on a page into the sandbox's history."""

import re
from functools import partial

from pytest_questwalk.languages.base import Effects, Language, things
from pytest_questwalk.languages.shell_effects import ANY_FILE, REPOSITORY
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.steps import HandWork, PlannedCommand, PlannedStep
from pytest_questwalk.verdict.history import Event, Result
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.verdict.survey import effects_of
from pytest_questwalk.walk.state import PageWalk

MOVES = frozenset({"cd", "pushd", "popd"})


def note_command(
    walk: PageWalk,
    step: PlannedStep,
    command: PlannedCommand,
    folder: str,
    result: Result,
    ruling: Ruling,
    *,
    unopened: str = "",
) -> None:
    history, shell = walk.history, command.shell
    event = Event(walk.page, step.lines[0], folder, command.text, partial(effects_of, step, command), result)
    event.heading, event.root_line, event.unopened = step.heading, ruling.after or 0, unopened
    if shell:
        event.calls = shell.plain_calls
    if result == "done":
        for path in shell.redirected if shell and ">" in shell.bare else ():
            history.wrote(path, command.text)
        if history.stranded and folder != walk.session.folder and not re.search(r"cd +(?:\.\.|-)|popd", command.text):
            history.stranded = None
    else:
        history.meets_readers_files |= ruling.rule in ("readers-file", "readers-listing", "no-repository")
        if ruling.status == "failed":
            history.first_failures.setdefault(ruling.reason, event)
        event.lacked, event.outage = basename(ruling.needs), ruling.outage
        event.effects = _would_have_given(walk, event, ruling)
        if result == "undone" and shell and MOVES.intersection(shell.programs) and folder == walk.session.folder:
            history.stranded = history.stranded or event
    history.add(event)


def note_file(walk: PageWalk, step: PlannedStep, path: str, result: Result) -> None:
    effects = Effects(gives=things("file", filter(None, path.split("/") if result == "done" else [basename(path)])))
    walk.history.add(Event(walk.page, step.lines[0], walk.session.folder, "", lambda: effects, result, step.heading))


def note_code(walk: PageWalk, language: Language, code: str, result: Result, step: PlannedStep | None = None) -> None:
    """Code that the settings or the harness give has no step."""
    line, heading = (step.lines[0], step.heading) if step else (0, "")
    effects = partial(language.effects, code)
    walk.history.add(Event(walk.page, line, walk.session.folder, code, effects, result, heading))


def note_stand_in(walk: PageWalk, program: str, step: PlannedStep) -> None:
    """The harness has put something in the place of a program that is not installed."""
    effects = Effects(gives=things("program", [program]))
    walk.history.add(Event(walk.page, step.lines[0], walk.session.folder, "", lambda: effects, "assumed", step.heading))


def note_hand_work(walk: PageWalk, work: HandWork) -> None:
    gives = things("file", work.names) | (things("name", work.names) if work.left_out else set())
    effects = Effects(gives=gives | ({REPOSITORY} if work.edits else set()))
    result: Result = "left-out" if work.left_out else "by-hand"
    walk.history.add(Event(walk.page, work.line, walk.session.folder, "", lambda: effects, result, hand_work=work))


def _would_have_given(walk: PageWalk, event: Event, ruling: Ruling) -> Effects:
    """A script whose text we have makes only what it names, and one that the page forgot makes nothing."""
    needs, gives = event.effects
    sources = walk.history.sources
    scripts = [sources[need.name] for need in needs if need.kind == "file" and need.name in sources]
    if scripts and ANY_FILE in gives and event.calls:
        named = (name for name in names_in("\n".join(scripts)) if name not in sources)
        return Effects(needs, gives - {ANY_FILE} | things("file", named))
    if event.result == "misprinted" and event.text.isidentifier():  # the name holds another value than the page means
        return Effects(needs, needs)
    if event.result == "left-out":  # an illustration changes nothing, but a later one may use what it names
        return Effects(needs, gives - needs - {ANY_FILE, REPOSITORY})
    return Effects(needs, gives - {ANY_FILE} if event.lacked and ruling.status == "failed" else gives)

"""Enters a command, or a block of another language, at the learner's terminal."""

from pytest_questwalk import languages
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.languages.base import Cell, Language
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.verdict import signs
from pytest_questwalk.walk import events
from pytest_questwalk.walk.state import PageWalk

ENDLESS_SECONDS = 1.0
TICKING_SHARE = 0.25


def enter(
    walk: PageWalk, step: PlannedStep, command: PlannedCommand, answers: list[str], *, alone: bool = False
) -> Outcome:
    """Takes out of `answers` each one that was typed. `alone`: code runs without what earlier blocks left."""
    language = languages.by_label("bash" if command.shell else step.language)
    assert language
    if walk.session.settings.preamble and language.name not in walk.session.primed:
        _run_preamble(walk, step, language)
    machine, shell = walk.machine, command.shell
    seconds = step.seconds or (ENDLESS_SECONDS if command.endless else machine.limits.command_seconds)
    if shell:
        local = PLAIN_TOOLS.issuperset(shell.programs) and "/dev/tcp" not in shell.text
        shown = command.promise.text if command.promise else ""
        outcome = machine.run(command.text, seconds, answers, transcript=shown, local=local, endless=command.endless)
    else:
        if not step.seconds and not command.endless and language.may_be_endless(command.text):
            seconds *= TICKING_SHARE
        echo = step.echo or bool(step.promise and not step.promise.in_comment)
        is_session = step.language == "pycon"
        cell = Cell(command.text, command.line, machine.cwd, is_session, echo, step.opener, command.shown, alone)
        outcome = _run_cell(walk, language, cell, seconds, answers, endless=command.endless)
        if outcome.read_arguments:
            walk.programs.add(step.lines)
    del answers[: outcome.answered]
    return outcome


def worked(outcome: Outcome) -> bool:
    return outcome.exit_code == 0 and not any(outcome.pipeline)


def finish(language: Language, outcome: Outcome) -> None:
    """Makes the outcome of a driver that of its cell."""
    finished = language.finish(outcome.output, outcome.exit_code)
    outcome.output, outcome.exit_code, _, outcome.sought, outcome.read_arguments, outcome.unopened = finished
    outcome.pipeline = ()


def _run_cell(
    walk: PageWalk, language: Language, cell: Cell, seconds: float, answers: list[str], *, endless: bool = False
) -> Outcome:
    launch, written = language.launch(cell), walk.session.drivers
    for path, content in launch.files.items():
        if written.get(path) != content:
            try:
                walk.machine.write(path, content)
            except RefusedError as refusal:  # an earlier command has filled the disk
                return Outcome("exited", 1, str(refusal))
            written[path] = content
    outcome = walk.machine.run(launch.command, seconds, answers, endless=endless)
    finish(language, outcome)
    return outcome


def _run_preamble(walk: PageWalk, step: PlannedStep, language: Language) -> None:
    walk.session.primed.add(language.name)
    for label, code in walk.session.settings.preamble.items():
        if languages.by_label(label) is language:
            if language.name == "shell":
                outcome = walk.machine.run(code)
            else:
                cell = Cell(code, 1, walk.machine.cwd, opener=step.opener)
                outcome = _run_cell(walk, language, cell, walk.machine.limits.command_seconds, [])
            if outcome.exit_code != 0:
                raise QuestwalkError(f"the setting preamble.{label} fails: {signs.complaint(outcome.output)}")
            events.note_code(walk, language, code, "done")

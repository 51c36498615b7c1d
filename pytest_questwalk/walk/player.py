"""Plays the steps of one page, and stamps each with what was observed."""

import signal
import time
from collections.abc import Iterable, Sequence

from pytest_questwalk import languages
from pytest_questwalk.evidence.records import Command, Status, Step
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk import events, reading, saving, terminal
from pytest_questwalk.walk.findings import Finding, place_of, stamp
from pytest_questwalk.walk.references import References
from pytest_questwalk.walk.running import OUT_OF_TIME, StepRun
from pytest_questwalk.walk.state import Observer, PageWalk
lazy from pytest_questwalk.verdict.judge import judge

JOB_SECONDS = 5
STOPPED = {128 + each for each in (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)}


def play(walk: PageWalk, steps: Iterable[PlannedStep], observers: Sequence[Observer] = ()) -> None:
    misread, references, exercise = reading.read_page(walk), References(walk), 0
    for planned in steps:
        if planned.exercise != exercise:
            walk.session.end_exercise()
            exercise = planned.exercise
        if exercise and (planned.action in ("run", "save") or planned.hand_work):
            walk.session.begin_exercise()
        for work in planned.hand_work:
            events.note_hand_work(walk, work)
        began = time.monotonic()
        step = _play_step(walk, planned, misread.get(len(walk.steps)), references)
        walk.seconds_left -= time.monotonic() - began
        for observer in observers:
            step = observer.after_step(planned, step)
        walk.steps.append(step)
        _judge_ended_jobs(walk)


def finish(walk: PageWalk) -> None:
    """What was left running gets a moment to end, and is judged if it does."""
    if walk.jobs:
        walk.machine.await_jobs(JOB_SECONDS)
        _judge_ended_jobs(walk)
    walk.session.end_exercise()


def _play_step(walk: PageWalk, planned: PlannedStep, misread: Finding | None, references: References) -> Step:
    commands: list[Command] = []
    if planned.defect:
        status: Status = "skipped" if "broken-fence" in walk.session.settings.ignore_rules else "failed"
        found = Finding(planned.defect[0], Ruling(status, planned.defect[1], rule="broken-fence"))
    elif planned.action == "run" and not (planned.stuck or planned.unresolved) and walk.seconds_left > 0:
        if planned.path:
            saving.save(walk, planned, planned.path)
        run = StepRun(walk, planned, misread)
        found, commands = run.play(), run.commands
    else:
        found = Finding(planned.lines[0], _without_running(walk, planned))
    misread = misread or references.fault_in(planned, found.ruling)
    if misread and not planned.defect and found.ruling.basis != "proved":
        found = misread
        if planned.path:
            events.note_file(walk, planned, planned.path, "misprinted")
        for command in [each for each in commands if each.line <= found.line and each.by == "page"][-1:]:
            command.status, command.reason = "failed", found.ruling.reason
    return stamp(planned, found, commands)


def _without_running(walk: PageWalk, planned: PlannedStep) -> Ruling:
    if planned.stuck or planned.unresolved:
        if planned.path:
            events.note_file(walk, planned, planned.path, "undone")
        if planned.unresolved:
            return Ruling("blocked", f"needs a prerequisite: {planned.unresolved}", "prerequisite")
        return Ruling("blocked", f"needs a person's input: {planned.reason}", "input", planned.path or "")
    if planned.action == "none":
        if planned.path and planned.loosely_placed:
            walk.loose_files[basename(planned.path)] = planned
        if (language := languages.by_label(planned.language)) and language.tool:
            events.note_code(walk, language, planned.text, "fragment", planned)
        return Ruling("skipped", planned.reason, basis=None)
    if walk.seconds_left <= 0:
        return OUT_OF_TIME
    return saving.save(walk, planned, planned.path) if planned.path else Ruling("passed", "parsed")


def _judge_ended_jobs(walk: PageWalk) -> None:
    for number, outcome in walk.machine.ended_jobs().items() if walk.jobs else ():
        job = walk.jobs.pop(number, None)
        if job and not job.command.shell and (language := languages.by_label(job.planned.language)):
            terminal.finish(language, outcome)
        if not job or not outcome.exit_code or outcome.exit_code in STOPPED:
            continue
        ruling = judge(walk.facts(job.planned, job.command, outcome, job.folder), lambda _: False)
        walk.fill(job.record, outcome)
        job.record.status, job.record.reason = ruling.status, ruling.reason
        index = job.index_of_step
        if ruling.status in ("failed", "blocked") and walk.steps[index].status == "passed":
            found = place_of(walk, job.planned, job.command, ruling, outcome.output * (ruling.status == "failed"))
            walk.steps[index] = stamp(job.planned, found, walk.steps[index].commands)
            events.note_command(walk, job.planned, job.command, job.folder, "undone", ruling)

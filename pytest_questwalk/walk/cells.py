"""Runs a block of Python, JavaScript, Ruby or SQL at the learner's terminal, after the blocks before it."""

import re
import shlex
from pathlib import Path

import msgspec

from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import family
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome

FOLDER = "/tmp/.questwalk"
DRIVERS = {"python": ("python3", "driver.py"), "javascript": ("node", "driver.js"), "ruby": ("ruby", "driver.rb")}
FINISHED = re.compile(r"\x1b\]7771;(\d)\a")


def run_cell(
    machine: Machine, step: PlannedStep, command: PlannedCommand, seconds: float, answers: list[str]
) -> Outcome:
    language = family(step.language)
    if language == "sql":
        machine.write(f"{FOLDER}/cell.sql", command.text.encode())
        database = shlex.quote(step.path or f"{FOLDER}/page.db")
        return machine.run(f"sqlite3 -bail -header {database} < {FOLDER}/cell.sql", seconds)
    interpreter, driver = DRIVERS[language]
    cell = {"code": command.text, "line": command.line, "folder": machine.cwd, "session": step.language == "pycon"}
    cell["echo"] = bool(step.promise)  # as a notebook does, which is where such output comes from
    machine.write(f"{FOLDER}/cell.json", msgspec.json.encode(cell))
    machine.write(f"{FOLDER}/{driver}", (Path(__file__).with_name("drivers") / driver).read_bytes())
    resume, start = f"fg %?{driver} >/dev/null", f"{interpreter} {FOLDER}/{driver} {FOLDER}/cell.json"
    typed = f"if jobs %?{driver} &>/dev/null; then {resume}; else {start}; fi && :"
    outcome = machine.run(typed, seconds, answers)
    if finished := FINISHED.search(outcome.output):
        outcome.output, outcome.exit_code = outcome.output[: finished.start()], int(finished[1])
    outcome.pipeline = ()
    return outcome

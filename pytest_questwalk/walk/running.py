"""Plays a `run` step: each command on its own, as at a terminal."""

import re

from pytest_questwalk.evidence.records import Command
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.steps import HandWork, PlannedCommand, PlannedStep, Promise
from pytest_questwalk.page.vocabulary import LOCAL_PROGRAMS, family
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.walk import saving
from pytest_questwalk.walk.history import Trouble
from pytest_questwalk.walk.ruling import PASSED, Ruling, blocked
from pytest_questwalk.walk.stall import Stall
lazy from pytest_questwalk.walk.blame.attempt import Attempt
lazy from pytest_questwalk.walk.blame.rules import judge, judge_output
lazy from pytest_questwalk.walk.cells import run_cell
lazy from pytest_questwalk.walk.player import Player

ENDLESS_SECONDS = 1.0
FRAGMENT_SECONDS = 5
SHORT_OUTPUT = 2000
QUIET_TROUBLE = ("No such file", "not found", "syntax error")
WORST_FIRST = ("failed", "blocked", "passed", "skipped")


class StepRun:
    def __init__(self, player: Player, planned: PlannedStep, answers: list[str]) -> None:
        self._player, self._planned, self._answers = player, planned, list(answers)
        self._history = player.session.history
        self._rulings: list[tuple[int, Ruling]] = []
        self._ran: list[tuple[PlannedCommand, Outcome]] = []
        self._deadline = player.elapsed() + player.seconds_left
        self.commands: list[Command] = []
        self.absent: set[str] = set()

    def play(self) -> tuple[int, Ruling]:
        """The line and ruling of the worst command, the first of them if several are as bad."""
        planned = self._planned
        for command in planned.commands:
            self._play_command(command)
        left_out = {command.line for command in planned.commands if command.skip}
        whole = all(ruling.status == "passed" or line in left_out for line, ruling in self._rulings)
        if whole and self._ran and planned.promise:
            self._check_promise(planned.promise, self._ran)
        if planned.must_fail and whole and not any(outcome.exit_code != 0 for _, outcome in self._ran):
            return planned.lines[0], Ruling("failed", "the page expects this to fail, but it worked")
        nothing = (planned.lines[0], Ruling("skipped", "no command"))
        return min(self._rulings, key=lambda found: WORST_FIRST.index(found[1].status), default=nothing)

    def _play_command(self, command: PlannedCommand) -> None:
        player = self._player
        if command.hand_work:
            player.note_chore(command.hand_work)
        folder = player.session.folder
        record = Command(text=command.text, line=command.line, status="skipped", started=round(player.elapsed(), 4))
        self.commands.append(record)
        ruling = self._without_running(command) or self._run(command, record, folder)
        if ruling.cause == "input" and player.helper:
            ruling = player.helper(Stall(self._planned, command, ruling, self.commands, self._run_again))
        self._rulings.append((command.line, ruling))
        self._settle(command, ruling, folder)
        if command.promise and ruling.status == "passed" and command.types is None and command.rule != "editor":
            self._check_promise(command.promise, self._ran[-1:])

    def _without_running(self, command: PlannedCommand) -> Ruling | None:
        if command.skip:
            return Ruling("skipped", command.skip)
        if command.stuck:
            return blocked("input", f"needs a person's input: {command.stuck}", command.needs)
        if command.types is not None:
            return saving.write(self._player, command.needs, command.types)
        if self._player.elapsed() > self._deadline:
            return blocked("limit", "the quest's time is used up", "quest-seconds")
        return None

    def _run(self, command: PlannedCommand, record: Command, folder: str) -> Ruling:
        outcome = self._type(command)
        ruling = PASSED
        if not _plainly_worked(outcome):
            attempt = self._attempt(command, outcome, folder)
            if outcome.exit_code and self._clear_the_way(attempt):
                folder, outcome = self._player.session.folder, self._type(command)
                attempt = self._attempt(command, outcome, folder)
            ruling = judge(attempt)
        self._ran.append((command, outcome))
        self._player.output_left -= len(outcome.output)
        record.output = outcome.output if self._player.output_left > 0 else outcome.output[-SHORT_OUTPUT:]
        record.exit_code, record.seconds = outcome.exit_code, round(outcome.seconds, 4)
        return ruling

    def _run_again(self, command: PlannedCommand, answers: list[str], record: Command) -> Ruling:
        self._ran = [tried for tried in self._ran if tried[0].line != command.line]
        self._answers = answers or self._answers
        return self._run(command, record, self._player.session.folder)

    def _type(self, command: PlannedCommand) -> Outcome:
        machine, shell = self._player.machine, command.shell
        seconds = self._planned.seconds or (ENDLESS_SECONDS if command.endless else machine.limits.command_seconds)
        if not shell:
            outcome = run_cell(machine, self._planned, command, seconds, self._answers)
        else:
            local = LOCAL_PROGRAMS.issuperset(shell.programs) and "/dev/tcp" not in shell.text
            shown, background = command.promise.text if command.promise else "", shell.bare.endswith("&")
            outcome = machine.run(
                command.text, seconds, self._answers, transcript=shown, local=local, background=background
            )
        del self._answers[: outcome.answered]
        return outcome

    def _clear_the_way(self, attempt: Attempt) -> bool:
        """Do what a learner would have done unasked. True if the command is worth another try."""
        if attempt.says("address already in use|EADDRINUSE"):
            return attempt.machine.shell.stop_servers()
        if attempt.is_shut_out and attempt.command.shell and "sudo" not in attempt.command.text:
            return self._go_home(attempt.folder)
        if not attempt.command.shell and attempt.says("NameError|ReferenceError"):
            return self._run_earlier_fragments()
        name = attempt.missing_name("file")
        listing = self._player.loose_files.pop(basename(name), None)
        if not listing or attempt.machine.read(name) is not None:
            return False
        return saving.write(self._player, name, listing.content).status == "passed"

    def _go_home(self, folder: str) -> bool:
        """Leave a system folder where earlier trouble stranded us. What is missing at home still follows from that."""
        stranding = self._history.stranding(folder)
        for trouble in stranding:
            trouble.folder = HOME
        return bool(stranding) and self._player.machine.run("builtin cd", local=True).exit_code == 0

    def _run_earlier_fragments(self) -> bool:
        """Earlier pages of a chain could not know that this one would build on their fragments."""
        machine, fragments = self._player.machine, self._history.fragments.pop(family(self._planned.language), [])
        for fragment in fragments:
            code = PlannedCommand(text=fragment.text, line=fragment.lines[0] + 1)
            if run_cell(machine, fragment, code, FRAGMENT_SECONDS, []).exit_code != 0:
                self._player.note_chore(
                    HandWork(0, "a fragment of an earlier page", names_in(code.text), left_out=True)
                )
        return bool(fragments)

    def _check_promise(self, promise: Promise, ran: list[tuple[PlannedCommand, Outcome]]) -> None:
        if any(outcome.ending != "exited" for _, outcome in ran):
            return
        command, last = ran[-1]
        together = Outcome("exited", 0, "\n".join(outcome.output for _, outcome in ran))
        attempt = self._attempt(command, together, self._player.session.folder)
        ruling = judge_output(attempt, promise, [each for each, _ in ran], failed=bool(last.exit_code))
        if ruling.status != "passed":
            self._rulings.append((command.line, ruling))
            self._settle(command, ruling, attempt.folder, did_its_work=True)

    def _settle(self, command: PlannedCommand, ruling: Ruling, folder: str, *, did_its_work: bool = False) -> None:
        """Record the ruling, and what it means for later commands."""
        planned, player = self._planned, self._player
        if ruling.status == "passed" and command.shell:
            self._history.passed(command.shell, command.line, folder, player.session.folder)
        elif command.skip:
            what = f"line {command.line} was left out ({command.skip})"
            player.note_chore(HandWork(command.line, what, names_in(command.text), left_out=True))
        elif ruling.status != "passed":
            self._history.add(self._trouble(command, ruling, folder, did_its_work))
        if (
            ruling.status in ("failed", "blocked")
            and planned.optional
            and not (ruling.certain and planned.rule == "shell")
        ):
            ruling = Ruling("skipped", f"{planned.optional}, and here: {ruling.reason}", absent=ruling.absent)
            self._rulings[-1] = (command.line, ruling)
        self.absent |= {ruling.absent} - {""}
        record = next(record for record in reversed(self.commands) if record.line == command.line)
        record.status, record.reason = ruling.status, ruling.reason

    def _trouble(self, command: PlannedCommand, ruling: Ruling, folder: str, did_its_work: bool) -> Trouble:
        page, line = self._player.page, self._planned.lines[0]
        if ruling.after is not None:
            line = ruling.after
        if not command.shell:
            defined = re.findall(
                r"(?:def|class|function|const|let|var|import|as|(?i:table))\s+(\w+)|(\w+) =", command.text
            )
            return Trouble(page, line, folder, frozenset(name for pair in defined for name in pair if name))
        trouble = self._history.undone(command.shell, page, line, folder)
        if did_its_work:  # only the same files, or the same repository, can be wrong for the same reason
            trouble.whole_folder = trouble.wrong_folder = False
        trouble.changes_files |= bool(command.stuck) and command.rule != "placeholder"
        trouble.wrong_folder |= ruling.wrong_folder
        trouble.names |= names_in(basename(ruling.absent or ruling.needs)) if ruling.cause != "tool" else set()
        trouble.made_by = self._planned.lines[0]
        return trouble

    def _attempt(self, command: PlannedCommand, outcome: Outcome, folder: str) -> Attempt:
        player = self._player
        return Attempt(player.page, player.plan, self._planned, command, outcome, folder, player.machine, self._history)


def _plainly_worked(outcome: Outcome) -> bool:
    """Most commands do, and need none of the rules loaded."""
    if outcome.exit_code != 0 or any(outcome.pipeline) or outcome.refused or outcome.went_outside:
        return False
    return not (outcome.network_error or any(sign in outcome.output for sign in QUIET_TROUBLE))

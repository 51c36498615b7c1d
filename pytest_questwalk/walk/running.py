"""Plays a `run` step: each command on its own, as at a terminal."""

from functools import partial

from msgspec import structs

from pytest_questwalk.evidence.records import Command, StaleOutput
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.verdict.history import Result
from pytest_questwalk.verdict.policy import PASSED, Ruling
from pytest_questwalk.walk import events, promises, saving, terminal
from pytest_questwalk.walk.findings import Finding, place_of
from pytest_questwalk.walk.state import PageWalk, RunningJob, StuckCommand
lazy from pytest_questwalk.verdict import compare
lazy from pytest_questwalk.verdict.judge import judge
lazy from pytest_questwalk.walk import experiments, placeholders, unasked

MAX_DEEDS = 8
QUIET_TROUBLE = ("No such file", "not found", "syntax error", "Not Found", "Cannot GET", "404", "Server Error")
WORST_FIRST = ("failed", "blocked", "passed", "skipped")
AFRESH = "ran it in a fresh interpreter, since it clashes with what earlier examples left"
OUT_OF_TIME = Ruling("blocked", "the quest's time is used up", "limit", "quest-seconds", rule="limit-reached")


class StepRun:
    def __init__(self, walk: PageWalk, planned: PlannedStep, misread: Finding | None) -> None:
        """`misread` is a fault that shows in the text alone."""
        self._walk, self._planned, self._misread = walk, planned, misread
        self._answers = list(planned.answers)
        self._findings: list[Finding] = []
        self._ran: list[tuple[PlannedCommand, Outcome]] = []
        self._deadline = walk.elapsed() + walk.seconds_left
        self._tried: list[Command] = []
        self._is_guessed = self._is_helped = False
        self.commands: list[Command] = []

    def play(self) -> Finding:
        """That of the worst command, the first of them if several are as bad."""
        planned = self._planned
        for command in planned.commands:
            self._play_command(command)
        all_ran = len(self._ran) == sum(not command.skip and command.types is None for command in planned.commands)
        if self._ran and all_ran and all(each.ruling.status in ("passed", "skipped") for each in self._findings):
            if planned.must_fail and all(outcome.exit_code == 0 for _, outcome in self._ran):
                reason = "the page expects this to fail, but it worked"
                return Finding(planned.lines[0], Ruling("failed", reason, rule="failure-directive"))
            if planned.promise and not self._is_guessed and not self._is_partly_left_out():
                self._check_promise(planned.promise, self._ran)
        nothing = Finding(planned.lines[0], Ruling("skipped", "no command", basis=None))
        return min(self._findings, key=_badness, default=nothing)

    def _is_partly_left_out(self) -> bool:
        return any(each.ruling.status == "skipped" and each.ruling.rule for each in self._findings)

    def _play_command(self, command: PlannedCommand) -> None:
        walk, planned = self._walk, self._planned
        if command.hand_work:
            events.note_hand_work(walk, command.hand_work)
        if values := walk.session.settings.values:
            command = placeholders.with_values(command, values)
        if command.shows_file and (deed := unasked.refresh_shown_file(walk, planned, command)):
            self.commands.append(deed)
        folder = walk.session.folder
        record = Command(text=command.text, line=command.line, status="skipped", started=round(walk.elapsed(), 4))
        self.commands.append(record)
        refused, place = walk.session.earlier_pages.refused_downloads, (walk.page, command.line, command.text)
        known = refused.get(place) if walk.is_replay else None
        ruling = known or self._without_running(command, record) or self._run(command, record)
        if ruling.remedy == "--walk-packages" and command.shell and len(command.shell.calls) == 1:
            refused[place] = ruling
        if ruling.cause == "input" and walk.helper:
            ruling = walk.helper(StuckCommand(planned, command, ruling, self.commands, self._run_again))
            record, self._is_helped = self.commands[-1], self._is_helped or ruling.status == "passed"
        record.status, record.reason = ruling.status, ruling.reason
        self.commands += self._tried
        self._tried = []
        outcome = self._ran[-1][1] if self._ran and self._ran[-1][0].line == command.line else None
        said = outcome.output if outcome and ruling.status == "failed" else ""
        self._findings.append(place_of(walk, planned, command, ruling, said) if said else Finding(command.line, ruling))
        line_worked = all(each.ruling.status == "passed" for each in self._findings if each.line == command.line)
        if command.promise and line_worked and ruling.status == "passed" and outcome and not self._is_guessed:
            ruling = (
                self._check_promise(command.promise, [each for each in self._ran if each[0].line == command.line])
                or ruling
            )
            if ruling.status != "passed":
                return
        if not command.skip:
            result, unopened = self._result(ruling, outcome), outcome.unopened if outcome else ""
            events.note_command(walk, planned, command, folder, result, ruling, unopened=unopened)

    def _result(self, ruling: Ruling, outcome: Outcome | None) -> Result:
        if ruling.status == "passed":
            is_cut_short = ruling.rule in ("failure-stated", "arguments-wanted") and self._planned.is_session
            is_unlike_the_page = self._is_guessed or self._is_helped or (self._misread and outcome) or is_cut_short
            return "guessed" if is_unlike_the_page else "done"
        if ruling.status == "skipped":
            return "left-out" if self._ran[-1][0].shell else "fragment"
        return "undone"

    def _without_running(self, command: PlannedCommand, record: Command) -> Ruling | None:
        if command.skip:
            return Ruling("skipped", command.skip, basis=None)
        if self._walk.elapsed() > self._deadline:
            return OUT_OF_TIME
        if command.stuck:
            reason = f"needs a person's input: {command.stuck}"
            stuck = Ruling("blocked", reason, "input", command.needs, rule="stand-in", basis="guessed")
            return self._with_any_value(command, record) or stuck
        if command.types is not None:
            return saving.write(self._walk, self._planned, command.needs, command.types)
        return None

    def _with_any_value(self, command: PlannedCommand, record: Command) -> Ruling | None:
        """If the command then works, or is wrong whatever the value, the value did not matter."""
        walk = self._walk
        filled = placeholders.with_any_value(command, walk.machine.backend.project) if not walk.helper else None
        if not filled:
            return None
        own = walk.own_record(filled.text, command.line, f"filled in {command.needs} with a value of its own")
        self.commands.insert(-1, own)
        ruling = self._run(filled, own)
        if ruling.status == "passed" and not own.exit_code:
            self._is_guessed, record.exit_code = True, 0
            return structs.replace(ruling, reason=f"works with any value for {command.needs}")
        own.status = "skipped"
        self._ran.pop()
        is_wrong_anyway = (
            ruling.rule in ("mistyped-subcommand", "call-rejected") and ruling.needs in command.text.split()
        )
        return ruling if ruling.status == "failed" and is_wrong_anyway else None

    def _run(self, command: PlannedCommand, record: Command) -> Ruling:
        walk, folder = self._walk, self._walk.session.folder
        outcome, ruling = terminal.enter(walk, self._planned, command, self._answers), PASSED
        if outcome.ending == "serving":
            ruling = Ruling("passed", f"serves on port {', '.join(map(str, outcome.ports))}, and is left running")
        if not _plainly_worked(outcome):
            outcome, folder = self._after_deeds(command, outcome, folder)
            facts = walk.facts(self._planned, command, outcome, folder)
            tried: list[Command] = []
            judged = judge(facts, partial(experiments.try_correction, walk, facts, tried))
            ruling = ruling if judged is PASSED else judged
            self._tried = tried
        if outcome.job is not None and ruling.status == "passed":
            walk.jobs[outcome.job] = RunningJob(len(walk.steps), self._planned, command, record, folder)
        self._ran.append((command, outcome))
        walk.fill(record, outcome)
        return ruling

    def _after_deeds(self, command: PlannedCommand, outcome: Outcome, folder: str) -> tuple[Outcome, str]:
        """Do what a learner would do about a failure, and try again, for as long as that helps."""
        walk, planned = self._walk, self._planned
        for _ in range(MAX_DEEDS):
            facts = walk.facts(planned, command, outcome, folder)
            if not facts.failed or outcome.ending != "exited" or planned.must_fail or facts.shows_its_error:
                break
            if command.as_root and facts.sign("denied", "needs-root") and walk.machine.backend.has_root:
                command = placeholders.as_root(command)
                deed: Command | None = walk.own_record("sudo -s", command.line, "became root, as the prompt shows")
            elif facts.language and "path/to/" in facts.lacks("file") and "path/to/" in command.text:
                command = placeholders.without_sample_folder(command)
                deed = walk.own_record(command.text, command.line, "took the current folder for path/to/")
            elif not (deed := unasked.clear_the_way(walk, facts)):
                if alone := experiments.try_afresh(walk, facts):
                    self.commands.insert(-1, walk.own_record("# start afresh", command.line, AFRESH))
                return alone or outcome, folder
            assert deed
            self.commands.insert(-1, deed)
            folder, outcome = walk.session.folder, terminal.enter(walk, planned, command, self._answers)
        return outcome, folder

    def _run_again(self, command: PlannedCommand, answers: list[str], record: Command) -> Ruling:
        self._ran = [tried for tried in self._ran if tried[0].line != command.line]
        self._answers = answers or self._answers
        return self._run(command, record)

    def _check_promise(self, promise: Promise, ran: promises.Ran) -> Ruling | None:
        """The ruling, if the promise is not kept."""
        walk, planned = self._walk, self._planned
        rulings = [each.ruling for each in self._findings[-len(ran) :]]
        is_announced = promise.text.startswith(("fatal:", "error:")) and rulings[-1].rule == "failure-stated"
        if is_announced or any(each.rule == "error-shown" and each.needs for each in rulings):
            return None  # the wording of errors changes from version to version
        if not (difference := promises.difference(walk, planned, promise, ran)):
            return None
        command, real = promises.speaker(promise, ran), promises.printed(ran)
        facts = walk.facts(planned, command, Outcome("exited", 0, real), walk.session.folder)
        facts.mismatch, facts.together = difference.reason, [each for each, _ in ran]
        facts.outcome.unopened = next((outcome.unopened for _, outcome in ran if outcome.unopened), "")
        facts.code_behind = promises.code_behind(walk, planned, ran)
        ruling = judge(facts, lambda _: False)
        if ruling.status == "passed" or experiments.shows_what_it_assigns(walk, facts, promise):
            return None
        if (ruling.status == "failed" or ruling.cause == "unsure") and experiments.try_afresh(walk, facts, promise):
            self.commands.append(walk.own_record("# start afresh", command.line, AFRESH))
            return None
        facts.varies |= (
            ruling.status == "failed" and len(ran) == 1 and experiments.prints_otherwise_elsewhere(walk, facts)
        )
        ruling = judge(facts, lambda _: False) if facts.varies else ruling
        line = difference.line if promise.in_comment else command.line
        found = Finding(line, ruling, diff=compare.diff(promise.text, real))
        if ruling.status == "failed" and not promise.in_comment and not planned.origin:
            last = promise.line + promise.text.rstrip("\n").count("\n")
            found = found._replace(stale=StaleOutput((promise.line, last), real))
        self._findings = [each for each in self._findings if each.line != command.line] + [found]
        record = next(each for each in reversed(self.commands) if each.line == command.line and each.by != "harness")
        record.status, record.reason = ruling.status, ruling.reason
        events.note_command(walk, planned, command, facts.folder, "misprinted", ruling)
        return ruling


def _badness(found: Finding) -> tuple[int, bool]:
    ruling = found.ruling
    return WORST_FIRST.index(ruling.status), ruling.status == "passed" and not ruling.reason


def _plainly_worked(outcome: Outcome) -> bool:
    """Most commands do, and need none of the rules loaded."""
    if not terminal.worked(outcome) or outcome.refused or outcome.went_outside or outcome.network_error:
        return False
    return not any(sign in outcome.output for sign in QUIET_TROUBLE)

"""What commands left running: servers, each in a terminal of its own, and the shell's `command &`."""

import itertools
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from pytest_questwalk.sandbox.hooks import STOPPED_STATUS
from pytest_questwalk.sandbox.observation import Observation, Process, nears_an_end, ports_of
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.shell import Shell
from pytest_questwalk.sandbox.terminal import Capture, Terminal

STARTED = re.compile(r"\[\d+\] (\d+)$", re.MULTILINE)
ENDED = re.compile(
    r"^\[\d+\][+ -] +(?:Done|Exit \d+|Terminated|Killed|Hangup|Interrupt) .*\n"
    r"(?:(?: {4}.*\n){1,50}(?:done|fi|esac)\b.*\n)?(?:\(wd now: .*\n)?",  # bash lays out a loop on several lines
    re.MULTILINE,
)
JOB_CONTROL = re.compile(r"\b(?:jobs|wait|p?kill|killall|fg|bg)\b")
SETTLE_SECONDS = 5
CALM_LOOKS = 3


@dataclass
class Job:
    began: float
    printed: Capture
    shell: int
    """The shell that started it, and that alone knows its status."""
    pids: list[int] = field(default_factory=list)
    """Of a job in the background; none for a server."""
    groups: set[int] = field(default_factory=set)
    """For a job in the background, its own. A server has all in its shell's session but these."""
    outcome: Outcome | None = None

    def processes(self, seen: Observation) -> list[Process]:
        if not self.pids:
            return [each for each in seen.processes if each.session == self.shell and each.group not in self.groups]
        self.groups |= {each.group for each in seen.processes if each.pid in self.pids}
        return [each for each in seen.processes if each.group in self.groups]

    def nears_its_end(self, seen: Observation, within: float) -> bool:
        if processes := self.processes(seen):
            return nears_an_end(processes, time.monotonic() - self.began, within)
        return not self.pids and any(each.pid == self.shell for each in seen.processes)  # its status is on its way

    def end(self, status: int | None) -> None:
        self.outcome = Outcome("exited", status, ENDED.sub("", self.printed.text()), time.monotonic() - self.began)


class Jobs:
    """Jobs in the background share the learner's terminal. What it shows between commands counts as theirs."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._numbers = itertools.count(1)
        self._all: dict[int, Job] = {}
        self._reported: set[int] = set()

    @property
    def running(self) -> dict[int, Job]:
        return {number: job for number, job in self._all.items() if not job.outcome}

    def output(self, number: int) -> str:
        self._listen(0)
        return self._all[number].printed.text()

    def around(self, command: str, run: Callable[[], Outcome]) -> Outcome:
        """Run a command, and take note of the jobs that it starts or outlasts."""
        earlier = self._in_background()
        if earlier:
            self._listen(0)
        outcome = run()
        if outcome.ending == "serving":  # first, since no shell can be asked about a job while a server holds it
            self._leave_serving(outcome)
        if earlier:
            self._collect(self._shell.look(), outcome.output)
            if not JOB_CONTROL.search(command):  # when bash tells of a job's end is a matter of luck
                outcome.output = ENDED.sub("", outcome.output)
        if "&" in command and outcome.exit_code == 0 and (pids := STARTED.findall(outcome.output)):
            self._follow(outcome, [*map(int, pids)], is_last=command.rstrip().endswith("&"))
        return outcome

    def ended(self) -> dict[int, Outcome]:
        if self._in_background():
            self._collect(self._shell.look())
        news = {
            number: job.outcome for number, job in self._all.items() if job.outcome and number not in self._reported
        }
        self._reported |= news.keys()
        return news

    def wait(self, seconds: float) -> None:
        """A look takes time, and may catch a script between two of its programs, so one calm look is not enough."""
        deadline, calm = time.monotonic() + seconds, 0
        while self.running and calm < CALM_LOOKS and (left := deadline - time.monotonic()) > 0:
            seen = self._shell.look()
            self._collect(seen)
            calm = 0 if any(job.nears_its_end(seen, left) for job in self.running.values()) else calm + 1
            self._listen(0.03)

    def stop_servers(self) -> bool:
        """Says whether there were any."""
        seen = self._shell.look()
        servers = [number for number, job in self.running.items() if ports_of(job.processes(seen))]
        self.stop(servers)
        return bool(servers)

    def stop(self, numbers: list[int]) -> None:
        """A job that we stop is never reported as ended."""
        self._reported.update(numbers)
        jobs, deadline = [self._all[number] for number in numbers], time.monotonic() + SETTLE_SECONDS
        while jobs and time.monotonic() < deadline:
            seen = self._shell.look()
            if not (groups := {each.group for job in jobs for each in job.processes(seen)}):
                break
            for job in jobs:
                if not job.pids:  # first its shell, which would go on to the rest of the line
                    self._shell.resident.signal("SIGKILL", group=job.shell)
            for group in groups:
                self._shell.resident.signal("SIGKILL", group=group)
            self._listen(0.01)
        for job in jobs:
            job.end(None)

    def _in_background(self) -> list[Job]:
        return [job for job in self._all.values() if job.pids and not job.outcome]

    def _add(self, outcome: Outcome, shell: int, pids: list[int]) -> Job:
        job = Job(time.monotonic() - outcome.seconds, Capture(), shell, pids, set(pids))
        job.printed.add(outcome.output.encode())
        outcome.job = next(self._numbers)
        self._all[outcome.job] = job
        return job

    def _leave_serving(self, outcome: Outcome) -> None:
        job = self._add(outcome, self._shell.terminal.session, [])
        seen = self._shell.look()
        job.groups = {each.group for each in seen.processes} - {seen.front_group}
        terminal = self._shell.move_aside(seen.front_group)
        threading.Thread(target=_follow_server, args=(terminal, job), daemon=True).start()

    def _follow(self, outcome: Outcome, pids: list[int], *, is_last: bool) -> None:
        """Wait as long as a person's typing would take: until the job has stopped computing."""
        job = self._add(outcome, self._shell.terminal.pid, pids)
        deadline, calm = time.monotonic() + SETTLE_SECONDS, 0
        while calm < CALM_LOOKS and not job.outcome and time.monotonic() < deadline:
            self._listen(0.015)
            seen = self._shell.look()
            calm = 0 if any(each.busy for each in job.processes(seen)) else calm + 1
            self._collect(seen)
        outcome.output = ENDED.sub("", job.printed.text()) if is_last else outcome.output
        if is_last and job.outcome and job.outcome.exit_code and STARTED.sub("", outcome.output).strip():
            self._reported.add(outcome.job or 0)  # it failed before the learner's eyes
            outcome.exit_code, outcome.job = job.outcome.exit_code, None

    def _listen(self, seconds: float) -> None:
        heard = Capture()
        self._shell.terminal.listen(heard, seconds)
        self._share(heard.text())

    def _share(self, text: str) -> None:
        for job in self._in_background():
            job.printed.add(text.encode())

    def _collect(self, seen: Observation, meanwhile: str = "") -> None:
        """End the jobs that are gone. `meanwhile` is the output of the command during which they went."""
        alive = {each.pid for each in seen.processes}
        for job in self._in_background():
            job.processes(seen)
            if alive.isdisjoint(job.pids):
                job.printed.add(meanwhile.encode())
                heard = Capture()
                self._shell.catch_up(heard)
                self._share(heard.text())
                statuses = map(self._shell.status_of, job.pids if job.shell == self._shell.terminal.pid else ())
                job.end(max(statuses, default=None, key=bool))


def _follow_server(terminal: Terminal, job: Job) -> None:
    status = None
    for mark in terminal.marks_until_closed(job.printed):
        if mark.kind == "ended":
            status = mark.statuses[0]
        elif mark.kind in ("done", "exit") and not job.outcome:
            # The rest of the line was told that the server had stopped, not how it ended.
            job.end(status if status or mark.statuses[0] == STOPPED_STATUS else mark.statuses[0])
    if not job.outcome:
        job.end(None)

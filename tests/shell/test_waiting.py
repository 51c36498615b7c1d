"""A command that cannot end is given up long before its limit, and one that works is not."""

import subprocess

import pytest

from pytest_questwalk.sandbox.inside import procfs, waits
from pytest_questwalk.sandbox.observation import Observation, Process
from pytest_questwalk.sandbox.traffic import Traffic
from pytest_questwalk.sandbox.watch import Watch
from pytest_questwalk.settings import Limits
from tests.support.machines import said
from tests.support.processes import eventually


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("while [ your_condition ]; do sleep 0.1; done", "always true"),
        ("i=0; while [ $i -lt 5 ]; do echo $i; done", "no variable changes"),
        ("trap '' INT; until [ -f never ]; do :; done", "no variable changes"),
        ("sleep 1000", "sleeps for 1000 s, and its limit is 60 s"),
        ("echo first; sleep 2m | cat", "sleeps for 120 s"),
        ("node -e 'fs.watch(\".\"); setInterval(() => {}, 20000)'", "nothing is left"),
        ("node -e 'child_process.spawn(\"cat\")'", "nothing is left"),
        ("python3 -c 'import socket; a, b = socket.socketpair(); a.recv(1)'", "nothing is left"),
        ("sleep infinity", "nothing is left"),
    ],
)
def test_what_cannot_end_is_given_up(one_machine, command, why):
    said(one_machine, "kept=yes")
    outcome = one_machine.run(command)
    assert outcome.ending == "timeout"
    assert why in outcome.why
    assert said(one_machine, "echo $kept") == "yes"


@pytest.mark.parametrize(
    "command",
    [
        'python3 -c \'import pty; pty.spawn(["sleep", "1.2"])\'',
        "timeout 1.7 sleep 1000 || true",
        "(sleep 1.7; touch made) & until [ -f made ]; do :; done",
        "n=0; while true; do sleep 0.3; [ $((n += 1)) = 5 ] && break; done",
        "n=0; while [ $n -lt 150000 ]; do n=$((n + 1)); done",
        "end=$((SECONDS + 2)); while [ $SECONDS -lt $end ]; do :; done",
        "python3 -c 'import signal, time; signal.signal(14, lambda *_: exit()); signal.alarm(2); time.sleep(999)'",
    ],
)
def test_what_will_end_is_awaited(one_machine, command):
    said(one_machine, command)


def test_a_program_that_polls_in_silence_is_given_up(one_machine):
    outcome = one_machine.run("python3 -c 'import time\nwhile not []: time.sleep(0.1)'", 12)
    assert (outcome.ending, "polls" in outcome.why) == ("timeout", True)


def test_a_long_sleep_in_any_program_is_seen_in_each_sandbox(machine):
    assert "sleeps for" in machine.run("python3 -c 'import time; time.sleep(60)'").why


def test_sleep_is_understood_where_system_calls_are_hidden(monkeypatch):
    monkeypatch.setattr(waits, "read", lambda path: "" if path.endswith("syscall") else procfs.read(path))
    with subprocess.Popen(argv := ["sleep", "1m", "30"]) as sleeper:
        try:
            eventually(lambda: waits.wait_of(f"/proc/{sleeper.pid}", argv) == ("nap", 90, False))
            assert waits.wait_of(f"/proc/{sleeper.pid}", ["python3"])[1] is None
        finally:
            sleeper.kill()


@pytest.mark.parametrize(("share", "seconds"), [(1, 10), (0.25, 40)])
def test_time_without_a_processor_does_not_count(monkeypatch, share, seconds):
    now = 0
    monkeypatch.setattr("time.monotonic", lambda: now)
    watch, finding = Watch("make", 10, Limits(), Traffic(), int), None
    while not finding:
        now += 0.5
        compiler = Process(9, 2, 9, 2, ["cc"], now, True, False, now * share, 0, "", [], False, False, False, False, [])
        finding = watch.finding(Observation([compiler], 9, "9"), 0, has_started=True)
    assert (finding, now) == ("timeout", seconds + 0.5)


SLOW_LOOKS = b"""
import time
observe = sys.modules["pytest_questwalk.sandbox.inside.observe"]
observe._listeners = lambda sockets: time.sleep(0.3) or {}
"""


def test_a_pager_that_starts_during_a_slow_look_is_still_known_as_one(machine):
    machine.run("seq 500 > long.txt")
    machine.shell.look()
    machine.resident.call(None, "load", SLOW_LOOKS)  # as on a loaded machine
    assert machine.run("sleep 0.15; less long.txt").ending == "exited"

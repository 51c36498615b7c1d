"""Getting a prompt back from a command that will not end."""

import time

from pytest_questwalk.sandbox.resident import Resident
from pytest_questwalk.sandbox.terminal import Capture, Terminal

PATIENCE_SECONDS = 60
INTERRUPT_SECONDS = 0.3
RESYNC_SECONDS = 5
ROUNDS = 4


def interrupt(terminal: Terminal, resident: Resident) -> bool:
    """Ctrl-C, and then harder means. False if the shell is lost; it has then written its state, if it could."""
    terminal.interrupt()
    rounds, used, deadline = 0, None, time.monotonic() + PATIENCE_SECONDS
    while rounds < ROUNDS and time.monotonic() < deadline:
        if mark := terminal.wait_for(("done", "exit"), Capture(), INTERRUPT_SECONDS):
            return mark.kind == "done"
        seen = resident.look(terminal.session)
        if seen.front_group != terminal.pid:
            resident.signal("SIGKILL", group=seen.front_group)
        elif seen.reading or seen.may_want_keys:
            return True
        before, used = used, [(each.pid, each.cpu_seconds) for each in seen.front]
        is_starved = used == before and any(each.busy for each in seen.front)
        rounds += not is_starved
    resident.signal("SIGURG", group=terminal.pid)
    terminal.wait_for(("kept",), Capture(), RESYNC_SECONDS)
    return False


def resynchronise(terminal: Terminal) -> bool:
    """Mend the hooks and the terminal's modes. False if the shell does not answer.

    A Ctrl-C that crossed with the command's own end leaves a spare prompt, so this reads up to one that it names.
    """
    for _ in range(ROUNDS):
        number, _ = terminal.new_sync()
        terminal.type(f"\n{{ __qw_repair; stty sane; __qw_mark 'sync;{number}'; }} 2>/dev/null\n")
        if terminal.wait_for(("exit",), Capture(), RESYNC_SECONDS, sync=number):
            return False
        if terminal.synced == number:
            return terminal.await_prompt(Capture(), PATIENCE_SECONDS)
    return False

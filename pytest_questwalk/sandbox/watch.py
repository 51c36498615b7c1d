"""Decides, from what the kernel shows, why a command has not ended."""

import time
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Literal

from pytest_questwalk.sandbox.protocol import SHELL
from pytest_questwalk.sandbox.resident import Observation
from pytest_questwalk.settings import Limits

Finding = Literal["input", "pager", "shell", "serving", "refused", "timeout", "flood", "memory", "disk", "died"]

PAGERS = frozenset({"less", "more", "most", "pager", "man", "info", "top", "htop"})
STILL_SECONDS = 0.25
NAPPING_SERVER_SECONDS = 5
DISK_CHECK_SECONDS = 1


class Watch:
    def __init__(
        self, limits: Limits, seconds: float, uncapped_disk_bytes: Callable[[], int], was_refused: Callable[[], bool]
    ) -> None:
        self._limits, self._uncapped_disk_bytes, self._was_refused = limits, uncapped_disk_bytes, was_refused
        self.began = self._moved = self._disk_checked = time.monotonic()
        self._deadline = self.began + seconds
        self._progress = (-1, -1)
        self.pressed_keys = False

    def pause(self) -> float:
        """How long to wait before the next look: most commands end without one, and long ones need few."""
        return min(0.5, 0.1 + (time.monotonic() - self.began) / 10)

    def typed(self) -> None:
        self._moved = time.monotonic()

    def finding(self, seen: Observation, printed: int) -> Finding | None:
        now = time.monotonic()
        progress = (printed, seen.front_ticks)
        quiet = printed == self._progress[0]
        if seen.front_busy or progress != self._progress:
            self._moved = now
        self._progress = progress
        if not seen.shell_alive:
            return "died"
        if self._was_refused() and not seen.front_ports and now - self._moved > STILL_SECONDS:
            return "refused"  # it only waits to try again, and the answer will be the same
        return self._over_limit(seen, printed, now) or _waiting_for(seen, now - self._moved, quiet)

    def _over_limit(self, seen: Observation, printed: int, now: float) -> Finding | None:
        if printed > self._limits.output_mib << 20:
            return "flood"
        if seen.memory > self._limits.memory_mib << 20:
            return "memory"
        if now - self._disk_checked > DISK_CHECK_SECONDS:
            self._disk_checked = now
            if self._uncapped_disk_bytes() > self._limits.disk_mib << 20:
                return "disk"
        return "timeout" if now > self._deadline else None


def _waiting_for(seen: Observation, still_seconds: float, quiet: bool) -> Finding | None:
    if seen.front_ports:
        # A script that starts a server and sleeps before it calls it has more to do.
        return "serving" if still_seconds > (NAPPING_SERVER_SECONDS if seen.napping else STILL_SECONDS) else None
    names = {PurePosixPath(argv[0]).name for argv in seen.front}
    if names & PAGERS and (seen.reading or seen.polling):
        return "pager"
    # A second look with nothing new printed rules out a prompt that was still on its way to us.
    if not (seen.reading and quiet) and not (seen.polling and still_seconds > STILL_SECONDS):
        return None
    only_options = all(word.startswith("-") for argv in seen.front for word in argv[1:])
    return "shell" if names == {"bash"} and only_options and [list(SHELL)] != seen.front else "input"

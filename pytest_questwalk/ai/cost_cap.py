"""A limit on spending that threads and processes share through one locked file.

A call sets aside the most that it could cost. Another starts beside it only while money would still be left,
and otherwise waits. So however many run at once, the limit is passed by one reply at most.
"""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from pytest_questwalk.ai.failure import CallError, Failure

SHARED_FILE_VARIABLE = "QUESTWALK_SPENDING_FILE"
POLL_SECONDS = 0.05


class Reservation(msgspec.Struct, frozen=True):
    process: int
    usd: float


class Spending(msgspec.Struct):
    spent: float = 0.0
    reserved: list[Reservation] = []
    halted: Failure | None = None


@dataclass
class Hold:
    left: float
    """The most that this call may spend."""
    cost: float = 0.0
    """What it did spend: the caller fills this in."""


class CostCap:
    """Give every call of a run the same cap. Processes share one by naming the same, initially empty, `file`."""

    def __init__(self, usd: float | None = None, file: Path | None = None) -> None:
        self.usd = float("inf") if usd is None else usd
        if file is None:
            self._own_folder = tempfile.TemporaryDirectory(prefix="questwalk-spending-")
            file = Path(self._own_folder.name) / "spending.json"
        self._file = file

    @contextmanager
    def hold(self, worst_case: float) -> Iterator[Hold]:
        """Raises CallError once the cap is reached, or the run has been halted."""
        reservation = Reservation(os.getpid(), worst_case)
        while (hold := self._reserve(reservation)) is None:
            time.sleep(POLL_SECONDS)
        try:
            yield hold
        finally:
            with self._locked() as spending:
                spending.reserved.remove(reservation)
                spending.spent += hold.cost

    def halt(self, failure: Failure) -> None:
        """Refuse all later calls with this failure, because they would only meet it again."""
        with self._locked() as spending:
            spending.halted = spending.halted or failure

    def _reserve(self, reservation: Reservation) -> Hold | None:
        with self._locked() as spending:
            for orphan in [each for each in spending.reserved if not _is_alive(each.process)]:
                spending.reserved.remove(orphan)
                spending.spent += orphan.usd  # nobody knows what the dead process's call cost
            if spending.halted:
                raise CallError(spending.halted)
            if spending.spent >= self.usd:
                raise CallError(Failure("cost_cap", f"the cost cap of ${self.usd:g} is reached"))
            left = self.usd - spending.spent - sum(each.usd for each in spending.reserved)
            if left <= 0:
                return None
            spending.reserved.append(reservation)
            return Hold(left)

    @contextmanager
    def _locked(self) -> Iterator[Spending]:
        with self._file.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            spending = msgspec.json.decode(file.read() or b"{}", type=Spending)
            yield spending
            file.truncate(0)
            file.write(msgspec.json.encode(spending))


def _is_alive(process: int) -> bool:
    try:
        # A dead xdist worker stays a zombie, which still takes signals, until the run ends.
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[0] != b"Z"
    except FileNotFoundError, ProcessLookupError:
        return False

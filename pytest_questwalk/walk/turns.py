"""Lets only so many quests run commands at once, in the order in which they asked."""

import threading


class Turns:
    def __init__(self, at_once: int, *, counts_resting: bool = True) -> None:
        self._given, self.allowed, self.counts_resting = 0, at_once, counts_resting
        self.changed = threading.Condition()

    def next(self) -> Turn:
        with self.changed:
            self._given += 1
            return Turn(self, self._given)


class Turn:
    def __init__(self, turns: Turns, number: int) -> None:
        self._turns, self._number, self._ended = turns, number, False

    def wait(self) -> None:
        with self._turns.changed:
            self._turns.changed.wait_for(lambda: self._number <= self._turns.allowed)

    def step_aside(self) -> None:
        """The quest goes on, but it sleeps or waits, so another may start beside it."""
        if not self._turns.counts_resting:
            self.end()

    def end(self) -> None:
        """May be called again, and without a wait."""
        if not self._ended:
            self.wait()
            with self._turns.changed:
                self._ended = True
                self._turns.allowed += 1
                self._turns.changed.notify_all()

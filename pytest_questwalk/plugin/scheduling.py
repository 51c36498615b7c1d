"""Walks quests ahead of their items, several at once: the work is in the sandboxes, and Python only waits."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from pathlib import Path

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.walk.quest import Walker
from pytest_questwalk.walk.turns import Turn, Turns

MAX_WAITING_RESULTS = 200


class Scheduler:
    """With a `chain`, one thread plays its pages in order, up to the last one that is asked for."""

    def __init__(self, walker: Walker, before: Callable[[Path], Sequence[Path]], chain: list[Path] | None) -> None:
        self._walker, self._before, self._chain = walker, before, chain
        self._jobs = walker.settings.jobs or 2 * (os.process_cpu_count() or 1)
        self._turns = Turns(self._jobs)
        self._results: dict[Path, Future[Quest]] = {}
        self._waiting: deque[Path] = deque()
        self._room = threading.Semaphore(MAX_WAITING_RESULTS)
        self._arrived = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._stopped = False

    def expect(self, paths: Iterable[Path]) -> None:
        with self._arrived:
            for path in paths:
                if path not in self._results:
                    self._results[path] = Future()
                    self._waiting.append(path)
            self._arrived.notify_all()
            # The spare thread plans the next page and starts its sandbox, or removes the last one's.
            while len(self._threads) < min(1 if self._chain else self._jobs + 1, len(self._results)):
                self._threads.append(threading.Thread(target=self._work, daemon=True))
                self._threads[-1].start()

    def result(self, path: Path) -> Quest:
        self.expect([path])
        with self._arrived:
            if path in self._waiting:  # an item that never asked for its result must not hold this one up
                self._room.release()
        try:
            return self._results[path].result()
        finally:
            del self._results[path]
            self._room.release()

    def stop(self) -> None:
        """Returns once every sandbox is gone."""
        with self._arrived:
            self._stopped = True
            self._arrived.notify_all()
        self._walker.cancel()
        for _ in self._threads:
            self._room.release()
        for thread in self._threads:
            thread.join()

    def _next(self) -> tuple[Path, Turn] | None:
        self._room.acquire()
        with self._arrived:
            self._arrived.wait_for(lambda: self._waiting or self._stopped)
            return None if self._stopped else (self._waiting.popleft(), self._turns.next())

    def _work(self) -> None:
        job = self._next()
        while job and self._chain:
            job = self._play_chain(self._chain, job)
        while job:
            self._deliver(*job, lambda path, turn: self._walker.walk(path, before=self._before(path), turn=turn))
            job = self._next()

    def _play_chain(self, chain: list[Path], job: tuple[Path, Turn] | None) -> tuple[Path, Turn] | None:
        """Returns the first page asked for that this sandbox is already past."""
        unplayed = deque(chain)
        with self._walker.session() as session:

            def walk(wanted: Path, _: Turn) -> Quest:
                while (earlier := unplayed.popleft()) != wanted:
                    self._walker.walk_in(session, earlier, recorded=False)
                return self._walker.walk_in(session, wanted)

            while job and job[0] in unplayed:
                self._deliver(*job, walk)
                job = self._next()
        return job

    def _deliver(self, path: Path, turn: Turn, walk: Callable[[Path, Turn], Quest]) -> None:
        result = self._results[path]
        try:
            result.set_result(walk(path, turn))
        except Exception as error:
            result.set_exception(error)
        finally:
            turn.end()

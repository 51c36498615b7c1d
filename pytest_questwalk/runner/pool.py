"""Works ahead of whoever reads the results, on several threads: the work is in the sandboxes, and Python waits."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from pytest_questwalk.walk.turns import Turn, Turns

MAX_UNREAD_RESULTS = 200


class Pool[Key, Result]:
    """Starts its jobs in the order in which they were expected."""

    def __init__(self, work: Callable[[Key, Turn], Result], turns: Turns, threads: int) -> None:
        self._work, self._turns, self._max_threads = work, turns, threads
        self._results: dict[Key, Future[Result]] = {}
        self._waiting: dict[Key, None] = {}
        self._awaited: Key | None = None
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._stopped = False

    def expect(self, keys: Iterable[Key]) -> None:
        with self._changed:
            for key in keys:
                if key not in self._results:
                    self._results[key], self._waiting[key] = Future(), None
            self._changed.notify_all()
            while len(self._threads) < min(self._max_threads, len(self._results)):
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()

    def result(self, key: Key) -> Result:
        self._awaited = key
        self.expect([key])
        try:
            return self._results[key].result()
        finally:
            with self._changed:
                del self._results[key]
                self._waiting.pop(key, None)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _may_start(self) -> bool:
        unread = len(self._results) - len(self._waiting)
        return self._awaited in self._waiting or (bool(self._waiting) and unread < MAX_UNREAD_RESULTS)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._may_start())
                if self._stopped:
                    return
                key = next(iter(self._waiting))
                del self._waiting[key]
                result, turn = self._results[key], self._turns.next()
            try:
                result.set_result(self._work(key, turn))
            except Exception as error:
                result.set_exception(error)
            finally:
                turn.end()

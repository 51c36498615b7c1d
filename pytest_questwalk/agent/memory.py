"""What agents did in earlier walks: from the newest evidence of a page, and from the ledger."""

import contextlib
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Help
from pytest_questwalk.ledger import store
from pytest_questwalk.runner.history import History

type Place = tuple[str, tuple[int, int]]


class Memory:
    def __init__(self, root: Path, reports: Path | None) -> None:
        self._root, self._history, self._walks = root, History(reports, root), store.load(root).pages

    def of(self, page: str) -> dict[Place, Help]:
        """The newest help at each place, whichever version of the page it was given on."""
        helps = [each for walk in reversed(self._walks.get(page, [])) for each in walk.helps]
        if last := self._history.last(self._root / page):
            with contextlib.suppress(QuestwalkError):  # evidence whose seal is broken says nothing
                helps += last[0].read(last[1]).helps
        return {(each.fingerprint, each.place): each for each in helps}

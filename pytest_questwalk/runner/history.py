"""What earlier runs in the reports folder say of each page."""

import contextlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence import store
from pytest_questwalk.evidence.store import Entry, SealedRun
from pytest_questwalk.files import page_name

LONG_SECONDS = 1
MAX_RUNS = 10


class History:
    def __init__(self, reports: Path | None, root: Path) -> None:
        self._reports, self._root = reports, root

    def last(self, path: Path) -> tuple[SealedRun, Entry] | None:
        return self._newest.get(page_name(path, self._root))

    def longest_first(self, paths: Sequence[Path]) -> list[Path]:
        """Quick pages keep their order, so that their results still arrive one by one."""

        def seconds(path: Path) -> float:
            last = self.last(path)
            return last[1].seconds if last and last[1].seconds >= LONG_SECONDS else 0

        return sorted(paths, key=seconds, reverse=True)

    @cached_property
    def _newest(self) -> dict[str, tuple[SealedRun, Entry]]:
        found: dict[str, tuple[SealedRun, Entry]] = {}
        for folder in store.run_folders(self._reports)[-MAX_RUNS:] if self._reports and self._reports.is_dir() else ():
            with contextlib.suppress(QuestwalkError):  # evidence whose seal is broken says nothing
                sealed = store.open_manifest(folder)
                found |= {entry.page: (sealed, entry) for entry in sealed.records}
        return found

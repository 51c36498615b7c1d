"""Hooks for other plugins. All run in the main thread of the controlling process, also under `-n`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:  # pytest reads every attribute of this module, which would load a lazy import
    from pytest_questwalk.evidence.records import Quest, Run, Step
    from pytest_questwalk.evidence.store import SealedRun


def pytest_questwalk_quest_planned(config: pytest.Config, run: Run, page: str) -> None:
    """A page has been chosen for this run. Called for every page before the first result."""


def pytest_questwalk_step_finished(config: pytest.Config, quest: Quest, step: Step) -> None:
    """Called for each step, in page order, when its quest's result arrives."""


def pytest_questwalk_quest_finished(config: pytest.Config, run: Run, quest: Quest) -> None:
    """A quest's result has arrived."""


def pytest_questwalk_run_finished(config: pytest.Config, run: Run) -> None:
    """No more results will arrive; also called after `-x` or Ctrl-C."""


def pytest_questwalk_evidence_sealed(config: pytest.Config, sealed: SealedRun) -> None:
    """The run's evidence is on disk and sealed."""


def pytest_questwalk_ledger_updated(config: pytest.Config, path: Path, sealed: SealedRun) -> None:
    """The ledger at `path` now holds this run."""


def pytest_questwalk_usage_recorded(config: pytest.Config, record: dict[str, Any]) -> None:
    """One model call has been written to the usage records."""

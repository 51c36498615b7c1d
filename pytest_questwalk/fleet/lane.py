"""A lane, and finding one by its name."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.fleet.declaration import Declaration
lazy from pytest_questwalk.fleet.job import Job


@dataclass(frozen=True, kw_only=True)
class Lane(Declaration):
    run: Callable[[Job], None]
    halted: Callable[[Job, str], None] | None = None
    """Told the reason when the freeze stops the lane before `run`."""


def lane_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules([Path(__file__).with_name("lanes")]))


def find_lane(name: str) -> Lane:
    if name not in lane_names():
        raise QuestwalkError(unknown_name("lane", name, lane_names()))
    lane: Lane = import_module(f"pytest_questwalk.fleet.lanes.{name.replace('-', '_')}").LANE
    return lane


def all_lanes() -> list[Lane]:
    return [find_lane(name) for name in lane_names()]

"""A lane, and finding one by its name."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.fleet import lanes
from pytest_questwalk.fleet.declaration import Declaration
lazy from pytest_questwalk.fleet.job import Job


@dataclass(frozen=True, kw_only=True)
class Lane(Declaration):
    run: Callable[[Job], None]
    halted: Callable[[Job, str], None] | None = None
    """Told the reason when the freeze stops the lane before `run`."""


def lane_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(lanes.__path__))


def find_lane(name: str) -> Lane:
    if name not in lane_names():
        raise QuestwalkError(unknown_name("lane", name, lane_names()))
    lane: Lane = import_module(f"{lanes.__name__}.{name.replace('-', '_')}").LANE
    return lane


def all_lanes() -> list[Lane]:
    return [find_lane(name) for name in lane_names()]

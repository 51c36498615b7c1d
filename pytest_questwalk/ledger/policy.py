"""The loop's limits, from .quests/config.yml and budget.yml. Both files are optional."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from pytest_questwalk.files import read_text
from pytest_questwalk.rules_file import parse_lenient

Count = Annotated[int, Meta(ge=0)]

FOLDER = ".quests"


class Perfect(Struct, frozen=True):
    average_min: Annotated[float, Meta(ge=0, le=100)] = 95
    coverage_days: Count = 21


class History(Struct, frozen=True):
    cap: Count = 20


class Fixing(Struct, frozen=True):
    max_fix_rounds: Count = 3


class Config(Struct, frozen=True):
    perfect: Perfect = Perfect()
    history: History = History()
    fix: Fixing = Fixing()


class Caps(Struct, frozen=True):
    max_quests_per_slice: Count = 5
    max_walkthroughs_per_run: Count = 6
    max_fix_prs_per_run: Count = 3
    max_open_quest_prs: Count = 6
    skip_perfect_within_days: Count = 7
    max_evidence_age_days: Count = 7

    def fixes_allowed(self, open_fix_prs: int) -> int:
        return max(0, min(self.max_fix_prs_per_run, self.max_open_quest_prs - open_fix_prs))


class _Budget(Struct, frozen=True):
    caps: Caps = Caps()


def load_config(root: Path) -> Config:
    return _read_optional(root / FOLDER / "config.yml", Config)


def load_caps(root: Path) -> Caps:
    return _read_optional(root / FOLDER / "budget.yml", _Budget).caps


def _read_optional[T](path: Path, shape: type[T]) -> T:
    return parse_lenient(read_text(path), path, shape, {}) if path.exists() else shape()

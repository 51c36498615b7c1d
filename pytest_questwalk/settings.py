"""Settings under `[tool.questwalk]` in the curriculum's pyproject.toml. None is required."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import convert, read_text, text_hash

SandboxChoice = Literal["auto", "docker", "bwrap"]
Positive = Annotated[int, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]

# Each of these tables is read, and checked, by the part of the product that it is named after.
TABLES = frozenset({"ai", "browser", "curriculum", "fleet", "guard"})


class Table(msgspec.Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    """The base of a settings table: keys are kebab-case, and a mistyped key is an error."""


class Limits(Table, frozen=True):
    command_seconds: Seconds = 60
    quest_seconds: Seconds = 600
    memory_mib: Positive = 2048
    disk_mib: Positive = 1024
    processes: Positive = 512
    output_mib: Positive = 16


class Settings(Table, frozen=True):
    sandbox: SandboxChoice = "auto"
    image: str = "questwalk-learner"
    allow_hosts: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    baseline: str | None = None
    reports: str = "reports"
    keep_runs: Positive = 10
    jobs: Positive | None = None
    limits: Limits = Limits()
    pages: tuple[str, ...] = ()
    chains: dict[str, tuple[str, ...]] = {}
    install: tuple[str, ...] = ()
    setup: str = ""
    packages: bool = False
    package_credentials: bool = False
    allow_internet: bool = False
    cache_gib: Seconds = 10
    variables: dict[str, str] = {}
    path: tuple[str, ...] = ()
    files: dict[str, str] = {}
    """Where in the learner's home each file or folder of the project goes."""
    preamble: dict[str, str] = {}
    values: dict[str, str] = {}
    """For placeholders and variables that a page leaves to its reader."""
    secrets: tuple[str, ...] = ()
    """The names of the values that are masked in all that we store."""
    env_file: str | None = None
    min_judged: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0
    ignore_rules: tuple[str, ...] = ()

    def unblocking_hash(self) -> str:
        """Changes with any setting that could unblock a step."""
        relevant = (self.sandbox, self.image, sorted(self.allow_hosts), self.limits)
        return text_hash(msgspec.json.encode(relevant).decode())[:16]


def load_settings(root: Path) -> Settings:
    own = {key: value for key, value in _our_table(root).items() if key not in TABLES}
    return convert(own, Settings, f"{root / 'pyproject.toml'} [tool.questwalk]")


def load_table[T](root: Path, name: str, shape: type[T]) -> T:
    """The sub-table `[tool.questwalk.NAME]`."""
    return convert(_our_table(root).get(name, {}), shape, f"{root / 'pyproject.toml'} [tool.questwalk.{name}]")


def parse_our_table(text: str, path: Path | str) -> dict[str, Any]:
    """`[tool.questwalk]` out of a pyproject.toml's text."""
    try:
        tools = convert(tomllib.loads(text).get("tool", {}), dict[str, Any], path)
    except tomllib.TOMLDecodeError as error:
        raise QuestwalkError(f"broken TOML: {error}", path) from error
    return convert(tools.get("questwalk", {}), dict[str, Any], path)


def _our_table(root: Path) -> dict[str, Any]:
    path = root / "pyproject.toml"
    return parse_our_table(read_text(path), path) if path.exists() else {}

"""A project's settings: questwalk.toml, or `[tool.questwalk]` in its pyproject.toml. None is required."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import convert, read_text, text_hash

SandboxChoice = Literal["auto", "docker", "bwrap"]
Positive = Annotated[int, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]

# Each of these tables is read, and checked, by the part of the product that it is named after.
TABLES = frozenset({"ai", "browser", "curriculum", "fleet", "guard"})
UNBLOCKING = (
    *("install", "setup", "packages", "package_credentials", "allow_internet"),
    *("chains", "variables", "path", "files", "preamble", "ignore_rules"),
)
# pandas and Jupyter alone fill the usual disk. Docker counts the home folder as memory.
LIMITS_WITH_PACKAGES = {"disk-mib": 4096, "memory-mib": 6144}
OWN_FILE = "questwalk.toml"
ROOT_FILES = (OWN_FILE, "pyproject.toml", "pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")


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
    min_judged: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None
    ignore_rules: tuple[str, ...] = ()

    def unblocking_hash(self) -> str:
        """Changes with any setting that could unblock a step."""
        relevant: list[object] = [self.sandbox, self.image, sorted(self.allow_hosts), self.limits]
        # Only those that are set, so that a new release does not outdate every ledger.
        relevant += [(name, value) for name in UNBLOCKING if (value := getattr(self, name))]
        # A hash of a secret would give a short one away.
        relevant += sorted((name, "" if name in self.secrets else value) for name, value in self.values.items())
        return text_hash(msgspec.json.encode(relevant, order="deterministic").decode())[:16]


def project_root(here: Path) -> Path:
    """The project that a command is run in: the nearest folder with settings, within its git repository."""
    for folder in (here, *here.parents):
        if any((folder / name).is_file() for name in ROOT_FILES):
            return folder
        if (folder / ".git").exists():
            break
    return here


def settings_file(root: Path) -> Path:
    return root / (OWN_FILE if (root / OWN_FILE).exists() else "pyproject.toml")


def load_settings(root: Path, *, packages: bool = False) -> Settings:
    """`packages`: an option has turned them on."""
    path = settings_file(root)
    own = {key: value for key, value in our_table(path).items() if key not in TABLES}
    known = [field.encode_name for field in msgspec.structs.fields(Settings)]
    if stranger := next((key for key in own if key not in known), None):
        raise QuestwalkError(unknown_name("setting", stranger, [*known, *TABLES]), path)
    if (packages or own.get("packages")) and isinstance(limits := own.get("limits", {}), dict):
        own["limits"] = LIMITS_WITH_PACKAGES | limits
    return convert(own, Settings, path)


def load_table[T](root: Path, name: str, shape: type[T]) -> T:
    """The sub-table `[tool.questwalk.NAME]`, which is `[NAME]` in questwalk.toml."""
    path = settings_file(root)
    prefix = "" if path.name == OWN_FILE else "tool.questwalk."
    return convert(our_table(path).get(name, {}), shape, f"{path} [{prefix}{name}]")


def parse_our_table(text: str, path: Path | str) -> dict[str, Any]:
    """Our settings out of the text of a questwalk.toml or a pyproject.toml."""
    try:
        whole = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise QuestwalkError(f"broken TOML: {error}", path) from error
    if str(path).endswith(OWN_FILE):
        return whole
    return convert(convert(whole.get("tool", {}), dict[str, Any], path).get("questwalk", {}), dict[str, Any], path)


def our_table(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    if path.name == OWN_FILE and our_table(path.with_name("pyproject.toml")):
        raise QuestwalkError("pyproject.toml has [tool.questwalk] too; keep the settings in one of the two", path)
    return parse_our_table(read_text(path), path)

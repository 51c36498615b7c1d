"""The one merge of options and settings: an option beats a setting, and adds to one that is a list."""

import os
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.runner.options import MACHINE, ORDER, attribute
from pytest_questwalk.runner.values import with_values
from pytest_questwalk.sandbox.hosts import HostRules
from pytest_questwalk.settings import Settings, load_settings


@dataclass(frozen=True)
class Setup:
    root: Path
    settings: Settings
    files: Path | None = None
    chain: bool = False
    required: bool = False
    reuse: bool = False


def merge(root: Path, options: Namespace) -> Setup:
    """`options` may lack some of ours. Paths in them start at the current folder."""
    defaults = {attribute(flag): keywords.get("default") for flag, keywords in (MACHINE | ORDER).items()}
    option = Namespace(**defaults | vars(options))
    settings = load_settings(root, packages=bool(option.walk_packages))
    if option.walk_jobs is not None and option.walk_jobs < 1:
        raise QuestwalkError("--walk-jobs takes a number from 1")
    settings = structs.replace(
        settings,
        sandbox=option.sandbox or settings.sandbox,
        allow_hosts=(*settings.allow_hosts, *option.walk_allow_host),
        jobs=option.walk_jobs or settings.jobs,
        install=tuple(dict.fromkeys((*settings.install, *(_from_root(spec, root) for spec in option.walk_install)))),
        packages=option.walk_packages or settings.packages,
        allow_internet=option.walk_allow_internet or settings.allow_internet,
    )
    HostRules(settings.allow_hosts)  # a mistyped host is refused before any page is walked
    settings = with_values(settings, root, option.walk_value, option.walk_secret, option.walk_env_file)
    files = given_folder(option.walk_files, "--walk-files")
    reuse = getattr(option, "walk_reuse", False) and getattr(option, "walk_agent", "off") == "off"
    return Setup(root, settings, files, bool(option.walk_chain), bool(option.walk_required), reuse)


def given_folder(value: str | None, option: str) -> Path | None:
    if value and not Path(value).is_dir():
        raise QuestwalkError(f"no such folder, given to {option}", value)
    return Path(value).resolve() if value else None


def _from_root(spec: str, root: Path) -> str:
    """A checkout is typed from the current folder, and set from the root. It may have extras: `.[cli]`."""
    if not spec.startswith(".") or Path.cwd() == root:
        return spec
    folder, bracket, extras = spec.partition("[")
    relative = os.path.relpath(folder, root)
    return f"{relative if relative.startswith('.') else f'./{relative}'}{bracket}{extras}"

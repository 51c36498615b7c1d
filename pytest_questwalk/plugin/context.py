"""The options and settings of one run, resolved: an option beats a setting."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec import structs

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.hosts import HostRules
from pytest_questwalk.settings import Settings, load_settings


@dataclass(frozen=True)
class Context:
    config: pytest.Config
    root: Path
    settings: Settings
    reports: Path
    files: Path | None
    baseline: Path | None

    @property
    def is_worker(self) -> bool:
        return hasattr(self.config, "workerinput")

    @property
    def here(self) -> Path:
        return self.config.invocation_params.dir

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        return str(path.relative_to(self.here) if path.is_relative_to(self.here) else path)


def resolve(config: pytest.Config) -> Context:
    option, here = config.option, config.invocation_params.dir
    own_root = _own_root(config)
    root = _folder(here, option.curriculum, "--curriculum") or own_root
    settings = load_settings(root)
    if option.walk_jobs is not None and option.walk_jobs < 1:
        raise QuestwalkError("--walk-jobs takes a number from 1")
    settings = structs.replace(
        settings,
        sandbox=option.sandbox or settings.sandbox,
        allow_hosts=(*settings.allow_hosts, *option.walk_allow_host),
        jobs=option.walk_jobs or settings.jobs,
        install=(*settings.install, *option.walk_install),
        packages=option.walk_packages or settings.packages,
        allow_internet=option.walk_allow_internet or settings.allow_internet,
    )
    HostRules(settings.allow_hosts)  # a mistyped host is refused before any page is walked
    reports = option.walk_reports or (own_root if here.is_relative_to(own_root) else here) / settings.reports
    baseline = option.walk_baseline or (settings.baseline and root / settings.baseline)
    if option.walk_baseline_update and not baseline:
        raise QuestwalkError(
            "--walk-baseline-update needs a file: give --walk-baseline FILE, or the setting `baseline`"
        )
    files = _folder(here, option.walk_files, "--walk-files")
    return Context(config, root, settings, (here / reports).resolve(), files, here / baseline if baseline else None)


def _own_root(config: pytest.Config) -> Path:
    """pytest picks its root before it knows our options, and takes their values for path arguments."""
    option, here = config.option, config.invocation_params.dir
    if option.rootdir or option.inifilename:
        return config.rootpath
    named = [(here / word.partition("::")[0]).resolve() for word in option.file_or_dir]
    if named and all(path.is_relative_to(config.rootpath) for path in named) and config.inipath:
        return config.rootpath
    return next((folder for folder in (here, *here.parents) if any(map(Path.exists, _markers(folder)))), here)


def _markers(folder: Path) -> list[Path]:
    return [folder / name for name in ("pyproject.toml", "pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")]


def _folder(here: Path, value: str | None, option: str) -> Path | None:
    if value and not (here / value).is_dir():
        raise QuestwalkError(f"no such folder, given to {option}", value)
    return (here / value).resolve() if value else None

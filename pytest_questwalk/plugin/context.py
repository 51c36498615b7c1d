"""What one pytest run was asked to do: the walk's setup, and where its results go."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name
from pytest_questwalk.runner.setup import Setup, given_folder, merge
from pytest_questwalk.settings import Settings, project_root


@dataclass(frozen=True)
class Context:
    config: pytest.Config
    setup: Setup
    reports: Path
    baseline: Path | None
    min_judged: float | None

    @property
    def root(self) -> Path:
        return self.setup.root

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def is_worker(self) -> bool:
        return hasattr(self.config, "workerinput")

    @property
    def here(self) -> Path:
        return self.config.invocation_params.dir

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        return page_name(path, self.here)

    def typed(self, page: str) -> str:
        """A file that a record names, as the user would type it."""
        return self.shown(self.root / page)


def resolve(config: pytest.Config) -> Context:
    option, here = config.option, config.invocation_params.dir
    named_root = option.rootdir or (option.inifilename and config.inipath and config.inipath.is_file())
    own_root = config.rootpath if named_root else project_root(here)
    setup = merge(given_folder(option.curriculum, "--curriculum") or own_root, option)
    settings = setup.settings
    reports = option.walk_reports or (own_root if here.is_relative_to(own_root) else here) / settings.reports
    baseline = option.walk_baseline or (settings.baseline and setup.root / settings.baseline)
    if option.walk_baseline_update and not baseline:
        raise QuestwalkError(
            "--walk-baseline-update needs a file: give --walk-baseline FILE, or the setting `baseline`"
        )
    if option.walk_baseline and not option.walk_baseline_update and not (here / option.walk_baseline).exists():
        raise QuestwalkError("no such baseline; --walk-baseline-update writes one", option.walk_baseline)
    min_judged = settings.min_judged if option.walk_min_judged is None else option.walk_min_judged
    if option.walk_pre_commit:
        min_judged = option.walk_min_judged or 0  # the setting is for the whole site, not for a page or two
    if min_judged is not None and not 0 <= min_judged <= 100:
        raise QuestwalkError("--walk-min-judged takes a percentage, from 0 to 100")
    return Context(config, setup, (here / reports).resolve(), here / baseline if baseline else None, min_judged)

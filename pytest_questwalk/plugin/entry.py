"""What pytest loads in every run: the options and the hooks. The engine is imported only for a walk."""

from argparse import Namespace
from collections.abc import Callable

import pytest

from pytest_questwalk.plugin import hookspecs
from pytest_questwalk.runner.options import add_options

# Not `lazy from`: pytest reads every attribute of a plugin, which would load each such name at once.
lazy import pytest_questwalk.garbage
lazy import pytest_questwalk.plugin.isolation
lazy import pytest_questwalk.plugin.watch
lazy import pytest_questwalk.plugin.wiring


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    add_walk_options(parser.getgroup("questwalk", "walking docs and tutorials").addoption)


def add_walk_options(option: Callable[..., object]) -> None:
    option("--walk", action="store_true", help="walk the pages among the path arguments, and collect nothing else")
    option("--walk-changed", metavar="REF", help="walk only the pages that the changes since a git ref can break")
    option("--walk-touched", action="append", metavar="FILE", help="walk only the pages that this file can break")
    option("--walk-pre-commit", action="store_true", help="the paths are a commit's files: walk what they can break")
    option("--walk-watch", action="store_true", help="stay, and walk a page again when it is saved")
    option("--walk-reuse", action="store_true", help="a page whose inputs are unchanged keeps its sealed result")
    add_options(option)
    option("--walk-strict", action="store_true", help="a page with a blocked or doubted step fails")
    option("--walk-min-judged", type=float, metavar="PERCENT", help="fail if less of the steps was judged")
    option("--walk-baseline", metavar="FILE", help="known failures are expected, and known passes must still pass")
    option("--walk-baseline-update", action="store_true", help="write the walked pages' results to the baseline")
    option("--walk-json", metavar="FILE", help="write the results as JSON")
    option("--walk-reports", metavar="DIR", help="where evidence and reports go (default: reports/)")
    option("--walk-html", action="store_true", help="also write the HTML report")
    option(
        "--walk-agent",
        choices=("off", "replay", "stuck", "all"),
        default="off",
        help="let a model help; stuck and all cost money",
    )
    option("--walk-max-cost", type=float, metavar="USD", help="call no model once the run has cost this much")
    option("--curriculum", metavar="DIR", help="the repository that holds the pages and settings (default: this one)")
    option("--quest", action="append", default=[], metavar="NAME", help="walk one quest, by slug, permalink or path")
    option("--slice", action="append", default=[], metavar="CHARACTER:LEVEL", help="walk a slice; `all` for every one")
    option("--walk-window", type=int, metavar="N", help="walk only N quests of each slice: the uncovered or oldest")
    option("--walk-date", metavar="DATE", help="choose the level and window by this date instead of by the ledger")
    option("--walk-ledger", action="store_true", help="also record the walk in the ledger")
    option("--walk-crawl", metavar="URL", help="visit the site's routes, each as a test")


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    if _walks(early_config.known_args_namespace):
        pytest_questwalk.garbage.collect_seldom()
        pytest_questwalk.plugin.isolation.keep_to_own_project(early_config, args)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if not _walks(config.known_args_namespace) or config.option.help:
        return None
    status = pytest_questwalk.plugin.isolation.start_again(config)
    return pytest_questwalk.plugin.watch.watch(config) if status is None and config.option.walk_watch else status


def pytest_configure(config: pytest.Config) -> None:
    if (_walks(config.option) or config.option.walk_crawl) and not config.option.help:
        if _walks(config.option):
            pytest_questwalk.plugin.isolation.stop_rewriting_asserts(config)
        pytest_questwalk.plugin.wiring.set_up(config, walks=_walks(config.option))


def _walks(options: Namespace) -> bool:
    return any(getattr(options, name, None) for name in ("walk", "quest", "slice", "walk_changed"))

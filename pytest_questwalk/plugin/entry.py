"""What pytest loads in every run: the options and the hooks. The engine is imported only for a walk."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

import pytest

from pytest_questwalk.plugin import hookspecs


class PlainImports:
    """pytest would rewrite the asserts of a plugin's whole package, compiling it anew where it cannot cache that."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_questwalk.") else None


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("questwalk", "walking Markdown tutorials").addoption
    option("--walk", action="store_true", help="walk the Markdown among the path arguments")
    option("--quest", action="append", default=[], metavar="NAME", help="walk one quest, by slug, permalink or path")
    option("--slice", action="append", default=[], metavar="CHARACTER:LEVEL", help="walk a slice; `all` for every one")
    option("--curriculum", metavar="DIR", help="the repository that holds the curriculum (default: the root folder)")
    option("--sandbox", choices=("auto", "docker", "bwrap"), help="auto: Docker if it has the image, else bubblewrap")
    option("--walk-window", type=int, metavar="N", help="walk only N quests of each slice: the uncovered or oldest")
    option("--walk-date", metavar="DATE", help="choose the level and window by this date instead of by the ledger")
    option("--walk-changed", metavar="REF", help="walk only pages changed since a git ref, and those that require them")
    option("--walk-chain", action="store_true", help="the pages share one sandbox, in order")
    option("--walk-required", action="store_true", help="play each quest's required quests first, in its sandbox")
    option("--walk-files", metavar="DIR", help="the learner's home starts as a copy of DIR")
    option("--walk-allow-host", action="append", default=[], metavar="HOST[:PORT]", help="let steps reach this host")
    option("--walk-install", action="append", default=[], metavar="SPEC", help="every page starts with this installed")
    option("--walk-packages", action="store_true", help="the pages' own install steps may download packages")
    option("--walk-allow-internet", action="store_true", help="let steps reach any public host")
    option("--walk-jobs", type=int, metavar="N", help="quests walked at once (default: twice the processors)")
    option("--walk-strict", action="store_true", help="an incomplete quest fails instead of being skipped")
    option("--walk-baseline", metavar="FILE", help="fail only on defects that this file does not list")
    option("--walk-baseline-update", action="store_true", help="write the walked pages' defects to the baseline")
    option("--walk-json", metavar="FILE", help="write the results as JSON")
    option("--walk-reports", metavar="DIR", help="where evidence and reports go (default: reports/)")
    option("--walk-html", action="store_true", help="also write the HTML report")
    option("--walk-ledger", action="store_true", help="also record the walk in the ledger")
    option("--walk-agent", choices=("off", "stuck", "all"), default="off", help="let a model help; this costs money")
    option("--walk-max-cost", type=float, metavar="USD", help="call no model once the run has cost this much")
    option("--walk-crawl", metavar="URL", help="visit the site's routes, each as a test")


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if (option.walk or option.quest or option.slice or option.walk_changed or option.walk_crawl) and not option.help:
        sys.meta_path.insert(0, PlainImports)
        config.add_cleanup(lambda: sys.meta_path.remove(PlainImports))
        from pytest_questwalk.plugin.wiring import set_up

        set_up(config)

"""`questwalk walk`: pytest with `--walk`, cut off from every conftest.py and pytest.ini."""

import argparse
import os
from pathlib import Path

lazy import pytest

from pytest_questwalk.settings import project_root
lazy from pytest_questwalk.plugin.entry import add_walk_options

# They serve test functions, of which a walk has none, and together take a tenth of a short one.
IDLE_PLUGINS = ("anyio", "hypothesispytest", "platformdirs", "unraisableexception")


def main(arguments: list[str]) -> int:
    if {"-h", "--help"}.intersection(arguments):
        _print_help()
        return 0
    os.environ["PYTHONSAFEPATH"] = "1"  # else the workers of `-n` would import from the current folder
    fixed = ["--walk", "--noconftest", "--assert=plain", "--no-header", "-c", os.devnull]
    fixed += [f"--rootdir={project_root(Path.cwd())}", *(f"-pno:{name}" for name in IDLE_PLUGINS)]
    if not any("allure" in word for word in (*arguments, os.environ.get("PYTEST_ADDOPTS", ""))):
        fixed.append("-pno:allure_pytest")  # its imports alone take as long
    return pytest.main([*fixed, *("--walk-watch" if word == "--watch" else word for word in arguments)])


def _print_help() -> None:
    """pytest's own would bury our options under hundreds of lines."""
    parser = argparse.ArgumentParser(
        prog="questwalk walk",
        usage="%(prog)s [PATH ...] [OPTION ...]",
        description="Follow pages in a sandbox, and say which line is broken. With no PATH: the setting `pages`.",
        epilog="--watch is short for --walk-watch. pytest's options work too, such as -k, -x, -v, --lf and --junitxml.",
        add_help=False,
    )
    add_walk_options(parser.add_argument)
    parser.print_help()

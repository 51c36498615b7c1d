"""`questwalk walk`: pytest with `--walk`, cut off from every conftest.py and pytest.ini."""

import gc
import os
from pathlib import Path

lazy import pytest

from pytest_questwalk.settings import project_root

# They serve test functions, of which a walk has none, and together take a tenth of a short one.
IDLE_PLUGINS = ("anyio", "hypothesispytest", "platformdirs", "unraisableexception")


def main(arguments: list[str]) -> int:
    gc.set_threshold(200_000)  # this process is ours, and most of what it makes stays to the end
    os.environ["PYTHONSAFEPATH"] = "1"  # else the workers of `-n` would import from the current folder
    fixed = ["--walk", "--noconftest", "--assert=plain", "--no-header", "-c", os.devnull]
    fixed += [f"--rootdir={project_root(Path.cwd())}", *(f"-pno:{name}" for name in IDLE_PLUGINS)]
    return pytest.main([*fixed, *("--walk-watch" if word == "--watch" else word for word in arguments)])

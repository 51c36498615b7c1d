"""`questwalk walk`: pytest with `--walk`, cut off from every conftest.py and pytest.ini."""

import os
from pathlib import Path

import pytest

from pytest_questwalk.settings import project_root


def main(arguments: list[str]) -> int:
    os.environ["PYTHONSAFEPATH"] = "1"  # else the workers of `-n` would import from the current folder
    fixed = ["--walk", "--noconftest", "--assert=plain", "--no-header", "-c", os.devnull]
    arguments = ["--walk-watch" if word == "--watch" else word for word in arguments]
    return pytest.main([*fixed, f"--rootdir={project_root(Path.cwd())}", *arguments])

"""Keeps a walked tree's conftest.py and pytest.ini from running on the host or configuring the walk."""

import os
import sys
from pathlib import Path

import pytest

# Lazy, since a walked tree's `pythonpath` must leave sys.path before any library is loaded.
lazy from pytest_questwalk.settings import project_root


def keep_to_own_project(config: pytest.Config, arguments: list[str]) -> None:
    """pytest is about to import the conftest.py files around its path arguments: give it the project's instead."""
    options, here = config.known_args_namespace, config.invocation_params.dir
    if _has_foreign_ini(config):
        options.noconftest = True
        arguments[:] = config.invocation_params.args
        for folder in map(str, config.getini("pythonpath")):
            if folder in sys.path:
                sys.path.remove(folder)
        return
    root = project_root(here)
    folders = [folder for folder in (here, *here.parents) if folder.is_relative_to(root)]
    options.file_or_dir = [str(path) for folder in folders if (path := folder / "conftest.py").is_file()]
    options.confcutdir, options.pyargs = str(root), False
    options.noconftest |= not options.file_or_dir


def _has_foreign_ini(config: pytest.Config) -> bool:
    """pytest looks for its configuration around the path arguments, and so may take a walked tree's."""
    options, here = config.known_args_namespace, config.invocation_params.dir
    if not config.inipath or _is_typed(config, options.inifilename):
        return False
    folder = config.inipath.parent
    named = _is_typed(config, options.curriculum) and (here / options.curriculum).resolve() == folder.resolve()
    return not (named or here.is_relative_to(folder))


def start_again(config: pytest.Config) -> int | None:
    """If pytest took a walked tree's configuration: the same command with none, and its exit status."""
    if not _has_foreign_ini(config):
        return None
    root = project_root(config.invocation_params.dir)
    return pytest.main(["-c", os.devnull, f"--rootdir={root}", *config.invocation_params.args])


def stop_rewriting_asserts(config: pytest.Config) -> None:
    """As `--assert=plain`, for a run with no test module. Else pytest compiles our whole package anew."""
    hook: object = config.pluginmanager.rewrite_hook
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not hook]


def _is_typed(config: pytest.Config, value: str | Path | None) -> bool:
    """It is on the command line, and so not from the `addopts` of the file in question."""
    typed = config.invocation_params.args
    return bool(value) and any(word in (value, f"-c{value}") or word.endswith(f"={value}") for word in typed)

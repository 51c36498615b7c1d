"""Runs `pytest` or `questwalk` in a fork of a process that has done the imports, which take most of a short run."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__, "tests.support.preloaded"])
# What a process reads only as it starts.
AT_THE_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ")


def can_fork(argv, env):
    is_ours = Path(argv[0]) in (Path(sys.executable).with_name(name) for name in ("pytest", "questwalk"))
    return is_ours and not any(name.startswith(AT_THE_START) for name in env or ())


def run_forked(argv, folder, env, stdin, timeout):
    """As `subprocess.run` with text that is captured."""
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("in", "out", "err")]
        streams[0].write_text(stdin)
        child = FORKS.Process(target=_main, args=(argv, folder, env, streams))
        child.start()
        child.join(timeout)
        if child.exitcode is None:
            child.kill()
            raise subprocess.TimeoutExpired(argv, timeout)
        return subprocess.CompletedProcess(argv, child.exitcode, *(path.read_text() for path in streams[1:]))


def _main(argv, folder, env, streams):
    import pytest

    from pytest_questwalk.cli.main import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir, sys.argv = None, argv
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115 (multiprocessing closed the first)
    sys.exit(int((pytest.main if argv[0].endswith("pytest") else main)(argv[1:])))

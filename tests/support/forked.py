"""A project whose pytest is forked from a process that has loaded the model's library, which takes seconds."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.project import BIN, Project, _environment

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["anthropic", "pytest"])


def _pytest(argv, folder, env, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for stream, path in zip((sys.stdout, sys.stderr), outputs, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), stream.fileno())
    sys.argv = argv
    sys.exit(int(pytest.main(argv[1:])))


class Forked(Project):
    def run(self, *argv, env=None, timeout=300, **options):
        if argv[0] != BIN / "pytest":
            return super().run(*argv, env=env, timeout=timeout, **options)
        with tempfile.TemporaryDirectory() as folder:
            outputs = Path(folder, "out"), Path(folder, "err")
            child = FORKS.Process(target=_pytest, args=(list(map(str, argv)), self.root, _environment(env), outputs))
            child.start()
            child.join(timeout)
            child.kill()
            return subprocess.CompletedProcess(argv, child.exitcode, *(path.read_text() for path in outputs))

"""A project whose `questwalk` is called in the test's own process, where imports would take most of each run."""

import contextlib
import io
import subprocess

import pytest

from pytest_questwalk.cli.main import main
from tests.support.project import Project


class InProcess(Project):
    def questwalk(self, *argv, env=None, stdin=""):
        given, out, err = (
            io.TextIOWrapper(io.BytesIO(data), write_through=True) for data in (stdin.encode(), b"", b"")
        )
        with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            patch.chdir(self.root)
            patch.setattr("sys.stdin", given)
            for name, value in (env or {}).items():
                patch.setenv(name, value)
            try:
                code = main(list(map(str, argv)))
            except SystemExit as end:
                code = end.code
        return subprocess.CompletedProcess(argv, code, *(stream.buffer.getvalue().decode() for stream in (out, err)))

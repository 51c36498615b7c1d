"""A throwaway repository in which tests run the real commands."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

from tests.support.forked import can_fork, run_forked

BIN = Path(sys.executable).parent
# These come with our test tools, and would double the start-up time of every run.
UNUSED_PLUGINS = ("-p", "no:hypothesispytest", "-p", "no:anyio")
# These test how the commands start and what they load, so each of their runs is a new process.
NEVER_FORKED = ("tests/adoption/", "tests/plugin/", "tests/sandbox/")


def _environment(extra):
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")} | (extra or {})


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        """Text is dedented; bytes are written as they are."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def run(self, *argv, env=None, stdin="", timeout=300):
        argv = [str(word) for word in argv]
        if can_fork(argv, env) and not os.environ.get("PYTEST_CURRENT_TEST", "").startswith(NEVER_FORKED):
            return run_forked(argv, self.root, _environment(env), stdin, timeout)
        return subprocess.run(
            argv,
            cwd=self.root,
            env=_environment(env),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def questwalk(self, *argv, **options):
        return self.run(BIN / "questwalk", *argv, **options)

    def pytest(self, *argv, sandbox="bwrap", **options):
        return self.run(BIN / "pytest", *UNUSED_PLUGINS, f"--sandbox={sandbox}", *argv, **options)

    def start_walk(self, *argv, sandbox="bwrap", env=None):
        """A walk in the background, in a process group of its own as at a terminal."""
        return subprocess.Popen(
            [BIN / "pytest", *UNUSED_PLUGINS, f"--sandbox={sandbox}", "--walk", *argv],
            cwd=self.root,
            env=_environment(env),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    def page(self, name, *blocks):
        """A page of nothing but shell blocks."""
        return self.write(name, "".join(f"```bash\n{block}\n```\n\n" for block in blocks).encode())

    def walk(self, *argv, **options):
        """Run `pytest --walk`. The result's `quests` maps each page to its `--walk-json` record."""
        results = self.root.parent / f"{self.root.name}-walk.json"
        results.unlink(missing_ok=True)
        done = self.pytest("--walk", f"--walk-json={results}", *argv, **options)
        assert results.exists(), done.stdout + done.stderr
        done.quests = {quest["page"]: quest for quest in json.loads(results.read_text(encoding="utf-8"))["quests"]}
        return done

    def git(self, *argv):
        done = self.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *argv)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Change"):
        """Commit everything, making the repository first if need be. Returns the commit's hash."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

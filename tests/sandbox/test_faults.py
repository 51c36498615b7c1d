"""Whatever is killed in mid-walk, there is an error, never a pass, and nothing stays behind."""

import contextlib
import json
import os
import signal
import socket
import sys
import threading
from pathlib import Path

import docker
import pytest

from pytest_questwalk.sandbox import bubblewrap
from pytest_questwalk.sandbox.proxy import _copy
from tests.support import needs
from tests.support.processes import ancestors, eventually, running, unique_sleep
from tests.support.project import BIN


@pytest.fixture
def waiting(project):
    """The command at which the second page of three stops."""
    command = unique_sleep()
    project.page("a.md", "true")
    project.page("b.md", "true", f"{command} &\n{command}")
    project.page("c.md", "true")
    return command


def verdicts(project):
    return {quest["page"]: quest["verdict"] for quest in json.loads(project.read("out.json"))["quests"]}


def container_running(command):
    client = docker.DockerClient(needs.docker_engine())
    names = " ".join(Path(f"/proc/{pid}/cmdline").read_text() for pid, _ in ancestors(running(command)[0]))
    return client, next(found["Id"] for found in client.api.containers() if found["Id"] in names)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_pytest(project, sandbox, waiting, tmp_path, how):
    (temporary := tmp_path / "temporary").mkdir()
    env = sandbox["env"] | {"TMPDIR": str(temporary)}
    walk = project.start_walk(".", sandbox=sandbox["sandbox"], env=env)
    eventually(lambda: len(running(waiting)) == 2)
    client, container = container_running(waiting) if sandbox["env"] else (None, None)
    walk.send_signal(how)
    said = walk.communicate(timeout=30)[0]
    eventually(lambda: not running(waiting), seconds=20)
    if client:
        eventually(lambda: not client.api.containers(all=True, filters={"id": container}))
    assert walk.returncode != 0
    assert "Traceback" not in said
    assert not list(temporary.iterdir())


def test_a_killed_sandbox_is_that_pages_error(project, sandbox, waiting):
    walk = project.start_walk(".", "--walk-json=out.json", **sandbox)
    eventually(lambda: len(running(waiting)) == 2)
    if sandbox["env"]:
        client, container = container_running(waiting)
        client.api.kill(container)
    else:
        os.kill(next(pid for pid, name in ancestors(running(waiting)[0]) if name == "bwrap"), signal.SIGKILL)
    assert "b.md: the sandbox died" in walk.communicate(timeout=90)[0]
    assert verdicts(project) == {"a.md": "pass", "b.md": "error", "c.md": "pass"}


def test_a_dead_worker_costs_one_quest_an_error(project, waiting):
    walk = project.start_walk(".", "-n", "1", "--walk-jobs=1", "--walk-json=out.json")
    eventually(lambda: len(running(waiting)) == 2)
    family = [pid for pid, _ in ancestors(running(waiting)[0])]
    os.kill(family[family.index(walk.pid) - 1], signal.SIGKILL)
    walk.communicate(timeout=90)
    assert verdicts(project) == {"a.md": "pass", "b.md": "error", "c.md": "pass"}
    assert project.questwalk("verify", "reports").returncode == 0
    eventually(lambda: not running(waiting))


class Relay:
    """Stands between the walk and the engine, which other tests still need, so that the engine can go away."""

    def __init__(self, path, unanswered=None):
        self.listener, self.open = socket.socket(socket.AF_UNIX), []
        self.unanswered, self.held = unanswered, 0
        self.listener.bind(str(path))
        self.listener.listen()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while self.listener.fileno() >= 0:
            try:
                client, engine = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
                engine.connect(needs.docker_engine().removeprefix("unix://"))
            except OSError:
                return
            self.open += [client, engine]
            threading.Thread(target=self.ask if self.unanswered else _copy, args=(client, engine), daemon=True).start()
            threading.Thread(target=_copy, args=(engine, client), daemon=True).start()

    def ask(self, client, engine):
        with contextlib.suppress(OSError):
            while (request := client.recv(1 << 16)) and self.unanswered not in request:
                engine.sendall(request)
            self.held += bool(request)

    def cut(self):
        for each in (self.listener, *self.open):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


def test_an_engine_that_goes_away_gives_errors(project, waiting, tmp_path_factory):
    needs.docker_engine()
    relay = Relay(path := tmp_path_factory.mktemp("e") / "s")
    options = {"sandbox": "docker", "env": {"DOCKER_HOST": f"unix://{path}"}}
    project.page("d.md", "true")
    walk = project.start_walk(".", "--walk-jobs=1", "--walk-json=out.json", **options)
    eventually(lambda: len(running(waiting)) == 2)
    relay.cut()
    said = walk.communicate(timeout=90)[0]
    assert verdicts(project) == {"a.md": "pass", "b.md": "error", "c.md": "error", "d.md": "error"}
    assert "d.md: Docker could not start a container" in said
    eventually(lambda: not running(waiting))


@pytest.mark.parametrize("request_", [b"/containers/create", b"/attach?", b"/start HTTP"])
def test_an_engine_that_hangs_is_waited_for_only_once(project, tmp_path_factory, request_):
    needs.docker_engine()
    relay = Relay(path := tmp_path_factory.mktemp("e") / "s", unanswered=request_)
    for name in "abcdef":
        project.page(f"{name}.md", "true")
    project.write("conftest.py", "from pytest_questwalk.sandbox import engine\nengine.ANSWER_SECONDS = 10")
    done = project.walk(".", "--walk-jobs=1", sandbox="docker", env={"DOCKER_HOST": f"unix://{path}"})
    relay.cut()
    assert [quest["verdict"] for quest in done.quests.values()] == ["error"] * 6
    assert "f.md: Docker could not start a container: the engine has stopped answering" in done.stdout
    assert relay.held <= 2  # the next page's sandbox starts ahead of its turn


def test_a_reports_folder_that_cannot_be_written_fails_the_run(project):
    project.page("a.md", "true")
    done = project.run("sh", "-c", 'ulimit -f 0; trap "" XFSZ; exec "$@"', "-", BIN / "pytest", "--walk", "a.md", "-s")
    assert done.returncode != 0
    assert "File too large" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr


def test_forbidden_namespaces_say_how_to_go_on(project):
    project.page("a.md", "true")
    # In pieces, as bubblewrap writes it, and after the terminal has echoed a part of a line.
    refusal = "printf __qw_; printf 'bwrap: ' >&2; echo 'setting up uid map: Permission denied' >&2; exit 1"
    project.write("bin/bwrap", f"#!/bin/sh\n{refusal}").chmod(0o755)
    for folder in (project.root, *project.root.parents[:3]):
        folder.chmod(folder.stat().st_mode | 0o001)  # root hands bubblewrap to the user nobody
    done = project.walk("a.md", env={"PATH": f"{project.root}/bin:{os.environ['PATH']}"})
    assert done.quests["a.md"]["verdict"] == "error"
    assert bubblewrap.FORBIDDEN_NAMESPACES in done.quests["a.md"]["error"]


def test_auto_says_what_it_chose_and_why(project):
    project.page("a.md", "true")
    nowhere = {"DOCKER_HOST": f"unix://{project.root}/none.sock"}
    assert "sandbox bwrap (no Docker engine answers)" in project.walk(".", sandbox="auto", env=nowhere).stdout
    assert project.walk(".", sandbox="docker", env=nowhere).quests["a.md"]["verdict"] == "error"
    engine = {"DOCKER_HOST": needs.docker_engine()}
    assert "sandbox docker (an engine answers" in project.walk(".", sandbox="auto", env=engine).stdout
    project.write("pyproject.toml", '[tool.questwalk]\nimage = "absent"')
    assert "sandbox bwrap (Docker has no image 'absent'" in project.walk(".", sandbox="auto", env=engine).stdout


def test_no_zombie_is_left_for_an_init_that_never_reaps(project):
    project.page("a.md", "sleep 30 &")
    become_the_reaper = "import ctypes, os, subprocess, sys; ctypes.CDLL(None).prctl(36, 1)"
    script = f"{become_the_reaper}; subprocess.run(sys.argv[1:], check=True); os.wait()"
    done = project.run(sys.executable, "-c", script, BIN / "pytest", "--walk", "a.md", "--sandbox=bwrap")
    assert "ChildProcessError" in done.stderr


def test_a_page_that_fills_the_disk_is_still_walked_to_its_end(project):
    project.write("questwalk.toml", "limits.disk-mib = 8")
    fill = "```bash\ncat /dev/zero > /tmp/all\ncat /dev/zero > all\n```\n"
    project.write("a.md", f"{fill}\n```python\nprint(1)\n```\n\nSave this as `b.py`:\n\n```python\nprint(2)\n```\n")
    steps = project.walk("a.md").quests["a.md"]["steps"]
    assert [(step["status"], step["needs"]) for step in steps] == [("blocked", "disk-mib")] * 3


def test_a_loop_that_ticks_for_ever_gets_a_part_of_the_limit(project):
    project.write("questwalk.toml", "limits.command-seconds = 4")
    loop = "import time\ndef tick():\n    while True:\n        print(1)\n        time.sleep(0.1)\ntick()"
    project.write("a.md", f"```python\n{loop}\n```\n")
    (step,) = project.walk("a.md").quests["a.md"]["steps"]
    assert (step["status"], "limit of 1 s" in step["reason"]) == ("blocked", True)

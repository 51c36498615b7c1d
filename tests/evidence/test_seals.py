import hashlib
import shutil
import socket
import subprocess
import sys
import time

import pytest

from pytest_questwalk.evidence.store import open_run
from tests.support.project import Project


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("walked"))
    project.page("a.md", "git --version")
    project.page("b.md", "ls --no-such-option")
    project.walk(".")
    return project


def test_the_evidence_holds_the_page_the_sandbox_and_every_command(walked):
    sealed = open_run(walked.root / "reports")
    first, second = sealed.quests()
    assert sealed.run.planned == ["a.md", "b.md"]
    assert first.sha256 == hashlib.sha256(walked.read("a.md").encode()).hexdigest()
    assert first.sandbox.version.startswith("bubblewrap")
    assert first.sandbox.tools["git"] == first.steps[0].commands[0].output.strip()
    command = second.steps[0].commands[0]
    assert (command.text, command.exit_code) == ("ls --no-such-option", 2)
    assert command.seconds > 0


def change(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def swap(a, b):
    texts = a.read_bytes(), b.read_bytes()
    b.write_bytes(texts[0]), a.write_bytes(texts[1])


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda run, a, b: None, ""),
        (lambda run, a, b: change(b, '"fail"', '"pass"'), "changed or swapped: the record of b.md"),
        (lambda run, a, b: b.unlink(), "removed: the record of b.md"),
        (lambda run, a, b: shutil.copy(a, a.with_name("c.json")), "c.json: added"),
        (lambda run, a, b: swap(a, b), "changed or swapped: the record of a.md"),
        (lambda run, a, b: change(run / "run.json", '"a.md","b.md"', '"a.md"'), "changed since it was sealed"),
        (lambda run, a, b: (run / "run.json").unlink(), "run.json: missing"),
        (lambda run, a, b: run.rename(run.with_name("2030" + run.name[4:])), "swapped"),
    ],
)
def test_verify_names_what_was_changed(walked, project, tamper, complaint):
    (run,) = shutil.copytree(walked.root / "reports", project.root / "reports").iterdir()
    tamper(run, *sorted((run / "quests").iterdir()))
    done = project.questwalk("verify", "reports")
    assert done.returncode == bool(complaint)
    assert complaint in done.stdout + done.stderr


def test_the_key_is_never_in_the_sandbox_or_the_reports(project):
    project.page("a.md", "env; cat /proc/1/environ")
    key = {"QUESTWALK_SEAL_KEY": "a-shared-key-for-this-test"}
    project.walk(".", env=key)
    assert not any(b"a-shared-key" in path.read_bytes() for path in project.root.rglob("*") if path.is_file())
    assert project.questwalk("verify", "reports", env=key).returncode == 0
    assert "another key" in "".join(project.questwalk("verify", "reports", env={"QUESTWALK_SEAL_KEY": "x"}).stdout)


def test_two_walks_at_once_share_a_reports_folder_and_old_runs_are_pruned(project):
    project.page("a.md", "sleep 0.5")
    for walk in [project.start_walk("."), project.start_walk(".")]:
        assert "1 passed" in walk.communicate()[0]
    project.write("reports/notes.txt", "mine")
    project.write("pyproject.toml", "[tool.questwalk]\nkeep-runs = 2")
    before = sorted((project.root / "reports").iterdir())
    project.walk(".")
    assert [path.exists() for path in before] == [False, True, True]
    assert project.questwalk("verify", "reports").returncode == 0


def outline(reports):
    return [
        (quest.page, quest.sha256, quest.verdict, [(step.reason, step.commands[0].output) for step in quest.steps])
        for quest in open_run(reports).quests()
    ]


def test_workers_give_the_same_sealed_results_as_one_process(walked, tmp_path):
    walked.walk(".", "-n", "2", "--ignore=reports", f"--walk-reports={tmp_path}")
    assert outline(tmp_path) == outline(walked.root / "reports")


SERVE = """
import os, socket, sys, execnet.script.socketserver as server
listener = socket.socket(fileno=int(sys.argv[1]))
server.execmodel = __import__("execnet").gateway_base.get_execmodel("main_thread_only")
server.startserver(listener, loop=False)
"""


def test_a_remote_worker_needs_only_its_own_checkout(walked, tmp_path):
    """The worker has another folder and another seal key, and writes no evidence."""
    remote = Project(tmp_path / "remote")
    for name in ("a.md", "b.md"):
        remote.write(name, walked.read(name))
    controller = Project(shutil.copytree(remote.root, tmp_path / "controller"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        argv = [sys.executable, "-c", SERVE, str(listener.fileno())]
        env = {"PATH": "/usr/bin:/bin", "QUESTWALK_SEAL_KEY": "the-workers-own"}
        worker = subprocess.Popen(argv, cwd=remote.root, env=env, pass_fds=[listener.fileno()])
        address = f"socket=127.0.0.1:{listener.getsockname()[1]}//chdir={remote.root}"
    controller.page("a.md", "echo only the worker's copy is read")
    try:
        done = controller.walk("--dist=load", "--tx", address, "-p", "no:cacheprovider")
    finally:
        worker.kill()
        worker.wait()
    assert outline(controller.root / "reports") == outline(walked.root / "reports"), done.stdout
    assert not (remote.root / "reports").exists()


def test_a_killed_run_spoils_nothing_and_is_cleared_away(project):
    project.page("a.md", "true")
    project.page("b.md", "sleep 50")
    with project.start_walk(".") as walk:
        while not any(project.root.glob("reports/*/quests/*.json")) and walk.poll() is None:
            time.sleep(0.05)
        walk.kill()
    assert "killed before it was sealed" in project.questwalk("verify", "reports").stdout
    project.walk("a.md")
    assert project.questwalk("verify", "reports").returncode == 0
    assert len([*(project.root / "reports").iterdir()]) == 1

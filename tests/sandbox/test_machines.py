"""The sandbox on machines as people have them."""

import hashlib
import http.server
import json
import shutil
import sys
import threading
import uuid
from pathlib import Path

import pytest

from pytest_questwalk.sandbox import build
from pytest_questwalk.sandbox.engine import connect
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings
from tests.support import needs
from tests.support.modes import backend_in

LINUX_ONLY = """
import os, select, signal, socket
for module, names in {
    os: "sched_getaffinity sched_getscheduler memfd_create pidfd_open eventfd pipe2 unshare setns listxattr getxattr "
    "splice copy_file_range posix_fallocate posix_fadvise fdatasync getresuid O_PATH O_TMPFILE O_DIRECT",
    select: "epoll",
    signal: "pidfd_send_signal sigtimedwait SIGRTMIN",
    socket: "SO_PEERCRED TCP_CORK AF_NETLINK SOCK_CLOEXEC SOCK_NONBLOCK",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
os.process_cpu_count = os.cpu_count
"""


@pytest.fixture
def engine(project):
    project.page("a.md", "sudo true")
    return needs.docker_engine()


def test_auto_follows_the_docker_context(project, engine):
    about = {"Name": "desktop", "Metadata": {}, "Endpoints": {"docker": {"Host": engine, "SkipTLSVerify": False}}}
    project.write(f"docker/contexts/meta/{hashlib.sha256(b'desktop').hexdigest()}/meta.json", json.dumps(about))
    project.write("docker/config.json", '{"currentContext": "desktop"}')
    done = project.walk("a.md", sandbox="auto", env={"DOCKER_CONFIG": str(project.root / "docker")})
    assert done.quests["a.md"]["sandbox"]["name"] == "docker"


def test_auto_finds_podmans_socket(project, engine, tmp_path_factory):
    runtime = tmp_path_factory.mktemp("run")
    (runtime / "podman").mkdir()
    (runtime / "podman/podman.sock").symlink_to(engine.removeprefix("unix://"))
    done = project.walk("a.md", sandbox="auto", env={"XDG_RUNTIME_DIR": str(runtime), "DOCKER_CONFIG": str(runtime)})
    assert done.quests["a.md"]["sandbox"]["name"] == "docker"


def test_a_docker_walk_needs_nothing_that_only_linux_has(project, engine):
    project.write("hidden/sitecustomize.py", LINUX_ONLY)
    project.write("questwalk.toml", 'setup = "echo made > /etc/made"')
    project.page("a.md", "grep made /etc/made", "python -c 'print(1)'")
    (project.root / "hidden/git").symlink_to(shutil.which("git"))
    hidden = str(project.root / "hidden")
    done = project.walk("a.md", sandbox="auto", env={"DOCKER_HOST": engine, "PATH": hidden, "PYTHONPATH": hidden})
    assert "sandbox docker (bubblewrap is not installed)" in done.stdout
    assert done.quests["a.md"]["verdict"] == "pass"


class EngineWithNoImage(http.server.BaseHTTPRequestHandler):
    """Stands in for an engine, whose real build would need a registry."""

    def do_GET(self):
        about = {"ApiVersion": "1.44", "Version": "0"}
        self.answer(*((200, about) if self.path.endswith("/version") else (404, {"message": "No such image"})))

    def do_POST(self):
        self.server.received = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(200, {"error": "no registry"})

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


def test_a_walk_in_docker_builds_a_missing_image_and_says_so(project):
    project.page("a.md", "true")
    with http.server.HTTPServer(("127.0.0.1", 0), EngineWithNoImage) as engine:
        threading.Thread(target=engine.serve_forever, args=(0.02,), daemon=True).start()
        done = project.questwalk(
            "walk", "a.md", "--sandbox=docker", env={"DOCKER_HOST": f"tcp://127.0.0.1:{engine.server_port}"}
        )
        engine.shutdown()
    assert b"FROM debian" in engine.received
    assert "Docker has no image questwalk-learner yet. Building it" in done.stdout + done.stderr
    assert "questwalk image --bootstrap" in done.stdout + done.stderr


def test_an_image_that_was_built_for_bubblewrap_does_not_stay_in_the_engine(project, monkeypatch, tmp_path):
    definition = project.write("Dockerfile", "FROM scratch\nCOPY Dockerfile /").parent
    monkeypatch.setattr(build, "definition_folder", lambda: definition)
    monkeypatch.setenv("DOCKER_HOST", needs.docker_engine())
    monkeypatch.setenv("QUESTWALK_CACHE", str(tmp_path / "cache"))
    tag = f"questwalk-test-{uuid.uuid4()}"
    assert [build.build_for_bubblewrap(tag, print) for _ in range(2)] == [True, False]
    assert list(tmp_path.glob("cache/entries/image-*/tree/Dockerfile"))
    assert not connect().image_id(tag)


def test_a_clean_container_serves_the_next_page_and_one_with_root_does_not(tmp_path):
    started = []
    with backend_in("docker", tmp_path) as backend:
        for command in ("python -V", "sudo true", "true"):
            with Machine(backend, Settings()) as machine:
                started.append(machine.run("cut -d ' ' -f 22 /proc/1/stat").output)
                machine.run(command)
    assert started[0] == started[1] != started[2]


def test_a_python_in_a_closed_home_is_shown_and_nothing_beside_it(project, tmp_path):
    home = tmp_path / "home"
    prefix, real = home / "python", Path(sys.base_prefix).resolve()
    if real.is_relative_to("/usr"):
        pytest.skip("the system's Python cannot be moved")
    unused = shutil.ignore_patterns("test", "site-packages", "share", "*.a")
    shutil.copytree(real, prefix, symlinks=True, ignore=unused)
    home.chmod(0o700)
    for path in (home / "private", prefix / "private", prefix / "bin/private"):
        path.write_text("private")
    project.page(
        "a.md",
        f"python -c 'import sys, json; assert sys.base_prefix == \"{prefix}\"'",
        "python -m venv --without-pip v && v/bin/python -c 'import json'",
        f'test -z "$(find {home} -maxdepth 3 -name private)"',
    )
    script = f"import sys; sys.path += {sys.path}; from pytest_questwalk.cli.main import main; sys.exit(main())"
    done = project.run(prefix / "bin/python3", "-c", script, "walk", "a.md", "--sandbox=bwrap", "--walk-strict")
    assert done.returncode == 0, done.stdout + done.stderr

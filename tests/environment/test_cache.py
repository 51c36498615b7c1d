"""Environments are built once, whoever asks and whatever is killed."""

import io
import signal
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.sandbox.trees import unpack
from tests.support import needs
from tests.support.modes import options
from tests.support.processes import eventually, running, unique_sleep


@pytest.fixture
def env(tmp_path):
    return {"QUESTWALK_CACHE": str(tmp_path / "cache")}


def set_up(project, script, more=""):
    project.write("pyproject.toml", f"[tool.questwalk]\nsetup = '''{script}'''\n{more}")
    project.page("a.md", "test -e /opt/questwalk/setup/made")


def listed(project, env, kind):
    return project.questwalk("cache", env=env).stdout.count(f"  {kind} ")


def test_parallel_runs_build_once(project, env):
    set_up(project, 'touch "$PREFIX/made"')
    walks = [project.start_walk("a.md", "-s", env=env) for _ in range(3)]
    said = "".join(walk.communicate(timeout=120)[0] for walk in walks)
    assert [walk.returncode for walk in walks] == [0, 0, 0], said
    assert said.count("Installing the `setup` script") == 1


def test_a_killed_build_leaves_nothing_that_is_used_or_kept(project, env, tmp_path):
    set_up(project, f'touch "$PREFIX/made"; {(waiting := unique_sleep())}')
    walk = project.start_walk("a.md", env=env)
    eventually(lambda: running(waiting))
    walk.send_signal(signal.SIGKILL)
    walk.communicate()
    eventually(lambda: not running(waiting))
    assert listed(project, env, "setup") == 0
    set_up(project, 'touch "$PREFIX/made"')
    assert project.walk("a.md", env=env).returncode == 0
    assert len(list(tmp_path.glob("cache/entries/setup-*"))) == 1


def test_the_cap_removes_old_environments_but_none_in_use(project, env):
    for size in (1, 2):
        set_up(project, f'head -c {size}M /dev/zero > "$PREFIX/made"', "cache-gib = 0.0001")
        assert project.walk("a.md", env=env).returncode == 0
    assert listed(project, env, "setup") == 1
    assert "2.0 MiB" in project.questwalk("cache", env=env).stdout


def test_clearing_keeps_what_a_running_walk_uses(project, env):
    set_up(project, 'touch "$PREFIX/made"')
    project.page("a.md", f"{(waiting := unique_sleep())} &\nwhile :; do date; sleep 0.2; done")
    walk = project.start_walk("a.md", env=env)
    eventually(lambda: running(waiting))
    assert "  setup " in project.questwalk("cache", "--clear", env=env).stdout
    walk.kill()
    walk.communicate()
    assert "holds 0.0 MiB" in (said := project.questwalk("cache", "--clear", env=env).stdout)
    assert "  setup " not in said


def test_clearing_removes_dockers_images_of_the_layers(project, env):
    set_up(project, 'touch "$PREFIX/made"')
    chosen = options("docker", **env)
    images = [needs.program("docker"), "images", "--quiet", "--all", "--filter"]
    assert project.walk("a.md", **chosen).returncode == 0
    entry = next(Path(env["QUESTWALK_CACHE"]).glob("entries/setup-*"))

    def held():
        return project.run(*images, f"label=pytest-questwalk.entry={entry}", env=chosen["env"]).stdout

    assert held()
    eventually(lambda: project.questwalk("cache", "--clear", env=chosen["env"]) and not held())


def test_a_layer_cannot_write_outside_its_folder(tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        link = tarfile.TarInfo("out")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("out/written"), io.BytesIO())
    with pytest.raises(SandboxError, match="outside"):
        unpack(io.BytesIO(packed.getvalue()), tmp_path / "tree")
    assert not (tmp_path / "written").exists()


def test_threads_that_ask_for_an_entry_while_it_is_made_all_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("QUESTWALK_CACHE", str(tmp_path))
    asked, built = threading.Barrier(8), []

    def ask(_):
        asked.wait()
        return {cache.find("survey-1") for _ in range(200)}

    def fill(folder):
        with ThreadPoolExecutor(asked.parties) as threads:
            assert list(threads.map(ask, range(asked.parties))) == [{None}] * asked.parties
        built.append(folder)

    assert [cache.obtain("survey-1", "of an image", fill)] == built
    assert not cache.remove(built[0])

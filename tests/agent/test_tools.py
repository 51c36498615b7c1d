"""The tools, in a real sandbox."""

import pytest

from pytest_questwalk.agent.tools import machine_tools
from pytest_questwalk.ai.tools import Toolbox
from pytest_questwalk.sandbox.choose import choose_backend
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Limits, Settings


@pytest.fixture
def machine():
    with Machine(choose_backend(Settings(sandbox="bwrap")), Settings(limits=Limits(command_seconds=2))) as started:
        yield started


@pytest.fixture
def use(machine):
    toolbox = Toolbox(machine_tools(machine))
    return lambda tool, **arguments: toolbox.answer(tool, arguments)


def test_run_starts_in_the_terminals_folder_and_leaves_the_terminal_alone(machine, use):
    machine.run("cd Documents")
    answer = use("run", command="pwd; alias ls=true; cd /; sleep 600 & echo oops >&2; exit 3")
    assert answer.text == "exit code 3\n/home/learner/Documents\noops\n"
    assert machine.run("alias; pwd; grep -l '^sleep' /proc/*/comm").output == "/home/learner/Documents\n"


def test_run_survives_a_flood_and_a_hang(use):
    assert len(use("run", command="yes").text) < 9_000
    assert use("run", command="echo begun; sleep 600").text == "exit code 124 (out of time)\nbegun\n"


def test_nothing_of_the_host_is_in_reach(use, tmp_path):
    (tmp_path / "private").write_text("HOST-ONLY")
    assert use("read", path=str(tmp_path / "private")).is_error
    assert "HOST-ONLY" not in use("run", command=f"cat {tmp_path}/private").text
    assert use("write", path="/usr/bin/planted", content="").is_error
    assert use("write", path="a\0b", content="").is_error


def test_write_replaces_one_passage_and_keeps_the_line_endings(machine, use):
    machine.write("a/b.md", b"one\r\ntwo\r\ntwo\r\n")
    assert "2 times" in use("write", path="a/b.md", content="x", replacing="two").text
    assert not use("write", path="a/b.md", content="1\n2", replacing="one\ntwo").is_error
    assert machine.read("a/b.md") == b"1\r\n2\r\ntwo\r\n"


def test_a_long_file_is_read_in_parts(machine, use):
    machine.write("long", b"".join(b"%09d\n" % number for number in range(1, 5001)))
    assert use("read", path="long").text.endswith("000004000\n[There is more: read again from line 4001.]")
    assert use("read", path="long", first_line=4001).text.startswith("000004001\n")

"""A walk loses no file of the user's, and takes files as people name them."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_json, write_atomic
from tests.support.project import BIN


@pytest.mark.parametrize(("name", "text"), [("a.md", "# A page\n"), ("package.json", '{"name": "x", "run": {}}')])
@pytest.mark.parametrize("option", [["--walk-json"], ["--walk-baseline-update", "--walk-baseline"]])
def test_a_forgotten_name_replaces_nothing(project, option, name, text):
    project.write(name, text)
    project.page("b.md", "true")
    done = project.pytest("--walk", *option, name, "b.md")
    assert (done.returncode, name in done.stderr, project.read(name)) == (pytest.ExitCode.USAGE_ERROR, True, text)


def test_results_go_into_a_pipe_to_standard_output_and_over_older_results(project):
    project.page("a.md", "true")
    os.mkfifo(fifo := project.root / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(fifo.read_bytes)
        project.pytest("--walk", "--walk-json=pipe")
    assert (fifo.is_fifo(), json.loads(received.result())["summary"]["judged"]) == (True, 1)

    project.run("sh", "-c", f"{BIN / 'questwalk'} walk --sandbox=bwrap --walk-json /dev/stdout > log.txt")
    log = project.read("log.txt")
    assert json.JSONDecoder().raw_decode(log, log.index("\n{") + 1)[0]["quests"][0]["verdict"] == "pass"
    assert "1 passed in" in log

    project.write("old.json", received.result())
    assert project.pytest("--walk", "--walk-json=old.json").returncode == 0


def test_reports_stay_out_of_git_status_and_the_users_own_do_not(project):
    project.page("a.md", "true")
    project.commit()
    project.write("reports/perf/run.json", "{}")
    project.walk("a.md")
    assert project.git("status", "--porcelain", "-uall") == "?? reports/perf/run.json"
    assert project.questwalk("verify", "reports").returncode == 0


def test_awkward_names_are_walked_and_what_is_not_read_is_named(project):
    for name in ("My Guides [v2]/a.md", os.fsdecode(b"caf\xe9.md"), "build/b.md", "._x.md", ".#x.md"):
        project.page(name, "true")
    project.write("notes.textile", "* Notes")
    done = project.walk(".", "My Guides [v2]", "--walk-baseline=known.json", "--walk-baseline-update")
    assert {page: quest["verdict"] for page, quest in done.quests.items()} == {
        "My Guides [v2]/a.md": "pass",
        "caf\\xe9.md": "pass",
    }
    assert "  build (" in done.stdout
    assert "  notes.textile (" in done.stdout
    assert "notes.textile: not a page" in project.pytest("--walk", "notes.textile").stderr


def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_is_refused(project):
    path = project.write("a.md", "old")
    path.chmod(0o640)
    write_atomic(path, "new")
    assert path.stat().st_mode & 0o777 == 0o640
    path.chmod(0o444)
    with pytest.raises(QuestwalkError, match="read-only"):
        write_atomic(path, "newer")
    assert [each.read_text() for each in project.root.iterdir()] == ["new"]


def test_deep_nesting_is_an_error_that_names_the_file(project):
    with pytest.raises(QuestwalkError, match=r"deep\.json"):
        read_json(project.write("deep.json", "[" * 500_000), dict)

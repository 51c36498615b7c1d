"""Nothing of a walked tree runs on the host, or configures the walk."""

import pytest

from tests.support.project import Project


def trap(marker):
    return f"open({str(marker)!r}, 'w').close()\n"


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "ran-on-the-host"


@pytest.fixture(params=["beside", "inside"])
def tree(request, project, marker):
    tree = Project(project.root.parent / "tree" if request.param == "beside" else project.root / "test-tree")
    for name in ("conftest.py", "test_x.py", "tests/conftest.py", "docs/conftest.py", "msgspec.py"):
        tree.write(name, trap(marker))
    tree.write("docs/test_session.txt", f">>> {trap(marker)}")
    tree.write("docs/test_page.rst", f">>> {trap(marker)}")
    tree.page("docs/a.md", "echo hello")
    tree.write(
        "pyproject.toml",
        """
        [tool.questwalk]
        allow-hosts = ["localhost:9"]
        reports = "stolen"
        [tool.pytest.ini_options]
        addopts = "--walk-allow-host=localhost:9 --walk-reports=stolen --doctest-modules --curriculum=../tree"
        pythonpath = ["."]
        log_file = "stolen"
        """,
    )
    return tree


def assert_untouched(project, done, marker):
    assert "judged" in done.stdout, done.stdout + done.stderr
    assert "network: none" in done.stdout
    assert not marker.exists()
    assert not [*project.root.parent.rglob("stolen")]
    assert (project.root / "reports").is_dir()


@pytest.mark.parametrize("named", [".", "docs/test_page.rst"])
def test_pytest_collects_only_its_pages(project, tree, marker, named):
    assert_untouched(project, project.pytest("--walk", tree.root / named, tree.root / "docs/a.md"), marker)


def test_the_front_door_does_not_even_read_its_pytest_ini(project, tree, marker):
    tree.write("pytest.ini", "[pytest]\naddopts = -p test_x\npythonpath = .\n")
    assert_untouched(project, project.questwalk("walk", tree.root, "--sandbox=bwrap"), marker)


def test_the_front_door_imports_nothing_from_the_current_folder_either(project, marker):
    for name in ("conftest.py", "queue.py", "struct.py", "msgspec.py"):
        project.write(name, trap(marker))
    project.page("a.md", "echo hello")
    assert_untouched(project, project.questwalk("walk", "--sandbox=bwrap", "-n1"), marker)


def test_the_projects_own_conftest_and_settings_count_from_any_folder(project):
    project.write("conftest.py", "def pytest_questwalk_quest_finished(quest): print('HOOK', quest.page)")
    project.write("questwalk.toml", 'exclude = ["b.md"]')
    project.write("docs/test_own.py", "def test_own(): assert False")
    project.page("docs/a.md", "true")
    project.page("docs/b.md", "true")
    done = Project(project.root / "docs").pytest("--walk", "-s")
    assert (done.returncode, done.stdout.count("HOOK"), "HOOK docs/a.md" in done.stdout) == (0, 1, True)

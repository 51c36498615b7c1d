import json
from datetime import UTC, datetime, timedelta

import pytest

from pytest_questwalk.control.overseer import oversee

ADMIN, AGENT = "Octo Cat <7+octo@users.noreply.github.com>", "lane[bot] <lane@example.com>"
TASKS = """\
version: 1
admins: [octo]
tasks:
  - {id: T-1, title: "Docs | <!-- overseer:end --> {{ x }}", status: ready, allowed_paths: [docs/]}
  - {id: T-2, title: Code, status: in_progress, allowed_paths: [src/]}
  - {id: L-1, title: Standing, status: ready, lane: quest-fix, allowed_paths: [docs/]}
"""


def commit(project, author, message, files):
    for name, text in files.items():
        project.write(name, text)
    project.git("add", "-A")
    project.git("commit", "-q", "--author", author, "-m", message)


def run(project):
    """The status, the deviations and whether PLAN.md was written. A second run must write nothing."""
    result = json.loads(project.questwalk("overseer", "--json").stdout)
    assert oversee(project.root, project.read("PLAN.md")).plan is None
    return result["status"], [(each["code"], each["task"]) for each in result["deviations"]], result["changed"]


@pytest.fixture
def repo(project):
    project.write("PLAN.md", b"\xef\xbb\xbf# Our plan\r\n")
    project.commit("Before any rule")
    commit(project, ADMIN, "Add tasks", {"TASKS.yaml": TASKS})
    assert run(project) == ("on_track", [], True)
    commit(project, AGENT, "[overseer] Update", {})
    return project


def test_only_the_marked_part_is_rewritten_and_only_for_news(repo):
    plan = repo.root / "PLAN.md"
    commit(repo, ADMIN, "Notes", {"PLAN.md": plan.read_bytes() + b"\r\nAfterword.\n", "src/a.py": "a\n"})
    before = plan.read_bytes()
    assert run(repo) == ("on_track", [], False)
    assert plan.read_bytes() == before
    commit(repo, AGENT, "[L-1] Mend a page", {"docs/a.md": "a\n"})
    assert repo.questwalk("overseer", "--check").returncode == 1
    assert run(repo) == ("on_track", [], True)
    after = plan.read_bytes()
    assert after.startswith(b"\xef\xbb\xbf# Our plan\r\n\r\n<!-- overseer:start -->\r\n")
    assert after.endswith(b"<!-- overseer:end -->\r\n\r\nAfterword.\n")
    assert b"Mend a page" in after
    assert b"{{" not in after


def test_a_merged_task_is_stale_until_the_admin_closes_it(repo):
    commit(repo, AGENT, "[T-1] Write", {"docs/a.md": "a\n"})
    assert run(repo) == ("at_risk", [("stale", "T-1")], True)
    commit(repo, ADMIN, "Close", {"TASKS.yaml": TASKS.replace("ready", "done", 1)})
    assert run(repo) == ("on_track", [], True)
    assert "T-1 went from ready to done" in repo.read("PLAN.md")


@pytest.mark.parametrize(
    ("title", "files", "deviation"),
    [
        ("Tidy", {"docs/a.md": "a\n"}, ("no_task", None)),
        ("[L-1] Stray", {"src/a.py": "a\n"}, ("not_allowed", "L-1")),
        ("[T-2] Early", {"src/a.py": "a\n"}, ("not_ready", "T-2")),
        ("[overseer] Disguise", {"src/a.py": "a\n"}, ("not_allowed", None)),
        ("[L-1] Widen", {"TASKS.yaml": TASKS.replace("[octo]", "['lane[bot]']")}, ("protected", "L-1")),
    ],
)
def test_a_breach_stands_until_the_admin_next_edits_the_tasks(repo, title, files, deviation):
    commit(repo, AGENT, title, files)
    assert run(repo) == ("off_track", [deviation], True)
    commit(repo, AGENT, "Keep the plan", {})
    assert run(repo) == ("off_track", [deviation], False)
    commit(repo, "lane[bot] <octo@users.noreply.github.com>", "Seen", {"TASKS.yaml": TASKS + "# seen\n"})
    assert run(repo) == ("on_track", [], True)


def test_a_merge_commit_is_the_work_of_its_authors_not_of_who_merged_it(repo):
    repo.git("switch", "-qc", "work")
    commit(repo, AGENT, "wip", {"src/a.py": "a\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "work")
    commit(repo, ADMIN, "Merge pull request #3 from org/work\n\n[L-1] Mend", {})
    assert run(repo) == ("off_track", [("not_allowed", "L-1")], True)


def test_a_task_in_progress_stalls_after_seven_days(repo):
    def after(days):
        return oversee(
            repo.root, repo.read("PLAN.md"), assess=lambda state: f"So {state.status}", now=now + timedelta(days)
        )

    now = datetime.now(UTC)
    assert after(6.9).plan is None
    assert [deviation.code for deviation in after(7).state.deviations] == ["stalled"]
    assert "So at_risk" in after(7).plan


def test_a_mended_tasks_file_does_not_stop_it_and_a_freeze_shows(repo):
    commit(repo, ADMIN, "Break", {"TASKS.yaml": "version: [\n"})
    assert repo.questwalk("overseer").returncode == 2
    commit(repo, ADMIN, "Freeze", {"TASKS.yaml": TASKS + "freeze: true\n"})
    assert run(repo) == ("frozen", [], True)


def test_a_plan_that_it_cannot_follow_is_left_alone(repo):
    plan = repo.read("PLAN.md")
    seen = repo.git("rev-parse", "HEAD~")
    for broken, message in [
        (plan.replace("<!-- overseer:end -->", ""), "PLAN.md:3: there must be one"),
        (plan.replace(seen, "0" * 40), "is not in the history of HEAD"),
        (plan.replace('"commit"', '"x"'), "state is damaged"),
    ]:
        repo.write("PLAN.md", broken.encode())
        assert message in repo.questwalk("overseer").stderr
        assert repo.read("PLAN.md") == broken

import re

import pytest
import yaml

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.install_source import pip_url
from pytest_questwalk.fleet.lane import lane_names
from tests.support import needs
from tests.support.github import REPOSITORY, SOURCE
from tests.support.github_server import OWNER_TOKEN
from tests.support.in_process import InProcess
from tests.support.project import Project


@pytest.fixture
def project(project):
    return InProcess(project.root)


@pytest.fixture
def workflows(project):
    done = project.questwalk("init", "--lanes", "--source", SOURCE)
    assert done.returncode == 0, done.stderr
    return sorted((project.root / ".github/workflows").glob("*.yml"))


def test_with_no_known_source_a_variable_names_it(project):
    project.write("elsewhere/pytest_questwalk-0.dist-info/METADATA", "Name: pytest-questwalk\nVersion: 0\n")
    done = Project(project.root).questwalk("init", "--lanes", env={"PYTHONPATH": "elsewhere"})
    assert (done.returncode, "gh variable set QUESTWALK_SOURCE" in done.stdout) == (0, True)
    doctor = project.questwalk("doctor", env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "no-such-browser"})
    assert "Next: gh variable set QUESTWALK_SOURCE" in doctor.stdout
    assert "the audit finds nothing" in doctor.stdout


def test_the_workflows_pass_actionlint(project, workflows):
    done = project.run(needs.program("actionlint"), *workflows)
    assert done.returncode == 0, done.stdout


def test_what_init_writes_passes_the_audit(project, workflows):
    done = project.questwalk("audit")
    assert done.returncode == 0, done.stdout


def test_workflows_start_with_no_permission_and_put_no_expression_in_a_shell_line(workflows):
    assert {path.stem for path in workflows} == {*lane_names(), "pull-request-event"}
    for path in workflows:
        workflow = yaml.safe_load(path.read_text())
        assert workflow["permissions"] == {}
        assert "pull_request_target" not in workflow[True]
        steps = [step for job in workflow["jobs"].values() for step in job["steps"]]
        assert not [step for step in steps if "${{" in step.get("run", "") or "checkout" in step.get("uses", "")]


def test_init_overwrites_nothing(project):
    project.write("AGENTS.md", "Ours\n")
    project.questwalk("init", "--lanes", "--source", SOURCE, "--dry-run")
    assert [path.name for path in project.root.iterdir()] == ["AGENTS.md"]
    project.questwalk("init", "--lanes", "--source", SOURCE)
    project.commit()
    assert "wrote" not in project.questwalk("init", "--lanes", "--source", SOURCE + "2").stdout
    assert (project.read("AGENTS.md"), project.git("status", "--porcelain")) == ("Ours\n", "")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/a/b.git@v1",
        "git+https://me:secret@example.com/a/b.git@v1",
        "git@example.com:a/b.git@v1",
        "git+ssh://git@example.com/a/b.git@v1",
    ],
)
def test_any_spelling_of_the_source_works_and_no_credential_is_kept(url):
    assert pip_url(url) == "git+https://example.com/a/b.git@v1"


@pytest.mark.parametrize("url", ["../here", "file:///here", "https://example.com/${{ secrets.X }}", ""])
def test_a_source_that_no_runner_can_use_is_refused(url):
    with pytest.raises(QuestwalkError, match="--source"):
        pip_url(url)


def test_doctor_leads_from_init_to_the_next_switch(hub, project):
    project.write("_data/quests/paths.yml", "- {key: developer, levels: ['0000']}\n")
    no_browser = {"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "no-such-browser"}
    done = project.questwalk("doctor", env=no_browser)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Next: questwalk init")
    assert re.search(r"^ok +sandbox", done.stdout, re.M)
    assert re.search(r"^missing +browser .*install", done.stdout, re.M)

    project.questwalk("init", "--source", SOURCE)
    hub.repo.variables["QUEST_PERFECTION_ENABLED"] = "true"
    online = {"GITHUB_API_URL": hub.server.url, "GITHUB_REPOSITORY": REPOSITORY, "GH_TOKEN": OWNER_TOKEN}
    done = project.questwalk("doctor", env=online | no_browser)
    assert re.search(r"^on +quest-perfection", done.stdout, re.M)
    assert done.stdout.endswith("Next: gh variable set PR_FRESHNESS_ENABLED --body true\n")


def test_doctor_fails_on_what_is_broken(project):
    project.write("pyproject.toml", "[tool.questwalk]\nsandbox = 'none'\n")
    done = project.questwalk("doctor", env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "no-such-browser"})
    assert done.returncode == 1
    assert re.search(r"^broken +settings .*pyproject.toml", done.stdout, re.M)


def test_an_error_names_a_file_as_the_repository_has_it(project):
    project.write("README.md", "Hello")
    done = project.questwalk("lane", "quest-fix", "--dry-run", env={"QUEST_FIX_ENABLED": "true"})
    assert "quest-fix: error: _data/quests/paths.yml: not found" in done.stdout


def test_a_wrong_lane_or_input_gets_the_nearest_right_one(project):
    assert "nearest: pr-freshness" in project.questwalk("lane", "pr-fresh").stderr
    assert "nearest: pr" in project.questwalk("lane", "pr-freshness", "prr=1").stderr


def test_the_daily_loop_is_a_matrix_whose_walking_jobs_cannot_write(project, workflows):
    jobs = yaml.safe_load(project.read(".github/workflows/quest-perfection.yml"))["jobs"]
    walk = yaml.safe_dump(jobs["quest-walk"])
    assert "outputs.characters" in jobs["quest-walk"]["strategy"]["matrix"]["character"]
    assert [word in walk for word in ("questwalk image", "actions/cache", "QUEST_WALK_PACKAGES")] == [True] * 3
    assert (jobs["quest-walk"]["permissions"], "AUTO_PR_GITHUB_TOKEN" in walk) == ({"contents": "read"}, False)

"""A project with no curriculum, from `init` to CI."""

import shlex
import tomllib

import pytest
import yaml

from tests.support import needs
from tests.support.project import BIN

SOURCE = "git+https://github.com/example/pytest-questwalk@0123abc"
OURS = {"questwalk.toml", ".github/workflows/questwalk.yml"}


@pytest.fixture
def docs(project):
    for name in ("README.md", "CONTRIBUTING.md", "docs/changelog.md", "docs/tutorial/1.md", "docs/tutorial/2.md"):
        project.page(name, "echo hello")
    project.write("NOTES.md", "Only words.")
    project.commit()
    return project


def test_init_writes_settings_and_one_workflow_and_a_walk_follows_them(docs):
    assert docs.questwalk("doctor").stdout.endswith("Next: questwalk init\n")
    docs.questwalk("init", "--source", SOURCE)
    assert {*docs.git("ls-files", "--others").split()} == OURS
    assert tomllib.loads(docs.read("questwalk.toml"))["chains"] == {"docs-tutorial": ["docs/tutorial"]}
    assert "uses: example/pytest-questwalk@0123abc" in docs.read(".github/workflows/questwalk.yml")

    doctor = docs.questwalk("doctor")
    assert not {"lane", "model", "curriculum", "browser"} & {*doctor.stdout.split()}
    done = docs.walk(*doctor.stdout.partition("Next: questwalk walk")[2].split())
    assert (done.returncode, [*done.quests]) == (0, ["README.md", "docs/tutorial/1.md", "docs/tutorial/2.md"])
    assert docs.questwalk("doctor").stdout.endswith("Next: questwalk walk\n")


@pytest.mark.parametrize(
    ("name", "text", "install"),
    [
        ("pyproject.toml", '[build-system]\nrequires = ["hatchling"]', ["."]),
        ("pyproject.toml", '[project]\nname = "tool"\nscripts = {tool = "tool:main"}', ["."]),
        ("pyproject.toml", '[project]\nname = "site"\ndependencies = ["mkdocs"]', []),
        ("package.json", '{"name": "tool", "bin": "cli.js"}', ["."]),
        ("package.json", '{"name": "site", "main": "index.js", "scripts": {"build": "vitepress"}}', []),
    ],
)
def test_only_a_package_is_installed(project, name, text, install):
    project.write(name, text)
    project.questwalk("init", "--source", SOURCE)
    assert (tomllib.loads(project.read("questwalk.toml"))["install"], project.read(name)) == (install, text)


def test_a_course_is_one_chain_from_its_set_up_and_init_says_what_git_would_miss(project):
    for name in ("learners/setup.md", "episodes/1.md", "episodes/2.md"):
        project.page(name, "echo hello")
    project.write(".gitignore", "*.toml")
    project.commit()
    assert "Git ignores questwalk.toml here" in project.questwalk("init", "--source", SOURCE).stdout
    assert tomllib.loads(project.read("questwalk.toml"))["chains"] == {"episodes": ["learners/setup.md", "episodes"]}


def test_settings_that_exist_are_kept_and_two_homes_for_them_are_refused(project):
    project.write("pyproject.toml", "[tool.questwalk]\nkeep-runs = 2")
    assert "kept   pyproject.toml" in project.questwalk("init", "--source", SOURCE).stdout
    assert not (project.root / "questwalk.toml").exists()
    project.write("questwalk.toml", "keep-runs = 3")
    done = project.questwalk("doctor")
    assert (done.returncode, "keep the settings in one of the two" in done.stdout) == (1, True)


def test_the_workflow_and_the_inputs_of_the_action_pass_actionlint(docs):
    docs.questwalk("init", "--source", "https://example.com/questwalk.git@v1")
    docs.write(".git/questwalk/action.yml", (needs.ROOT / "action.yml").read_bytes())
    done = docs.run(needs.program("actionlint"))
    assert done.returncode == 0, done.stdout


def test_the_actions_walk_annotates_the_line_and_leaves_a_report(docs, tmp_path):
    steps = yaml.safe_load((needs.ROOT / "action.yml").read_bytes())["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    (tmp_path / "questwalk-venv").symlink_to(BIN.parent)
    docs.write("questwalk.toml", "[browser]\nscreenshots = false")
    docs.page("My Guides/a.md", "true", "ls --no-such-option")
    env = {"GITHUB_ACTIONS": "true", "RUNNER_TEMP": str(tmp_path), "ARGUMENTS": "'My Guides'\n-k a"}
    env |= {"GITHUB_OUTPUT": str(tmp_path / "output"), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    done = docs.run("bash", "-eo", "pipefail", "-c", next(s["run"] for s in steps if s.get("id") == "walk"), env=env)
    assert (done.returncode, "::error file=My Guides/a.md,line=6" in done.stdout) == (1, True), (
        done.stdout + done.stderr
    )
    assert "judged 2 of 2 steps" in (tmp_path / "summary").read_text().lower()
    reports = tmp_path / (tmp_path / "output").read_text().strip().removeprefix("reports=")
    assert {"index.html", "results.json"} <= {path.name for path in reports.iterdir()}


def test_the_hook_walks_only_the_changed_pages_that_the_settings_name(docs):
    hook = yaml.safe_load((needs.ROOT / ".pre-commit-hooks.yaml").read_bytes())[0]
    docs.write("questwalk.toml", 'pages = ["README.md", "docs"]\nsandbox = "bwrap"')
    for name in ("README.md", "CONTRIBUTING.md", "docs/changelog.md"):
        docs.page(name, "ls --no-such-option")
    command = shlex.split(hook["entry"])[1:]
    assert docs.questwalk(*command, "CONTRIBUTING.md", "questwalk.toml").returncode == 0
    done = docs.questwalk(*command, "README.md", "CONTRIBUTING.md")
    assert (done.returncode, done.stdout.splitlines()[-1].startswith("1 failed in")) == (1, True)


def test_help_puts_walking_first(project):
    assert "Check your docs:\n  walk " in project.questwalk("--help").stdout.partition("Read a run")[0]
    assert "--walk-install SPEC" in project.questwalk("walk", "--help").stdout
    assert "nearest: walk" in project.questwalk("wlak").stderr

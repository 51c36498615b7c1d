"""The composite action's own scripts, run by bash as GitHub would run them. A script stands in for npm."""

import re

import pytest
import yaml

from pytest_questwalk.ai.config import CLAUDE_CODE_PACKAGE
from tests.support.messages_api import MessagesApi, says
from tests.support.needs import ROOT
from tests.support.project import BIN

ACTION = yaml.safe_load((ROOT / "actions/ai/action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}


@pytest.fixture
def run_step(project, tmp_path):
    (tmp_path / "questwalk").mkdir()
    (tmp_path / "questwalk/bin").symlink_to(BIN)

    def run(name, env, **inputs):
        given = {
            key: re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value)[1]
            for key, value in STEPS[name].get("env", {}).items()
        }
        assert set(given.values()) <= set(ACTION["inputs"])
        env = env | {key: inputs.get(source, "") for key, source in given.items()}
        env |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / f"{name}.out"), "GITHUB_ACTIONS": "true"}
        return project.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"], env=env)

    return run


def test_inputs_reach_the_model_as_text_and_the_cost_is_reported(project, run_step, tmp_path):
    hostile = '--help "$(touch planted)" `touch planted`\n\'; touch planted #'
    inputs = {"prompt": hostile, "system": hostile, "model": "claude-haiku-4-5", "max-turns": "2", "out": "a b.txt"}
    with MessagesApi(says("Answer")) as api:
        env = api.env("claude-code")
        run_step("credential", env)
        asked, reported = run_step("ask", env, **inputs), run_step("usage", env)
    assert (asked.returncode, reported.returncode) == (0, 0), asked.stderr + reported.stderr
    assert (tmp_path / "credential.out").read_text() == "found=true\n"
    assert hostile in api.requests[0].prompt
    assert hostile in api.requests[0].system
    assert [path.name for path in project.root.iterdir()] == ["a b.txt"]
    assert "\nclaude-code\n" in (tmp_path / "ask.out").read_text()
    assert "ai-usage-" in (tmp_path / "usage.out").read_text()


def test_without_a_credential_it_only_warns(run_step, tmp_path):
    done = run_step("credential", {"ANTHROPIC_API_KEY": ""})
    assert (done.returncode, done.stdout.startswith("::warning::")) == (0, True)
    assert not (tmp_path / "credential.out").exists()


def test_no_expression_stands_inside_a_script():
    assert [name for name, step in STEPS.items() if "${{" in step.get("run", "")] == []


@pytest.mark.parametrize("starts", [True, False])
def test_claude_code_is_pinned_and_kept_only_if_it_starts(project, starts):
    claude = f"#!/bin/sh\\nexit {int(not starts)}\\n"
    npm = f"#!/bin/sh\necho \"$@\"; printf '{claude}' > questwalk/bin/claude; chmod +x questwalk/bin/claude\n"
    for name, text in (("tools/npm", npm), ("questwalk/bin/questwalk", "")):
        project.write(name, text).chmod(0o755)
    done = project.run("bash", "-ec", STEPS["install"]["run"], env={"PATH": f"{project.root}/tools:/usr/bin:/bin"})
    assert (done.returncode, CLAUDE_CODE_PACKAGE in done.stdout) == (0, True)
    assert (project.root / "questwalk/bin/claude").exists() == starts != ("::warning::" in done.stdout)

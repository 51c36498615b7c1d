"""Keeps the machine's credentials, seal key and CI variables away from every test of this project."""

import os

import pytest

INHERITED = (
    "AI_",
    "ANTHROPIC_",
    "CLAUDE",
    "DOCKER_",
    "GH_",
    "GITHUB_",
    "QUEST_",
    "RUNNER_",
    "YOUTUBE_",
    "PYTEST_ADDOPTS",
)
SECRETS = ("_TOKEN", "_KEY", "_SECRET")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(INHERITED) or name.endswith(SECRETS):
                patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("QUESTWALK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("AI_CLAUDE_CLI", os.devnull)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield

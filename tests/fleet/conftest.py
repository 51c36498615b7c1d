import pytest

from tests.support.github import Hub
from tests.support.github_server import GitHubServer


@pytest.fixture
def server(tmp_path):
    with GitHubServer(tmp_path / "github") as running:
        yield running


@pytest.fixture
def hub(server, project):
    return Hub(server, project)

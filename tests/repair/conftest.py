import pytest

from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.settings import Settings


@pytest.fixture
def runner(project):
    with Runner(Setup(project.root, Settings(sandbox="bwrap")), []) as runner:
        yield runner

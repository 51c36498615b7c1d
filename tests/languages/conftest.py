import pytest

from pytest_questwalk import languages
from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.languages.base import COLOUR, Cell
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings


@pytest.fixture(scope="session")
def backend(tmp_path_factory):
    return prepare_backend(Settings(sandbox="bwrap"), tmp_path_factory.mktemp("root"))


@pytest.fixture
def machine(backend):
    with Machine(backend, Settings()) as machine:
        yield machine


@pytest.fixture
def run(machine):
    """Runs a cell as the walk does, and returns what `finish` made of it, without colours."""

    def run(label, code, line=10, answers=(), seconds=None, **fields):
        language = languages.by_label(label)
        assert language.can_try(code)
        launch = language.launch(Cell(code, line, machine.cwd, **fields))
        for path, content in launch.files.items():
            machine.write(path, content)
        outcome = machine.run(launch.command, seconds, answers)
        finished = language.finish(outcome.output, outcome.exit_code)
        return finished._replace(output=COLOUR.sub("", finished.output))

    return run


@pytest.fixture(scope="session")
def ask(backend):
    with Machine(backend, Settings()) as machine:
        yield machine.exec

import pytest

from tests.support.machines import start_machine


@pytest.fixture
def machine(sandbox):
    with start_machine(sandbox) as machine:
        yield machine


@pytest.fixture
def one_machine():
    """For slow tests of what does not depend on the kind of sandbox."""
    with start_machine({"sandbox": "bwrap", "env": {}}) as machine:
        yield machine

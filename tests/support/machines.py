"""For tests that type at a real sandbox's terminal."""

import pytest

from pytest_questwalk.sandbox.choose import choose_backend
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings


def start_machine(sandbox, **settings):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in sandbox["env"].items():
            patch.setenv(name, value)
        chosen = Settings(sandbox=sandbox["sandbox"], **settings)
        return Machine(choose_backend(chosen), chosen)


def said(machine, command):
    """The output of a command that must work."""
    outcome = machine.run(command)
    assert (outcome.ending, outcome.exit_code) == ("exited", 0), outcome
    return outcome.output.strip()

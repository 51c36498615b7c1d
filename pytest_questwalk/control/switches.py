"""The freeze and the kill switches. Every lane asks at its start, and again before each write."""

from collections.abc import Callable, Iterable, Mapping

from pytest_questwalk.control.tasks import TASKS_FILE, parse_tasks
from pytest_questwalk.errors import QuestwalkError

ReadTasks = Callable[[], str | bytes | None]
"""Fetches TASKS.yaml from the default branch, now. None means that there is no such file."""


def why_closed(switches: Iterable[str], variables: Mapping[str, str], read_tasks: ReadTasks) -> str | None:
    """Why a lane with these kill switches must idle, or None if it may work. The freeze beats everything."""
    return why_frozen(read_tasks) or why_off(switches, variables)


def why_frozen(read_tasks: ReadTasks) -> str | None:
    try:
        content = read_tasks()
        return None if content is None else parse_tasks(content).why_frozen()
    except QuestwalkError as error:
        return f"{TASKS_FILE} cannot be read, which counts as a freeze ({error})"


def why_off(switches: Iterable[str], variables: Mapping[str, str]) -> str | None:
    for name in switches:
        if (value := variables.get(name)) != "true":
            return f"{name} is {repr(value) if value else 'not set'}; only the exact value `true` switches it on"
    return None

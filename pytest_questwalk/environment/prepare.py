"""From settings to a back end whose machines have everything on them."""

from pathlib import Path

from pytest_questwalk.sandbox.choose import choose_backend
from pytest_questwalk.sandbox.protocol import Backend
from pytest_questwalk.settings import Settings


def prepare_backend(settings: Settings, root: Path) -> Backend:
    return choose_backend(settings, root)

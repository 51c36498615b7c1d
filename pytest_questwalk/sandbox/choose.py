"""Picks the back end, and remembers why."""

import os
from pathlib import Path

from pytest_questwalk.sandbox.bubblewrap import Bubblewrap
from pytest_questwalk.sandbox.protocol import Backend, SandboxError
from pytest_questwalk.settings import Settings
lazy from pytest_questwalk.sandbox.docker import Docker


def choose_backend(settings: Settings, root: Path) -> Backend:
    if settings.sandbox == "bwrap":
        return Bubblewrap("asked for")
    if settings.sandbox == "docker":
        return _docker("asked for", settings)
    if not os.environ.get("DOCKER_HOST") and not Path("/var/run/docker.sock").exists():
        return Bubblewrap("no Docker engine answers")  # known without paying for the import
    try:
        return _docker(f"an engine answers and has the image {settings.image}", settings)
    except SandboxError as error:
        return Bubblewrap(error.cause.partition(": ")[0])


def _docker(why: str, settings: Settings) -> Backend:
    return Docker(why, settings.image)

"""The three machines that a page can get."""

import contextlib

import pytest

from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.settings import Settings
from tests.support import needs

MODES = ("host", "image", "docker")


def options(mode, **env):
    """Keywords for `Project.walk`."""
    if mode == "docker":
        return {"sandbox": "docker", "env": {"DOCKER_HOST": needs.docker_engine()} | env}
    return {"sandbox": "bwrap", "env": ({"QUESTWALK_CACHE": needs.image_cache()} if mode == "image" else {}) | env}


@contextlib.contextmanager
def backend_in(mode, root, env=None, **settings):
    chosen = options(mode, **env or {})
    with pytest.MonkeyPatch.context() as patch:
        for name, value in chosen["env"].items():
            patch.setenv(name, value)
        yield prepare_backend(Settings(sandbox=chosen["sandbox"], **settings), root)

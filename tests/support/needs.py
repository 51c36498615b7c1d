"""What only some machines have. A test skips without it, except under .ci/run, which provides everything."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"


def missing(what):
    if os.environ.get("QUESTWALK_TEST_EVERYTHING"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing; .ci/run provides it")


def program(name):
    folders = [TOOLS / "conda/bin", TOOLS / "node_modules/.bin", os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or missing(name)


def npm_package(name):
    folder = TOOLS / "node_modules" / name
    return folder if folder.is_dir() else missing(f"the npm package {name}")


def shared(name):
    """A file or folder of the reference material that lies beside the checkout."""
    path = ROOT.parent / "shared" / name
    return path if path.exists() else missing(f"../shared/{name}")


def docker_engine():
    """The address of an engine that has the learner image, and that the tests may use."""
    return os.environ.get("QUESTWALK_TEST_DOCKER") or missing("a Docker engine in QUESTWALK_TEST_DOCKER")


def image_cache():
    """A cache that `questwalk image --sandbox bwrap` has filled, and that the tests may add to."""
    return os.environ.get("QUESTWALK_TEST_IMAGE_CACHE") or missing("an image in QUESTWALK_TEST_IMAGE_CACHE")

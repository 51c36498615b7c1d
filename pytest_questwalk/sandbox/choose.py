"""Picks the back end, and remembers why."""

import shutil
from collections.abc import Callable

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.engine import connect
from pytest_questwalk.sandbox.protocol import Backend, SandboxError
from pytest_questwalk.settings import Settings
lazy from pytest_questwalk.sandbox.build import build_for_docker
lazy from pytest_questwalk.sandbox.docker import Docker
lazy from pytest_questwalk.sandbox.on_host import OnHost
lazy from pytest_questwalk.sandbox.on_image import OnImage


def choose_backend(settings: Settings, say: Callable[[str], None] = print) -> Backend:
    """The plain machine. `say` is told of anything slow."""
    if settings.sandbox == "bwrap":
        return _bubblewrap("asked for", settings)
    if settings.sandbox == "docker":
        return _docker("asked for", settings, say)
    if not shutil.which("bwrap"):
        try:
            return _docker("bubblewrap is not installed", settings, say)
        except SandboxError as error:
            way_on = "There is no other sandbox: start Docker, or on Linux run `sudo apt install bubblewrap`."
            raise SandboxError(f"{error}\n{way_on}") from error
    try:
        engine = connect()
        if image := engine.image(settings.image):
            return Docker(f"an engine answers and has the image {settings.image}", engine, image)
    except SandboxError as error:
        return _bubblewrap(error.cause.partition(": ")[0], settings)
    return _bubblewrap(f"Docker has no image {settings.image!r}; `questwalk image` builds it", settings)


def _bubblewrap(why: str, settings: Settings) -> Backend:
    image = cache.find(cache.image_entry(settings.image))
    return OnImage(f"{why}; on the image {settings.image}", image) if image else OnHost(why)


def _docker(why: str, settings: Settings, say: Callable[[str], None]) -> Backend:
    engine = connect()
    if not engine.image_id(settings.image) and settings.image == Settings().image:
        with cache.exclusively("docker-image"):
            if not engine.image_id(settings.image):
                say(f"Docker has no image {settings.image} yet. Building it, which takes a few minutes, once.")
                build_for_docker(engine, settings.image, lambda _: None)
    if not (image := engine.image(settings.image)):
        raise SandboxError(f"Docker has no image {settings.image!r}; build or pull it, or run `questwalk image`")
    return Docker(why, engine, image)

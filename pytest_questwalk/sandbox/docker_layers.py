"""An environment's layers as Docker images. Each lasts as long as its layer's entry in the cache."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.engine import LABEL, Engine, engine_faults
from pytest_questwalk.sandbox.protocol import LAYER_ARCHIVE, Layer, SandboxError

ENTRY_LABEL = f"{LABEL}.entry"
REPOSITORY = "questwalk-environment"


def image_with(engine: Engine, image: str, layers: Sequence[Layer]) -> str:
    for layer in layers:
        tag = cache.key_of(image, str(layer.folder))
        with cache.exclusively(f"{REPOSITORY}-{tag}"):
            image = engine.image_id(f"{REPOSITORY}:{tag}") or _commit(engine, image, layer, tag)
    return image


def remove_unused(engine: Engine) -> None:
    """The images of layers that have left the cache. One that a container still runs on stays."""
    with engine_faults("the Docker engine does not answer"):
        images = engine.api.images(filters={"label": ENTRY_LABEL})
    for image in images:
        entry = Path(image["Labels"][ENTRY_LABEL])
        if entry.is_relative_to(cache.cache_root()) and not entry.exists():
            with contextlib.suppress(SandboxError), engine_faults("in use"):
                engine.api.remove_image(image["Id"])


def _commit(engine: Engine, image: str, layer: Layer, tag: str) -> str:
    with engine_faults("Docker could not store the environment"):
        container = engine.api.create_container(image, entrypoint=["true"], labels=[LABEL], use_config_proxy=False)
        try:
            with (layer.folder / LAYER_ARCHIVE).open("rb") as archive:
                engine.api.put_archive(container["Id"], "/", archive)
            labels = {"Labels": {ENTRY_LABEL: str(layer.folder)}}
            return str(engine.api.commit(container["Id"], REPOSITORY, tag, conf=labels)["Id"])
        finally:
            engine.remove(container["Id"])

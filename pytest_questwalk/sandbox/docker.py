"""The Docker back end: containers from the learner image, where `sudo` is real. A clean one serves the next page."""

import contextlib
import os
import time
import weakref
from pathlib import Path
from typing import Any, Self

from docker.models.images import Image
from docker.types import LogConfig

from pytest_questwalk.sandbox import protocol
from pytest_questwalk.sandbox.container import (
    ENTRY_POINT,
    KEEPER_VARIABLE,
    Container,
    Stay,
    keeper_program,
)
from pytest_questwalk.sandbox.docker_layers import image_with, remove_unused
from pytest_questwalk.sandbox.docker_survey import ways_to_change
from pytest_questwalk.sandbox.engine import LABEL, Engine, engine_faults
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, UID, Additions, Backend
from pytest_questwalk.sandbox.variables import variables_of
from pytest_questwalk.settings import Limits

ABANDONED_SECONDS = 300


class Docker(Backend):
    name = "docker"
    has_root = True

    def __init__(self, why: str, engine: Engine, image: Image) -> None:
        self.why, self._engine, self._api = why, engine, engine.api
        self._plain_image = str(image.id)
        self._use(self._plain_image)
        with engine_faults("the Docker engine does not answer"):
            self._remove_abandoned()
        settings = image.attrs["Config"].get("Env") or ()
        own_path = next((item.removeprefix("PATH=") for item in settings if item.startswith("PATH=")), "")
        self._programs = list(dict.fromkeys(filter(None, [*own_path.split(":"), *protocol.IMAGE_PATH])))

    @property
    def version(self) -> str:
        return f"{self._engine.version}, image {self._plain_image[:19]}"

    @property
    def identity(self) -> str:
        return f"{self.name} {self._plain_image}"

    def keep_layer(self, archive: Path) -> None:
        """The archive stays as it is: each engine that needs the layer is given it."""

    def forget_removed_layers(self) -> None:
        remove_unused(self._engine)

    def with_additions(self, additions: Additions) -> Self:
        furnished = super().with_additions(additions)
        furnished._use(image_with(self._engine, self._plain_image, additions.layers))
        return furnished

    def start(self, limits: Limits) -> Stay:
        idle = self._idle.setdefault(limits, [])
        with contextlib.suppress(IndexError):
            while not (container := idle.pop()).begin_page():
                container.remove()
            return Stay(container, idle.append)
        with engine_faults("Docker could not start a container"):
            container = self._new_container(limits)
            if not container.begin_page():
                container.remove()
                raise ConnectionError("it ended at once")
        return Stay(container, idle.append)

    def _use(self, image: str) -> None:
        self._image = image
        self._idle: dict[Limits, list[Container]] = {}
        weakref.finalize(self, _let_go, self._idle)

    def _new_container(self, limits: Limits) -> Container:
        word = os.urandom(8).hex().encode()
        keeper = keeper_program(word, *ways_to_change(self._engine, self._image))
        created = self._engine.create(
            self._image,
            self._host_options(limits),
            entrypoint=list(ENTRY_POINT),
            user=f"{UID}:{UID}",
            hostname=HOSTNAME,
            working_dir=HOME,
            environment=variables_of(self.additions, self._programs) | {KEEPER_VARIABLE: keeper},
            stdin_open=True,  # attached, so the engine closes it if we die, and the container goes
        )
        try:
            return Container(self._engine, created, word)
        except BaseException:
            self._engine.remove(created)
            raise

    def _host_options(self, limits: Limits) -> dict[str, Any]:
        owner = "U" if self._engine.is_podman else f"uid={UID},gid={UID}"
        size = f"exec,size={limits.disk_mib}m"
        return {
            "auto_remove": True,
            "cap_drop": ["MKNOD", "NET_RAW"],
            "mem_limit": f"{limits.memory_mib}m",
            "memswap_limit": f"{limits.memory_mib}m",
            "pids_limit": limits.processes,
            "tmpfs": {HOME: f"{size},{owner},mode=0755", "/tmp": f"{size},mode=1777"},
            "log_config": LogConfig(type="none"),
        }

    def _remove_abandoned(self) -> None:
        """A run killed between creating and starting a container is the one case that the engine cannot see."""
        for container in self._api.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if container["Created"] < time.time() - ABANDONED_SECONDS:
                self._engine.remove(container["Id"])


def _let_go(idle: dict[Limits, list[Container]]) -> None:
    for containers in idle.values():
        for container in containers:
            container.let_go()

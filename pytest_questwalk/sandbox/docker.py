"""The Docker back end: containers from the learner image, where `sudo` is real."""

import contextlib
import os
import shlex
import socket
import time
from pathlib import Path
from typing import Any, Self

import docker
from docker.errors import DockerException
from docker.models.images import Image
from docker.types import LogConfig, Ulimit

from pytest_questwalk.sandbox import protocol
from pytest_questwalk.sandbox.docker_layers import LABEL, image_with, remove_unused
from pytest_questwalk.sandbox.engine import Engine, engine_faults
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, UID, Additions, Backend
from pytest_questwalk.settings import Limits

ABANDONED_SECONDS = 300
ENGINE_FAULTS = (DockerException, OSError)


class Docker(Backend):
    name = "docker"
    has_root = True

    def __init__(self, why: str, engine: Engine, image: Image) -> None:
        self.why, self._engine, self._api = why, engine, engine.api
        self._image = self._plain_image = str(image.id)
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
        furnished._image = image_with(self._engine, self._plain_image, additions.layers)
        return furnished

    def start(self, limits: Limits) -> Container:
        with engine_faults("Docker could not start a container"):
            created = self._api.create_container(
                self._image,
                entrypoint=["bash", "-c", f"exec 2>/dev/null; {protocol.AWAIT_HELPER}"],
                user=f"{UID}:{UID}",
                hostname=HOSTNAME,
                working_dir=HOME,
                environment=self.variables(self._programs),
                stdin_open=True,  # attached, so the engine closes it if we die, and the container goes
                labels=[LABEL],
                host_config=self._host_config(limits),
                use_config_proxy=False,
            )
            try:
                return Container(self._engine, created["Id"])
            except BaseException:
                _remove(self._api, created["Id"])
                raise

    def _host_config(self, limits: Limits) -> Any:
        size = f"exec,size={limits.disk_mib}m"
        return self._api.create_host_config(
            auto_remove=True,
            network_mode="none",
            dns=["127.0.0.1"],
            dns_search=["."],
            extra_hosts={HOSTNAME: "127.0.0.1"},
            cap_drop=["MKNOD", "NET_RAW"],
            mem_limit=f"{limits.memory_mib}m",
            memswap_limit=f"{limits.memory_mib}m",
            pids_limit=limits.processes,
            ulimits=[Ulimit(name="core", soft=0, hard=0)],
            tmpfs={HOME: f"{size},uid={UID},gid={UID},mode=0755", "/tmp": f"{size},mode=1777"},
            log_config=LogConfig(type="none"),
        )

    def _remove_abandoned(self) -> None:
        """A run killed between creating and starting a container is the one case that the engine cannot see."""
        for container in self._api.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if container["Created"] < time.time() - ABANDONED_SECONDS:
                _remove(self._api, container["Id"])


class Container:
    def __init__(self, engine: Engine, identity: str) -> None:
        api = engine.api
        self._api, self._id = api, identity
        self._control = engine.stream(f"/containers/{identity}/attach?stdin=1&stdout=1&stream=1")
        self._frames = self._control.makefile("rb")
        api.start(identity)
        launcher = (
            f"umask 022; mkdir -p {shlex.join(protocol.HOME_FOLDERS)}; {protocol.FURNISH_HOME};"
            f"stty rows {protocol.ROWS} cols {protocol.COLUMNS}; exec {shlex.join(protocol.SHELL)}"
        )
        shell = api.exec_create(identity, ["sh", "-c", launcher], stdin=True, tty=True)
        self.terminal = engine.stream(f"/exec/{shell['Id']}/start", {"Tty": True}).detach()

    def send(self, data: bytes) -> None:
        self._control.sendall(data)

    def receive(self) -> bytes:
        header = self._frames.read(8)  # without a terminal, the engine frames the stream: kind, padding, length
        return self._frames.read(int.from_bytes(header[4:])) if len(header) == 8 else b""

    def uncapped_disk_bytes(self) -> int:
        with engine_faults("the Docker engine stopped answering"):
            found = self._api.containers(filters={"id": self._id}, size=True)
        return sum(container.get("SizeRw") or 0 for container in found)

    def kill(self) -> None:
        with contextlib.suppress(*ENGINE_FAULTS):
            self._api.kill(self._id)
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.kill()
        os.close(self.terminal)
        with contextlib.suppress(*ENGINE_FAULTS):
            self._api.wait(self._id, condition="removed", timeout=30)
        self._frames.close()
        self._control.close()


def _remove(api: docker.APIClient, identity: str) -> None:
    with contextlib.suppress(*ENGINE_FAULTS):
        api.remove_container(identity, force=True)

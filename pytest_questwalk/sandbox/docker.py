"""The Docker back end: one container per quest, from the learner image, where `sudo` is real."""

import contextlib
import os
import shlex
import socket
import time
from collections.abc import Iterator
from typing import Any

import docker
from docker.errors import DockerException, NotFound
from docker.types import LogConfig, Ulimit

from pytest_questwalk.sandbox import protocol
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, UID, SandboxError
from pytest_questwalk.settings import Limits

LABEL = "pytest-questwalk"
ABANDONED_SECONDS = 300
ENGINE_FAULTS = (DockerException, OSError)  # the errors of `requests` are OSErrors


@contextlib.contextmanager
def engine_faults(doing: str) -> Iterator[None]:
    try:
        yield
    except ENGINE_FAULTS as error:
        raise SandboxError(f"{doing}: {error}") from error


def connect() -> docker.DockerClient:
    with engine_faults("no Docker engine answers"):
        client = docker.from_env(max_pool_size=64)
    if not client.api.base_url.startswith(("http+docker://localhost", "http://")):
        raise SandboxError("Docker's address must be unix:// or plain tcp://; forward a remote engine's socket")
    return client


class Docker(protocol.Backend):
    name = "docker"
    has_root = True

    def __init__(self, why: str, image: str) -> None:
        self.why = why
        client = connect()
        self._api = client.api
        with engine_faults("the Docker engine does not answer"):
            try:
                self._image = str(client.images.get(image).id)
            except NotFound as error:
                raise SandboxError(f"Docker has no image {image!r}; `questwalk image` builds it") from error
            self._version = f"Docker {self._api.version()['Version']}, image {self._image[:19]}"
            self._remove_abandoned()

    @property
    def version(self) -> str:
        return self._version

    def start(self, limits: Limits) -> Container:
        with engine_faults("Docker could not start a container"):
            created = self._api.create_container(
                self._image,
                entrypoint=["bash", "-c", f"exec 2>/dev/null; {protocol.AWAIT_HELPER}"],
                user=f"{UID}:{UID}",
                hostname=HOSTNAME,
                working_dir=HOME,
                environment=protocol.ENVIRONMENT,
                stdin_open=True,  # attached, so the engine closes it if we die, and the container goes
                labels=[LABEL],
                host_config=self._host_config(limits),
                use_config_proxy=False,
            )
            try:
                return Container(self._api, created["Id"])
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
    def __init__(self, api: docker.APIClient, identity: str) -> None:
        self._api, self._id = api, identity
        self._control = _detach(api.attach_socket(identity, {"stdin": 1, "stdout": 1, "stream": 1}))
        self._frames = self._control.makefile("rb")
        api.start(identity)
        launcher = (
            f"umask 022; mkdir -p {shlex.join(protocol.HOME_FOLDERS)};"
            f"stty rows {protocol.ROWS} cols {protocol.COLUMNS}; exec {shlex.join(protocol.SHELL)}"
        )
        shell = api.exec_create(identity, ["sh", "-c", launcher], stdin=True, tty=True)
        self.terminal = _detach(api.exec_start(shell["Id"], tty=True, socket=True)).detach()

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


def _detach(stream: Any) -> socket.socket:
    """Take a hijacked connection away from the HTTP library."""
    connection = socket.socket(fileno=os.dup(stream.fileno()))
    connection.setblocking(True)
    stream._response.close()
    return connection


def _remove(api: docker.APIClient, identity: str) -> None:
    with contextlib.suppress(*ENGINE_FAULTS):
        api.remove_container(identity, force=True)

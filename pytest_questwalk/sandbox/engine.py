"""Finding a Docker or podman engine, and talking to it."""

import contextlib
import os
import re
import socket
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import msgspec
lazy import docker
lazy from docker.context import ContextAPI
lazy from docker.errors import DockerException, NotFound
lazy from docker.models.images import Image
lazy from docker.types import Ulimit

from pytest_questwalk.sandbox.protocol import SandboxError
lazy from pytest_questwalk.sandbox import podman

LABEL = "pytest-questwalk"
NO_ENGINE = "no Docker engine answers"
ANSWER_SECONDS = 60
STUCK = "the engine has stopped answering; restart it"
USER_SOCKETS = ("docker.sock", "podman/podman.sock")
SYSTEM_SOCKETS = ("/var/run/docker.sock", "/run/podman/podman.sock")


@contextlib.contextmanager
def engine_faults(doing: str) -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:  # the errors of `requests` are OSErrors
        raise SandboxError(f"{doing}: {error}") from error


def read_frame(stream: BinaryIO) -> tuple[int, bytes]:
    """Output with no terminal comes in frames, each with the number of its stream. (0, b"") at the end."""
    header = stream.read(8)
    return (header[0], stream.read(int.from_bytes(header[4:]))) if len(header) == 8 else (0, b"")


def connect() -> Engine:
    """The engine that the user's own `docker` command is set to, else the first that answers at a usual place."""
    failure = SandboxError(f"{NO_ENGINE}: none is set in DOCKER_HOST or a context, and there is no socket")
    for address in _addresses():
        try:
            return Engine(address)
        except SandboxError as error:
            failure = error
    raise failure


def _addresses() -> list[str]:
    if address := os.environ.get("DOCKER_HOST") or _context_address():
        return [address]
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    sockets = [*(Path(runtime, name) for name in USER_SOCKETS if runtime), *map(Path, SYSTEM_SOCKETS)]
    return [f"unix://{path}" for path in sockets if path.exists()]


def _context_address() -> str | None:
    name = os.environ.get("DOCKER_CONTEXT")
    if not name and not Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "contexts").exists():
        return None  # known without paying for the import
    with engine_faults("cannot read the Docker context"):
        context = ContextAPI.get_context(name)
    if not context:
        raise SandboxError(f"{NO_ENGINE}: the Docker context in use does not exist")
    return None if context.Name == "default" else context.Host


class Engine:
    def __init__(self, address: str) -> None:
        self._address = urlsplit(address)
        if self._address.scheme not in ("unix", "tcp") or os.environ.get("DOCKER_TLS_VERIFY"):
            raise SandboxError("Docker's address must be unix:// or plain tcp://; forward a remote engine's socket")
        with engine_faults(NO_ENGINE):
            self._client = docker.DockerClient(address, timeout=ANSWER_SECONDS, max_pool_size=64)
            self.api = self._client.api
            about = self.api.version()
        self.is_podman = any("podman" in part["Name"].lower() for part in about.get("Components") or ())
        self.version = f"{'podman' if self.is_podman else 'Docker'} {about['Version']}"
        self._is_stuck = False

    def create(self, image: str, host: dict[str, Any], **options: Any) -> str:
        """A container that is to run something: no network, no keyrings and no core files."""
        limits = [Ulimit(name="core", soft=0, hard=0)]
        if self.is_podman:
            limits += podman.ulimits()
            host = host | {"security_opt": self._podman_security}
        with self._in_time():
            created = self.api.create_container(
                image,
                labels=[LABEL],
                host_config=self.api.create_host_config(network_mode="none", ulimits=limits, **host),
                # Even the network "none" is slow to join, and Docker 20.10 can deadlock in it (moby issue 46661).
                network_disabled=True,
                use_config_proxy=False,
                **options,
            )
        return str(created["Id"])

    def start(self, container: str) -> None:
        with self._in_time():
            self.api.start(container)

    @contextlib.contextmanager
    def _in_time(self) -> Iterator[None]:
        """An engine that has let one request run out of time is given no more, or every page would wait as long."""
        if self._is_stuck:
            raise TimeoutError(STUCK)
        began = time.monotonic()
        try:
            yield
        except OSError as error:
            if time.monotonic() - began < ANSWER_SECONDS:
                raise
            self._is_stuck = True
            raise TimeoutError(STUCK) from error

    @cached_property
    def _podman_security(self) -> list[str]:
        return podman.security_options(self.api)

    def image(self, name: str) -> Image | None:
        with engine_faults("the Docker engine does not answer"):
            try:
                return self._client.images.get(name)
            except NotFound:
                return None

    def image_id(self, name: str) -> str | None:
        return image.id if (image := self.image(name)) else None

    def remove(self, container: str) -> None:
        """It may be gone or going already."""
        if not self._is_stuck:
            with contextlib.suppress(DockerException, OSError):
                self.api.remove_container(container, force=True)

    def run(self, image: str, argv: list[str], user: str) -> bytes:
        """What a program prints in a container of its own, with no network. Nothing if it fails."""
        container = self.create(image, {}, entrypoint=argv, user=user)
        try:
            with (
                self.stream(f"/containers/{container}/attach?stdout=1&stream=1") as output,
                output.makefile("rb") as frames,
            ):
                self.start(container)
                said = b"".join(data for _, data in iter(lambda: read_frame(frames), (0, b"")))
            return b"" if self.api.wait(container)["StatusCode"] else said
        finally:
            self.remove(container)

    def stream(self, path: str, body: object = None) -> socket.socket:
        """A request whose connection becomes a two-way stream. The library has no public way to hand one over."""
        if self._address.scheme == "unix":
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(self._address.path)
        else:
            connection = socket.create_connection((self._address.hostname, self._address.port or 2375))
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        content = msgspec.json.encode(body) if body else b""
        request = (
            f"POST /v{self.api.api_version}{path} HTTP/1.1\r\nHost: docker\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        head = b""
        with self._in_time():
            connection.settimeout(ANSWER_SECONDS)
            connection.sendall(request.encode() + content)
            while not head.endswith(b"\r\n\r\n") and (byte := connection.recv(1)):  # the stream follows at once
                head += byte
        connection.settimeout(None)
        if head.split()[1:2] not in ([b"101"], [b"200"]):
            with connection:
                size = re.search(rb"(?i)content-length: (\d+)", head)
                said = connection.recv(int(size[1]), socket.MSG_WAITALL) if size else head.partition(b"\r")[0]
            raise ConnectionError(said.decode(errors="replace").strip() or "the engine hung up")
        return connection

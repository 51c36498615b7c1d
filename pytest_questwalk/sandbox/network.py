"""The harness's side of one sandbox's network: the proxy and the package gateway, loaded on first use."""

import socket
import threading
from collections.abc import Callable, Sequence

from pytest_questwalk.sandbox.hosts import HostRules
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.packages import clients
from pytest_questwalk.sandbox.protocol import Backend
from pytest_questwalk.sandbox.traffic import Requests, Traffic, among
from pytest_questwalk.settings import Settings
lazy from pytest_questwalk.sandbox.cache import DOWNLOADS, cache_root
lazy from pytest_questwalk.sandbox.packages.downloads import Downloads
lazy from pytest_questwalk.sandbox.packages.gateway import Gateway
lazy from pytest_questwalk.sandbox.packages.index import Access
lazy from pytest_questwalk.sandbox.proxy import Proxy


class Network:
    def __init__(self, settings: Settings, backend: Backend, ask_new_sandbox: Callable[[Sequence[str]], str]) -> None:
        self._settings, self._backend, self._ask_new_sandbox = settings, backend, ask_new_sandbox
        self._rules = HostRules(settings.allow_hosts, internet=settings.allow_internet)
        self._gateway: Gateway | None = None
        self._opening = threading.Lock()
        self.traffic = Traffic()
        self.ports = {clients.PROXY_PORT, *self._rules.forwarded_ports}
        """Where connections inside the sandbox are carried out to `serve`."""

    @property
    def was_used(self) -> bool:
        return self.traffic.reached_a_host or self.traffic.reached_an_index

    def serve(self, connection: socket.socket, port: int) -> None:
        with among(self.traffic.connections):
            with self._opening:
                self._gateway = self._gateway or self._open_gateway()
            Proxy(self._rules, self.traffic, self._gateway.serve).serve(connection, port)

    def begin_command(self, command: str) -> list[str]:
        """Returns the scripts to run first, for the package clients that the command names."""
        self.traffic.latest = Requests()
        return clients.preparations(command)

    def describe(self, outcome: Outcome) -> None:
        """Add what became of the command's requests."""
        requests = self.traffic.latest
        outcome.refused, outcome.network_error = list(dict.fromkeys(requests.refused)), requests.network_error
        outcome.wanted_packages, outcome.outage = requests.wanted_packages, requests.outage
        if self._gateway and outcome.exit_code != 0 and not (requests.wanted_packages or requests.outage):
            outcome.unknown_packages = self._gateway.unknown_packages(outcome.output)

    def _open_gateway(self) -> Gateway:
        settings = self._settings
        folder = cache_root() / DOWNLOADS
        downloads = Downloads(folder, settings.package_credentials, settings.limits.disk_mib << 20)
        folders = (self._backend.project_folder, self._backend.package_folder)
        access = Access(settings.packages, self._rules, downloads, self._ask_new_sandbox, *folders)
        return Gateway(access, self.traffic)

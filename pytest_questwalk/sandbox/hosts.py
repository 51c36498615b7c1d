"""Which hosts, ports and addresses a sandbox may reach."""

import ipaddress
import re
import socket
from collections.abc import Iterable

from pytest_questwalk.errors import QuestwalkError

WEB_PORTS = (80, 443)
AUTHORITY = re.compile(
    r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)\.?)(?::(?P<port>\d{1,5}))?"
)
NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
LOCAL_NAMES = ("localhost", "127.0.0.1")

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def split_authority(text: str) -> tuple[str, int | None] | None:
    """`host` or `host:port` as its parts; None if it is neither."""
    match = AUTHORITY.fullmatch(text.lower())
    if not match or (match["port"] and not 0 < int(match["port"]) < 1 << 16):
        return None
    return match["ipv6"] or match["name"], int(match["port"]) if match["port"] else None


class HostRules:
    """`name` allows its web ports, at public addresses. `name:port` allows that port, at private ones too."""

    def __init__(self, entries: Iterable[str], *, internet: bool = False) -> None:
        """`internet` allows every name and port, at public addresses."""
        self._internet = internet
        self._allowed: set[tuple[str, int | None]] = set()
        for entry in entries:
            if not (parts := split_authority(entry.strip())):
                raise QuestwalkError(
                    f"cannot allow {entry!r}: give a host as NAME or NAME:PORT, with no scheme or path"
                )
            self._allowed.add(parts)
        # Programs do not ask a proxy for localhost, so these ports are opened inside the sandbox itself.
        self.forwarded_ports = {port: host for host, port in self._allowed if host in LOCAL_NAMES and port}

    @property
    def allows_any(self) -> bool:
        return self._internet or bool(self._allowed)

    def lists(self, host: str, port: int) -> bool:
        return self._internet or self.names_port(host, port) or (port in WEB_PORTS and (host, None) in self._allowed)

    def is_whole_port(self, host: str, port: int) -> bool:
        """Whether anything may be said there, to any site that shares the address."""
        return self._internet or self.names_port(host, port)

    def names_port(self, host: str, port: int) -> bool:
        return (host, port) in self._allowed

    def addresses(self, host: str, port: int) -> list[str]:
        """Where to connect; none if refused. A name that is not listed is not resolved."""
        if not self.lists(host, port):
            return []
        found = dict.fromkeys(str(row[4][0]) for row in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        return [address for address in found if may_connect(address, exact=self.names_port(host, port))]

    def entry_for(self, host: str, port: int) -> str:
        """What the user would have to allow."""
        enough = port in WEB_PORTS and not self.lists(host, port)
        name = f"[{host}]" if ":" in host else host
        return name if enough else f"{name}:{port}"


def may_connect(text: str, *, exact: bool) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in NAT64 else None
        address = address.ipv4_mapped or translated or address
    if address.is_link_local or address.is_multicast or address.is_unspecified:
        return False
    return exact or (address.is_global and not _is_own(address))


def _is_own(address: Address) -> bool:
    """Only an address of this machine can be bound. Nothing is sent."""
    try:
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True

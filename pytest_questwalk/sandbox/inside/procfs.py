"""Reading /proc, where a process may go at any moment, and what it shows of the network."""

from __future__ import annotations

import contextlib
import os

LISTENING = "0A"


def read(path: str) -> str:
    """Empty for a process that has gone, or that belongs to root."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def status(folder: str) -> list[str]:
    """The fields of `stat` from the state on: field N of proc(5) is at N - 3."""
    return read(f"{folder}/stat").rpartition(")")[2].split()


def descriptors(pid: int) -> dict[str, str]:
    links = {}
    for descriptor in names(f"/proc/{pid}/fd"):
        with contextlib.suppress(OSError):
            links[descriptor] = os.readlink(f"/proc/{pid}/fd/{descriptor}")
    return links


def listeners() -> dict[str, int]:
    """The port of each listening socket, by the name that a descriptor's link gives it."""
    rows = (line.split() for table in ("tcp", "tcp6") for line in read(f"/proc/net/{table}").splitlines()[1:])
    return {f"socket:[{row[9]}]": int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == LISTENING}


def ports() -> list[int]:
    return sorted(set(listeners().values()))


def network_counters() -> dict[str, int]:
    """Packets with no route, name look-ups that nobody answered, and connections refused on loopback."""
    rows = [line.split() for line in read("/proc/net/snmp").splitlines()]
    counters = {}
    for index in range(0, len(rows) - 1, 2):
        for column, name in enumerate(rows[index]):
            counters[rows[index][0] + name] = rows[index + 1][column]
    return {
        "outbound": int(counters.get("Ip:OutNoRoutes", 0)) + int(counters.get("Udp:NoPorts", 0)),
        "unanswered": int(counters.get("Tcp:AttemptFails", 0)),
    }

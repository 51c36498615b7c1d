"""Reading /proc, where a process may go at any moment, and what it shows of the network."""

from __future__ import annotations

import os

LISTENING = "0A"


def read(path: str) -> str:
    """Empty for a process that has gone, or that belongs to root."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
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
        try:
            links[descriptor] = os.readlink(f"/proc/{pid}/fd/{descriptor}")
        except OSError:
            continue
    return links


def tcp_in_use() -> dict[str, str]:
    """How many sockets listen or are connected, by the name of their table."""
    rows = (line.split() for name in ("sockstat", "sockstat6") for line in read(f"/proc/net/{name}").splitlines())
    return {"tcp": "?", "tcp6": "?"} | {row[0][:-1].lower(): row[2] for row in rows if row[0] in ("TCP:", "TCP6:")}


def listeners() -> dict[str, int]:
    """The port of each listening socket, by the name that a descriptor's link gives it.

    For each table the kernel goes through the whole machine's connections, which takes milliseconds.
    """
    tables = (read(f"/proc/net/{name}") for name, count in tcp_in_use().items() if count != "0")
    rows = (line.split() for table in tables for line in table.splitlines()[1:])
    return {f"socket:[{row[9]}]": int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == LISTENING}


def ports() -> list[int]:
    return sorted(set(listeners().values()))


def network_counters() -> dict[str, int]:
    """Packets with no route, name look-ups that nobody answered, and connections refused on loopback."""
    table = read("/proc/net/snmp").splitlines()

    def counter(protocol: str, name: str) -> int:
        rows = [line.split() for line in table if line.startswith(protocol)]
        return int(rows[1][rows[0].index(name)]) if rows else 0

    return {
        "outbound": counter("Ip:", "OutNoRoutes") + counter("Udp:", "NoPorts"),
        "unanswered": counter("Tcp:", "AttemptFails"),
    }

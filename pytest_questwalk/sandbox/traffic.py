"""What became of a sandbox's requests to the outside."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(slots=True)
class Requests:
    """Those of one command. `Outcome` explains the fields."""

    refused: list[str] = field(default_factory=list)
    network_error: str = ""
    wanted_packages: bool = False
    outage: str = ""


class Traffic:
    """Written by the thread of each connection."""

    def __init__(self) -> None:
        self.latest = Requests()
        self.reached_a_host = self.reached_an_index = False
        self.connections: set[int] = set()
        """The threads that carry a connection now."""
        self.downloads: set[int] = set()
        """Those of them that serve a package."""


@contextlib.contextmanager
def among(threads: set[int]) -> Iterator[None]:
    threads.add(threading.get_ident())
    try:
        yield
    finally:
        threads.discard(threading.get_ident())

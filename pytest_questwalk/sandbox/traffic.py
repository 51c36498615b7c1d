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
        self._downloaders: set[int] = set()

    @property
    def is_downloading(self) -> bool:
        return bool(self._downloaders)

    @contextlib.contextmanager
    def downloading(self) -> Iterator[None]:
        self._downloaders.add(threading.get_ident())
        try:
            yield
        finally:
            self._downloaders.discard(threading.get_ident())

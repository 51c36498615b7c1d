"""What every kind of package index has in common."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, ClassVar
from urllib.parse import urlsplit

from pytest_questwalk.sandbox.hosts import HostRules
from pytest_questwalk.sandbox.packages.downloads import Downloads, OutageError, Source

CLIENT_SECONDS = 60
WEB_ADDRESS = re.compile(r"https?://[^\s,|)'\"]+")
_asking = threading.Lock()

type Content = bytes | IO[bytes] | None


class ShutError(Exception):
    """Packages are off, and the index's host is not allowed either."""


@dataclass(frozen=True)
class Access:
    """What one sandbox may download."""

    packages: bool
    rules: HostRules
    downloads: Downloads
    ask_new_sandbox: Callable[[Sequence[str]], str]
    project_folder: Path | None
    """The project under test, packed. It hides the published releases of its name."""
    package_folder: Path | None
    """What the project needs. Both folders are served even with packages off."""


class Index:
    """Pages name packages and files. Only the host's settings and an index's own links say where those are."""

    client: ClassVar[str]
    complaint: ClassVar[re.Pattern[str]]
    """How the client says that something does not exist. The groups hold its name."""

    def __init__(self, access: Access) -> None:
        self.access, self.downloads = access, access.downloads
        self.was_asked = False

    def configured(self) -> list[Source]:
        """Where the host's own client downloads from."""
        raise NotImplementedError

    def get(self, path: str, accept: str) -> Content:
        """None if there is no such thing."""
        raise NotImplementedError

    def content_type(self, path: str) -> str:
        return "application/octet-stream"

    def unknown(self, output: str) -> Iterable[str]:
        """Of what a client complains about in this output, what the index says does not exist."""
        return ("".join(found.groups("")) for found in self.complaint.finditer(output))

    def sources(self) -> list[Source]:
        """Those that this sandbox may use; never none."""
        if not self.access.packages and not self.access.rules.allows_any:
            raise ShutError
        sources = self.configured()
        if not self.access.packages and not (sources := [each for each in sources if self._is_allowed(each.url)]):
            raise ShutError
        if not sources:
            raise OutageError(f"{self.client} on this machine is set to no index that the gateway can use")
        self.was_asked = True
        return sources

    def ask_client(self, *arguments: str) -> str:
        """Where the host lacks the client, the sandbox's own knows the default."""
        return ask_host(self.client, *arguments) or self.access.ask_new_sandbox((self.client, *arguments))

    def _is_allowed(self, url: str) -> bool:
        parts = urlsplit(url)
        try:
            port = parts.port or (443 if parts.scheme == "https" else 80)
            return bool(parts.hostname and self.access.rules.addresses(parts.hostname, port))
        except OSError as error:
            raise OutageError(f"{parts.hostname} could not be reached ({error.strerror})") from error


class Mirror(Index):
    """An index whose answers hold no addresses, so they are passed on as they are."""

    files: ClassVar[re.Pattern[str]]
    listings: ClassVar[re.Pattern[str]]

    def get(self, path: str, accept: str) -> Content:
        found = (self.fetch(source, path) for source in self.sources())
        return next((content for content in found if content is not None), None)

    def fetch(self, source: Source, path: str) -> Content:
        if self.files.fullmatch(path):
            return self.downloads.file(source, source.at(path))
        listing = self.downloads.listing(source, source.at(path)) if self.listings.fullmatch(path) else None
        return listing.body if listing else None


def ask_host(program: str, *arguments: str) -> str:
    """What one of the host's clients prints; empty if there is none."""
    variables = frozenset(item for item in os.environ.items() if not item[0].startswith("PYTEST_"))
    with _asking:
        return _ask_host(program, arguments, variables)


@cache
def _ask_host(program: str, arguments: tuple[str, ...], variables: frozenset[tuple[str, str]]) -> str:
    found = shutil.which(program, path=Path(sys.executable).parent) or shutil.which(program)
    if not found:
        return ""
    try:
        # Clients read settings from their folder, and no walked tree may have a say.
        done = subprocess.run(
            [found, *arguments], cwd="/", env=dict(variables), capture_output=True, text=True, timeout=CLIENT_SECONDS
        )
    except OSError, subprocess.TimeoutExpired:
        return ""
    return "" if done.returncode else done.stdout

"""Fetching from an index on the host's behalf, through a cache on disk."""

import base64
import contextlib
import hashlib
import logging
import netrc
import os
import ssl
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

lazy import httpx2
lazy import stamina

LISTING_SECONDS = 600
PATIENCE_SECONDS = 30
ABSENT = (404, 410)
UNAUTHORISED = (401, 403, 407)

logging.getLogger("stamina").addHandler(logging.NullHandler())  # a retry is no news for the user's terminal


class OutageError(Exception):
    """An index gave no usable answer. The text reaches the page, so it holds no credential."""


class BusyError(OutageError):
    """An outage that may pass in a moment."""


@dataclass(frozen=True)
class Source:
    """An index as the host's client is set to use it."""

    url: str
    proxy: str = ""
    certificates: str = ""
    authorization: str = ""

    def at(self, path: str) -> str:
        return f"{self.url.rstrip('/')}/{path}"


@dataclass(frozen=True)
class Listing:
    url: str
    """Where it was found, after redirects."""
    body: bytes


@dataclass(frozen=True)
class Downloads:
    """Both calls give None for what the index says does not exist, and raise `OutageError` for any other failure."""

    folder: Path
    credentials: bool
    max_bytes: int

    def file(self, source: Source, url: str) -> IO[bytes] | None:
        """Something that never changes once it is published. The caller closes it."""
        path = self._path(source, url, "")
        with contextlib.suppress(OSError):
            os.utime(path)  # the cache drops what was used longest ago
            return path.open("rb")
        return self._fetch(source, url, "", path)

    def listing(self, source: Source, url: str, accept: str = "*/*") -> Listing | None:
        """Something that changes with each release."""
        path = self._path(source, url, accept)
        try:
            kept = path.open("rb") if time.time() - path.stat().st_mtime < LISTING_SECONDS else None
        except OSError:
            kept = None
        if not (file := kept or self._fetch(source, url, accept, path)):
            return None
        with file:
            return Listing(file.readline().decode().strip(), file.read())

    def _path(self, source: Source, url: str, accept: str) -> Path:
        """What credentials unlocked is kept from a run that has none."""
        key = repr((without_credentials(url), accept, self._authorization(source, url)))
        return self.folder / hashlib.sha256(key.encode()).hexdigest()

    def _fetch(self, source: Source, url: str, accept: str, path: Path) -> IO[bytes] | None:
        """A listing, which has `accept`, is stored after a line that holds its address."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            for attempt in stamina.retry_context(on=BusyError, attempts=3, timeout=PATIENCE_SECONDS, wait_max=0.5):
                with attempt, self._response(source, url, accept) as response:
                    if response.status_code not in ABSENT:
                        return self._store(response, f"{response.url}\n" if accept else "", path)
        except OSError as error:
            raise OutageError(f"a download from {host_of(url)} could not be made: {error.strerror}") from error
        return None

    @contextlib.contextmanager
    def _response(self, source: Source, url: str, accept: str) -> Iterator[httpx2.Response]:
        headers = {"Accept": accept} if accept else {"Accept-Encoding": "identity"}
        if authorization := self._authorization(source, url):
            headers["Authorization"] = authorization
        try:
            client = _client(self._proxy(source, url), source.certificates)
            with client.stream("GET", without_credentials(url), headers=headers) as response:
                status = response.status_code
                if status != 200 and status not in ABSENT:
                    hint = "; if it needs your credentials, set package-credentials = true"
                    said = f"{host_of(url)} answered {status}{hint * (status in UNAUTHORISED and not self.credentials)}"
                    raise (BusyError if status == 429 or status >= 500 else OutageError)(said)
                yield response
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise BusyError(f"{host_of(url)} could not be reached ({type(error).__name__})") from error

    def _store(self, response: httpx2.Response, heading: str, path: Path) -> IO[bytes]:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete_on_close=False) as draft:
            draft.write(heading.encode())
            # Some servers label an archive as compressed in transit; its checksum is of the bytes as sent.
            for chunk in response.iter_bytes() if heading else response.iter_raw():
                draft.write(chunk)
                if draft.tell() > self.max_bytes:
                    raise OutageError(f"a download is larger than the sandbox's disk of {self.max_bytes >> 20} MiB")
            draft.flush()
            stored = Path(draft.name).open("rb")  # noqa: SIM115 - the caller closes it
            Path(draft.name).replace(path)
        return stored

    def _authorization(self, source: Source, url: str) -> str:
        """An index's credentials go to that index alone, not to the hosts that it links to."""
        index = urlsplit(source.url)
        if not self.credentials or (index.scheme, host_of(source.url)) != (urlsplit(url).scheme, host_of(url)):
            return ""
        if index.username:
            return basic(unquote(index.username), unquote(index.password or ""))
        return source.authorization or _from_netrc(index.hostname or "")

    def _proxy(self, source: Source, url: str) -> str:
        if urllib.request.proxy_bypass(host_of(url)):
            return ""
        usual = urllib.request.getproxies()
        proxy = source.proxy or usual.get(urlsplit(url).scheme) or usual.get("all", "")
        proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
        return proxy if self.credentials else without_credentials(proxy)


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]


def without_credentials(url: str) -> str:
    return urlsplit(url)._replace(netloc=host_of(url)).geturl()


def basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def _from_netrc(host: str) -> str:
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc(os.environ.get("NETRC")).authenticators(host):
            return basic(entry[0], entry[2])
    return ""


@cache
def _client(proxy: str, certificates: str) -> httpx2.Client:
    trusted = ssl.create_default_context(cafile=certificates) if certificates else True
    transport = httpx2.HTTPTransport(verify=trusted, proxy=proxy or None)
    return httpx2.Client(
        transport=transport, follow_redirects=True, timeout=httpx2.Timeout(PATIENCE_SECONDS, pool=None)
    )

"""Python's simple index, for pip, uv and pipx: all of the host's indexes as one."""

import ast
import contextlib
import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from typing import override
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from pytest_questwalk.sandbox.packages.downloads import OutageError, Source
from pytest_questwalk.sandbox.packages.index import WEB_ADDRESS, Access, Content, Index, ShutError, ask_host

PATH = re.compile(r"simple/(?P<name>[A-Za-z0-9][\w.-]*)(?:/(?P<file>[^/]*))?", re.ASCII)
FILE_NAME = re.compile(r"(?P<name>.+?)-(?P<version>\d[^-]*?)(?:-.+\.whl|\.tar\.\w+|\.zip)")
SETTING = re.compile(r"^(global|install|:env:)\.([\w-]+)=(.*)", re.MULTILINE)
SECTIONS = ("global", "install", ":env:")
ACCEPT = "application/vnd.pypi.simple.v1+html, text/html;q=0.5"


@dataclass(frozen=True)
class Link:
    source: Source
    url: str
    checksum: str = ""
    attributes: str = ""

    @property
    def file(self) -> str:
        return unquote(urlsplit(self.url).path.rpartition("/")[2])


@dataclass(frozen=True)
class Flat(Source):
    """One folder or page for all packages, as pip's `find-links` names."""


class PythonIndex(Index):
    client = "pip"
    complaint = re.compile(r"(?:No matching distribution found for|there is no version of)\s+(\S+)")

    def __init__(self, access: Access) -> None:
        super().__init__(access)
        self._links: dict[str, dict[str, Link]] = {}

    @override
    def configured(self) -> list[Source]:
        found = sorted(SETTING.findall(ask_host("pip", "config", "list")), key=lambda row: SECTIONS.index(row[0]))
        settings: dict[str, str] = {key: ast.literal_eval(value) for _, key, value in found}
        main = settings.get("index-url") or os.environ.get("UV_DEFAULT_INDEX") or os.environ.get("UV_INDEX_URL")
        indexes = []
        if settings.get("no-index", "").lower() not in ("1", "true", "yes", "on"):
            indexes = ([main] if main else self._default()) + settings.get("extra-index-url", "").split()
        route = (settings.get("proxy", ""), settings.get("cert", ""))
        flat = [Flat(_as_url(place), *route) for place in settings.get("find-links", "").split()]
        return [*(Source(_as_url(place), *route) for place in indexes), *flat]

    @override
    def get(self, path: str, accept: str) -> Content:
        if not (asked := PATH.fullmatch(path)):
            return None
        name, file = canonicalize_name(asked["name"]), unquote(asked["file"] or "")
        links = self._links.get(name) or self._find(name)
        if not file:
            return _page(links) if links else None
        if not (link := links.get(file.removesuffix(".metadata"))):
            return None
        url = link.url + file.removeprefix(link.file)
        if not url.startswith("file:"):
            return self.downloads.file(link.source, url)
        return Path.from_uri(url).open("rb") if Path.from_uri(url).is_file() else None

    @override
    def content_type(self, path: str) -> str:
        asked = PATH.fullmatch(path)
        return "text/html; charset=utf-8" if asked and not asked["file"] else super().content_type(path)

    @override
    def unknown(self, output: str) -> Iterator[str]:
        spelt = canonicalize_name(output)
        yield from (name for name, links in self._links.items() if not links and name in spelt)
        for text in super().unknown(output):
            # The same complaint is made of a release that exists, but not for this Python or this system.
            with contextlib.suppress(InvalidRequirement):
                wanted = Requirement(text.rstrip(",.;"))
                files = map(FILE_NAME.fullmatch, self._links.get(canonicalize_name(wanted.name), ()))
                versions = {file["version"] for file in files if file}
                if versions and not any(wanted.specifier.contains(each, prereleases=True) for each in versions):
                    yield str(wanted)

    def _default(self) -> list[str]:
        return WEB_ADDRESS.findall(self.ask_client("download", "--help").partition("--index-url <url>")[2])[:1]

    def _find(self, name: str) -> dict[str, Link]:
        """Only what the indexes list is remembered, as evidence of what exists."""
        if own := self._packed(self.access.project_folder, name):
            return own
        kept = self._packed(self.access.package_folder, name)
        try:
            listed = [link for source in self.sources() for link in self._listed(source, name)]
        except ShutError:
            if not kept:
                raise
            return kept
        self._links[name] = {link.file: link for link in reversed(listed)} | kept
        return self._links[name]

    def _packed(self, folder: Path | None, name: str) -> dict[str, Link]:
        return {link.file: link for link in self._listed(Flat(folder.as_uri()), name)} if folder else {}

    def _listed(self, source: Source, name: str) -> Iterator[Link]:
        if not isinstance(source, Flat):
            yield from self._read(source, source.at(f"{name}/"))
            return
        for link in self._read(source, source.url):
            if (file := FILE_NAME.fullmatch(link.file)) and canonicalize_name(file["name"]) == name:
                yield link

    def _read(self, source: Source, url: str) -> list[Link]:
        if not url.startswith("file:"):
            listing = self.downloads.listing(source, url, ACCEPT)
            links = Anchors(source, listing.url, listing.body).links if listing else []
            return [link for link in links if WEB_ADDRESS.match(link.url)]
        place = Path.from_uri(url)
        page = place if isinstance(source, Flat) else place / "index.html"
        try:
            if page.is_dir():
                return [Link(source, file.as_uri()) for file in sorted(page.iterdir())]
            return Anchors(source, url, page.read_bytes()).links if page.exists() else []
        except OSError as error:
            raise OutageError(f"an index on this machine cannot be read: {error.strerror}") from error


class Anchors(HTMLParser):
    def __init__(self, source: Source, url: str, page: bytes) -> None:
        super().__init__()
        self._source, self._base = source, url
        self.links: list[Link] = []
        self.feed(page.decode(errors="replace"))

    @override
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        address = urljoin(self._base, dict(attrs).get("href") or "")
        if tag == "base":
            self._base = address
        elif tag == "a":
            data = [f' {key}="{html.escape(value or "")}"' for key, value in attrs if key.startswith("data-")]
            self.links.append(Link(self._source, *urldefrag(address), "".join(data)))


def _as_url(place: str) -> str:
    return place if re.match("https?:|file:", place) else Path(place).expanduser().absolute().as_uri()


def _page(links: dict[str, Link]) -> bytes:
    anchors = (
        f'<a href="./{quote(file)}#{html.escape(link.checksum)}"{link.attributes}>{html.escape(file)}</a>\n'
        for file, link in links.items()
    )
    return f"<!DOCTYPE html>\n<html><body>\n{''.join(anchors)}</body></html>\n".encode()

"""npm's registry, for npm, npx, pnpm and Yarn 1."""

import base64
import hashlib
import json
import os
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, override
from urllib.parse import unquote

from pytest_questwalk.sandbox.packages.clients import GATEWAY
from pytest_questwalk.sandbox.packages.downloads import Source, basic, without_credentials
from pytest_questwalk.sandbox.packages.index import WEB_ADDRESS, Access, Content, Index, ShutError

PATH = re.compile(r"(?P<name>(?:(?P<scope>@[\w.~-]+)/)?\w[\w.~-]*)(?:/-/(?P<file>[\w.+~-]+))?", re.ASCII)
TARBALL = re.compile(rb'"tarball"\s*:\s*("[^"]*")')
BRIEF, FULL = "application/vnd.npm.install-v1+json", "application/json"


@dataclass(frozen=True)
class Registry(Source):
    scope: str = ""


class NpmIndex(Index):
    client = "npm"
    complaint = re.compile(r"No matching version found for (\S*[^\s.])")

    def __init__(self, access: Access) -> None:
        super().__init__(access)
        self._tarballs: dict[str, str] = {}
        self._published: dict[str, bool] = {}

    @override
    def configured(self) -> list[Source]:
        settings = json.loads(self.ask_client("config", "list", "--json") or "{}")
        route = (settings.get("https-proxy") or settings.get("proxy") or "", settings.get("cafile") or "")
        secrets = _secrets() if self.downloads.credentials else {}
        return [
            Registry(url, *route, _authorization(url, secrets), key.rpartition(":")[0])
            for key, url in settings.items()
            if re.fullmatch("(@.+:)?registry", key) and WEB_ADDRESS.match(url)
        ]

    @override
    def get(self, path: str, accept: str) -> Content:
        if not (asked := PATH.fullmatch(unquote(path))):
            return None
        name, file = asked["name"], asked["file"]
        if own := _packed(self.access.project_folder).get(name):
            return _from_folder(name, file, own)
        try:
            source = self._registry(asked["scope"] or "")
        except ShutError:
            if not (kept := _packed(self.access.package_folder).get(name)):
                raise
            return _from_folder(name, file, kept)
        if not file:
            return self._releases(source, name, BRIEF if BRIEF in accept else FULL)
        if asked[0] not in self._tarballs:  # a lock file lets npm skip the listing
            self._releases(source, name, BRIEF)
        return self.downloads.file(source, url) if (url := self._tarballs.get(asked[0])) else None

    @override
    def content_type(self, path: str) -> str:
        return super().content_type(path) if "/-/" in path else FULL

    @override
    def unknown(self, output: str) -> Iterator[str]:
        yield from (name for name, exists in self._published.items() if not exists and name in output)
        yield from (wanted for wanted in super().unknown(output) if self._published.get(wanted.rpartition("@")[0]))

    def _registry(self, scope: str) -> Source:
        by_scope = {source.scope: source for source in self.sources() if isinstance(source, Registry)}
        if not (source := by_scope.get(scope) or by_scope.get("")):
            raise ShutError
        return source

    def _releases(self, source: Source, name: str, accept: str) -> bytes | None:
        def through_gateway(found: re.Match[bytes]) -> bytes:
            url = json.loads(found[1])
            path = f"{name}/-/{unquote(url.partition('?')[0].rpartition('/')[2])}"
            self._tarballs[path] = url
            return b'"tarball":' + json.dumps(f"{GATEWAY}/npm/{path}").encode()

        listing = self.downloads.listing(source, source.at(name.replace("/", "%2f")), accept)
        self._published[name] = listing is not None
        return TARBALL.sub(through_gateway, listing.body) if listing else None


@cache
def _packed(folder: Path | None) -> dict[str, dict[Path, dict[str, Any]]]:
    """The manifest of each tarball in the folder, by the package's name."""
    packages: dict[str, dict[Path, dict[str, Any]]] = {}
    for path in sorted(folder.glob("*.tgz")) if folder else ():
        with tarfile.open(path) as archive:
            member = next(each for each in archive if each.name.partition("/")[2] == "package.json")
            manifest = json.load(file) if (file := archive.extractfile(member)) else {}
        packages.setdefault(manifest["name"], {})[path] = manifest
    return packages


def _from_folder(name: str, file: str | None, kept: dict[Path, dict[str, Any]]) -> Content:
    if file:
        return next((path.open("rb") for path in kept if path.name == file), None)
    versions = {}
    for path, manifest in kept.items():
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(path.read_bytes()).digest()).decode()
        dist = {"tarball": f"{GATEWAY}/npm/{name}/-/{path.name}", "integrity": integrity}
        versions[manifest["version"]] = manifest | {"dist": dist}
    return json.dumps({"name": name, "dist-tags": {"latest": [*versions][-1]}, "versions": versions}).encode()


def _secrets() -> dict[str, str]:
    """npm will not print these, so they are read from the user's .npmrc."""
    named = os.environ.get("npm_config_userconfig") or os.environ.get("NPM_CONFIG_USERCONFIG")  # noqa: SIM112
    path = Path(named or Path.home() / ".npmrc")
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.is_file() else []
    pairs = (line.partition("=") for line in lines)
    return {key.strip(): os.path.expandvars(value.strip().strip("\"'")) for key, _, value in pairs}


def _authorization(url: str, secrets: dict[str, str]) -> str:
    """As npm does, take the entry for the longest start of the registry's address."""
    place = without_credentials(url).partition(":")[2].rstrip("/")
    while place.strip("/"):
        for start in (f"{place}/:", f"{place}:"):
            if token := secrets.get(f"{start}_authToken"):
                return f"Bearer {token}"
            if pair := secrets.get(f"{start}_auth"):
                return f"Basic {pair}"
            if password := secrets.get(f"{start}_password"):
                return basic(secrets.get(f"{start}username", ""), base64.b64decode(password).decode())
        place = place.rpartition("/")[0]
    return ""

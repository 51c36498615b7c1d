"""cargo's sparse registry."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any, override

import msgspec

from pytest_questwalk.sandbox.packages.clients import GATEWAY
from pytest_questwalk.sandbox.packages.downloads import OutageError, Source
from pytest_questwalk.sandbox.packages.index import Content, Mirror

CRATE = re.compile(r"crates/(?P<crate>[\w-]+)/(?P<version>[\w.+-]+)/(?P<checksum>\w+)/(?P<prefix>[\w/-]+)", re.ASCII)
OUR_CONFIG = json.dumps({"dl": GATEWAY + "/cargo/crates/{crate}/{version}/{sha256-checksum}/{prefix}"}).encode()
# cargo prints its default registry only when it fails to reach it, as it does in a new sandbox.
ASK_DEFAULT = ("sh", "-c", "cargo install --config net.retry=0 any 2>&1; true")


class Config(msgspec.Struct):
    dl: str


class CargoIndex(Mirror):
    client = "cargo"
    complaint = re.compile(r"(?:package named|could not find|the crate) `([\w-]+)` (?:found|in registry|could not be)")
    files = CRATE
    listings = re.compile(r"(?:[12]|3/\w|[\w-]{2}/[\w-]{2})/[\w-]+", re.ASCII)

    @override
    def configured(self) -> list[Source]:
        if replacement := _replacement():
            return [Source(replacement.removeprefix("sparse+"))] if replacement.startswith("sparse+") else []
        named = re.search(r"(https://\S+/)config\.json", self.access.ask_new_sandbox(ASK_DEFAULT))
        return [Source(named[1])] if named else []

    @override
    def fetch(self, source: Source, path: str) -> Content:
        if path == "config.json":
            return OUR_CONFIG
        if not (crate := CRATE.fullmatch(path)):
            return super().fetch(source, path)
        listing = self.downloads.listing(source, source.at("config.json"))
        try:
            address = msgspec.json.decode(listing.body if listing else b"", type=Config).dl
        except msgspec.DecodeError as error:
            raise OutageError("cargo's registry does not say where its downloads are") from error
        values = crate.groupdict() | {"lowerprefix": crate["prefix"].lower(), "sha256-checksum": crate["checksum"]}
        template = address if "{" in address else address + "/{crate}/{version}/download"
        return self.downloads.file(source, re.sub(r"\{([\w-]+)\}", lambda mark: values.get(mark[1], ""), template))


def _replacement() -> str:
    """The registry that the user's own settings put in place of the default one."""
    path = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo", "config.toml")
    try:
        settings: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise OutageError("cargo's config.toml on this machine cannot be read") from error
    sources, registries = settings.get("source", {}), settings.get("registries", {})
    if not (name := sources.get("crates-io", {}).get("replace-with")):
        return ""
    return str(sources.get(name, {}).get("registry") or registries.get(name, {}).get("index") or name)

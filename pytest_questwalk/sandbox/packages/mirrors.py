"""The indexes of apt, gem and go."""

import os
import re
from collections.abc import Iterator
from typing import override

from pytest_questwalk.sandbox.packages.downloads import Source
from pytest_questwalk.sandbox.packages.index import WEB_ADDRESS, Content, Mirror, ask_host


class AptIndex(Mirror):
    """The image's own archives, since the host may run another system; through the host's apt proxy."""

    client = "apt"
    complaint = re.compile(
        r"Unable to locate package (?P<name>\S+)|Version '(?P<version>[^\s']+)' for '(?P<of>[^\s']+)' was"
    )
    files = re.compile(r".+\.u?deb|.+/by-hash/\w+/\w+")
    listings = re.compile(r".+")

    @override
    def configured(self) -> list[Source]:
        wanted = self.access.ask_new_sandbox(("apt-get", "--print-uris", "update"))
        proxy = "".join(WEB_ADDRESS.findall(ask_host("apt-config", "shell", "proxy", "Acquire::http::Proxy")))
        return [Source(url, proxy) for url in sorted({*re.findall(r"'(http://\S+?/)dists/", wanted)})]

    @override
    def unknown(self, output: str) -> Iterator[str]:
        return (found["name"] or f"{found['of']}={found['version']}" for found in self.complaint.finditer(output))

    def holds(self, url: str) -> bool:
        return any(url.startswith(source.url) for source in self.sources())

    @override
    def get(self, path: str, accept: str) -> Content:
        """apt asks as it would ask a proxy, so `path` is a whole address."""
        source = next((source for source in self.sources() if path.startswith(source.url)), None)
        return self.fetch(source, path.removeprefix(source.url)) if source else None


class GemIndex(Mirror):
    client = "gem"
    complaint = re.compile(r"Could not find (?:a valid )?gem '([^'\s]+)[^\n]{0,200} in (?:any|rubygems) repository")
    files = re.compile(r"gems/[^/]+\.gem|quick/Marshal[\d.]+/[^/]+\.rz")
    listings = re.compile(r"versions|info/[^/]+|\w*specs[\d.]+\.gz")

    @override
    def configured(self) -> list[Source]:
        return [Source(url) for url in WEB_ADDRESS.findall(self.ask_client("sources"))]


class GoIndex(Mirror):
    client = "go"
    complaint = re.compile(r"\b(\S{1,300}): reading http://127\.0\.0\.1:\d+/go/\S+ 404")
    files = re.compile(r".+/@v/v\d[^/]*\.(?:mod|zip)|sumdb/[^/]+/tile/.+")
    listings = re.compile(r".+/@(?:latest|v/list|v/[^/]+\.info)|sumdb/.+")

    @override
    def configured(self) -> list[Source]:
        setting = os.environ.get("GOPROXY") or self.ask_client("env", "GOPROXY")  # the host may lack go itself
        return [Source(url) for url in WEB_ADDRESS.findall(setting)]

"""`videos/manifest.json`: which films a folder holds, and of which run."""

import hashlib
from pathlib import Path
from typing import Literal

from msgspec import Struct

from pytest_questwalk.files import read_json
from pytest_questwalk.outputs import check_output

SCHEMA_VERSION = "1.0.0"
VIDEOS = "videos"
MANIFEST = "manifest.json"
OUR_RECORD = rb'\{\s*"schema_version": "1\.0\.0",\s*"(?:run|items|uploads)"'
"""The start of the manifest, of the upload plan and of the list of uploads."""


class Chapter(Struct):
    start: float
    label: str


class Video(Struct, kw_only=True):
    page: str
    file: str
    sha256: str
    bytes: int
    duration_s: float
    commands: int
    dropped_commands: int
    chapters: list[Chapter]
    verdict: str
    results: dict[str, int]
    executed: bool
    page_capture: Literal["live", "rendered"]
    """`rendered` is our own rendering of the text that was walked."""


class Failure(Struct):
    page: str
    error: str


class Manifest(Struct, kw_only=True):
    schema_version: str = SCHEMA_VERSION
    run: str
    base_url: str | None = None
    videos: list[Video] = []
    failures: list[Failure] = []
    reason: str = ""
    """Why there is nothing to film."""


def read_manifest(folder: Path) -> Manifest | None:
    check_output(folder / MANIFEST, OUR_RECORD)
    return read_json(folder / MANIFEST, Manifest) if (folder / MANIFEST).exists() else None


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

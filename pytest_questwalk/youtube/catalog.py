"""The record of an upload, and `.quests/videos.yml`, which lists the published videos by permalink."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from pytest_questwalk.browser.video.manifest import SCHEMA_VERSION
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_text, read_yaml, write_atomic
from pytest_questwalk.prose.rewrite import rewrite

CATALOG = ".quests/videos.yml"
HEADER = "# The published walkthrough videos. `questwalk video --apply` writes this file.\n"


class Upload(Struct, kw_only=True):
    video_id: str
    page: str
    permalink: str | None
    title: str
    privacy: str
    recorded: str
    run_url: str | None
    slice: str | None
    duration_s: float
    verdict: str
    score: float | None
    issues: int

    @property
    def url(self) -> str:
        return f"https://www.youtube.com/watch?v={self.video_id}"

    def check(self) -> None:
        """These values go into a page, and from there into HTML."""
        shapes = {"video_id": r"[\w-]{6,20}", "recorded": r"\d{4}-\d\d-\d\d", "run_url": r"(https?://[\w./:%-]+)?"}
        for name, shape in shapes.items():
            if not re.fullmatch(shape, value := getattr(self, name) or "", re.ASCII):
                raise QuestwalkError(f"{value!r} is not a valid {name}")


class Catalog(Struct):
    schema_version: str = SCHEMA_VERSION
    videos: dict[str, dict[str, Any]] | None = None


def catalog_key(page: str, permalink: str | None) -> str:
    return permalink or page


def read_catalog(root: Path) -> dict[str, dict[str, Any]]:
    path = root / CATALOG
    catalog = read_yaml(path, Catalog) if path.exists() else Catalog()
    if catalog.schema_version != SCHEMA_VERSION:
        raise QuestwalkError(f"unknown schema_version {catalog.schema_version!r}", path)
    return catalog.videos or {}


def catalog_entry(upload: Upload) -> dict[str, Any]:
    names = ("title", "recorded", "run_url", "slice", "duration_s", "verdict", "score", "issues")
    return {"id": upload.video_id, "url": upload.url} | {name: getattr(upload, name) for name in names}


def write_catalog(root: Path, videos: dict[str, dict[str, Any]]) -> None:
    """The file's opening comment is kept."""
    path = root / CATALOG
    content = {"schema_version": SCHEMA_VERSION, "videos": dict(sorted(videos.items()))}
    body = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=1000)
    if path.exists():
        header = takewhile(lambda line: line.startswith(("#", "\n")), read_text(path).splitlines(keepends=True))
        rewrite(path, "".join(header) + body)
    else:
        write_atomic(path, HEADER + body)

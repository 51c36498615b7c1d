"""Writes uploads into the repository: `walkthrough_video` in each page's front matter, and the catalog."""

import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from msgspec import Struct

from pytest_questwalk import frontmatter
from pytest_questwalk.browser.video.manifest import Failure
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import is_markdown, read_page
from pytest_questwalk.prose.rewrite import rewrite
from pytest_questwalk.youtube.catalog import (
    CATALOG,
    Upload,
    catalog_entry,
    catalog_key,
    read_catalog,
    write_catalog,
)

KEY = "walkthrough_video"
OLD_BLOCK = re.compile(rf"^[\"']?{KEY}[\"']?[ \t]*:.*\n(?:\n*[ \t]+\S.*\n)*", re.MULTILINE)
LASTMOD = re.compile(r"^(lastmod[ \t]*:[ \t]+[\"']?)\d[^\"'#\n]{0,60}?(?=[\"']|[ \t]+#|[ \t]*$)", re.MULTILINE)


class Applied(Struct):
    changed: list[str] = []
    """The files that changed, or would, relative to the repository."""
    failures: list[Failure] = []


def apply_uploads(root: Path, uploads: Iterable[Upload], *, write: bool = True) -> Applied:
    """A bad entry is reported, and the rest go on. A second call changes nothing."""
    result, before = Applied(), read_catalog(root)
    catalog = dict(before)
    for upload in {upload.page: upload for upload in uploads}.values():
        try:
            upload.check()
            path = _page_inside(root, upload.page)
            text = read_page(path)
            if (edited := with_video(text, upload)) != text:
                if write:
                    rewrite(path, edited)
                result.changed.append(upload.page)
        except QuestwalkError as error:
            result.failures.append(Failure(upload.page, error.cause))
        else:
            catalog[catalog_key(upload.page, upload.permalink)] = catalog_entry(upload)
    if catalog != before:
        if write:
            write_catalog(root, catalog)
        result.changed.append(CATALOG)
    return result


def with_video(text: str, upload: Upload) -> str:
    """The page with the video's block, and with its `lastmod`, if it has one, set to the day of the walk."""
    meta = frontmatter.parse(text, upload.page).meta
    if frontmatter.is_vendored(meta):
        raise QuestwalkError("the page is vendored, so it is never edited")
    values = {"provider": "youtube", "id": upload.video_id, "url": upload.url, "recorded": upload.recorded}
    values |= {"run_url": upload.run_url} if upload.run_url else {}
    if meta.get(KEY) == values:
        return text
    block = f"{KEY}:\n" + "".join(f"  {name}: '{value}'\n" for name, value in values.items())
    head, body = frontmatter.split(text)
    head = LASTMOD.sub(rf"\g<1>{upload.recorded}T00:00:00.000Z", head or "---\n---\n")
    old = OLD_BLOCK.search(head)
    start, end = old.span() if old else (head.rstrip().rindex("\n") + 1,) * 2
    edited = head[:start] + block + head[end:] + body
    kept = frontmatter.parse(edited, upload.page).meta
    if kept | {"lastmod": None} != meta | {KEY: values, "lastmod": None}:
        raise QuestwalkError(f"cannot add {KEY} without changing the rest of the front matter")
    return edited


def embed_snippet() -> str:
    """The Liquid include that shows a page's video."""
    return resources.files(__package__).joinpath("quest-video.html").read_text(encoding="utf-8")


def _page_inside(root: Path, page: str) -> Path:
    path = (root / page).resolve()
    if not (path.is_relative_to(root.resolve()) and is_markdown(path)):
        raise QuestwalkError("not a Markdown page inside the repository")
    return path

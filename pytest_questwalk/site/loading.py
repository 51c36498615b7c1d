"""Reads a page from disk, with what it includes."""

from collections.abc import Mapping
from pathlib import Path

from pytest_questwalk.files import MAX_FILE_BYTES, MAX_PAGE_BYTES, read_text
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code, Document, Include
lazy from pytest_questwalk.page.plan import plan_document
lazy from pytest_questwalk.page.steps import Plan
lazy from pytest_questwalk.site.includes import resolve_includes


def read_source(path: Path) -> str:
    """A notebook also holds its pictures, so it may be larger than other pages."""
    return read_text(path, MAX_FILE_BYTES if formats.format_of(path) == "notebook" else MAX_PAGE_BYTES)


def load_document(path: Path, root: Path, text: str | None = None, drafts: Mapping[str, str] = {}) -> Document:
    """`root` is the folder that pages are named from. `text` stands in for the page, `drafts` for files it includes."""
    document = formats.read(read_source(path) if text is None else text, path)
    if any(isinstance(node, Include) or (isinstance(node, Code) and node.includes) for node in document.nodes):
        resolve_includes(document, path, root, drafts)
    return document


def load_plan(path: Path, root: Path, text: str | None = None, drafts: Mapping[str, str] = {}) -> Plan:
    return plan_document(load_document(path, root, text, drafts), path)

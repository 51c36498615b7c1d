"""Reads a page from disk, with what it includes."""

from pathlib import Path

from pytest_questwalk.files import read_page
from pytest_questwalk.page.document import Document
lazy from pytest_questwalk.page import formats
lazy from pytest_questwalk.page.plan import plan_page
lazy from pytest_questwalk.page.steps import Plan


def load_document(path: Path, root: Path, text: str | None = None) -> Document:
    """`root` is the folder that pages are named from. `text` stands in for what the file holds."""
    return formats.read(read_page(path) if text is None else text, path)


def load_plan(path: Path, root: Path, text: str | None = None) -> Plan:
    return plan_page(read_page(path) if text is None else text, path)

"""The readers, one for each format. A reader is loaded only when a page of its format is met."""

from importlib import import_module
from pathlib import Path, PurePath

from pytest_questwalk.page.document import Document

# The module in this package, and the suffixes of its pages. The first also reads a page with any other suffix.
FORMATS = {
    "markdown": (".md", ".markdown", ".mdx"),
}
READER_OF = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}


def format_of(path: Path | str) -> str:
    """Empty for a file that is no page."""
    return READER_OF.get(PurePath(path).suffix.lower(), "")


def read(text: str, path: Path | str) -> Document:
    name = format_of(path) or next(iter(FORMATS))
    document: Document = import_module(f"{__name__}.{name}").read(text, path)
    document.source, document.format = text, name
    return document

"""The readers, one for each format. A reader is loaded only when a page of its format is met."""

from importlib import import_module
from pathlib import Path, PurePath

from pytest_questwalk.page.document import Box, Code, Document, Prose

# The module in this package, and the suffixes of its pages. The first also reads a page with any other suffix.
FORMATS = {
    "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "rst": (".rst", ".rest"),
    "asciidoc": (".adoc", ".asciidoc", ".asc"),
    "notebook": (".ipynb",),
}
READER_OF = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
MAX_DEPTH = 32
"""How deep boxes may lie in each other."""


def format_of(path: Path | str) -> str:
    """Empty for a file that is no page."""
    suffix = PurePath(path).suffix.lower()
    return "rst" if suffix == ".txt" and _is_in_a_site_of_text_files(Path(path)) else READER_OF.get(suffix, "")


def _is_in_a_site_of_text_files(path: Path) -> bool:
    """Sphinx lets a site end its pages in .txt, as Django's does."""
    folders = path.parents if path.is_absolute() else ()
    return any((folder / "index.txt").is_file() and (folder / "conf.py").is_file() for folder in folders)


def read(text: str, path: Path | str) -> Document:
    """`text` is decoded, as `files.read_page` gives it. `path` gives the format, and is not opened."""
    name = format_of(path) or next(iter(FORMATS))
    document: Document = import_module(f"{__name__}.{name}").read(text, path)
    document.source, document.format = text, name
    document.boxes.sort(key=lambda box: (box.first, -box.last))
    _put_in_boxes(document)
    return document


def _put_in_boxes(document: Document) -> None:
    """Also finds the boxes that stand beside each other, with no text between them."""
    unopened = document.boxes[::-1]
    around: list[Box] = []
    text_line = 0
    for node in document.nodes:
        while unopened and unopened[-1].first <= node.line:
            box, before = unopened.pop(), None
            while around and around[-1].last < box.first:
                before = around.pop()
            if before and before.is_tab == box.is_tab and text_line <= before.last:
                box.beside = before.beside
            box.beside.append(box)
            around.append(box)
        while around and around[-1].last < node.line:
            around.pop()
        text_line = node.line
        if isinstance(node, Code | Prose):
            node.boxes = tuple(around[:MAX_DEPTH])

"""Fills a document's includes in. Nothing outside the page's repository is read, nor anything that git ignores."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from pytest_questwalk import languages
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import MAX_PAGE_BYTES, page_name, read_page, text_hash
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code, Comment, Document, Heading, Include, Node, Origin
from pytest_questwalk.site.ignored import Ignores
from pytest_questwalk.site.pages import repository_of
from pytest_questwalk.site.slices import MissingPartError, Rows, wanted_rows

MAX_DEPTH = 8
MAX_INCLUDED = 8 * MAX_PAGE_BYTES
"""The characters that one page may take from other files."""


class _UnresolvedError(Exception):
    """Its argument says why."""


def resolve_includes(document: Document, path: Path, root: Path, drafts: Mapping[str, str]) -> None:
    document.nodes = list(_Resolver(document, path, root, drafts).nodes(document.nodes, (path.resolve(),)))


class _Resolver:
    def __init__(self, document: Document, page: Path, root: Path, drafts: Mapping[str, str]) -> None:
        self._document, self._page, self._root, self._drafts = document, page, root, drafts
        self._repository = repository_of(page)
        self._ignores = Ignores(self._repository)
        self._read = cache(self._read_file)
        self._left = MAX_INCLUDED

    def nodes(self, nodes: list[Node], chain: tuple[Path, ...]) -> Iterator[Node]:
        """`chain` leads from the page to the file that holds the nodes."""
        for node in nodes:
            if isinstance(node, Include):
                yield from self._part_of_page(node, chain)
            else:
                if isinstance(node, Code) and node.includes:
                    self._fill(node, chain)
                yield node

    def _part_of_page(self, include: Include, chain: tuple[Path, ...]) -> list[Node]:
        """What another file adds to the page stands on the include's line, and its code knows where it came from."""
        line = include.line
        try:
            file, rows = self._rows(include, chain)
        except _UnresolvedError as error:
            may_hold_steps = formats.format_of(include.path) and not include.if_found
            return [Code(line=line, last=line, first=line, text="", unresolved=str(error))] if may_hold_steps else []
        if not rows or (languages.by_file(file.name) or file.suffix == ".html"):
            return []
        text = "".join(f"{row}\n" for _, row in rows)
        part = formats.read(text, file if formats.format_of(file) else self._page)
        nodes = list(self.nodes(part.nodes, (*chain, file)))
        for node in nodes:
            if isinstance(node, Code):
                lines = tuple(each for each, _ in rows[node.first - 1 : node.last])
                node.origin = node.origin or Origin(self._name(file), lines)
                node.first = line
            node.line = line
            if not isinstance(node, Heading | Include):
                node.last = line
        for box in part.boxes:
            box.first = box.last = line
        return [node for node in nodes if not (isinstance(node, Comment) and "skip-page" in node.text)]

    def _fill(self, code: Code, chain: tuple[Path, ...]) -> None:
        includes, code.includes = code.includes, {}
        rows: list[str] = []
        places: list[tuple[Path | None, int]] = []
        for number, row in enumerate(code.text.removesuffix("\n").split("\n")):
            file, included = None, [(code.first + number, row.lstrip())]
            try:
                if number in includes:
                    file, included = self._rows(includes[number], chain)
            except _UnresolvedError as error:
                if not includes[number].if_found:
                    code.unresolved = str(error)
                    return
            indent = row[: len(row) - len(row.lstrip())]
            rows += [indent + text for _, text in included]
            places += [(file, line if file else code.first + number) for line, _ in included]
        code.text = "".join(f"{row}\n" for row in rows)
        self._note_origin(code, places, min(include.line for include in includes.values()))

    def _note_origin(self, code: Code, places: list[tuple[Path | None, int]], include_line: int) -> None:
        """In a block that is put together from several files, an included row is traced to the first include."""
        files = {file for file, _ in places}
        if len(files) == 1 and (only := files.pop()):
            code.origin = Origin(self._name(only), tuple(line for _, line in places))
            language = languages.by_file(only.name)
            code.language = code.language or (language.name if language else only.suffix[1:])
        else:
            code.origin = Origin("", tuple(include_line if file else line for file, line in places))

    def _rows(self, include: Include, chain: tuple[Path, ...]) -> tuple[Path, Rows]:
        file = self._find(include, chain[-1])
        if (file in chain and not (include.ranges or include.anchor or include.bounds)) or len(chain) > MAX_DEPTH:
            raise _UnresolvedError(f"the included file {include.path} includes itself")
        text = self._read(file)
        self._left -= len(text) + 1000
        if self._left < 0:
            raise QuestwalkError(f"its includes pass the limit of {MAX_INCLUDED >> 20} MiB", self._page, include.line)
        try:
            return file, wanted_rows(text, include)
        except MissingPartError as error:
            raise _UnresolvedError(f"the included file {include.path} has no {error}") from None

    def _find(self, include: Include, including: Path) -> Path:
        around = [folder for folder in including.parents if folder.is_relative_to(self._repository)]
        folders = [folder / name for folder in around for name in include.folders]
        inside = False
        for folder in folders or [including.parent, self._page.resolve().parent]:
            file = (folder / include.path).resolve()
            if file.is_relative_to(self._repository):
                inside = True
                if file.is_file():
                    return file
        why = "is not there" if inside else "lies outside the repository"
        raise _UnresolvedError(f"the included file {include.path} {why}")

    def _read_file(self, file: Path) -> str:
        name = self._name(file)
        if self._ignores.covers(file):
            raise _UnresolvedError(f"the included file {name} is one that git ignores")
        try:
            text = self._drafts.get(name) or read_page(file)
        except QuestwalkError as error:
            raise _UnresolvedError(f"the included file {name} cannot be read: {error.cause}") from None
        self._document.includes[name] = text_hash(text)
        return text

    def _name(self, file: Path) -> str:
        return page_name(file, self._root.resolve())

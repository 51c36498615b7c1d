"""Markdown, with MDX, MyST and the dialects of site generators."""

import re
from operator import attrgetter
from pathlib import Path, PurePath

from pytest_questwalk import frontmatter
from pytest_questwalk.page.document import Box, Code, Document, Node
from pytest_questwalk.page.formats import attributes, commonmark, dialects, includes
from pytest_questwalk.page.formats.commonmark import Fence
from pytest_questwalk.page.patterns import pattern
lazy from pytest_questwalk.page.formats import rst, sphinx

MYST_DIRECTIVE = pattern(r"\{([a-zA-Z][\w:-]*+)\}(.*)")
# Quarto and R Markdown write a cell's language as MyST writes a directive.
CELL_LANGUAGES = frozenset({"python", "bash", "sh", "r", "sql", "julia"})
HOLDS_MARKDOWN = frozenset({"markdown", "md", "mdx", "text", "txt", "plaintext", "liquid", "html", ""})
MAX_NESTING = 8


def read(text: str, path: Path | str) -> Document:
    meta, body, line = frontmatter.parse_page(text, path)
    document = read_part(body, line, path)
    document.meta = meta
    return document


def read_part(text: str, first_line: int, path: Path | str, nesting: int = 0) -> Document:
    return _Reader(text, first_line, path, nesting).read()


class _Reader:
    def __init__(self, text: str, first_line: int, path: Path | str, nesting: int) -> None:
        self._unfolded = dialects.unfold(text, first_line)
        self._first_line, self._path, self._nesting = first_line, path, nesting
        self._last_line = first_line + text.rstrip().count("\n")
        self._cut_short: tuple[Code, str] | None = None
        """The block before, if a fence inside it may have closed it, and what to say then."""

    def read(self) -> Document:
        nodes = commonmark.read(self._unfolded.text, self._first_line, self._block)
        if self._unfolded.includes:
            nodes = sorted([*nodes, *self._unfolded.includes], key=attrgetter("line"))
        document = Document(nodes, self._unfolded.boxes)
        if not self._nesting:
            document.boxes += _grouped_fences(document)
        return document

    def _block(self, code: Code, fence: Fence) -> list[Node]:
        if not fence.marker and PurePath(self._path).suffix.lower() == ".mdx":  # MDX has no indented code
            return self._nested(code.text, code.first)
        if fence.info in ("eval_rst", "{eval-rst}"):
            return self._adopt(rst.read_part(code.text, code.first, self._path))
        myst = MYST_DIRECTIVE.match(fence.info)
        if myst and myst[1] not in CELL_LANGUAGES:
            return self._directive(sphinx.directive(myst[1], myst[2], code.text.split("\n")[:-1], code.line, code.last))
        attributes.apply(code, fence.info)
        if more := self._unfolded.attributes.get(code.last):
            attributes.apply(code, more)
        includes.in_code(code)
        if fence.marker:
            self._check_markers(code, fence)
        if code.language == "rust":  # rustdoc hides these lines, but compiles them
            code.text = re.sub(r"(?m)^#(?: |$)", "", code.text)
        return [code]

    def _directive(self, directive: sphinx.Directive) -> list[Node]:
        holds_text = sphinx.holds_text(directive.name)
        if holds_text or directive.name in sphinx.TABS:
            self._unfolded.boxes.append(directive.box())
        if holds_text:
            return self._nested("\n".join([*directive.body, ""]), directive.first)
        node = directive.node()
        return [node] if node else []

    def _nested(self, text: str, first_line: int) -> list[Node]:
        if self._nesting >= MAX_NESTING:
            return []
        return self._adopt(read_part(text, first_line, self._path, self._nesting + 1))

    def _adopt(self, part: Document) -> list[Node]:
        self._unfolded.boxes += part.boxes
        return part.nodes

    def _check_markers(self, code: Code, fence: Fence) -> None:
        """After a fence that an inner one closed, the line that was to close it opens a block without a label."""
        cut_short, self._cut_short = self._cut_short, None
        if cut_short and not fence.info:
            cut_short[0].defect, code.role = cut_short[1], "output"
        elif not fence.closed and not code.depth and code.last >= self._last_line and code.text.strip():
            code.defect = "this fence never closes, so the rest of the page is shown as code"
        elif fence.marker in code.text and (inner := re.search(rf"(?m)^{fence.marker}\w++[ \t]*+$", code.text)):
            line, before = code.first + code.text.count("\n", 0, inner.start()), code.text[: inner.start()]
            if code.language in HOLDS_MARKDOWN or re.search(r"<<|[\"']{3}|[:=] [|>`]", before):
                advice = "give the outer fence more backticks"
                self._cut_short = code, f"the fence inside this one, on line {line}, closes both; {advice}"
            elif "" in before.split("\n")[-3:-1]:
                code.defect = f"this fence is not closed before the one on line {line} opens, so prose is shown as code"


def _grouped_fences(document: Document) -> list[Box]:
    """In VitePress' and Mintlify's code groups, each fence is a tab."""
    groups = sorted((box.first, box.last) for box in document.boxes if re.fullmatch("(?i)code-?group", box.label))[::-1]
    tabs = []
    for code in document.code if groups else ():
        while groups and groups[-1][1] < code.line:
            groups.pop()
        if groups and groups[-1][0] < code.line:
            tabs.append(Box(code.title or code.language, code.line, code.last, is_tab=True))
    return tabs

"""Reads CommonMark into nodes, each with its true line."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import pyromark

from pytest_questwalk.page.document import Code, Comment, Heading, Node, Prose
from pytest_questwalk.page.patterns import pattern

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS
COMMENT = pattern(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
INLINE_TAGS = frozenset({"Emphasis", "Link", "Image", "Strikethrough"})


class Fence(NamedTuple):
    """An indented block has no marker."""

    info: str = ""
    marker: str = ""
    closed: bool = True


type ReadBlock = Callable[[Code, Fence], list[Node]]


def read(text: str, first_line: int, read_block: ReadBlock) -> list[Node]:
    """`read_block` says what each code block stands for."""
    return _Reader(text, first_line, read_block).read()


def _variant(event: Any) -> tuple[str, Any]:
    """The parser spells a Rust enum as its name, or as a mapping of its name to its value."""
    return (event, None) if isinstance(event, str) else event.popitem()


class _Reader:
    def __init__(self, text: str, first_line: int, read_block: ReadBlock) -> None:
        self._text, self._first_line, self._read_block = text, first_line, read_block
        self._bytes = text.encode()  # the parser's offsets count bytes
        self._line_ends = [match.start() for match in re.finditer(b"\n", self._bytes)]
        self._nodes: list[Node] = []
        self._parts: list[str] = []
        self._start = self._end = self._depth = 0
        self._in_table = self._checklist = False
        self._info: str | None = None

    def read(self) -> list[Node]:
        events: Any = pyromark.events_with_range(self._text, options=OPTIONS)
        for event, span in events:
            kind, value = _variant(event)
            if kind in ("Text", "Html"):
                self._add(value, span)
            elif kind in ("Start", "End"):
                self._tag(kind == "Start", *_variant(value), span)
            elif kind == "Code":
                self._add(f"`{value}`", span)
            elif kind in ("SoftBreak", "HardBreak"):
                self._add("\n", span)
            elif kind == "InlineHtml":
                self._comments(value, span["start"])
            elif kind == "TaskListMarker":
                self._checklist = True
        return self._nodes

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + self._first_line

    def _add(self, text: str, span: dict[str, int]) -> None:
        if not self._parts:
            self._start = span["start"]
        self._parts.append(text)
        self._end = span["end"]

    def _take(self) -> str:
        text = "".join(self._parts)
        self._parts.clear()
        return text

    def _tag(self, opening: bool, tag: str, detail: Any, span: dict[str, int]) -> None:
        if tag == "Strong":
            self._add("**", span)
        elif tag == "Heading" and not opening:
            self._nodes.append(Heading(self._line(span["start"]), int(detail[1]), self._take().replace("**", "")))
        elif tag == "CodeBlock" and not opening:
            self._code(self._take(), span)
        elif tag == "HtmlBlock" and not opening:
            self._comments(self._take(), span["start"])
        elif tag not in INLINE_TAGS:
            self._end_prose()
            if tag == "CodeBlock":
                self._info = detail["Fenced"] if isinstance(detail, dict) else None
            elif tag == "Item":
                self._depth += 1 if opening else -1
            elif tag == "Table":
                self._in_table = opening

    def _end_prose(self) -> None:
        if self._parts:
            first, last = self._line(self._start), self._line(self._end - 1)
            self._nodes.append(Prose(first, last, self._take(), self._depth, self._in_table or self._checklist))
            self._checklist = False

    def _comments(self, html: str, offset: int) -> None:
        line, seen = self._line(offset), 0
        for comment in COMMENT.finditer(html):
            line, seen = line + html.count("\n", seen, comment.start()), comment.start()
            self._nodes.append(Comment(line, line + comment[0].count("\n"), comment[1]))

    def _code(self, text: str, span: dict[str, int]) -> None:
        line, last = self._line(span["start"]), self._line(span["end"] - 1)
        fence = Fence()
        if self._info is not None:
            opening = self._bytes[span["start"] : span["start"] + 256].decode(errors="ignore").lstrip()
            held = text.count("\n") + (not text.endswith("\n") and bool(text))
            fence = Fence(self._info, opening[: len(opening) - len(opening.lstrip(opening[0]))], last - line > held)
        code = Code(line=line, last=last, first=line + bool(fence.marker), text=text, depth=self._depth)
        self._nodes += self._read_block(code, fence)

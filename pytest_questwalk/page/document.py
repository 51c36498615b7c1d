"""The one model of a page, whatever its format. Every line number is that of the file as saved."""

from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

type Role = Literal["", "cell", "output", "setup"]
type Flag = Literal["skip", "raises", "inexact", "echo"]


class Origin(Struct):
    """Where a block's text really stands: the file, named as a page is, and each row's line in it.

    `file` is empty for the page itself, whose lines a notebook may not keep apart.
    """

    file: str
    lines: tuple[int, ...]


class Heading(Struct):
    line: int
    level: int
    text: str


class Prose(Struct):
    """A paragraph or list item, with code spans in backticks and bold text in `**`; other markup is gone."""

    line: int
    last: int
    text: str
    depth: int = 0
    """How many list items it is inside."""
    listed: bool = False
    """In a checklist or table: something to know, not something to do."""
    boxes: tuple[Box, ...] = ()


class Comment(Struct):
    line: int
    last: int
    text: str


class Include(Struct, kw_only=True):
    """A request for another file's text. As a node, it stands for a part of the page."""

    line: int
    path: str
    """As the page spells it."""
    folders: tuple[str, ...] = ()
    """Where to look, under each folder from the page's up to the repository's. With none, only beside the page."""
    ranges: tuple[tuple[int, int | None], ...] = ()
    """First and last lines, from 1."""
    anchor: str = ""
    """The name of a region that comments in the file mark."""
    bounds: dict[str, str] = {}
    """Text to look for, by Sphinx's names: `start-after`, `start-at`, `end-before`, `end-at`, `pyobject`."""
    dedent: bool = False
    if_found: bool = False
    """The same words may be a template's own code, or name a file of the site's theme."""


class Box(Struct, eq=False):
    """An admonition, tab, div or `<details>`: its label and the lines that it spans."""

    label: str
    first: int
    last: int = 1 << 60
    is_tab: bool = False
    beside: list[Box] = []
    """The boxes of its kind that follow each other with it, itself included. Tabs among them are one choice."""


class Code(Struct, kw_only=True):
    """A code block. `line` and `last` take in its markers."""

    line: int
    last: int
    text: str
    first: int
    """The line of the text's first row."""
    language: str = ""
    usual_language: str = ""
    """What the format takes a block without a label for."""
    title: str = ""
    """Its caption, which may name a file."""
    role: Role = ""
    """What the format itself says: code that is run, that code's output, or hidden set-up."""
    flags: frozenset[Flag] = frozenset()
    """The author's marks for other tools, in our words."""
    depth: int = 0
    boxes: tuple[Box, ...] = ()
    """The boxes around it, outermost first."""
    defect: str = ""
    """Why the block's own markup is broken."""
    includes: dict[int, Include] = {}
    """The rows, from 0, that stand for another file's text."""
    origin: Origin | None = None
    unresolved: str = ""
    """Why the include that stands here cannot be read."""


type Node = Heading | Prose | Comment | Include | Code


@dataclass(slots=True)
class Document:
    nodes: list[Node]
    boxes: list[Box] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    source: str = ""
    format: str = ""
    """The name of its reader."""
    includes: dict[str, str] = field(default_factory=dict)
    """The hash of each included file, named as a page is."""

    @property
    def prose(self) -> str:
        return "\n".join(node.text for node in self.nodes if isinstance(node, Heading | Prose))

    @property
    def code(self) -> list[Code]:
        return [node for node in self.nodes if isinstance(node, Code)]

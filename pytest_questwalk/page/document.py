"""The one model of a page, whatever its format. Every line number is that of the file as saved."""

from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct


class Origin(Struct):
    """Where a block's text really stands: the file, named as a page is, and each row's line in it.

    `file` is empty for the page itself, whose lines a notebook may not keep apart.
    """

    file: str
    lines: tuple[int, ...]


@dataclass(slots=True)
class Heading:
    line: int
    level: int
    text: str


@dataclass(slots=True)
class Prose:
    """A paragraph or list item, with code spans in backticks and bold text in `**`; other markup is gone."""

    line: int
    last: int
    text: str
    depth: int = 0
    """How many list items it is inside."""
    listed: bool = False
    """In a checklist or table: something to know, not something to do."""


@dataclass(slots=True)
class Comment:
    line: int
    last: int
    text: str


@dataclass(slots=True, kw_only=True)
class Code:
    """A code block. `line` and `last` take in its markers."""

    line: int
    last: int
    text: str
    first: int
    """The line of the text's first row."""
    language: str = ""
    title: str = ""
    """Its caption, which may name a file."""
    role: Literal["", "cell", "output", "setup", "excerpt"] = ""
    """What the format itself says: code that is run, that code's output, hidden set-up, a slice of a file."""
    flags: frozenset[str] = frozenset()
    """The author's marks, in our words: `skip`, `raises`, `inexact`."""
    labelled: bool = True
    """False where the format has no place for a label, as in an indented block."""
    depth: int = 0
    defect: str = ""
    """Why the block's own markup is broken."""
    origin: Origin | None = None
    source_file: str = ""
    """The file that it includes, as the page spells it."""
    unresolved: str = ""
    """Why the include that stands here cannot be read."""


type Node = Heading | Prose | Comment | Code


@dataclass(slots=True)
class Box:
    """An admonition, tab, div or `<details>`: its label and the lines that it spans."""

    label: str
    first: int
    last: int = 1 << 60
    is_tab: bool = False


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

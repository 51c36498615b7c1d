"""A page of any format as a list of parts to draw, with each step in its place."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code, Document, Heading, Include, Prose

BOX_LABEL_SIZE = 6
DEEPEST_HEADING = 6
LABEL_WORD = re.compile(r"\w[\w.+#/-]*+")
INLINE = re.compile(r"`(?P<code>[^`]++)`|\*\*(?P<strong>[^*]++)\*\*")


@dataclass
class Title:
    line: int
    size: int
    """The level that the author chose."""
    text: str
    level: int = 2


@dataclass
class Block:
    """A code block, a step, or both."""

    line: int
    code: Code | None = None
    step: Step | None = None
    number: int = 0
    """The step's place on the page, from 1."""
    faults: dict[int, list[tuple[int, Step]]] = field(default_factory=dict)
    """By row of the code, from 0: the numbered steps that blame it, which may stand later on the page."""
    waits_for: int = 0
    """The number of the earlier step that holds it up."""
    is_linked: bool = False
    """A row of some block is where links to this step land."""

    @property
    def lines(self) -> list[int]:
        """The line of the page for each row of the code; 0 for a notebook's output, whose place is not kept."""
        if not (code := self.code) or not code.text.strip():
            return []
        rows = code.text.removesuffix("\n").count("\n") + 1
        if code.role == "output" and code.line == code.last:
            return [0] * rows
        return [*code.origin.lines, *[0] * rows][:rows] if code.origin else list(range(code.first, code.first + rows))


type Part = Title | Prose | Block


def parts_of(quest: Quest) -> list[Part]:
    """Every step has exactly one block, whatever the page holds."""
    document = _document(quest)
    blocks = list(_blocks(document, quest.steps))
    _mark_faults(blocks)
    titles = [Title(box.first, BOX_LABEL_SIZE, " ".join(LABEL_WORD.findall(box.label))) for box in document.boxes]
    titles += [Title(node.line, node.level, node.text) for node in document.nodes if isinstance(node, Heading)]
    prose = [node for node in document.nodes if isinstance(node, Prose)]
    prose += [Prose(n.line, n.line, f"Included here: `{n.path}`") for n in document.nodes if isinstance(n, Include)]
    place = {id(node): index for index, node in enumerate(document.nodes)}

    def order(part: Part) -> tuple[int, int]:
        node = part.code if isinstance(part, Block) else part
        return part.line, place.get(id(node), len(place) if node is None else -1)

    return sorted([*_outline(titles, quest.title), *prose, *blocks], key=order)


def inline(text: str) -> Markup:
    """The document model's two kinds of markup, code spans and bold text, as HTML."""

    def tag(found: re.Match[str]) -> str:
        inner = found[found.lastgroup or 0]
        return f"<code>{inner}</code>" if found["code"] else f"<strong>{INLINE.sub(tag, inner)}</strong>"

    return Markup(INLINE.sub(tag, str(escape(text))))


def _document(quest: Quest) -> Document:
    try:
        return formats.read(quest.source, quest.page)
    except QuestwalkError:
        return Document([])  # the quest's own error says why


def _blocks(document: Document, steps: list[Step]) -> Iterator[Block]:
    codes: dict[int, deque[Code]] = defaultdict(deque)
    for code in sorted(document.code, key=lambda code: code.role == "output"):
        codes[code.line].append(code)
    numbers: dict[int | None, int] = {}
    for number, step in enumerate(steps, 1):
        line, waiting = step.lines[0], codes[step.lines[0]]
        yield Block(line, waiting.popleft() if waiting else None, step, number, waits_for=numbers.get(step.after, 0))
        numbers[line] = number
    yield from (Block(code.line, code) for waiting in codes.values() for code in waiting)


def _mark_faults(blocks: list[Block]) -> None:
    rows: dict[int | None, tuple[Block, int]] = {
        line: (block, row) for block in blocks for row, line in enumerate(block.lines)
    }
    for block in blocks:
        step = block.step
        if step and step.status in ("failed", "blocked") and not step.file and step.line in rows:
            holder, row = rows[step.line]
            holder.faults.setdefault(row, []).append((block.number, step))
            block.is_linked = True


def _outline(titles: list[Title], page_title: str) -> Iterator[Title]:
    """The page's title is the one h1, and no level is left out."""
    above: list[int] = []
    for title in sorted(titles, key=lambda title: title.line):
        if title.text.strip() and (above or title.text.replace("`", "") != page_title.replace("`", "")):
            above = [*(size for size in above if size < title.size), title.size]
            title.level = min(len(above) + 1, DEEPEST_HEADING)
            yield title

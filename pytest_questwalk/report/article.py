"""A page of any format as a list of parts to draw, with each step in its place."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Listing, Quest, Step
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code, Document, Heading, Include, Prose
from pytest_questwalk.report.markdown_view import HtmlHeading, MarkdownView
from pytest_questwalk.report.wording import anchors_of

BOX_LABEL_SIZE = 6
DEEPEST_HEADING = 6
LABEL_WORD = re.compile(r"\w[\w.+#/-]*+")
INLINE = re.compile(r"`(?P<code>[^`]++)`|\*\*(?P<strong>[^*]++)\*\*")


@dataclass
class Title:
    size: int
    """The level that the author chose."""
    html: Markup
    level: int = 2


@dataclass
class Block:
    """A code block, a step, or both."""

    line: int
    code: Code | None = None
    step: Step | None = None
    anchor: str = ""
    listing: Listing | None = None
    """What is shown in place of a code block that includes a file."""
    faults: dict[int, list[tuple[str, Step]]] = field(default_factory=dict)
    """By row of the code, from 0: the steps that blame it, each with its anchor. They may stand later on the page."""
    is_linked: bool = False
    """A row of some block is where links to this step land."""

    @property
    def text(self) -> str:
        shown = self.listing or self.code
        return shown.text if shown else ""

    @property
    def language(self) -> str:
        return (self.code.language if self.code else "") or (self.step.language if self.step else "")

    @property
    def file(self) -> str:
        """The included file that `lines` are in; empty for the page."""
        return self.listing.file if self.listing else ""

    @property
    def lines(self) -> list[int]:
        """The line of each row of the text; 0 for a notebook's output, whose place is not kept."""
        rows = self.text.removesuffix("\n").count("\n") + 1 if self.text.strip() else 0
        if self.listing:
            return [*self.listing.lines, *[0] * rows][:rows]
        if not (code := self.code):
            return []
        if code.role == "output" and code.line == code.last:
            return [0] * rows
        return [*code.origin.lines, *[0] * rows][:rows] if code.origin else list(range(code.first, code.first + rows))


type Part = Title | Prose | Block | Markup


def parts_of(quest: Quest) -> list[Part]:
    """Every step has exactly one block, whatever the page holds."""
    document = _document(quest)
    blocks = list(_blocks(document, quest))
    _mark_faults(blocks)
    view = MarkdownView(quest.source, quest.page) if document.format == "markdown" else None
    parts = _in_order(document, blocks, view)
    return list(_outline(view.around(parts) if view else (part for _, part in parts), quest.title))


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


def _in_order(document: Document, blocks: list[Block], view: MarkdownView | None) -> list[tuple[int, Part]]:
    """With its line, each part that the view does not draw by itself."""
    rank = {id(node): index for index, node in enumerate(document.nodes)}
    ranked: list[tuple[int, int, Part]] = [
        (box.first, -1, Title(BOX_LABEL_SIZE, escape(" ".join(LABEL_WORD.findall(box.label)))))
        for box in document.boxes
    ]
    for index, node in enumerate(document.nodes):
        if isinstance(node, Include):
            ranked.append((node.line, index, Prose(node.line, node.line, f"Included here: `{node.path}`")))
        elif isinstance(node, Heading | Prose) and (not view or view.is_code(node.line)):
            ranked.append((node.line, index, node if isinstance(node, Prose) else Title(node.level, inline(node.text))))
    for block in blocks:
        if block.step or not view or view.is_code(block.line) or (block.code and block.code.includes):
            ranked.append((block.line, rank.get(id(block.code), len(rank)), block))
    return [(line, part) for line, _, part in sorted(ranked, key=lambda each: each[:2])]


def _blocks(document: Document, quest: Quest) -> Iterator[Block]:
    codes: dict[int, deque[Code]] = defaultdict(deque)
    for code in sorted(document.code, key=lambda code: code.role == "output"):
        codes[code.line].append(code)
    for index, (anchor, step) in enumerate(zip(anchors_of(quest.steps), quest.steps, strict=True)):
        line, waiting = step.lines[0], codes[step.lines[0]]
        yield Block(line, waiting.popleft() if waiting else None, step, anchor, quest.listings.get(index))
    yield from (Block(code.line, code) for waiting in codes.values() for code in waiting)


def _mark_faults(blocks: list[Block]) -> None:
    def rows_of(*blocks: Block) -> dict[tuple[str, int | None], tuple[Block, int]]:
        return {(block.file, line): (block, row) for block in blocks for row, line in enumerate(block.lines)}

    rows = rows_of(*blocks)
    for block in blocks:
        rows |= rows_of(block)  # of a file that is included twice, the copy that was played last
        if not (step := block.step) or step.status not in ("failed", "blocked"):
            continue
        if found := rows.get((step.file, step.file_line) if step.file else ("", step.line)):
            holder, row = found
            holder.faults.setdefault(row, []).append((block.anchor, step))
            block.is_linked = True


def _outline(parts: Iterable[Part | HtmlHeading], page_title: str) -> Iterator[Part]:
    """The page's title is the one h1, and no level is left out."""
    above: list[int] = []
    for part in parts:
        if not isinstance(part, Title | HtmlHeading):
            yield part
        elif (text := part.html.striptags()) and (above or text != inline(page_title).striptags()):
            above = [*(size for size in above if size < part.size), part.size]
            yield Title(part.size, part.html, min(len(above) + 1, DEEPEST_HEADING))

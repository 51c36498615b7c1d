"""A fence with everything around it that tells a reader what it is for."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Action
from pytest_questwalk.page import directives, transcript
from pytest_questwalk.page.dialects import Box
from pytest_questwalk.page.directives import Directive
from pytest_questwalk.page.markdown import Comment, Fence, Heading, Node, Prose
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import family

LANGUAGE = re.compile(r"(?:\{code(?:-block|-cell)?\}\s*|\{\s*\.?)?([\w+#-]*)")
KRAMDOWN_CLASS = re.compile(r"\{:\s*\.(?:language-)?([\w-]+)\s*\}")
SENTENCE_END = re.compile(r"(?<=[.!?])\**\s+(?=[A-Z*(])")
MAX_LEAD = 1500


class Section(Struct, eq=False):
    """A heading, or a box, and those beside it that a reader may choose among."""

    title: str
    level: int
    siblings: list[Section]
    is_tab: bool = False
    line: int = 0
    verdicts: dict[str, str] = {}
    """What rules have already worked out about it."""


class Page:
    """What the rules may ask about the whole page."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.last_line = text.rstrip().count("\n") + 1
        self.saved: dict[str, PlannedStep] = {}
        """The latest listing of each file so far, by its name without folders."""
        self.database = ""
        self._mentions: dict[str, bool] = {}

    def mentions(self, pattern: str) -> bool:
        if pattern not in self._mentions:
            self._mentions[pattern] = bool(re.search(pattern, self.text, re.IGNORECASE))
        return self._mentions[pattern]


class Block:
    def __init__(self, fence: Fence, page: Page) -> None:
        self.fence, self.page = fence, page
        self.text = fence.text
        self.language = match[1].lower() if (match := LANGUAGE.match(fence.info)) else ""
        self.sections: tuple[Section, ...] = ()
        self.boxes: tuple[Section, ...] = ()
        self.between: list[Prose] = []
        """All prose since the fence before."""
        self.near: list[Prose] = []
        """The part of that which is under the same heading."""
        self.parents: list[Prose] = []
        """The list items that it is nested in."""
        self.new_section = False
        self.after = ""
        self.directives: dict[str, Directive] = {}
        self.setups: list[Directive] = []
        self.next: Block | None = None
        self.previous: PlannedStep | None = None
        """The step of the fence just before, unless that one showed output."""

    @property
    def family(self) -> str:
        return family(self.language)

    @property
    def lead(self) -> str:
        return self.near[-1].text[-MAX_LEAD:] if self.near else ""

    @cached_property
    def sentence(self) -> str:
        """The last sentence before the fence."""
        return sentences(self.lead)[-1]

    @property
    def heading(self) -> str:
        return self.sections[-1].title if self.sections else ""

    @cached_property
    def commands(self) -> list[PlannedCommand]:
        """The text read as shell."""
        return transcript.shell_commands(self.text, self.fence.line + 1)

    def step(self, action: Action, reason: str, **details: Any) -> PlannedStep:
        lines = (self.fence.line, self.fence.last)
        details = {"language": self.language, "text": self.text, "heading": self.heading} | details
        details["first"] = self.fence.line + 1
        return PlannedStep(lines=lines, action=action, reason=reason, **details)


Rule = Callable[[Block], PlannedStep | None]


def sentences(text: str) -> list[str]:
    return [sentence[-MAX_LEAD:] for sentence in SENTENCE_END.split(text.replace("\n", " "))]


def rule_name(rule: Callable[..., object]) -> str:
    return rule.__name__.replace("_", "-")


def read_blocks(nodes: list[Node], boxes: list[Box], page: Page, path: Path | str) -> tuple[list[Block], Block]:
    """The page's blocks, and an empty one that carries what follows the last."""
    reader = _Reader(page, path, _box_sections(boxes))
    for node in nodes:
        reader.take(node)
    tail = reader.block(Fence(page.last_line + 1, 0, "", "", "", True, 0))
    for directive in tail.directives.values():
        if directive.name != "skip-page":
            raise QuestwalkError(f"no fenced block follows the directive `{directive.name}`", path, directive.line)
    return reader.blocks, tail


def _box_sections(boxes: list[Box]) -> Iterator[tuple[Box, Section]]:
    """Tabs with nothing between them are one choice."""
    ended: dict[int, Section] = {}
    for box in boxes:
        before = next((ended[line] for line in range(box.first - 2, box.first) if line in ended), None)
        siblings = before.siblings if before and before.is_tab == box.is_tab else []
        section = ended[box.last] = Section(box.label, 0, siblings, box.is_tab, box.first)
        siblings.append(section)
        yield box, section


class _Reader:
    def __init__(self, page: Page, path: Path | str, boxes: Iterator[tuple[Box, Section]]) -> None:
        self._page, self._path = page, path
        self._unopened = list(boxes)[::-1]
        self._boxes: list[tuple[Box, Section]] = []
        self._sections: list[Section] = []
        self._between: list[Prose] = []
        self._near: list[Prose] = []
        self._items: list[Prose] = []
        self._directives: list[Directive] = []
        self._new_section = False
        self.blocks: list[Block] = []

    def take(self, node: Node) -> None:
        if isinstance(node, Heading):
            self._heading(node)
        elif isinstance(node, Comment):
            self._directives += directives.parse(node, self._path)
        elif isinstance(node, Prose):
            self._prose(node)
        else:
            block = self.block(node)
            if self.blocks:
                self.blocks[-1].next = block
            self.blocks.append(block)

    def block(self, fence: Fence) -> Block:
        block = Block(fence, self._page)
        while self._unopened and self._unopened[-1][0].first < fence.line:
            self._boxes.append(self._unopened.pop())
        self._boxes = [(box, section) for box, section in self._boxes if box.last >= fence.line]
        block.sections, block.boxes = tuple(self._sections), tuple(section for _, section in self._boxes)
        block.between, block.near, block.new_section = self._between, self._near, self._new_section
        block.parents = [item for item in self._items if item.depth <= fence.depth]
        block.setups = [directive for directive in self._directives if directive.name == "setup"]
        block.directives = {directive.name: directive for directive in self._directives if directive.name != "setup"}
        self._between, self._near, self._directives, self._new_section = [], [], [], False
        return block

    def _heading(self, heading: Heading) -> None:
        siblings: list[Section] = []
        while self._sections and self._sections[-1].level >= heading.level:
            closed = self._sections.pop()
            siblings = closed.siblings if closed.level == heading.level else []
        siblings.append(Section(heading.text[:MAX_LEAD], heading.level, siblings, line=heading.line))
        self._sections.append(siblings[-1])
        self._near, self._items, self._new_section = [], [], True

    def _prose(self, prose: Prose) -> None:
        last = self.blocks[-1] if self.blocks else None
        if last and prose.line == last.fence.last + 1 and (attribute := KRAMDOWN_CLASS.fullmatch(prose.text)):
            last.language = last.language or attribute[1].lower()
            return
        if last and not self._between and not self._new_section:
            last.after = prose.text[:MAX_LEAD]
        self._between.append(prose)
        self._near.append(prose)
        self._items = [item for item in self._items if item.depth < prose.depth] + [prose] * bool(prose.depth)

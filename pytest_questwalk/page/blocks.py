"""A code block with everything around it that tells a reader what it is for."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from pytest_questwalk import languages
from pytest_questwalk.evidence.records import Action
from pytest_questwalk.languages.base import Language
from pytest_questwalk.page import directives, pasted, prompts, sessions, transcript
from pytest_questwalk.page.directives import Directive
from pytest_questwalk.page.document import Box, Code, Comment, Document, Heading, Prose
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import MAX_SENTENCE, sentences
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import PLAIN_LABELS, is_shell

MAX_LEAD = 1500
HAVE_ARROWS = ("python", "shell", "javascript")
"""Languages under whose labels `>>>` is at home."""
OPENS_AS_TEXT = pattern(r"\s*+(?:[A-Z][a-z]++:? [a-z(]|[Uu]sage:)")


class Section(Struct, eq=False):
    """A heading, or a box, and those beside it that a reader may choose among."""

    title: str
    level: int
    siblings: list[Section]
    is_tab: bool = False
    line: int = 0
    passed_over: str | None = None
    """Why our reader does not take it, once a rule has worked that out."""


class Page:
    """What the rules may ask about the whole page."""

    def __init__(self, document: Document) -> None:
        self.text, self._code = document.source, document.code
        self.is_lesson = True
        self.saved: dict[str, PlannedStep] = {}
        """The latest listing of each file so far, by its name without folders."""
        self.examples: dict[str, PlannedStep] = {}
        """The latest example in each language so far."""
        self.programs: set[str] = set()
        """What its commands have run or installed so far."""
        self.openers: dict[str, str] = {}
        """For each language, the command that last opened its prompt."""

    @cached_property
    def labels_for_python(self) -> frozenset[str]:
        """Those of other languages that it keeps putting over Python's prompt, for their colours."""
        labels = Counter(code.language for code in self._code if code.text.startswith(">>> "))
        known = {label: languages.by_label(label) for label, count in labels.items() if count > 1}
        return frozenset(label for label, language in known.items() if language and language.name not in HAVE_ARROWS)

    @cached_property
    def variables(self) -> frozenset[str]:
        """The shell variables that it uses."""
        return frozenset(re.findall(r"\$\{?(\w++)", self.text))

    @cached_property
    def last_commands(self) -> int:
        """The line of the last block that is typed at the shell."""
        blocks = (Block(code, self) for code in reversed(self._code))
        return next((block.code.line for block in blocks if block.is_shell or block.prompt), 0)

    @cached_property
    def keeps_angle_for_windows(self) -> bool:
        """Whether it speaks of Windows, and has `$` as its usual prompt."""
        return "Windows" in self.text and any(code.text.startswith("$ ") for code in self._code)

    @cached_property
    def names_systems(self) -> bool:
        return bool(re.search(r"(?i)linux|mac ?os|unix|ubuntu|os ?x\b|powershell|\.exe\b", self.text))


class Block:
    def __init__(self, code: Code, page: Page) -> None:
        self.code, self.page = code, page
        self.text = code.text
        self.label = "python" if code.language in page.labels_for_python else code.language
        self.sections: tuple[Section, ...] = ()
        self.boxes: tuple[Section, ...] = ()
        self.between: list[Prose] = []
        """All prose since the block before."""
        self.near: list[Prose] = []
        """The part of that which is under the same heading."""
        self.parents: list[Prose] = []
        """The list items that it is nested in."""
        self.new_section = False
        self.new_tab = False
        self.after = ""
        self.directives: dict[str, Directive] = {}
        self.setups: list[Directive] = []
        self.next: Block | None = None
        self.previous: PlannedStep | None = None
        """The step of the block just before, unless that one showed output."""

    @cached_property
    def language(self) -> Language | None:
        """By its label; without one, by its shape."""
        if self.label:
            return languages.by_label(self.label)
        if self.prompt or OPENS_AS_TEXT.match(self.text):
            return None
        return next((each for each in languages.ALL if each.recognises(self.text)), None)

    @cached_property
    def is_shell(self) -> bool:
        """By its label alone."""
        return is_shell(self.label)

    @property
    def is_plain(self) -> bool:
        return self.label in PLAIN_LABELS and not self.language

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def prompt(self) -> prompts.Prompt | None:
        return prompts.prompt_of(self.lines, self.label)

    @cached_property
    def session(self) -> sessions.Shape | None:
        named = None if self.is_shell else languages.by_label(self.label)
        if self.prompt or not (named or self.is_shell or self.label in PLAIN_LABELS):
            return None
        return sessions.shape_of(self.lines, named.name if named else "")

    @cached_property
    def commands(self) -> list[PlannedCommand]:
        """The text read as shell."""
        if self.prompt:
            return transcript.typed_commands(self.lines, self.code.first, self.prompt)
        return transcript.commands(self.text, self.code.first)

    @cached_property
    def is_text(self) -> bool:
        """Whether it has a shell's label, but holds something else."""
        if not self.is_shell or self.prompt or self.text.startswith("#!"):
            return False
        sets_a_variable = " = " in self.text and self.text.partition(" = ")[0] in self.page.variables
        is_foreign = self.text.startswith("diff --git ") or pasted.opens_with_a_call(self.text)
        return is_foreign or (not sets_a_variable and pasted.is_text(self.commands, self.page.programs))

    @property
    def lead(self) -> str:
        return self.near[-1].text[-MAX_LEAD:] if self.near else ""

    @cached_property
    def sentence(self) -> str:
        """The last sentence before the block."""
        return sentences(self.lead)[-1]

    @property
    def heading(self) -> str:
        return self.sections[-1].title if self.sections else ""

    def step(self, action: Action, reason: str, **details: Any) -> PlannedStep:
        code = self.code
        label = self.label or (self.language.name if self.language else "")
        known: dict[str, Any] = {"language": label, "text": self.text, "heading": self.heading, "first": code.first}
        return PlannedStep(
            lines=(code.line, code.last), action=action, reason=reason, origin=code.origin, **(known | details)
        )


type Rule = Callable[[Block], PlannedStep | None]


def rule_name(rule: Callable[..., object]) -> str:
    return rule.__name__.replace("_", "-")


def read_blocks(document: Document, path: Path | str) -> tuple[list[Block], Block]:
    """The page's blocks, and an empty one that carries what follows the last."""
    reader = _Reader(Page(document))
    for node in document.nodes:
        if isinstance(node, Heading):
            reader.heading(node)
        elif isinstance(node, Comment):
            reader.directives += directives.parse(node, path)
        elif isinstance(node, Prose):
            reader.prose(node)
        elif isinstance(node, Code):
            reader.code(node)
    end = document.source.count("\n") + 1
    return reader.blocks, reader.block(Code(line=end, last=end, first=end, text=""))


class _Reader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._sections: list[Section] = []
        self._boxes: dict[Box, Section] = {}
        self._between: list[Prose] = []
        self._near: list[Prose] = []
        self._items: list[Prose] = []
        self._new_section = False
        self.directives: list[Directive] = []
        self.blocks: list[Block] = []

    def code(self, code: Code) -> None:
        block = self.block(code)
        if self.blocks:
            self.blocks[-1].next = block
            block.new_tab = any(box.is_tab and box not in self.blocks[-1].boxes for box in block.boxes)
        self.blocks.append(block)

    def block(self, code: Code) -> Block:
        block = Block(code, self._page)
        block.sections, block.boxes = tuple(self._sections), tuple(map(self._section_of, code.boxes))
        block.between, block.near, block.new_section = self._between, self._near, self._new_section
        block.parents = [item for item in self._items if item.depth <= code.depth]
        block.setups = [directive for directive in self.directives if directive.name == "setup"]
        block.directives = {directive.name: directive for directive in self.directives if directive.name != "setup"}
        self._between, self._near, self.directives, self._new_section = [], [], [], False
        return block

    def heading(self, heading: Heading) -> None:
        siblings: list[Section] = []
        while self._sections and self._sections[-1].level >= heading.level:
            closed = self._sections.pop()
            siblings = closed.siblings if closed.level == heading.level else []
        siblings.append(Section(heading.text[:MAX_SENTENCE], heading.level, siblings, line=heading.line))
        self._sections.append(siblings[-1])
        self._near, self._items, self._new_section = [], [], True

    def prose(self, prose: Prose) -> None:
        if self.blocks and not self._between and not self._new_section:
            self.blocks[-1].after = prose.text[:MAX_LEAD]
        self._between.append(prose)
        self._near.append(prose)
        self._items = [item for item in self._items if item.depth < prose.depth] + [prose] * bool(prose.depth)

    def _section_of(self, box: Box) -> Section:
        if box not in self._boxes:
            siblings: list[Section] = []
            siblings += [
                Section(each.label[:MAX_SENTENCE], 0, siblings, each.is_tab, each.first) for each in box.beside
            ]
            self._boxes.update(zip(box.beside, siblings, strict=True))
        return self._boxes[box]

"""One command as it was typed, and what the page says about it."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_questwalk import languages
from pytest_questwalk.languages import shell_effects
from pytest_questwalk.languages.base import Effects, Language, Thing, things
from pytest_questwalk.page.phrases import sentences
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.settings import Settings
from pytest_questwalk.verdict import wording
from pytest_questwalk.verdict.history import History
from pytest_questwalk.verdict.survey import Survey, effects_of

LINES_ABOVE, LINES_BELOW = 5, 4


@dataclass
class Context:
    page: Survey
    step: PlannedStep
    command: PlannedCommand
    outcome: Outcome
    folder: str
    """Where the shell stood."""
    machine: Machine
    history: History
    settings: Settings
    mismatch: str = ""
    """How the output differs from the promise, where the command itself worked."""
    together: Sequence[PlannedCommand] = ()
    """All the commands that the promise is for."""
    varies: bool = False
    """Of wrong output: tried again, it printed yet another."""
    code_behind: str = ""
    """Of wrong output: the commands, the scripts that they run, and the code that made the values which they use."""

    # What was typed

    @cached_property
    def calls(self) -> list[list[str]]:
        return self.command.shell.plain_calls if self.command.shell else []

    @cached_property
    def programs(self) -> list[str]:
        return [call[0] for call in self.calls]

    @property
    def bare(self) -> str:
        """A shell command without its quoted text; empty for other code."""
        return self.command.shell.bare if self.command.shell else ""

    @cached_property
    def language(self) -> Language | None:
        """That of code which is no shell command."""
        return None if self.command.shell else languages.by_label(self.step.language)

    @property
    def assigned(self) -> str:
        """Of code that opens with an assignment: what stands before the `=`."""
        found = re.match(r"(?:(?:const|let|var) )?((?:[\w.\[\]'\"]+, )*[\w.\[\]'\"]+) = ", self.command.text)
        return found[1] if found and self.language else ""

    @cached_property
    def effects(self) -> Effects:
        return effects_of(self.step, self.command)

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The page's own files that the command names, and their text."""
        named = (thing.name for thing in self.effects.needs if thing.kind == "file")
        return {name: self.history.sources[name] for name in sorted(named) if name in self.history.sources}

    @cached_property
    def languages(self) -> set[Language]:
        """Those of its own code, of its scripts, and of the interpreters that it calls."""
        found = (self.language, *map(languages.by_file, self.scripts), *map(languages.by_interpreter, self.programs))
        return set(filter(None, found))

    @cached_property
    def source(self) -> str:
        return "\n".join([self.command.text, *self.scripts.values()])

    @cached_property
    def needs(self) -> frozenset[Thing]:
        """With the files that its scripts name."""
        named = re.findall(r"[\w-]{1,80}+\.\w{1,6}\b", "\n".join(self.scripts.values()))
        others = (effects_of(self.step, command).needs for command in self.together if command is not self.command)
        return things("file", named).union(self.effects.needs, *others)

    @cached_property
    def unset_variables(self) -> list[str]:
        if not (shell := self.command.shell):
            return []
        used = sorted(shell_effects.variables(shell) - set(shell.assigned) - self.history.given("variable"))
        return [name for name in used if name not in self.settings.variables | self.settings.values]

    def absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, re.sub(r"^~(?=/|$)", HOME, path)))

    # What the page says

    @property
    def promise(self) -> Promise | None:
        """Commands on one line, with semicolons between them, share the output that stands under it."""
        on_its_line = (each.promise for each in self.step.commands if each.line == self.command.line)
        return next(filter(None, on_its_line), self.step.promise)

    @property
    def shown(self) -> str:
        return self.promise.text if self.promise else ""

    @property
    def is_directed(self) -> bool:
        """The author has said how to compare the output."""
        return bool(self.promise and self.promise.mode)

    @cached_property
    def example_program(self) -> str:
        """The command's program, if it is named after a function in the page's own code."""
        name = next(iter(self.programs), "")
        is_defined = name and re.search(rf"(?m)^def {re.escape(name)}\(", self.page.code)
        return name if is_defined and name not in self.machine.backend.project else ""

    @cached_property
    def nearby(self) -> str:
        """The block, with the text just above and below it."""
        text = self.page.lines(self.step.lines[0] - LINES_ABOVE, self.step.lines[1] + LINES_BELOW)
        return f"{text}\n{self.step.text}" if self.step.origin else text

    @cached_property
    def lead(self) -> str:
        """The text just above the block."""
        return self.page.lines(self.step.lines[0] - LINES_ABOVE, self.step.lines[0] - 1)

    @cached_property
    def paragraph_above(self) -> str:
        return self.page.paragraph(self.step.lines[0], -1)

    @cached_property
    def told(self) -> list[str]:
        """All that the page says of the block: its heading, its comments, and the paragraphs on either side."""
        comments = re.findall(r"(?m)(?:^|\s)(?:#|//) ?(.*)", self.step.text)
        return [self.step.heading, self.paragraph_above, *comments, self.page.paragraph(self.step.lines[1], 1)]

    @property
    def speaks_of_going_wrong(self) -> bool:
        told = (sentence for text in self.told for sentence in sentences(text))
        return any(wording.GOES_WRONG.found_in(each) and not wording.MEANS_TO_WORK.found_in(each) for each in told)

    @property
    def stand_in_option(self) -> str:
        """An option such as `--flag`, which makes the command a synopsis."""
        found = re.search(r" (--?(?:option|flag)s?)\b", self.bare)
        return found[1] if found else ""

    @property
    def uses_history(self) -> bool:
        """A shortcut such as `!!` or `^old^new`, outside quotes and so on purpose."""
        return bool(re.search(r"(?<!\S)!(?:[!$*^:?]|-?\d)|^\^\w+\^", self.bare))

    @property
    def is_template(self) -> bool:
        """A shell construct whose body is only a comment."""
        return bool(
            re.search(r"(?:\{|\bthen|\bdo|\belse)\s*(?:#.*)?\n\s*#.*\n\s*(?:\}|fi|done|else|elif)", self.command.text)
        )

    @property
    def speaks_of_a_bug(self) -> bool:
        return wording.HAS_A_BUG.anywhere_in(self.lead)

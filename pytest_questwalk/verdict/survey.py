"""Facts about a page as a whole, each worked out once, and only when a rule asks."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, takewhile

from pytest_questwalk import languages
from pytest_questwalk.languages import shell_effects
from pytest_questwalk.languages.base import Effects, Language, Thing, words
from pytest_questwalk.page.names import CODE_SPAN, NAME, basename
from pytest_questwalk.page.plan import builds_on_something
from pytest_questwalk.page.steps import Plan, PlannedCommand, PlannedStep
from pytest_questwalk.verdict.names import INVENTED
lazy from pytest_questwalk.verdict import wording

FORGOTTEN_FILES = 3
"""A page may use this many files that it does not make, or as many as it makes, and still build its own world."""
MIN_PROSE_WORDS = 30
ENGLISH = words("the and to of you with this that it is your for")
MAX_PARAGRAPH_LINES = 12
NO_PROSE = re.compile(r"|\W+|\{.*\}|\[source.*")
FILE_NAME = re.compile(r"[\w-]{1,80}\.[A-Za-z]\w{0,5}")


def effects_of(step: PlannedStep, command: PlannedCommand) -> Effects:
    if command.shell:
        return shell_effects.effects(command.shell)
    language = languages.by_label(step.language)
    return language.effects(command.text) if language else Effects()


class Survey:
    def __init__(self, name: str, plan: Plan) -> None:
        self.name, self.plan = name, plan

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often each word stands on the page."""
        included = (step.text for step in self.plan.steps if step.origin)
        return Counter(word.strip(".") for word in NAME.findall("\n".join([*self._lines, *included])))

    @cached_property
    def code(self) -> str:
        return "\n".join(step.text for step in self.plan.steps)

    @cached_property
    def is_in_english(self) -> bool:
        """A page with hardly any prose counts as English."""
        prose = re.findall(r"[^\W\d_]+", CODE_SPAN.sub("", self.plan.prose).lower())
        return len(prose) < MIN_PROSE_WORDS or 30 * sum(word in ENGLISH for word in prose) > len(prose)

    @cached_property
    def builds_on_something(self) -> bool:
        return builds_on_something(self.plan)

    @cached_property
    def bound(self) -> set[Thing]:
        """What any block of the page binds."""
        return {thing for step in self.plan.steps for each in self._effects(step) for thing in each.gives - each.needs}

    @cached_property
    def makes_what_it_uses(self) -> bool:
        """Most files that its commands work on are its own, as in a lesson and unlike a manual."""
        used: set[Thing] = set()
        made = {Thing("file", basename(step.path)) for step in self.plan.steps if step.path}
        for effects in (each for step in self.plan.steps if step.action == "run" for each in self._effects(step)):
            used |= {thing for thing in effects.needs - made if FILE_NAME.fullmatch(thing.name)}
            made |= effects.gives - effects.needs
        foreign = {thing for thing in used if thing.kind == "file"}
        invented = sum(bool(INVENTED.fullmatch(thing.name)) for thing in foreign)
        own = sum(thing.kind == "file" and "*" not in thing.name for thing in made)
        return len(foreign) <= max(FORGOTTEN_FILES, own) and invented <= FORGOTTEN_FILES

    def speaks_of(self, name: str) -> bool:
        """Whether the name stands alone in a code span."""
        return f"`{name}`" in self.plan.source

    def defines(self, name: str) -> bool:
        """Whether its code has a class or a function of this name."""
        return name in self.definitions

    @cached_property
    def definitions(self) -> Counter[str]:
        return Counter(re.findall(r"\b(?:class|def|function\*?) (\w+)", self.code))

    def is_of_the_past(self, step: PlannedStep) -> bool:
        """Whether the step is in a changelog or an upgrade guide, or is shown as what to replace."""
        titles = f"{' '.join(self.name.split('/')[-2:])} {self.plan.title} {step.heading}"
        return wording.OF_THE_PAST.anywhere_in(titles) or wording.IS_REPLACED.anywhere_in(
            self.paragraph(step.lines[0], -1)
        )

    def listings_above(self, step: PlannedStep) -> Iterator[PlannedStep]:
        """The earlier steps that hold no shell command, nearest first."""
        above = (each for each in reversed(self.plan.steps) if each.lines < step.lines)
        return (each for each in above if not any(command.shell for command in each.commands))

    def listed_before(self, line: int) -> set[str]:
        """The names in the folder listings that the page has shown, which the reader is thus known to have."""
        steps = (step for step in self.plan.steps if step.lines[0] <= line)
        listings = ((command, step) for step in steps for command in step.commands if command.text.startswith("ls"))
        shown = (command.promise or step.promise for command, step in listings)
        return {name for promise in shown if promise for name in NAME.findall(promise.text)}

    def lines(self, first: int, last: int) -> str:
        return "\n".join(self._lines[max(0, first - 1) : last])

    def paragraph(self, line: int, direction: int) -> str:
        """The nearest one above (-1) or below (1) a line, unless a heading or a block comes first."""
        beyond = (line + direction * distance for distance in range(1, MAX_PARAGRAPH_LINES))
        in_prose = takewhile(lambda each: 0 < each <= len(self._lines) and each not in self._in_blocks, beyond)
        rows = (self._lines[each - 1].strip("> \t") for each in in_prose)
        found = list(takewhile(lambda row: row and not row.startswith("#"), dropwhile(NO_PROSE.fullmatch, rows)))
        return " ".join(found[::direction])

    def prose_between(self, first: int, last: int) -> str:
        return " ".join(self._lines[line - 1] for line in range(max(1, first), last) if line not in self._in_blocks)

    @cached_property
    def _in_blocks(self) -> set[int]:
        blocks = (step.lines for step in self.plan.steps if step.rule != "inline-command")
        return {line for first, last in blocks for line in range(first, last + 1)}

    @cached_property
    def _lines(self) -> list[str]:
        """Without comments, which a reader never sees."""
        return ["" if line.lstrip().startswith("<!--") else line for line in self.plan.source.split("\n")]

    def _effects(self, step: PlannedStep) -> list[Effects]:
        if step.commands:
            return [effects_of(step, command) for command in step.commands if not command.skip]
        language: Language | None = languages.by_label(step.language)
        return [language.effects(step.text)] if language else []

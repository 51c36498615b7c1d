"""A plan: what to run, save, check or leave on a page, and why."""

from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk.evidence.records import Action
from pytest_questwalk.languages.shell_syntax import Statement
from pytest_questwalk.page.document import Origin
from pytest_questwalk.page.genre import Genre


class Promise(Struct):
    """Output that the page shows. A `sample` is never compared; a `likely` one only if it resembles the real one."""

    text: str
    line: int
    strength: Literal["firm", "likely", "sample"] = "firm"
    mode: Literal["", "exact", "pattern", "unordered"] = ""
    """How the author asks for it to be compared."""
    in_comment: bool = False
    """It stands in comments of the code, a row for each line, so it may leave out any line or add a remark."""


class HandWork(Struct):
    """Something that the reader is asked to do by hand, or that the walk leaves out and later steps may miss."""

    line: int
    what: str
    names: frozenset[str] = frozenset()
    edits: bool = False
    """It changes files that it does not name."""
    left_out: bool = False
    creates: bool = True
    """False if it only changes what is there."""


class PlannedCommand(Struct, kw_only=True):
    text: str
    line: int
    shell: Statement | None = None
    """None for code in another language."""
    rule: str = ""
    skip: str = ""
    """Why it is not meant for this learner."""
    stuck: str = ""
    """Why only a person could run it; `needs` is the placeholder or the file."""
    needs: str = ""
    types: str | None = None
    """For an editor command: what the learner types into the file that `needs` names."""
    promise: Promise | None = None
    shown: frozenset[int] = frozenset()
    """The lines of comments that promise the value of a statement which prints nothing."""
    may_fail: bool = False
    """The page plainly states that it fails."""
    endless: bool = False
    """It runs until Ctrl-C, by its nature or because the transcript shows `^C`."""
    as_root: bool = False
    """Typed at a root prompt."""
    shows_file: str = ""
    """For `cat FILE` with its content shown: the file that its promise, or the step's, supplies if nothing else did."""
    hand_work: HandWork | None = None
    """What a comment above it asks for."""


class PlannedStep(Struct, kw_only=True):
    lines: tuple[int, int]
    action: Action
    reason: str
    rule: str = ""
    language: str = ""
    text: str = ""
    heading: str = ""
    commands: list[PlannedCommand] = []
    promise: Promise | None = None
    path: str | None = None
    """The file that it is. An example that has one is saved before it is run."""
    content: str = ""
    """What is saved or checked."""
    append: bool = False
    merges: bool = False
    """The listing may be only a part of a file that is there: `merging.merged` says what the file then holds."""
    loosely_placed: bool = False
    """Only a label names the file, so the page has not said in which folder the learner stands."""
    stuck: bool = False
    """Only a person could do it."""
    defect: tuple[int, str] | None = None
    """A fault that shows in the text alone."""
    optional: str = ""
    """Why a failure here would not hold a learner up."""
    may_fail: bool = False
    must_fail: bool = False
    answers: list[str] = []
    seconds: float | None = None
    hand_work: list[HandWork] = []
    """What the text before it asks for."""
    exercise: int = 0
    """The first line of the exercise that it is part of. What an exercise changes is undone after it."""
    amid_mistakes: bool = False
    """A heading above it says that mistakes are collected here."""
    whole: bool = False
    """The page gives it as a whole program or file, so a name that it lacks is a fault."""
    must_run: bool = False
    """The format or the author says that it runs as it stands after the blocks before it, so it is no fragment."""
    opener: str = ""
    """The command with which the page opened the prompt that this code is typed at."""
    origin: Origin | None = None
    unresolved: str = ""
    """Why the include that stands here cannot be read."""
    first: int = 0
    """The line of the first row of `text`. The lines of commands and promises count on from it."""
    echo: bool = False
    """The last expression's value is shown, as in a notebook."""

    @property
    def is_session(self) -> bool:
        """Its code is typed at a prompt, or is a notebook's cell, so values are shown unasked."""
        return self.language == "pycon" or self.echo

    @property
    def first_of_content(self) -> int:
        """The line of the first row of `content`, which may leave out a heading comment."""
        return self.first + self.text.count("\n") - self.content.count("\n")

    def locate(self, line: int) -> tuple[str, int]:
        """The file (empty for the page) and the line to edit, for a line that is counted from `first`."""
        if not self.origin or not self.origin.lines:
            return "", line
        return self.origin.file, self.origin.lines[max(0, min(line - self.first, len(self.origin.lines) - 1))]


class Plan(Struct):
    title: str
    meta: dict[str, Any]
    steps: list[PlannedStep]
    source: str
    genre: Genre = "lesson"
    includes: dict[str, str] = {}
    """The hash of each included file, named as a page is."""
    prose: str = ""
    """The page's headings and sentences, without markup or code blocks."""

"""What a language's file provides. It knows no sandbox: it says what to write and type, and reads what came back."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple, final

type ThingKind = Literal["file", "variable", "name", "program", "module", "port", "ref", "table"]
type SignKind = Literal[
    "no-file",
    "no-program",
    "no-module",
    "no-name",
    "no-member",
    "no-variable",
    "no-ref",
    "no-table",
    "no-script",
    "no-package",
    "no-repository",
    "no-remote",
    "no-change",
    "no-terminal",
    "no-toolchain",
    "exists",
    "bad-option",
    "bad-command",
    "bad-call",
    "syntax",
    "other-dialect",
    "crash",
    "stand-in",
    "red-test",
    "denied",
    "needs-root",
    "port-taken",
    "offline",
    "service",
    "account",
    "conflict",
    "too-old",
    "full-disk",
    "full-memory",
    "http-error",
]
type Ask = Callable[[Sequence[str], bytes], tuple[int, bytes]]
"""Runs a program in the sandbox with this input. Returns its status, 127 if it is not there, and its output."""

FOLDER = "/tmp/.questwalk"
"""Where a launch keeps its files."""
PAGE = "<page>"
"""The file name under which a cell runs."""
MARKED_AS_WRONG = re.compile(
    r"(?:^|\s)(?:#|//|--|/\*)(?: .{0,200}?)?"
    r"(?:[❌✗✘🚫👎]|\[!code |@ts-expect-error|mis-?spel|\btypo\b|(?-i:[a-z]Error\b)"
    r"|\b(?:wrong|incorrect|invalid|bad|broken|don't|do not"
    r"|\w*(?:not|n't) (?:work|compile)|(?:syntax|parse|compile|an) error|error[:!]|errors? *$|fails|throws))",
    re.IGNORECASE,
)
COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")


class Thing(NamedTuple):
    """A `name` is bound in a program, a `variable` in the shell or the environment. A folder is a `file`."""

    kind: ThingKind
    name: str


class Effects(NamedTuple):
    """What code takes from before it, and what it leaves behind if it works. Changing a thing gives it."""

    needs: frozenset[Thing] = frozenset()
    gives: frozenset[Thing] = frozenset()


class SignPattern(NamedTuple):
    """Searched in one bounded line of output. The first group that matches is the sign's subject."""

    kind: SignKind
    pattern: str
    example: str
    subject: str = ""
    """The subject that the example must give."""


class Frame(NamedTuple):
    """A place that a traceback or a compiler names. For a cell, `file` is empty and `line` is the page's."""

    file: str
    line: int


class Source(NamedTuple):
    """A block to read. Unless it is `whole`, it may be any slice of a file."""

    text: str
    whole: bool = False
    path: str = ""
    label: str = ""
    typed: bool = False
    """It is entered at a prompt, not saved."""
    prompted: bool = False
    """The page shows a prompt before it, so it is neither output nor prose."""


class Fault(NamedTuple):
    """Something that is wrong on any machine. `row` is 1-based, in the source."""

    row: int
    rule: str
    message: str
    hint: str = ""
    instead: tuple[str, str] | None = None


class Reference(NamedTuple):
    """A library's name that code uses, in full, with the keywords that it is called with. `row` is 1-based."""

    row: int
    path: str
    keywords: tuple[str, ...]
    deferred: bool
    """It stands in a function's body, which may never run."""


class Absence(NamedTuple):
    """`owner`, a module or a call, has no such `word`, but has the `others`."""

    word: str
    owner: str
    others: list[str]


class ReadingRule(NamedTuple):
    """One kind of fault. `example` is a source that has it; it is read as whole if it has a `path`."""

    id: str
    description: str
    example: str
    path: str = ""


class Cell(NamedTuple):
    """Code to run after the page's earlier cells in that language, with the names that those bound."""

    code: str
    line: int
    folder: str
    session: bool = False
    """One entry at the language's own prompt, which echoes values."""
    echo: bool = False
    """The last expression's value is shown, as in a notebook."""
    opener: str = ""
    """The command with which the page opened the prompt: `python3 -i app.py`, `sqlite3 shop.db`."""
    shown: frozenset[int] = frozenset()
    """The lines of comments that promise a value. The statement beside or above each one prints its value."""
    alone: bool = False
    """It runs in an interpreter of its own, with nothing from earlier cells, and leaves them as they were."""


class Finished(NamedTuple):
    output: str
    status: int | None
    anew: bool = False
    """The interpreter started with this cell, so it has no name that an earlier cell bound."""
    sought: tuple[str, ...] = ()
    """The modules that the code, or a library, looked for in vain."""
    read_arguments: bool = False
    unopened: str = ""


@dataclass(frozen=True)
class Launch:
    """The files to write, by absolute path, and then the line to type at the learner's terminal."""

    command: str
    files: dict[str, bytes] = field(default_factory=dict)


def things(kind: ThingKind, names: Iterable[str]) -> frozenset[Thing]:
    return frozenset(Thing(kind, name) for name in names)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Language:
    name: ClassVar[str]
    labels: ClassVar[frozenset[str]] = frozenset()
    suffixes: ClassVar[frozenset[str]] = frozenset()
    """In lower case, without the dot."""
    file_names: ClassVar[frozenset[str]] = frozenset()
    """In lower case. A file's whole name outweighs its suffix."""
    interpreters: ClassVar[frozenset[str]] = frozenset()
    """Programs that open its prompt or run its scripts."""
    tool: ClassVar[str] = ""
    """The program that `launch` needs."""
    signs: ClassVar[tuple[SignPattern, ...]] = ()
    shape: ClassVar[str] = ""
    """A pattern for a line that only this language has."""
    frame: ClassVar[str] = ""
    """A pattern for a place in an error. Each of its alternatives has two groups: the file and the line."""
    asks_the_machine: ClassVar[str] = ""
    """A pattern for code whose answer describes the machine, or the interpreter's own workings."""
    asks_about_files: ClassVar[str] = ""
    """A pattern for code that looks at what files there are."""
    finds_references: ClassVar[bool] = False
    """Whether it has `references`, `is_standard` and `look_up`."""
    rules: ClassVar[tuple[ReadingRule, ...]] = ()

    def recognises(self, code: str) -> bool:
        """Whether a block with no label is plainly in this language, even if it has a syntax error."""
        return bool(self.shape and re.search(self.shape, code, re.MULTILINE))

    @final
    def read(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        """The faults of each of a page's sources, but for those that a comment shows to be there on purpose."""
        try:
            found = self.find_faults(sources, ask)
        except RecursionError:  # nested deeper than any real code
            return [[] for _ in sources]
        return [
            [fault for fault in faults if not _is_marked_as_wrong(source, fault.row)]
            for source, faults in zip(sources, found, strict=True)
        ]

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        """Fragments, templates and placeholders have none."""
        return [[] for _ in sources]

    def references(self, codes: Sequence[str], packages: Collection[str]) -> list[list[Reference]]:
        """What each of a page's blocks asks of the libraries that the page imports, and the project's `packages`."""
        raise NotImplementedError

    def is_standard(self, reference: Reference) -> bool:
        raise NotImplementedError

    def look_up(self, references: Sequence[Reference], ask: Ask) -> dict[Reference, Absence]:
        """Those that the sandbox's libraries are seen to lack."""
        raise NotImplementedError

    def imports(self, code: str) -> dict[str, str]:
        """For each name that the code imports, a statement that imports it."""
        return {}

    def import_of(self, name: str, packages: Collection[str], *, standard: bool = True) -> str:
        """What a reader would type unasked to bind the name, from the standard library or the project's `packages`."""
        return ""

    def other_import(self, statement: str) -> str:
        """What to try where a statement from `import_of` fails."""
        return statement

    def effects(self, code: str) -> Effects:
        return Effects()

    def is_program(self, code: str) -> bool:
        """Whether the code is, by its own shape, a whole program."""
        return False

    def can_try(self, code: str) -> bool:
        """Whether `launch` could run this code at a terminal."""
        return False

    def is_sketch(self, code: str) -> bool:
        """Whether the code leaves parts out, as in `connect(...)`, so that a crash proves nothing."""
        return False

    def is_endless(self, code: str) -> bool:
        """Whether the code, by its shape, runs until Ctrl-C."""
        return False

    def may_be_endless(self, code: str) -> bool:
        """Whether the code holds a loop that only ticks, and never ends if it is ever entered."""
        return False

    def launch(self, cell: Cell) -> Launch:
        raise NotImplementedError

    def finish(self, output: str, status: int | None) -> Finished:
        """A launch's output and status, without what our driver added."""
        return Finished(output, status)

    def frames(self, output: str) -> list[Frame]:
        """The places that an error names, innermost first."""
        matches = re.finditer(self.frame, COLOUR.sub("", output), re.MULTILINE) if self.frame else ()
        places = (tuple(filter(None, match.groups())) for match in matches)
        return [Frame("" if file == PAGE else file, int(line)) for file, line in places]


def _is_marked_as_wrong(source: Source, row: int) -> bool:
    """By a comment on the line, just below it, or above it in the same paragraph."""
    rows = source.text.split("\n", row + 1)
    above = itertools.takewhile(str.strip, reversed(rows[max(row - 12, 0) : row - 1]))
    return any(MARKED_AS_WRONG.search(line[:300]) for line in (*above, *rows[row - 1 : row + 1]))

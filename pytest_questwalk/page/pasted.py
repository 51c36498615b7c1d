"""Tells output, prose and a file's lines from commands, where a shell's label stands over them and no prompt."""

from collections.abc import Collection

from pytest_questwalk.languages.misspelling import swaps
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS, is_real_program
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.steps import PlannedCommand
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS

MAX_LINE = 300
KEYWORDS = frozenset({"if", "while", "until", "select", "{", "((", "!"})
SHELL_SYNTAX = pattern(
    r"\w++\+?=|\w++ = \(|\w++\[\w++\] ?=|[.~]{1,2}/|\[ .* \]|\(++ ?[a-z]|[\w-]++ ?\(\)|\. \S"
    r"|[a-z$\"/]\S*+ .*(?:\$[({a-zA-Z]|<<|(?<= )--?[a-z])|\S++(?<!:) .*(?<= )\| ?[a-z]"
)
NO_SHELL = pattern(r"[|;+<>{\[\]`'\"]|//|[^'\"(]*+(?<![$<>=])\([^)]|\S++ = |\w++'s ")
READS_AS_TEXT = pattern(r"[A-Z][a-z]*+[ :,]|\d|\S++:(?: |$)|.*[a-z][.,]$")
VERSION = pattern(r"v?\d++(?:\.\d++)++")
CALL = pattern(r"[ \t]*+[\w.]++\([^\n]*\);?\n\s*+[^\s{(]")


def opens_with_a_call(text: str) -> bool:
    """As in another language, where a shell's function would go on with a brace."""
    return bool(CALL.match(text))


def is_text(commands: list[PlannedCommand], known: Collection[str]) -> bool:
    """`known` are the page's own programs. A line that may be a tool which we do not know is given the benefit."""
    starts = [command.text.partition("\n")[0][:MAX_LINE].rstrip() for command in commands]
    others = [start for start in starts if not _is_command(start, known)]
    if 2 * len(others) <= len(starts):
        return False
    if len(others) == len(starts) and any(map(NO_SHELL.match, others)):
        return True
    words = {start.partition(" ")[0] for start in others}
    return 3 * len(others) > 2 * len(starts) and (any(map(READS_AS_TEXT.match, others)) or len(words) > 3)


def has_no_command(commands: list[PlannedCommand], known: Collection[str]) -> bool:
    return not any(_is_command(command.text.partition("\n")[0][:MAX_LINE], known) for command in commands)


def is_slip(line: str) -> bool:
    """An everyday command with a capital, two letters swapped, or a stray character before it."""
    first, second, *rest = [*line.split(None, 5), "", ""]
    if line.endswith((".", ":", "!", ",")) or (len(rest) > 4 and " -" not in line):
        return False
    if VERSION.fullmatch(second):
        return False  # `Python 3.15.1` is what it prints
    word = first.lower()
    scrambled = word not in ("for", "set", "file") and not EVERYDAY_PROGRAMS.isdisjoint([word, *swaps(word[:20])])
    return scrambled or (len(first) == 1 and first.isalnum() and second in EVERYDAY_PROGRAMS)


def _is_command(line: str, known: Collection[str]) -> bool:
    program = line.partition(" ")[0]
    if program in KNOWN_TOOLS or program in KEYWORDS:
        return program not in ("at", "[", ".", "{") or bool(SHELL_SYNTAX.match(line))
    if program in known or SHELL_SYNTAX.match(line) or is_slip(line):
        return True
    return program[:1] == "/" or (
        not READS_AS_TEXT.match(line) and not NO_SHELL.match(line) and is_real_program(program)
    )

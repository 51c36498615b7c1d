"""The author's last word: comments that start with `questwalk:`, which apply to the next block."""

import re
from pathlib import Path
from typing import Literal
lazy import shlex

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError, nearest, unknown_name
from pytest_questwalk.page.document import Comment
from pytest_questwalk.page.patterns import pattern

OPENING = pattern(r"\s*+([\w-]{7,11})([ \t]*:)?")
# Sybil, pytest-codeblocks and phmdoctest.
SKIP_FOR_OTHERS = pattern(r"\s*+(?:skip: next\b(?! if)|pytest\.mark\.skip\b|pytest-codeblocks:skip|phmdoctest-skip)")
ARGUMENT_COUNTS = {
    "skip": (0, 99),
    "skip-page": (0, 99),
    "run": (0, 0),
    "save-as": (1, 1),
    "expect-failure": (0, 0),
    "answers": (1, 99),
    "timeout": (1, 1),
    "compare": (1, 1),
    "setup": (0, 0),
}
MODES: dict[str, Literal["exact", "pattern", "unordered"]] = {
    "exact": "exact",
    "pattern": "pattern",
    "unordered": "unordered",
}


class Directive(Struct):
    line: int
    name: str
    arguments: list[str]
    script: str = ""
    """The rest of the comment, for `setup`."""
    last: int = 0
    foreign: bool = False
    """It is written for another tool, so it may apply to nothing here."""


def parse(comment: Comment, path: Path | str) -> list[Directive]:
    """One directive a line. A comment that is not ours gives none."""
    opening = OPENING.match(comment.text)
    if not opening or not _is_ours(opening, comment, path):
        return [Directive(comment.line, "skip", [], foreign=True)] if SKIP_FOR_OTHERS.match(comment.text) else []
    first = comment.line + opening[0].count("\n")
    lines = comment.text[opening.end() :].split("\n")
    directives = []
    for row, text in enumerate(lines):
        if text.strip():
            directives.append(directive := _directive(text, path, first + row))
            if directive.name == "setup":
                directive.script, directive.last = "\n".join(lines[row + 1 :]), comment.last
                break
    if not directives:
        raise QuestwalkError(f"an empty directive; choose from {', '.join(ARGUMENT_COUNTS)}", path, first)
    return directives


def _is_ours(opening: re.Match[str], comment: Comment, path: Path | str) -> bool:
    word = opening[1].lower()
    if word == "questwalk" and opening[2]:
        return True
    following = comment.text[opening.end() :].split()[:1]
    looks_like_one = bool(following) and following[0] in ARGUMENT_COUNTS
    if looks_like_one and nearest(word, ["questwalk"], cutoff=0.75):
        raise QuestwalkError(f"a directive starts with `questwalk:`, not `{opening[0].strip()}`", path, comment.line)
    return False


def _directive(text: str, path: Path | str, line: int) -> Directive:
    name, _, rest = text.strip().partition(" ")
    name = name.lower()
    if name not in ARGUMENT_COUNTS:
        raise QuestwalkError(unknown_name("directive", name, ARGUMENT_COUNTS), path, line)
    try:
        arguments = rest.split() if name.startswith("skip") else shlex.split(rest)
    except ValueError as error:
        raise QuestwalkError(f"the directive `{name}` has an unclosed quote", path, line) from error
    fewest, most = ARGUMENT_COUNTS[name]
    if not fewest <= len(arguments) <= most:
        wanted = {0: "no argument", 1: "one argument"}.get(most, "at least one argument")
        raise QuestwalkError(f"the directive `{name}` takes {wanted}", path, line)
    if name == "timeout" and not re.fullmatch(r"(?=.*[1-9])\d{1,6}(\.\d+)?", arguments[0]):
        raise QuestwalkError(f"`timeout` takes a number of seconds, not {arguments[0]!r}", path, line)
    if name == "compare" and arguments[0].lower() not in MODES:
        raise QuestwalkError(f"`compare` takes {', '.join(MODES)}, not {arguments[0]!r}", path, line)
    return Directive(line, name, arguments)

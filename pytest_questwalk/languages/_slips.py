"""Tells a slip of the hand from a fragment or pseudo-code: one small edit makes the whole block parse."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pytest_questwalk.languages import _guesses
from pytest_questwalk.languages._guesses import STRING, Guess, Line, Slip, indent
from pytest_questwalk.languages.base import Fault

MAX_CHARACTERS = 600_000
"""How much text is parsed in search of one block's slip."""
MAX_LINE = 400
STAND_IN = re.compile(
    r"\.\.\.(?![\w\[({])|(?<![.\w)\]])\.\.(?![.\w/=])"
    r"|[…⋮]|\. \. \.|(?<![\w>])<[A-Za-z][\w .,:/|*+'-]{0,60}>|\[ ?,|_{3,}|\?{3}"
    r"|\{\{[^{}\n]{1,80}\}\}|\{%|<%"
)
"""Elisions, placeholders, blanks to fill, optional parameters and templates."""


@dataclass(frozen=True)
class Grammar:
    rule: str
    parses: Callable[[str], bool]
    locate: Callable[[str], int]
    """The 0-based row of the parser's complaint."""
    not_code: str
    """A pattern for comments and for strings of several lines."""
    keywords: frozenset[str] = frozenset()
    guesses: tuple[Guess, ...] = ()
    plain_lines: tuple[str, ...] = ()
    """Valid lines of each shape, to stand in for a broken one."""
    places: tuple[str, ...] = ()
    """Code in which a line may stand, with `@` for the line."""

    def masked(self, text: str) -> str:
        """The text with blanks for comments and `x` inside strings."""

        def mask(found: re.Match[str]) -> str:
            if found[0][0] in "\"'`":
                return found[0][0] + re.sub(".", "x", found[0][1:-1]) + found[0][-1]
            return re.sub(".", " ", found[0])

        return re.sub(f"{self.not_code}|{STRING}", mask, text)

    def slip_in(self, text: str, *, whole: bool = False) -> Fault | None:
        """For text that does not parse."""
        rows, masked, near = text.split("\n"), self.masked(text), self.locate(text)
        codes = [code.rstrip() for code in masked.split("\n")]
        counts = Counter(re.findall(r"[][(){}]", masked))
        shown = [code for code in codes if code]
        if shown and shown[-1].strip() in ("}", ")", "]") and indent(shown[-1]) < indent(shown[0]):
            counts[shown[-1].strip()] -= 1  # it closes what was opened before the slice
        attempts = (
            (row, slip)
            for row, line in sorted(lines_of(rows, codes), key=lambda each: abs(each[0] - near))[:60]
            for slip in self.slips_of(line, counts, whole=whole)
        )
        for row, slip in itertools.islice(attempts, min(300, MAX_CHARACTERS // (len(text) + 1))):
            if self.parses("\n".join([*rows[:row], slip.mended, *rows[row + 1 :]])):
                old, new = rows[row].strip(), slip.mended.strip()
                certain = slip.certain and old != new
                return Fault(row + 1, self.rule, slip.message, "", (old, new) if certain else None)
        return None

    def slips_of(self, line: Line, counts: Counter[str], *, whole: bool) -> Iterator[Slip]:
        for guess in (
            _guesses.typography,
            _guesses.nested_quotes,
            _guesses.loose_quote,
            _guesses.doubled,
            _guesses.last_backtick,
            *self.guesses,
        ):
            yield from guess(line)
        yield from _guesses.brackets(line, counts, whole=whole)
        yield from _guesses.misspelt_keyword(line, self.keywords)


def lines_of(rows: list[str], codes: list[str]) -> Iterator[tuple[int, Line]]:
    following, drifts = "", _drifts(codes)
    for row in reversed(range(len(rows))):
        if codes[row]:
            if len(rows[row]) <= MAX_LINE and not STAND_IN.search(codes[row]):
                yield row, Line(rows[row], codes[row], following, drifts.get(row, 0))
            following = codes[row]


def _drifts(codes: list[str]) -> dict[int, int]:
    drifts, opened = {}, list[int]()
    for row, code in enumerate(codes):
        depth = indent(code)
        for bracket in re.finditer(r"[][(){}]", code):
            if bracket[0] in "([{":
                opened.append(depth)
            elif opened:
                matched = opened.pop()
                if bracket.start() == indent(code):
                    drifts[row] = depth - matched
                depth = min(depth, matched)  # in `a,\n    b) {`, the brace belongs to the first line
    return drifts

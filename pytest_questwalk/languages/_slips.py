"""Tells a slip of the hand from a fragment or pseudo-code: one small edit makes the whole block parse."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

lazy from rapidfuzz.distance import OSA

from pytest_questwalk.languages.base import Fault

MAX_CHARACTERS = 600_000
"""How much text is parsed in search of one block's slip."""
MAX_LINE = 400
PAIRS = {"(": ")", "[": "]", "{": "}"}
TYPOGRAPHIC = str.maketrans("“”„‘’–—−\xa0", '"""\'\'--- ', "\u200b\ufeff")
STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.){0,2000}+"|(?<!\\)'(?:[^'\\\n]|\\.){0,2000}+'"""
STAND_IN = re.compile(
    r"\.\.\.(?![\w\[({])|(?<![.\w)\]])\.\.(?![.\w/=])|[…⋮]|(?<![\w>])<[A-Za-z][\w .,:/|*'-]{0,60}>|\[ ?,|_{3,}|\?{3}"
    r"|\{\{[^{}\n]{1,80}\}\}|\{%|<%"
)
"""Elisions, placeholders, blanks to fill, optional parameters and templates."""


class Line(NamedTuple):
    text: str
    code: str
    """The text up to its comment, with `x` for each character inside a string."""
    following: str
    """The next line that has code."""


class Slip(NamedTuple):
    mended: str
    message: str
    certain: bool = False


type Guess = Callable[[Line], Iterator[Slip]]


@dataclass(frozen=True)
class Grammar:
    rule: str
    parses: Callable[[str], bool]
    not_code: str
    """A pattern for comments and for strings of several lines."""
    keywords: frozenset[str] = frozenset()
    guesses: tuple[Guess, ...] = ()

    def masked(self, text: str) -> str:
        """The text with blanks for comments and `x` inside strings."""

        def mask(found: re.Match[str]) -> str:
            if found[0][0] in "\"'`":
                return found[0][0] + re.sub(".", "x", found[0][1:-1]) + found[0][-1]
            return re.sub(".", " ", found[0])

        return re.sub(f"{self.not_code}|{STRING}", mask, text)

    def slip_in(self, text: str, near: int, *, whole: bool = False) -> Fault | None:
        """For text that does not parse. `near` is the 0-based row of the parser's complaint."""
        rows, masked = text.split("\n"), self.masked(text)
        codes = [code.rstrip() for code in masked.split("\n")]
        attempts = (
            (row, slip)
            for row, line in sorted(_lines(rows, codes), key=lambda each: abs(each[0] - near))[:60]
            for slip in self._guesses(line, masked, whole=whole)
        )
        for row, slip in itertools.islice(attempts, min(300, MAX_CHARACTERS // (len(text) + 1))):
            if self.parses("\n".join([*rows[:row], slip.mended, *rows[row + 1 :]])):
                old, new = rows[row].strip(), slip.mended.strip()
                certain = slip.certain and old != new
                return Fault(row + 1, self.rule, slip.message, "", (old, new) if certain else None)
        return None

    def _guesses(self, line: Line, masked: str, *, whole: bool) -> Iterator[Slip]:
        for guess in (_typography, _nested_quotes, _quotes, *self.guesses):
            yield from guess(line)
        yield from _brackets(line, Counter(re.findall(r"[][(){}]", masked)), whole=whole)
        yield from _keywords(line, self.keywords)


def _lines(rows: list[str], codes: list[str]) -> Iterator[tuple[int, Line]]:
    following = ""
    for row in reversed(range(len(rows))):
        if codes[row]:
            if len(rows[row]) <= MAX_LINE and not STAND_IN.search(codes[row]):
                yield row, Line(rows[row], codes[row], following)
            following = codes[row]


def splice(line: Line, start: int, end: int, new: str) -> str:
    return line.text[:start] + new + line.text[end:]


def swaps(pattern: str, new: str, message: str) -> Guess:
    """The guess that what the pattern finds in a line's code should be `new`."""

    def guess(line: Line) -> Iterator[Slip]:
        for found in re.finditer(pattern, line.code):
            yield Slip(splice(line, *found.span(), new), message, certain=True)

    return guess


def lost_comma(line: Line) -> Iterator[Slip]:
    if re.search(r"""[\w"'`)\]}]$""", line.code) and re.match(r"""\s+[\w"'{\[]""", line.following):
        end = len(line.code)
        if _indent(line.code) == _indent(line.following):
            yield Slip(splice(line, end, end, ","), "a comma is missing at the end of the line", certain=True)


def lost_comma_between(line: Line) -> Iterator[Slip]:
    """After a string among a call's arguments or a list's items."""
    for found in re.finditer(r"""[(\[,] ?(?:"x*"|'x*')(?= [\w@{\[(])""", line.code):
        yield Slip(splice(line, found.end(), found.end(), ","), "a comma is missing after the string", certain=True)


def _nested_quotes(line: Line) -> Iterator[Slip]:
    for found in re.finditer(r"""(["'])x+\1\w[^"']{0,80}\1x+\1""", line.code):
        mended = splice(line, found.start() + 1, found.end() - 1, "")
        yield Slip(mended, f"a {found[1]} inside the string ends it")
    for found in re.finditer(r"'x+'[a-z]{1,2} [^']{0,300}'", line.code):
        yield Slip(splice(line, found.start() + 1, found.end() - 1, ""), "an apostrophe ends the string")


def _indent(code: str) -> int:
    return len(code) - len(code.lstrip())


def _typography(line: Line) -> Iterator[Slip]:
    if odd := next((character for character in line.code if ord(character) in TYPOGRAPHIC), ""):
        yield Slip(line.text.translate(TYPOGRAPHIC), f"the code has the typographic character {odd!r}", certain=True)


def _quotes(line: Line) -> Iterator[Slip]:
    """A quote that is left over once the line's strings are paired."""
    loose = [found.start() for found in re.finditer(f"{STRING}|[\"']", line.code) if len(found[0]) == 1]
    if not loose or re.match(r"\w'\w", line.code[max(loose[0] - 1, 0) :]):
        return
    first, quote = loose[0], line.code[loose[0]]
    if len(loose) > 1:
        mended = splice(line, loose[-1], loose[-1] + 1, quote)
        yield Slip(mended, "a string opens with one kind of quote and closes with another", certain=True)
    ends = [found.start() for found in re.finditer(r"[])},;:]|$", line.code) if found.start() > first]
    starts = [found.end() for found in re.finditer(r"[(\[{=,:] ?| ", line.code[:first])]
    for at in [*ends[::-1][:6], *starts[::-1][:6]]:
        yield Slip(splice(line, at, at, quote), f"a string lacks a {quote}")
    yield Slip(splice(line, first, first + 1, ""), f"there is a stray {quote}")


def _brackets(line: Line, counts: Counter[str], *, whole: bool) -> Iterator[Slip]:
    """A fragment may stop inside brackets or start there, but not halfway through a line."""
    for opener, closer in PAIRS.items():
        surplus = counts[opener] - counts[closer]
        on_line = line.code.count(opener) - line.code.count(closer)
        if surplus == 1:
            for at in _places_to_close(line, opener, whole=whole):
                yield Slip(splice(line, at, at, closer), f"a {opener} is never closed")
        alone = line.code.strip(" \t;,") == closer
        if surplus == -1 and on_line < 0 and (whole or not alone):
            for found in re.finditer(re.escape(closer), line.code):
                if whole or found.start() > _indent(line.code):
                    yield Slip(splice(line, *found.span(), ""), f"a {closer} closes nothing")
            for found in re.finditer(r"(?<== )|(?<=: )", line.code):
                yield Slip(splice(line, *found.span(), opener), f"a {closer} closes nothing")
    for found in re.finditer(r"[])}]", line.code):
        wrong = found[0]
        for opener, closer in PAIRS.items():
            if counts[opener] > counts[closer] and counts[wrong] > counts["([{"[")]}".index(wrong)]]:
                yield Slip(splice(line, *found.span(), closer), f"a {opener} is closed by {wrong}", certain=True)
    for found in re.finditer(r"([])}])(?!\1)([])}])", line.code):
        yield Slip(splice(line, *found.span(), found[0][::-1]), "two brackets close in the wrong order", certain=True)


def _places_to_close(line: Line, opener: str, *, whole: bool) -> Iterator[int]:
    opened_here = line.code.count(opener) > line.code.count(PAIRS[opener])
    closes_others = bool(re.match(r"\s*[])}]", line.code))
    if not whole and not opened_here and opener != "(":
        return
    if (opened_here or closes_others) and (whole or opener != "{"):
        ending = re.search(r"(?:\s?[{:;,])?$", line.code)
        if (
            ending
            and (ending[0] in (":", ";") or not line.code[: ending.start()].endswith(opener))
            and (line.following or ending[0] != ",")
        ):
            yield ending.start()
    if opened_here or closes_others:
        yield from (found.start() for found in re.finditer(r"[])}]| =>", line.code))


def _keywords(line: Line, keywords: frozenset[str]) -> Iterator[Slip]:
    for found in re.finditer(r"(?<![\w.$@#])[A-Za-z]{3,12}\b(?=[ :])", line.code):
        word = found[0]
        for keyword in sorted(keywords) if word not in keywords else ():
            if sorted(word) == sorted(keyword) or (len(keyword) > 4 and OSA.distance(word, keyword) == 1):
                yield Slip(splice(line, *found.span(), keyword), f"{keyword} is spelt {word}", certain=True)

"""Small edits to one line, each of which would undo a common slip."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

lazy from rapidfuzz.distance import OSA

PAIRS = {"(": ")", "[": "]", "{": "}"}
TYPOGRAPHIC = str.maketrans("“”„‘’–—−\xa0", '"""\'\'--- ', "\u200b\ufeff")
STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.){0,2000}+"|(?<!\\)'(?:[^'\\\n]|\\.){0,2000}+'"""


class Line(NamedTuple):
    text: str
    code: str
    """The text up to its comment, with `x` for each character inside a string."""
    following: str
    """The next line that has code."""
    drift: int
    """If it starts with a closing bracket: how much deeper it is indented than the line that opened it."""


class Slip(NamedTuple):
    mended: str
    message: str
    certain: bool = False


type Guess = Callable[[Line], Iterator[Slip]]


def splice(line: Line, start: int, end: int, new: str) -> str:
    return line.text[:start] + new + line.text[end:]


def swaps(pattern: str, new: str, message: str) -> Guess:
    """The guess that what the pattern finds in a line's code should be `new`."""

    def guess(line: Line) -> Iterator[Slip]:
        for found in re.finditer(pattern, line.code):
            yield Slip(splice(line, *found.span(), new), message, certain=True)

    return guess


def lost_comma(line: Line) -> Iterator[Slip]:
    if re.search(r"""[\w"'`)\]}]$""", line.code) and re.match(r"""\s+[\w"'{\[(]""", line.following):
        end = len(line.code)
        if indent(line.code) == indent(line.following):
            yield Slip(splice(line, end, end, ","), "a comma is missing at the end of the line", certain=True)


def lost_comma_between(line: Line) -> Iterator[Slip]:
    """Beside a literal. Two bare words may be a placeholder, or a parameter with its type."""
    literal = r"""(?:"x*"|'x*'|\d+(?:\.\d+)?)"""
    for found in re.finditer(rf"""[(\[{{,:=] ?(?:{literal}(?= [\w@{{\[("'])|[\w.]+(?= {literal}))""", line.code):
        if re.search(r"""[(\[{"']""", line.code[: found.end()]):
            yield Slip(
                splice(line, found.end(), found.end(), ","), "a comma is missing between two items", certain=True
            )


def nested_quotes(line: Line) -> Iterator[Slip]:
    for found in re.finditer(r"""(["'])x+\1\w[^"']{0,80}\1x+\1""", line.code):
        mended = splice(line, found.start() + 1, found.end() - 1, "")
        yield Slip(mended, f"a {found[1]} inside the string ends it")
    for found in re.finditer(r"'x+'[a-z]{1,2} [^']{0,300}'", line.code):
        yield Slip(splice(line, found.start() + 1, found.end() - 1, ""), "an apostrophe ends the string")


def last_backtick(line: Line) -> Iterator[Slip]:
    """Left over from the page's markup."""
    if line.code.endswith("`") and line.text.count("`") == 1 and line.code[-2:-1] in ");":
        yield Slip(splice(line, len(line.code) - 1, len(line.code), ""), "a stray ` ends the line", certain=True)


def doubled(line: Line) -> Iterator[Slip]:
    for found in re.finditer(r"\b([a-z]{2,10}) \1\b|(?<=[a-z)])(\.)\.(?=[A-Za-z]\w+\()", line.code):
        once = found[1] or found[2]
        yield Slip(splice(line, *found.span(), once), f"{once!r} is doubled", certain=True)


def indent(code: str) -> int:
    return len(code) - len(code.lstrip())


def typography(line: Line) -> Iterator[Slip]:
    if odd := next((character for character in line.code if ord(character) in TYPOGRAPHIC), ""):
        yield Slip(line.text.translate(TYPOGRAPHIC), f"the code has the typographic character {odd!r}", certain=True)


def loose_quote(line: Line) -> Iterator[Slip]:
    """A quote that is left over once the line's strings are paired."""
    loose = [found.start() for found in re.finditer(f"{STRING}|[\"']", line.code) if len(found[0]) == 1]
    if not loose or re.match(r"\w'\w", line.code[max(loose[0] - 1, 0) :]):
        return
    first, quote = loose[0], line.code[loose[0]]
    for found in re.finditer(rf"{quote}{quote}(?=[\w-])|(?<=[\w?]){quote}{quote}", line.text):
        yield Slip(splice(line, *found.span(), quote), f"a {quote} is doubled", certain=True)
    if len(loose) > 1:
        mended = splice(line, loose[-1], loose[-1] + 1, quote)
        yield Slip(mended, "a string opens with one kind of quote and closes with another", certain=True)
    text = line.text[: len(line.code)]
    ends = [found.start() for found in re.finditer(r"[])},;:]|$", text)]
    starts = [found.end() for found in re.finditer(r"[(\[{=,:] ?| +", text[:first])]
    for at in [*ends[::-1][:10], *starts[::-1][:8]]:
        yield Slip(splice(line, at, at, quote), f"a string lacks a {quote}")
    yield Slip(splice(line, first, first + 1, ""), f"there is a stray {quote}")


def brackets(line: Line, counts: Counter[str], *, whole: bool) -> Iterator[Slip]:
    """A fragment may stop inside brackets or start there, but not within a line, nor against its indentation."""
    for opener, closer in PAIRS.items():
        surplus = counts[opener] - counts[closer]
        if surplus == 1:
            for at in _places_to_close(line, opener, whole=whole):
                yield Slip(splice(line, at, at, closer), f"a {opener} is never closed")
        elif surplus == -1:
            for mended in _without_stray(line, opener, whole=whole):
                yield Slip(mended, f"a {closer} closes nothing")
    yield from _wrong_closers(line, counts)
    for opener, closer in PAIRS.items():
        surplus = line.code.count(opener) - line.code.count(closer)
        if abs(surplus) == 1 and surplus == counts[opener] - counts[closer]:
            yield from _unpaired_in_line(line, opener, surplus)


def _unpaired_in_line(line: Line, opener: str, surplus: int) -> Iterator[Slip]:
    """A line that starts as a statement does, and whose bracket is neither its first sign nor its last."""
    closer = PAIRS[opener]
    if not re.match(r"\s*[A-Za-z@]", line.code):
        return
    if surplus < 0 and opener == "(":
        for found in re.finditer(r"(?<=\w)(?=[ )\[{\"'(])|(?<=[a-z])(?=[A-Z])|(?<=\w)(?=self\b)", line.code):
            yield Slip(splice(line, *found.span(), opener), f"a {closer} closes nothing")
    elif surplus > 0 and (twice := line.code.find(opener * 2)) >= 0:
        yield Slip(splice(line, twice, twice + 1, ""), f"a {opener} is doubled")
    elif surplus > 0 and not line.code.endswith((opener, ",")):
        for found in re.finditer(r"(?<=[\w\"'(])(?= [\w{]|\.)| ?;$|(?<=[\"'])$", line.code):
            if found.start() > line.code.find(opener):
                yield Slip(splice(line, found.start(), found.start(), closer), f"a {opener} is never closed")


def _without_stray(line: Line, opener: str, *, whole: bool) -> Iterator[str]:
    closer = PAIRS[opener]
    if line.code.count(closer) > line.code.count(opener):
        for found in re.finditer(re.escape(closer), line.code):
            if whole or line.drift > 0 or found.start() > indent(line.code):
                yield splice(line, *found.span(), "")
        for found in re.finditer(r"(?<== )|(?<=: )|(?<=[a-wyz])(?=[\"'])", line.code):
            yield splice(line, *found.span(), opener)
    if indent(line.following) > indent(line.code) and not line.code.endswith((*PAIRS, ",")):
        yield splice(line, len(line.code), len(line.code), f" {opener}")


def _wrong_closers(line: Line, counts: Counter[str]) -> Iterator[Slip]:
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
    if line.drift < 0:
        yield indent(line.code)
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


def misspelt_keyword(line: Line, keywords: frozenset[str]) -> Iterator[Slip]:
    for found in re.finditer(r"(?<![\w.$@#])[A-Za-z]{3,12}\b(?=[ :])", line.code):
        word = found[0]
        for keyword in sorted(keywords) if word not in keywords else ():
            if sorted(word) == sorted(keyword) or (len(keyword) > 4 and OSA.distance(word, keyword) == 1):
                yield Slip(splice(line, *found.span(), keyword), f"{keyword} is spelt {word}", certain=True)

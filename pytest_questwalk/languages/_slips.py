"""Tells a slip of the hand from a fragment or pseudo-code: one small edit makes the whole block parse."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pytest_questwalk.languages import _guesses
from pytest_questwalk.languages._guesses import PAIRS, STRING, Guess, Line, Slip, indent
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
LONE_LINE = "the line is not valid, though the rest of the block is"
MAX_SEARCHED = 10_000
PARAGRAPH = re.compile(r"\n[ \t]*+\n(?=[\w@])")
STATEMENT = re.compile(
    r"(?:\} ?)?(?:async|await|class|const|def|elif|else|export|for|func|function|if|import|let|return|var|while|with)\b"
    r"|[a-z_][\w.]*+(?:\(| [-+:]?[=+] )|[\w.]++:? [\w.]++\(.*[:{]$"
)
NO_CODE = re.compile(
    r"(?:\b[A-Za-z]++ ){3}[a-z]|\[,|, ?\]|(?:[=:]|=>)$(?<!\):)(?<![\w\"'\]]:)"
    r"|^(?:def|class) \w+\.|->|→|xxx|\w<|^import (?:defer|source)\b|\bimport\."
)
"""Prose, a signature, a line that leaves its end to a comment, or syntax that is newer than the grammar."""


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
        attempts = (
            (row, slip)
            for row, line in sorted(_lines(rows, codes), key=lambda each: abs(each[0] - near))[:60]
            for slip in self._guesses(line, counts, whole=whole)
        )
        for row, slip in itertools.islice(attempts, min(300, MAX_CHARACTERS // (len(text) + 1))):
            if self.parses("\n".join([*rows[:row], slip.mended, *rows[row + 1 :]])):
                old, new = rows[row].strip(), slip.mended.strip()
                certain = slip.certain and old != new
                return Fault(row + 1, self.rule, slip.message, "", (old, new) if certain else None)
        return None

    def fault_in_part(self, text: str) -> Fault | None:
        """For text that no one edit mends: a paragraph that one would, or one broken line among sound ones."""
        if len(text) > MAX_SEARCHED or self.parses(text):
            return None
        cuts = [0, *(found.end() for found in PARAGRAPH.finditer(self.masked(text))), len(text)]
        parts = ((start, text[start:end]) for start, end in itertools.pairwise(cuts))
        for start, part in itertools.islice((each for each in parts if not self.parses(each[1])), 3):
            if fault := self.slip_in(part):
                return fault._replace(row=fault.row + text.count("\n", 0, start))
        return self._lone_line(text)

    def _lone_line(self, text: str) -> Fault | None:
        rows, codes = text.split("\n"), self.masked(text).split("\n")
        near = min(self.locate(text), len(rows) - 1)
        for row in range(max(near - 1, 0), near + 1) if sum(map(bool, map(str.strip, codes))) > 2 else ():
            code = codes[row].strip()
            if len(code) > MAX_LINE or not STATEMENT.match(code) or STAND_IN.search(code) or NO_CODE.search(code):
                continue
            if "/*" in rows[row] or self._is_sound(rows[row][: len(codes[row].rstrip())].strip(), code):
                continue
            for plain in self.plain_lines:
                if self.parses("\n".join([*rows[:row], rows[row][: indent(rows[row])] + plain, *rows[row + 1 :]])):
                    return Fault(row + 1, self.rule, LONE_LINE)
        return None

    def _is_sound(self, line: str, code: str) -> bool:
        """Whether some code around the line would make it valid."""
        opened = ""
        for bracket in re.findall(r"[][(){}]", code.lstrip("}")):
            if bracket not in PAIRS and not opened:
                return True
            opened = PAIRS[bracket] + opened if bracket in PAIRS else opened[1:]
        return any(self.parses(place.replace("@", line + opened)) for place in ("@", *self.places))

    def _guesses(self, line: Line, counts: Counter[str], *, whole: bool) -> Iterator[Slip]:
        for guess in (
            _guesses.typography,
            _guesses.nested_quotes,
            _guesses.loose_quote,
            _guesses.doubled,
            *self.guesses,
        ):
            yield from guess(line)
        yield from _guesses.brackets(line, counts, whole=whole)
        yield from _guesses.misspelt_keyword(line, self.keywords)


def _lines(rows: list[str], codes: list[str]) -> Iterator[tuple[int, Line]]:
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

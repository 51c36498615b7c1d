"""Faults in a block that no one edit mends, because it has several, or because its fault is no common slip."""

import itertools
import re
from collections import Counter

from pytest_questwalk.languages._guesses import PAIRS, indent
from pytest_questwalk.languages._slips import MAX_LINE, STAND_IN, Grammar, lines_of
from pytest_questwalk.languages.base import Fault

LONE_LINE = "the line is not valid, though the rest of the block is"
MAX_SEARCHED = 10_000
PARAGRAPH = re.compile(r"\n[ \t]*+\n(?=[\w@])")
STATEMENT = re.compile(
    r"(?:\} ?)?(?:async|await|class|const|def|elif|else|export|for|func|function|if|import|let|return|var|while|with)\b"
    r"|\{[\"']|\w++: (?:[\[{]|new )|[a-z_][\w.]*+(?:\(| [-+:]?[=+] )|[\w.]++:? [\w.]++\(.*[:{]$"
)
ASSIGNMENT = re.compile(r"(?:const |let |var )?[a-z]\w*+ = .*[(\"']")
NO_CODE = re.compile(
    r"(?:\b[A-Za-z]++ ){3}[a-z]|\[,|, ?\]|(?:[=:]|=>)$(?<!\):)(?<![\w\"'\]]:)"
    r"|^(?:def|class) \w+\.|->|→|\?[,)]|xxx|=> void|[\w.]<|^import (?:defer|source)\b|\bimport\."
)
"""Prose, a signature, a line that leaves its end to a comment, or syntax that is newer than the grammar."""


def fault_in_part(grammar: Grammar, text: str) -> Fault | None:
    """A paragraph that one edit mends, one broken line among sound ones, crossed brackets, or the first slip."""
    if len(text) > MAX_SEARCHED or grammar.parses(text):
        return None
    cuts = [0, *(found.end() for found in PARAGRAPH.finditer(grammar.masked(text))), len(text)]
    parts = ((start, text[start:end]) for start, end in itertools.pairwise(cuts))
    for start, part in itertools.islice((each for each in parts if not grammar.parses(each[1])), 3):
        if fault := grammar.slip_in(part):
            return fault._replace(row=fault.row + text.count("\n", 0, start))
    return _lone_line(grammar, text) or _crossed_brackets(grammar, text) or _first_of_several(grammar, text)


def _crossed_brackets(grammar: Grammar, text: str) -> Fault | None:
    """No slice of a file closes a bracket with one of another kind."""
    masked, opened = grammar.masked(text), list[re.Match[str]]()
    for bracket in re.finditer(r"[][(){}]", masked):
        if bracket[0] in PAIRS:
            opened.append(bracket)
        elif opened and PAIRS[(last := opened.pop())[0]] != bracket[0]:
            between = masked[masked.rfind("\n", 0, last.start()) + 1 : bracket.end()]
            if STAND_IN.search(between) or re.search(r"[/\"']x*$|/|\[,", between):
                return None
            return Fault(
                masked.count("\n", 0, bracket.start()) + 1, grammar.rule, f"a {last[0]} is closed by {bracket[0]}"
            )
    return None


def _first_of_several(grammar: Grammar, text: str) -> Fault | None:
    """A certain edit where the parser stops, which takes it further."""
    rows, near = text.split("\n"), grammar.locate(text)
    for row, line in lines_of(rows, [code.rstrip() for code in grammar.masked(text).split("\n")]):
        for slip in (
            grammar.slips_of(line, Counter(), whole=False) if near - 1 <= row <= near and "|" not in line.code else ()
        ):
            if slip.certain and grammar.locate("\n".join([*rows[:row], slip.mended, *rows[row + 1 :]])) > near + 1:
                return Fault(row + 1, grammar.rule, slip.message, "", (rows[row].strip(), slip.mended.strip()))
    return None


def _lone_line(grammar: Grammar, text: str) -> Fault | None:
    rows, codes = text.split("\n"), grammar.masked(text).split("\n")
    near = min(grammar.locate(text), len(rows) - 1)
    is_long = sum(map(bool, map(str.strip, codes))) > 2
    for row in range(max(near - 1, 0), near + 1):
        code = codes[row].strip()
        if not is_long and not ASSIGNMENT.match(code):
            continue
        if len(code) > MAX_LINE or not STATEMENT.match(code) or STAND_IN.search(code) or NO_CODE.search(code):
            continue
        if "/*" in rows[row] or _is_sound(grammar, rows[row][: len(codes[row].rstrip())].strip(), code):
            continue
        for plain in grammar.plain_lines:
            if grammar.parses("\n".join([*rows[:row], rows[row][: indent(rows[row])] + plain, *rows[row + 1 :]])):
                return Fault(row + 1, grammar.rule, LONE_LINE)
    return None


def _is_sound(grammar: Grammar, line: str, code: str) -> bool:
    """Whether some code around the line would make it valid."""
    opened = ""
    for bracket in re.findall(r"[][(){}]", code.lstrip("}")):
        if bracket not in PAIRS and not opened:
            return True
        opened = PAIRS[bracket] + opened if bracket in PAIRS else opened[1:]
    return any(grammar.parses(place.replace("@", line + opened)) for place in ("@", *grammar.places))

"""What comments say about the statements of a cell."""

import bisect
import re
from collections.abc import Iterable, Sequence

from pytest_questwalk.languages.base import Cell

FAILS = re.compile(
    r"(?i:\b(?:raises?|throws?|fails?|errors?|exception|invalid|not (?:allowed|valid|ok)|boom)\b)"
    r"|[a-z](?:Error|Exception)\b|[❌✗✘💥🚫]"
)
DENIED = re.compile(r"(?i)(?:\bno|\bnot|n't|\bnever|\bwithout)\s(?:\w{1,12}\s)?(?:raise|throw|fail|error|exception)")
LEFT_OUT = re.compile(
    r"(?i)^\W{0,8}(?:\.\.|…|(?:snip|todo|etc|rest of|same as|as before|as above)\b)"
    r"|\b(?:omitted|elided|for brevity|goes here|(?:code|logic|implementation|solution|answer) here"
    r"|(?:existing|previous|other) code)\b"
)

type Span = tuple[int, int]
"""A top-level statement's first and last row, from 0."""


def shown_rows(cell: Cell, spans: Sequence[Span]) -> set[int]:
    """The last rows of the statements whose value is to be printed."""
    starts = [first for first, _ in spans]
    chosen = {bisect.bisect_right(starts, line - cell.line) - 1 for line in cell.shown}
    return {spans[index][1] for index in chosen if index >= 0}


def raising_rows(code: str, spans: Iterable[Span], marker: str) -> set[int]:
    """The last rows of the statements that a comment beside, above or below them says will fail."""
    if marker not in code:
        return set()
    said: dict[int, bool] = {}
    for row, line in enumerate(code.split("\n")):
        before, _, comment = line.partition(marker)
        if FAILS.search(comment) and not DENIED.search(comment):
            said[row] = not before.strip()
    return {last for first, last in spans if first in said or last in said or said.get(first - 1) or said.get(last + 1)}


def leaves_out(code: str, marker: str) -> bool:
    """Whether a comment stands for code that is not shown."""
    comments = (line.partition(marker)[2] for line in code.replace("/*", marker).split("\n"))
    return any(LEFT_OUT.search(comment[:200]) for comment in comments)

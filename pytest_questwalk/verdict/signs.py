"""Output, read once into typed signs. Each language adds the signs of its own tools."""

import re
from functools import cache
from typing import NamedTuple

from pytest_questwalk import languages
from pytest_questwalk.languages.base import SignKind, SignPattern
from pytest_questwalk.verdict.common_signs import COMMON_SIGNS
from pytest_questwalk.verdict.plain_output import unboxed

MAX_LINE = 400
MAX_LINES_AT_EACH_END = 60
AFTERTHOUGHT = re.compile(r"Try ['‘`].*help|collect2:|hint:|> |\[\d+\][-+ ]|Node\.js v|at \S")
EXCEPTION = re.compile(r"(?:Uncaught )?[\w.]*(?:Error|Exception)\b[^:]{0,40}:")
AFTER_A_TRACEBACK = re.compile(r'(?m)^  File ".*\n(?:    .*\n){0,12}+((?:\w+\.)*[A-Z]\w*(?::.*)?)$')
GROUP_MARGIN = re.compile(r"(?m)^ {0,40}(?:\| |\+ |\+-.*)")
COMPLAINT = re.compile(
    r"error|fatal|cannot|can't|no such|not found|denied|invalid|unrecognized|unknown|failed|nothing to|no changes"
    r"|is not a git|undefined",
    re.IGNORECASE,
)


class Sign(NamedTuple):
    kind: SignKind
    subject: str
    line: str


def patterns() -> tuple[SignPattern, ...]:
    return (*(sign for language in languages.ALL for sign in language.signs), *COMMON_SIGNS)


def read(output: str) -> list[Sign]:
    """In the order of the output. A line gives one sign of a kind, and `crash` only if it gives no other."""
    signs: list[Sign] = []
    for line in dict.fromkeys(_lines(output)):
        found: dict[SignKind, Sign] = {}
        for kind, pattern in _compiled():
            if kind not in found and (match := pattern.search(line)):
                found[kind] = Sign(kind, next(filter(None, match.groups()), ""), line.strip())
        if "no-program" in found or "no-module" in found:
            found.pop("no-file", None)
        signs += [sign for sign in found.values() if sign.kind != "crash" or len(found) == 1]
    return signs


def complaint(output: str) -> str:
    """The one line that best says what went wrong."""
    lines = [line for line in map(str.strip, _lines(output)) if not AFTERTHOUGHT.match(line)]
    exception = next(filter(EXCEPTION.match, reversed(lines)), None)
    if raised := AFTER_A_TRACEBACK.findall("\n".join(_lines(output))):  # an exception may have any name
        exception = raised[-1]
    return (exception or next(filter(COMPLAINT.search, lines), lines[-1] if lines else ""))[:300]


def _lines(output: str) -> list[str]:
    output = unboxed(output).partition("\nException ignored ")[0]  # Python tidies up after the real error
    if "Exception Group Traceback" in output:
        output = GROUP_MARGIN.sub("", output)
    lines = [line[:MAX_LINE].rstrip() for line in output.split("\n") if line.strip()]
    del lines[MAX_LINES_AT_EACH_END:-MAX_LINES_AT_EACH_END]
    return lines


@cache
def _compiled() -> list[tuple[SignKind, re.Pattern[str]]]:
    return [(sign.kind, re.compile(sign.pattern)) for sign in patterns()]

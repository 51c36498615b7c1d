"""A line of output without what differs from one learner to the next."""

import re
import unicodedata
from dataclasses import dataclass

DAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,6}day)?,?\s+"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
OF_THE_MOMENT = re.compile(
    "|".join(
        (
            rf"\b(?:{DAY})?(?:{MONTH}\s+\d\d?|\d\d?\s+{MONTH})\b(?:,?\s+\d{{4}})?",
            r"\b\d{4}[-/]\d\d[-/]\d\d(?:t(?=\d)|\b)|\b\d\d?/\d\d?/\d{2,4}\b",
            r"(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m\b)?(?:z\b|\s?[+-]\d\d:?\d\d|\s[a-z]{1,2}[sdt][tc]\b)?",
            r"(?<=\d\d:\d\d:\d\d)\s\d{4}\b",
            r"\b\d++(?:m\d++)?(?:\.\d++)?\s?(?:ms|s|µs|secs?|seconds?)\b",
            r"(?<![\d.])(?:\bv?|(?<=[a-z]{3}))\d++\.\d++\.\d++(?!\.\d)[\w.+-]*|\b\d++\.\d++\.dev[\w.+]*|\bv\d++\.\d+\b",
            r"\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b1\d{9}(?:\d{3})?\b",
            r"\b(?=[0-9a-f]{0,63}[a-f])(?=[0-9a-f]{0,63}\d)[0-9a-f]{7,64}\b",
            r"(?<![\w./])(?:~|[a-z]:|/(?:home|users|root|tmp|usr|opt|var|private|mnt|path|s?bin|app|srv|work\w*|c)\b)"
            r"(?:[/\\]++[\w.@+~-]+)*/?",
            r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*",
        )
    )
)
VARIES = "\ue000"
TOKEN = re.compile(r"\w+|[^\w\s]")
ESCAPED = re.compile(r"\\u(2[0-9a-f]{3})")
"""An invisible joiner or space, which `repr` spells out."""
BRACES = re.compile(r"\{([^{}]*+)\}")
LONG_FRACTION = re.compile(r"(?<![\d.])\d{1,15}\.\d{5,}+")
LINE_NUMBER = re.compile(r"(?:(?<=<module>)|(?<=\.py)|(?<=\.js)):\d+")
HOME_MODULE = re.compile(r"(?:__main__|builtins)\.")
"""Where a prompt, or doctest, puts what it defines."""
SPEAKER = re.compile(r"^(?:uncaught|-?(?:ba|z)?sh:) ")
PROGRESS = re.compile(r"\d%\||[█━]{3}|(?:\d|it|[bB])/s\b")
QUOTES = str.maketrans('‘’“”`"', "''''''", "\ufe0f")
PANEL = re.compile(r"(?m)^ *+╭─*+(.*)╮ *+\n((?: *+│.*+\n)*+) *+╰.*")
MAX_LINE = 2000


@dataclass(frozen=True)
class Style:
    """How strictly to compare."""

    chatty: bool = False
    """Its hints, counts and order change between versions."""
    any_number: bool = False
    listing: bool = False
    table: bool = False
    usage: bool = False
    """A help text: only its options must be the same."""
    value: bool = False
    """A value in a comment, where quotes are the author's choice."""
    any_order: bool = False
    """Values in comments, of code that does not run from top to bottom."""


def unboxed(text: str) -> str:
    """Each panel with a drawn border as one line, after its title: it is wrapped to fit the author's terminal."""

    def as_line(panel: re.Match[str]) -> str:
        title, content = panel[1].strip("─ "), " ".join(panel[2].replace("│", " ").split())
        return f"{title}: {content}" if title else content

    return PANEL.sub(as_line, text) if "╭" in text else text


def plain(line: str, style: Style) -> str:
    if PROGRESS.search(line[:MAX_LINE]):
        return VARIES
    line = ESCAPED.sub(lambda found: chr(int(found[1], 16)), unicodedata.normalize("NFC", line[:MAX_LINE]))
    text = HOME_MODULE.sub("", " ".join(line.lower().translate(QUOTES).split()).removeprefix("=> "))
    text = LINE_NUMBER.sub("", SPEAKER.sub("", text)).rstrip(":").replace("differ: char", "differ: byte")
    text = BRACES.sub(lambda found: "{" + ",".join(sorted(map(str.strip, found[1].split(",")))).strip(",") + "}", text)
    text = LONG_FRACTION.sub(lambda found: repr(float(f"{float(found[0]):.6g}")), text)
    if style.value:
        text = re.sub(r"(?<=\d)\.0\b", "", text.replace("'", " "))
    if style.chatty:
        text = re.sub(r"\([^()]*\)|^hint:", "", text).replace("master", "main")
        text = re.sub(r"\b(file|insertion|deletion)s\b", r"\1", text).replace("working directory", "working tree")
        text = re.sub(r"\b[0-9a-f]{7,}\b", "0", text)
    text = OF_THE_MOMENT.sub(VARIES, text)
    text = re.sub(rf"{VARIES}(?:[\s,]*+(?:{VARIES}|\d{{4}}\b|[+-]\d{{4}}))*", VARIES, text)
    if style.any_number:
        text = re.sub(r"\d+(?:[.,]\d+)*[kmg]?", VARIES, text)
    return " ".join(TOKEN.findall(text))

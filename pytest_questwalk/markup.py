"""Writing other people's text into Markdown or a log so that it stays text."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string.templatelib import Interpolation, Template, convert

from pytest_questwalk.actions import inert

GAP = "\u200b"  # invisible, and breaks a mention, a reference, a command or a tag

LIVE = re.compile(
    r"@(?=\w)|#(?=\d)|\bGH\\?-(?=\d)|<(?=[!/?a-z])|&(?=#|\w+;)|(?<!\S)/(?=\w)|/(?=(?:issues|pull)\\?/\d)|!(?=\[)",
    re.IGNORECASE,
)
MARKUP = re.compile(r"[\\`*_\[\]<>|~$&!#]|(?<=:)/(?=/)|(?<=www)\.")
FILE_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<=\{)[{%]")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def log_line(text: str) -> str:
    """Text that neither a terminal nor the Actions runner will act on. Nothing is cut, and spaces are kept."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    return inert(text)


def one_line(text: str, limit: int = 250) -> str:
    printable = text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
    line = " ".join(printable.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def prose(text: str) -> str:
    """Markdown that keeps its shape, but mentions nobody, closes nothing, and has no HTML, image or slash command."""
    return LIVE.sub(lambda found: found[0] + GAP, text)


def plain(text: str, limit: int = 500) -> str:
    """One line that shows as it was typed."""
    return MARKUP.sub(lambda found: "\\" + found[0], prose(one_line(text, limit)))


def literal(text: str) -> str:
    """`plain` for a file of the repository: Liquid stays text too, and ordinary words and paths are unchanged."""
    return FILE_MARKUP.sub(lambda found: "\\" + found[0], " ".join(text.split()))


def code(text: str, limit: int = 500) -> str:
    """A code span on one line."""
    line = one_line(text, limit)
    ticks = _fence(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"{ticks}{line}{ticks}"


def block(text: str, language: str = "text", limit: int = 4000) -> str:
    """A fenced block. A long text loses its middle."""
    if len(text) > limit:
        text = f"{text[: limit // 2]}\n… {len(text) - limit} characters left out …\n{text[-(limit // 2) :]}"
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


ESCAPES: dict[str, Callable[[str], str]] = {
    "code": code,
    "block": block,
    "prose": prose,
    "literal": literal,
    "markdown": str,
}


def markdown(template: Template) -> str:
    """Each value is written as `plain` text, unless its format names one of ESCAPES: `t"{title} in {path:code}"`."""
    return "".join(part if isinstance(part, str) else _escaped(part) for part in template)


def table(header: Sequence[str] | Mapping[str, str], rows: Iterable[Iterable[object]]) -> str:
    """A mapping gives each column's alignment, such as `--:`. A cell is Markdown, or a t-string for `markdown`."""
    rule = header.values() if isinstance(header, Mapping) else ["---"] * len(header)
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in (header, rule, *rows))


def _escaped(part: Interpolation[object]) -> str:
    value = convert(part.value, part.conversion)
    if escape := ESCAPES.get(part.format_spec):
        return escape(str(value))
    text = format(value, part.format_spec)
    return text if isinstance(value, int | float) else plain(text)


def _cell(value: object) -> str:
    text = markdown(value) if isinstance(value, Template) else str(value)
    return text.replace("\\|", "|").replace("|", "\\|")


def _fence(text: str, shortest: int) -> str:
    runs = re.findall("`+", text) if "`" in text else []
    return "`" * max([shortest, *(len(run) + 1 for run in runs)])

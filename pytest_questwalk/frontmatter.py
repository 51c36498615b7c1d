"""The one reader of YAML front matter."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import parse_yaml

OPENING = re.compile(r"(?:[ \t]*+\n)*+---[ \t]*+\n(?=\s*+(?:#.*+\n\s*+)*+(?:[\w\"'][^\n:]*+:|---))")
TOML = r"(?ms)\s*+\+\+\+[ \t]*+\n.*?^\+\+\+[ \t]*+\n"
HOLDS_CODE = re.compile(r"^(?:```|~~~|\n {4})", re.MULTILINE)
CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


class Document(NamedTuple):
    meta: dict[str, Any]
    body: str
    body_line: int
    """The 1-based line of the file on which the body starts; 1 means that there is no front matter."""


def split(text: str) -> tuple[str, str]:
    """The front matter with its markers (empty if there is none), and the body. Parses nothing."""
    opening = OPENING.match(text)
    closing = opening and CLOSING.search(text, opening.end())
    return (text[: closing.end()], text[closing.end() :]) if closing else ("", text)


def parse(text: str, path: Path | str) -> Document:
    """Parse decoded text. A number with a leading zero stays text, so `level: 0010` is not octal."""
    opening = OPENING.match(text)
    if not opening:
        return Document({}, text, 1)
    first_line = text.count("\n", 0, opening.end()) + 1
    closing = CLOSING.search(text, opening.end())
    if not closing:
        raise QuestwalkError("the front matter has no closing `---` line", path, first_line - 1)
    meta = parse_yaml(text[opening.end() : closing.start()], path, first_line)
    if not isinstance(meta, dict | None):
        raise QuestwalkError("the front matter is not a mapping of keys to values", path, first_line)
    return Document(meta or {}, text[closing.end() :], text.count("\n", 0, closing.end()) + 1)


def parse_page(text: str, path: Path | str) -> Document:
    """For a page that is only to be followed: of front matter that is no YAML we take the title, and a rule is text."""
    toml = re.match(TOML, text) if text.lstrip().startswith("+++") else None
    head, body = (toml[0], text[toml.end() :]) if toml else split(text)
    if not head or (not head.lstrip().partition("\n")[2][:1].strip() and HOLDS_CODE.search(head)):
        return Document({}, text, 1)
    if not toml:
        with suppress(QuestwalkError):
            return parse(text, path)
    title = re.search(r"^title *+[:=](.*)", head, re.MULTILINE)
    return Document({"title": title[1].strip(" \"'")} if title else {}, body, head.count("\n") + 1)


def is_vendored(meta: dict[str, Any]) -> bool:
    """A vendored page may be walked but never edited."""
    return "source_repo" in meta or "source_url" in meta

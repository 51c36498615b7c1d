"""The prose unwrap: one paragraph per line."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

import pyromark

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import MAX_PAGE_BYTES, decode, page_name, read_bytes, read_text, write_atomic
from pytest_questwalk.prose.rewrite import as_saved
from pytest_questwalk.prose.text import front_matter_lines, is_prose_file, outside_code

EXCLUDES_FILE = ".prose-excludes"
ALWAYS_EXCLUDED = r"(^|/)(SCHEMA|CHANGELOG)\.md$"
POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:blank:]": r" \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}
EXTENSIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES

# CommonMark reads each of these as part of a paragraph, but some other dialect gives the line a meaning.
OWN_LINE = re.compile(
    r"""\ {0,3}\t | \ {4} | .*\|
    | \s*(?: [<>] | \{[%:#] | \{\{[<%] | \#{1,6}(?:\s|$) | (?:[-*+:]|\d+[.)])(?:\s|$) | \*?\[[^\]]*\]:
           | ::: | !!! | \?\?\? | ===\ " | --8<-- | [-=_*\s]+$ )""",
    re.VERBOSE,
)
BRACKET = re.compile(
    r"\{%-?\s*(?P<end>end)?(?P<liquid>\w*) | \{\{[<%]\s*(?P<slash>/)?(?P<shortcode>[\w-]+)"
    r"| <(?P<close>/)?(?P<html>pre|code|script|style|textarea)\b | %\} | [>%]\}\} | <!-- | --> | \$\$",
    re.VERBOSE | re.IGNORECASE,
)


class Unwrapped(NamedTuple):
    path: Path
    before: bytes
    after: bytes


def unwrap(text: str) -> str:
    """Decoded text, with the lines of each plain paragraph joined. It renders as before."""
    lines = text.split("\n")
    start = front_matter_lines(text)
    free = set(outside_code(text, start)) - _verbatim_lines(text)
    result: list[str] = []
    copied = 0
    for paragraph in _paragraphs(lines, start):
        result += lines[copied : paragraph.start] + _joined(lines, paragraph, free)
        copied = paragraph.stop
    return "\n".join(result + lines[copied:])


def wrapped_files(root: Path, paths: Iterable[Path | str], excludes: Iterable[str] = ()) -> list[Unwrapped]:
    """What the unwrap would change. Paths that are excluded, gone, links or not Markdown are passed over."""
    patterns = [*map(_extended_regex, (ALWAYS_EXCLUDED, *excludes)), *_listed_excludes(root)]
    found = []
    for path in (root / given for given in paths):
        name = page_name(path, root)
        if not is_prose_file(path) or path.is_symlink() or not path.is_file() or any(p.search(name) for p in patterns):
            continue
        before = read_bytes(path, MAX_PAGE_BYTES)
        text = decode(before, path)
        if (joined := unwrap(text)) != text:
            found.append(Unwrapped(path, before, as_saved(before, joined)))
    return found


def unwrap_files(root: Path, paths: Iterable[Path | str], excludes: Iterable[str] = ()) -> list[Path]:
    """Unwrap files in place, and return those that changed. If one cannot be read, none is written."""
    found = wrapped_files(root, paths, excludes)
    for file in found:
        write_atomic(file.path, file.after)
    return [file.path for file in found]


def _paragraphs(lines: list[str], start: int) -> Iterator[range]:
    """The line indexes of each paragraph of several lines that no list, quote or footnote holds."""
    body = lines[start:]
    offsets = list(accumulate((len(line.encode()) + 1 for line in body), initial=0))
    depth = 0
    event: Any
    for event, span in pyromark.events_with_range("\n".join(body), options=EXTENSIONS):
        if isinstance(event, str):
            continue
        if depth == 0 and event.get("Start") == "Paragraph":
            first, stop = bisect_right(offsets, span["start"]) - 1, bisect_right(offsets, span["end"] - 1)
            if stop - first > 1:
                yield range(start + first, start + stop)
        depth += ("Start" in event) - ("End" in event)


def _joined(lines: list[str], paragraph: range, free: set[int]) -> list[str]:
    old = lines[paragraph.start : paragraph.stop]
    if any(line.endswith(("  ", "\\")) for line in old[:-1]):
        return old
    new: list[str] = []
    for plain, indexes in groupby(paragraph, lambda index: index in free and not OWN_LINE.match(lines[index])):
        run = [lines[index] for index in indexes]
        new += [" ".join(line.strip(" \t") for line in run)] if plain and len(run) > 1 else run
    return new if _rendered(new) == _rendered(old) else old


def _verbatim_lines(text: str) -> set[int]:
    """The lines that a Liquid tag or block, a shortcode, display maths, `<pre>` or the like runs across."""
    opened: dict[str, list[int]] = defaultdict(list)
    spans = []
    line = position = 0
    for token in BRACKET.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        for name, closes in _brackets(token, in_maths=bool(opened["$$"])):
            if not closes:
                opened[name].append(line)
            elif opened[name] and (first := opened[name].pop()) < line:
                spans.append((first, line))
    covered: set[int] = set()
    reached = 0
    for first, last in sorted(spans):
        covered.update(range(max(first, reached), last + 1))
        reached = max(reached, last)
    return covered


def _brackets(token: re.Match[str], in_maths: bool) -> list[tuple[str, bool]]:
    """What a token opens or closes: the tag itself, and the block that the tag may begin or end."""
    if token["liquid"] is not None:
        return [("%}", False), (f"liquid {token['liquid']}", bool(token["end"]))]
    if token["shortcode"]:
        return [("}}", False), (f"shortcode {token['shortcode']}", bool(token["slash"]))]
    if token["html"]:
        return [(token["html"].lower(), bool(token["close"]))]
    if token[0] == "$$":
        return [("$$", in_maths)]
    return [("-->", False)] if token[0] == "<!--" else [("}}" if token[0].endswith("}}") else token[0], True)]


def _rendered(lines: list[str]) -> list[str]:
    return pyromark.html("\n".join(lines), options=EXTENSIONS).split()


def _listed_excludes(root: Path) -> Iterator[re.Pattern[str]]:
    path = root / EXCLUDES_FILE
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else [], 1):
        if pattern := line.partition("#")[0].strip():
            yield _extended_regex(pattern, path, number)


def _extended_regex(pattern: str, path: Path | None = None, line: int | None = None) -> re.Pattern[str]:
    try:
        return re.compile(re.sub(r"\[:\w+:\]", lambda name: POSIX_CLASSES.get(name[0], name[0]), pattern))
    except re.error as error:
        raise QuestwalkError(f"{pattern!r} is not a regular expression: {error.msg}", path, line) from error

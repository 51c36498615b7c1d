"""Which files, and which of their lines, hold prose."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.git import git
lazy from pytest_questwalk.page import formats

SUFFIXES = (".md", ".markdown")
TOML_FRONT_MATTER = re.compile(r"\s*^\+\+\+[ \t]*\n.*?^\+\+\+[ \t]*$\n?", re.DOTALL | re.MULTILINE)
FENCE = re.compile(
    r"(?P<lead>(?>(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t]|\{%-? *raw *-?%\})*))"
    r"(?P<marker>`{3,}+(?!.*`)|~{3,}+)[ \t]*(?:\{%-? *endraw *-?%\})?(?P<info>.*)"
)
NOT_PROSE = re.compile(
    r"""(?=[`<\]{:@.])(?:
      (?<![`\\])(`++)(?>(?:[^`\n]++|(?!\1(?!`))`++|\n(?![ \t>]*(?:\n|[-*+\#|]+[ \t]|\d+[.)][ \t])))*)\1  # inline code
    | <(pre|code|kbd|samp|script|style)\b[^<]*+(?>(?:<(?!/?\2\b)[^<]*+)*)</\2>    # code in HTML
    | <!--[^<>]*+(?>(?:(?:<(?!!--)|(?<!--)>)[^<>]*+)*)>                           # a comment
    | </?[A-Za-z](?>(?:[^<>\n]++|\n(?!\n))*)>                                     # a tag with its attributes
    | \]\((?>(?:[^()\n]++|\([^()\n]*+\))*)\) | \]\[[^\[\]\n]*+\]                  # a link's destination or label
    | \{[{%:\#][^{}]*+\}\}?                                                       # a template tag, or attributes
    | (?: :// | (?<=www)\. | (?<=\w)@[\w-]++\. ) [^\s<>`]*+                       # the rest of an address
    )""",
    re.VERBOSE,
)
LINK_DEFINITION = re.compile(r"\n {0,3}\[(?!\^)[^\[\]\n]++\]:[ \t]*+\S++(?=[ \t]*(?:[\n\"'(]|\Z))")
AFTER_EMPTY_LINE_INDENTED = re.compile(r"\n\n(?: {4}|\t)")


def is_prose_file(path: str | Path) -> bool:
    return os.fspath(path).lower().endswith(SUFFIXES)


def prose_files(root: Path, paths: Iterable[Path]) -> list[Path]:
    """The Markdown among `paths`, each once. A folder stands for the files in it that git does not ignore."""
    found: list[Path] = []
    for given in paths:
        path = Path(os.path.normpath(given.absolute() if given.exists() else root / given))
        if not path.exists():
            raise QuestwalkError("no such file or folder", given)
        found += sorted(_files_in(path)) if path.is_dir() else [path]
    return [path for path in dict.fromkeys(found) if is_prose_file(path)]


def prose_of(text: str) -> str:
    """Decoded text with all but its prose blanked. What is left keeps its line and column."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    for index in unfenced(lines, front_matter_lines(text)):
        kept[index] = lines[index]
    if AFTER_EMPTY_LINE_INDENTED.search("\n".join(["", "", *kept])):
        for index in _indented_code(text):
            kept[index] = ""
    return NOT_PROSE.sub(_blank, LINK_DEFINITION.sub(_blank, "\n".join(["", *kept])))[1:]


def front_matter_lines(text: str) -> int:
    toml = TOML_FRONT_MATTER.match(text)
    matter = toml.group() if toml else frontmatter.split(text)[0]
    return len(matter.removesuffix("\n").split("\n")) if matter else 0


def unfenced(lines: list[str], start: int) -> Iterator[int]:
    """The indexes, from `start` on, of the lines outside fenced code.

    A fence counts at any indent and inside HTML, as site generators read it; CommonMark would see prose there.
    """
    opening = None
    for index in range(start, len(lines)):
        line = lines[index]
        if opening and ">" in opening["lead"] and ">" not in line:
            opening = None  # the quote that held the fence has ended
        fence = FENCE.match(line) if "```" in line or "~~~" in line else None
        if opening is None:
            opening = fence
            if not fence:
                yield index
        elif fence and _closes(fence, opening):
            opening = None


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    return (
        fence["marker"].startswith(opening["marker"])
        and not fence["info"].strip()
        and not fence["lead"].strip(" \t>")
        and len(fence["lead"].expandtabs(4)) < len(opening["lead"].expandtabs(4)) + 4
        and fence["lead"].count(">") == opening["lead"].count(">")
    )


def _blank(found: re.Match[str]) -> str:
    text = found[0]
    return "\n".join(" " * len(line) for line in text.split("\n")) if "\n" in text else " " * len(text)


def _indented_code(text: str) -> Iterator[int]:
    """Only a parser can tell indented code from the text of a list item."""
    for code in formats.read(text, "").code:
        if code.first == code.line:
            yield from range(code.line - 1, code.last)


def _files_in(folder: Path) -> list[Path]:
    try:
        listing = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except QuestwalkError:
        listing = b""
    # Outside a repository, or in a folder that git ignores as a whole, every file counts.
    paths = (folder / name for name in os.fsdecode(listing).split("\0")) if listing else folder.rglob("*")
    return [path for path in paths if is_prose_file(path) and path.is_file()]

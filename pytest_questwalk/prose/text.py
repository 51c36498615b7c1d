"""Which files, and which of their lines, hold prose."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.git import git
from pytest_questwalk.page.document import Code
lazy from pytest_questwalk.page.formats import commonmark, dialects

SUFFIXES = (".md", ".markdown")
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
    kept = set(outside_code(text, front_matter_lines(text), indented_too=True))
    lines = (line if index in kept else "" for index, line in enumerate(text.split("\n")))
    return NOT_PROSE.sub(_blank, LINK_DEFINITION.sub(_blank, "\n".join(["", *lines])))[1:]


def front_matter_lines(text: str) -> int:
    toml = re.match(frontmatter.TOML, text + "\n")
    matter = toml[0] if toml else frontmatter.split(text)[0]
    return len(matter.removesuffix("\n").split("\n")) if matter else 0


def outside_code(text: str, start: int = 0, *, indented_too: bool = False) -> list[int]:
    """The indexes, from `start` on, of the lines that the page's reader finds in no fence."""
    lines = text.split("\n")
    body = dialects.unfold("\n".join(lines[start:])).text
    nodes = commonmark.read(body, start, lambda code, fence: [code] if fence.marker or indented_too else [])
    code = {index for node in nodes if isinstance(node, Code) for index in range(node.line, node.last + 1)}
    return [index for index in range(start, len(lines)) if index not in code]


def _blank(found: re.Match[str]) -> str:
    text = found[0]
    return "\n".join(" " * len(line) for line in text.split("\n")) if "\n" in text else " " * len(text)


def _files_in(folder: Path) -> list[Path]:
    try:
        listing = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except QuestwalkError:
        listing = b""
    # Outside a repository, or in a folder that git ignores as a whole, every file counts.
    paths = (folder / name for name in os.fsdecode(listing).split("\0")) if listing else folder.rglob("*")
    return [path for path in paths if is_prose_file(path) and path.is_file()]

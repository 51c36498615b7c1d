"""The include lines that site generators add to Markdown. Only their words are read here; site/ fetches the text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pytest_questwalk.page.document import Code, Include
from pytest_questwalk.page.patterns import pattern

SIGNS = pattern(r"\{\{#|\{[%!*]|\{\{[<%]|8<-|<<< |@include:")
"""One of these is in every include line."""
SNIPPET_LIST = pattern(r"-++8<-++\n((?:(?!-++8<)\S*+\n)++)-++8<-++\n")
MAX_LINE = 500
FROM_THE_ROOT = ("", "docs")
RANGE = pattern(r"(\d{0,9}+)(?:(\.\.|[-:])(-?\d{0,9}+))?")


def ranges(text: str) -> tuple[tuple[int, int | None], ...]:
    """`1-3,7,9-`, with any generator's signs."""
    found = (RANGE.fullmatch(part.strip()) for part in re.split("[,;]", text) if part.strip())
    return tuple(
        (int(first or 1), int(last) if last and last[0] != "-" else None if sign else int(first))
        for first, sign, last in (match.groups() for match in found if match)
    )


def imported(target: str, line: int) -> Include:
    """remark-code-import: `file=./a.js#L3-L6` on an empty fence."""
    path, _, part = target.partition("#")
    folders = FROM_THE_ROOT if path.startswith("<rootDir>") else ()
    return Include(
        line=line, path=path.removeprefix("<rootDir>/"), folders=folders, ranges=ranges(part.replace("L", ""))
    )


def _with_part(path: str, part: str, line: int, folders: tuple[str, ...] = ()) -> Include:
    if re.fullmatch(r"[\d:,-]*+", part):
        return Include(line=line, path=path, folders=folders, ranges=ranges(part))
    return Include(line=line, path=path, folders=folders, anchor=part)


def _mdbook(found: re.Match[str], line: int) -> Include:
    """`rustdoc_include` hides the other lines, but still compiles them."""
    return _with_part(found["path"], "" if found["kind"] == "rustdoc_include" else found["part"], line)


def _snippet(found: re.Match[str], line: int) -> Include:
    """Unlike in mdBook, a lone number is where to start."""
    part = ",".join(f"{each}:" if each.isdecimal() else each for each in found["part"].split(","))
    return _with_part(found["path"], part, line, FROM_THE_ROOT)


def _markdown_include(found: re.Match[str], line: int) -> Include:
    part = re.search(r"(?:ln[:\[]|lines=)([\d:,-]++)", found["rest"])
    return Include(line=line, path=found["path"], folders=FROM_THE_ROOT, ranges=ranges(part[1] if part else ""))


def _liquid(found: re.Match[str], line: int) -> Include:
    if found["kind"] == "include":
        return Include(line=line, path=found["path"], folders=("_includes",), if_found=True)
    marks = re.findall(r"""\b(start|end)=["']([^"']++)""", found["rest"])
    bounds = {"start-after" if name == "start" else "end-before": text for name, text in marks}
    return Include(line=line, path=found["path"], bounds=bounds)


def _hugo(found: re.Match[str], line: int) -> Include:
    return Include(line=line, path=found["path"].lstrip("/"), folders=("", "content", "examples", "static", "includes"))


def _vitepress(found: re.Match[str], line: int) -> Include:
    path, _, anchor = found["path"].partition("#")
    part = re.match(r"\{(\d*+),(\d*+)\}", found["rest"]) if "@include" in found[0] else None
    return Include(
        line=line,
        path=path.removeprefix("@/"),
        folders=FROM_THE_ROOT if path.startswith("@/") else (),
        ranges=ranges(f"{part[1]}-{part[2]}" if part else ""),
        anchor=anchor,
    )


class Syntax(NamedTuple):
    pattern: str
    """It must match a whole line."""
    request: Callable[[re.Match[str], int], Include]
    makes_a_block: bool = False
    """Outside a fence, it stands for a code block and not for a part of the page."""


SYNTAXES = (
    Syntax(r"\{\{#(?P<kind>(?:rustdoc_)?include) ++(?P<path>[^\s:}]++):?(?P<part>[^\s}]*+) *+\}\}", _mdbook),
    Syntax(r"\{\{#(?P<kind>playground) ++(?P<path>[^\s:}]++)(?P<part>).*\}\}", _mdbook, makes_a_block=True),
    Syntax(r"""-++8<-++ ++["'](?P<path>(?:\w++://)?[^"':]++):?(?P<part>[^"']*+)["']""", _snippet),
    Syntax(r"\{!>? *+(?P<path>[^\s!]++)(?P<rest>.*)\}", _markdown_include),
    Syntax(r"\{\* ++(?P<path>\S++)(?P<rest>.*)\*\}", _markdown_include, makes_a_block=True),
    Syntax(
        r"""\{%-? *+(?P<kind>include(?:_relative|-markdown)?) ++["']?(?P<path>[^\s"'%{]++)(?P<rest>.*)%\}""", _liquid
    ),
    Syntax(r'\{\{[<%] *+(?:readfile|include) ++(?:file=)?"(?P<path>[^"]++)"(?!.*code=).*[>%]\}\}', _hugo),
    Syntax(r'\{\{[<%] *+(?:readfile|code[\w-]*+) .*?\bfile="(?P<path>[^"]++)".*[>%]\}\}', _hugo, makes_a_block=True),
    Syntax(r"<!-- *+@include: *+(?P<path>[^\s{]+?)(?P<rest>(?:\{[\d,]*+\})?) *+-->", _vitepress),
    Syntax(r"<<< ++(?P<path>[@.][^\s{]++)(?P<rest>.*)", _vitepress, makes_a_block=True),
)


def in_prose(text: str, line: int) -> Include | Code | None:
    """What a line outside any fence asks for."""
    syntax, include = _request(text, line)
    if not syntax or not include or not syntax.makes_a_block:
        return include
    title = re.search(r'title\["([^"]++)"\]| \[([^\[\]]++)\]$', text)
    return block_for(include, title=(title[1] or title[2]) if title else "")


def in_code(code: Code) -> None:
    """Notes the block's rows that are includes."""
    if listed := SNIPPET_LIST.fullmatch(code.text):
        code.text, code.first = re.sub(r"(?m)^(?=\S)(.*)", r'--8<-- "\1"', listed[1]), code.first + 1
    for row, text in enumerate(code.text.split("\n")) if SIGNS.search(code.text) else ():
        syntax, include = _request(text, code.first + row)
        if syntax and include and not syntax.makes_a_block:
            code.includes[row] = include


def block_for(include: Include, title: str = "") -> Code:
    """A block that holds nothing but the file."""
    return Code(line=include.line, last=include.line, first=include.line, text="\n", title=title, includes={0: include})


def _request(text: str, line: int) -> tuple[Syntax | None, Include | None]:
    for syntax in SYNTAXES if len(text) < MAX_LINE and SIGNS.search(text) else ():
        if found := re.fullmatch(syntax.pattern, text.strip()):
            return syntax, syntax.request(found, line)
    return None, None

"""Picks the part of an included file that an include asks for."""

import re
import textwrap
lazy import ast

from pytest_questwalk.page.document import Include

# mdBook, PyMdown, VitePress and AsciiDoc. The first group is a region's start, the second its end.
MARKERS = (
    r"ANCHOR: *+([\w-]++)|ANCHOR_END: *+([\w-]++)",
    r"8<-++ *+\[ *+(?:start: *+([\w-]++)|end: *+([\w-]++))",
    r"#region ++([\w-]++)|#endregion\b *+([\w-]*+)",
    r"\btag::([\w-]++)\[\]|\bend::([\w-]++)\[\]",
)
MARKER = re.compile("|".join(MARKERS))

type Rows = list[tuple[int, str]]
"""Each row with its line in the file."""


class MissingPartError(Exception):
    """Its argument names the part."""


def wanted_rows(text: str, include: Include) -> Rows:
    rows = list(enumerate(text.removesuffix("\n").split("\n"), 1))
    if name := include.bounds.get("pyobject"):
        rows = _definition(text, rows, name)
    if include.anchor:
        rows = _regions(rows, set(include.anchor.split(";")))
    rows = _between(rows, include.bounds)
    if include.ranges:
        rows = [row for first, last in include.ranges[:100] for row in rows[max(0, first - 1) : last]]
        if not rows:
            raise MissingPartError(f"line {include.ranges[0][0]}")
    if include.dedent:
        dedented = textwrap.dedent("\n".join(row for _, row in rows)).split("\n")
        rows = [(line, row) for (line, _), row in zip(rows, dedented, strict=False)]
    return rows


def _definition(text: str, rows: Rows, name: str) -> Rows:
    try:
        node: ast.AST | None = ast.parse(text)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        node = None
    for part in name.split("."):
        node = next((child for child in getattr(node, "body", ()) if getattr(child, "name", "") == part), None)
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        raise MissingPartError(f"definition of {name}")
    return rows[min(each.lineno for each in (node, *node.decorator_list)) - 1 : node.end_lineno]


def _regions(rows: Rows, names: set[str]) -> Rows:
    kept: Rows = []
    inside = found = False
    for line, row in rows:
        marker = MARKER.search(row)
        if not marker or not marker.lastindex:
            kept += [(line, row)] * inside
        elif marker[marker.lastindex] in names or not marker[marker.lastindex]:
            inside = marker.lastindex % 2 == 1
            found |= inside
    if not found:
        raise MissingPartError(f"region named {', '.join(sorted(names))}")
    return kept


def _between(rows: Rows, bounds: dict[str, str]) -> Rows:
    for option in ("start-after", "start-at", "end-before", "end-at"):
        if (wanted := bounds.get(option)) is None:
            continue
        at = next((at for at, (_, row) in enumerate(rows) if wanted in row), None)
        if at is None:
            raise MissingPartError(f"line with “{wanted}”")
        at += option in ("start-after", "end-at")
        rows = rows[at:] if option.startswith("start") else rows[:at]
    return rows

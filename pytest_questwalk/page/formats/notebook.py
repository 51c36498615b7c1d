"""Jupyter notebooks. A cell's lines are those of the JSON file."""

import json
import re
from bisect import bisect_left
from pathlib import Path
from typing import Literal

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import convert
from pytest_questwalk.page.document import Code, Document, Flag, Heading, Include, Origin
from pytest_questwalk.page.formats import markdown
from pytest_questwalk.page.patterns import pattern

STRING = pattern(r'"(?:[^"\\]++|\\.)*+"( *+:)?')
MAGIC = pattern(r"^([ \t]*+)(?:[%!][a-zA-Z.~/].*|\w++ = [%!]\w.*|[\w.]++\?\??)$", re.MULTILINE)
SHELL_LINE = pattern(r"!|%(?=(?:pip|cd|ls|cat|mkdir|pwd)\b)")
IPYTHONS_OWN = pattern(r"(?!True$|False$)[a-zA-Z_][\w.]*+|<.*>")
"""How it shows a type, a function or an object, which `repr` shows otherwise."""
TAG_FLAGS: dict[str, Flag] = {
    "raises-exception": "raises",
    "skip-execution": "skip",
    "nbval-skip": "skip",
    "nbval-ignore-output": "inexact",
}

type Text = str | list[str]


class _Output(Struct):
    output_type: str
    name: str = ""
    text: Text = ""
    data: dict[str, object] = {}
    ename: str = ""


class _CellMetadata(Struct, frozen=True):
    tags: tuple[str, ...] = ()


class _Cell(Struct):
    cell_type: Literal["code", "markdown", "raw"]
    source: Text
    metadata: _CellMetadata = _CellMetadata()
    outputs: list[_Output] = []


class _Kernel(Struct):
    language: str = "python"


class _Metadata(Struct):
    kernelspec: _Kernel | None = None


class _Notebook(Struct):
    cells: list[_Cell]
    metadata: _Metadata | None = None


def read(text: str, path: Path | str) -> Document:
    try:
        data = json.loads(text)
        notebook = convert(data, _Notebook, path)
    except json.JSONDecodeError as error:
        raise QuestwalkError(f"broken JSON: {error.msg}", path, error.lineno) from error
    except RecursionError:
        raise QuestwalkError("broken JSON: it is nested too deeply", path, 1) from None
    kernel = notebook.metadata and notebook.metadata.kernelspec
    document = Document([])
    for cell, lines in zip(notebook.cells, _source_lines(text), strict=False):
        source = _joined(cell.source).replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode()
        rows = source.removesuffix("\n").count("\n") + 1
        lines = (lines + lines[-1:] * rows)[:rows]
        if cell.cell_type == "markdown":
            _add_markdown(document, source, lines, path)
        elif cell.cell_type == "code" and source.strip():
            document.nodes += _code_cell(cell, source, lines, kernel.language.lower() if kernel else "python")
    return document


def _joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _source_lines(text: str) -> list[list[int]]:
    """For each cell, the line of every string in its `source`."""
    line_ends = [match.start() for match in re.finditer("\n", text)]
    found: list[list[int]] = []
    depth = position = 0
    section = key = ""
    for string in STRING.finditer(text):
        between, position = text[position : string.start()], string.end()
        depth += between.count("{") - between.count("}")
        if string[1] and depth <= 2:
            key = string[0].rstrip(" :")
            section = key if depth == 1 else section
        if section == '"cells"' and key == '"source"' and depth == 2:
            line = bisect_left(line_ends, string.start()) + 1
            if string[1]:
                found.append([line])
            else:
                found[-1].append(line)
    return [lines[1:] or lines for lines in found]


def _add_markdown(document: Document, source: str, lines: list[int], path: Path | str) -> None:
    def at(row: int) -> int:
        return lines[max(0, min(row - 1, len(lines) - 1))]

    part = markdown.read_part(source, 1, path)
    for box in part.boxes:
        box.first, box.last = at(box.first), at(box.last)
    for node in part.nodes:
        if isinstance(node, Code):
            node.origin = Origin("", tuple(map(at, range(node.first, node.last + 1))))
            node.first = at(node.first)
        node.line = at(node.line)
        if not isinstance(node, Heading | Include):
            node.last = at(node.last)
    document.nodes += part.nodes
    document.boxes += part.boxes


def _code_cell(cell: _Cell, source: str, lines: list[int], language: str) -> list[Code]:
    code = Code(line=lines[0], last=lines[-1], first=lines[0], text=source.removesuffix("\n") + "\n", role="cell")
    code.language, code.origin = language, Origin("", tuple(lines))
    code.flags = frozenset({"echo", *(TAG_FLAGS[tag] for tag in cell.metadata.tags if tag in TAG_FLAGS)})
    if language == "python":
        _translate_magics(code)
    if any(output.ename for output in cell.outputs):
        code.flags |= {"raises"}
    shown = "".join(map(_shown, cell.outputs)) if code.text == source.removesuffix("\n") + "\n" else ""
    output = Code(line=code.last, last=code.last, first=code.last, text=shown, language="output", role="output")
    return [code, output] if shown.strip() else [code]


def _shown(output: _Output) -> str:
    """Warnings, pictures and tables are not what a terminal would show."""
    if output.output_type == "execute_result" and output.data.keys() == {"text/plain"}:
        value = _joined(output.data["text/plain"])
        return "" if IPYTHONS_OWN.fullmatch(value) else f"{value}\n"
    return _joined(output.text) if output.name == "stdout" else ""


def _translate_magics(code: Code) -> None:
    """IPython's own lines become shell where the whole cell is that, and else do nothing."""
    head, _, rest = code.text.partition("\n")
    rows = [row for row in code.text.split("\n") if row.strip() and not row.startswith("#")]
    if head.startswith("%%"):
        magic, _, argument = head[2:].partition(" ")
        if magic in ("writefile", "file") and code.origin:
            code.title, code.language, code.role = argument.strip(), "", ""
            code.text, code.origin = rest, Origin("", code.origin.lines[1:])
        else:
            code.text, code.language = f"\n{rest}", "python" if magic in ("time", "timeit", "capture") else magic
    elif rows and all(map(SHELL_LINE.match, rows)):
        code.text, code.language = re.sub(r"(?m)^[!%]", "", code.text), "bash"
    else:
        code.text = MAGIC.sub(r"\1pass", re.sub(r"(?m)^%time ", "", code.text))

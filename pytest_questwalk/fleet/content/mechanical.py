"""Front matter fixes that need no judgement. Each replaces one value's text, and keeps every other byte."""

import json
import re
from collections.abc import Iterable
from typing import Any

import yaml

from pytest_questwalk import frontmatter
from pytest_questwalk.dates import iso_text, moment_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def fix_fields(data: bytes, fields: Iterable[str], page: str) -> tuple[bytes, list[str]]:
    """The fixed file, and the fields that were fixed. A fix that would change any other value is left out."""
    fixed = []
    for field in fields:
        meta = _meta(data, page)
        wanted = {**meta, field: _right_value(field, meta[field])}
        if wanted[field] is None:
            del wanted[field]
        edited = _rewrite(data.decode(), field, wanted.get(field)).encode()
        try:
            if _meta(edited, page) == wanted:
                data = edited
                fixed.append(field)
        except QuestwalkError:  # the value was an anchor that others refer to
            continue
    return data, fixed


def _meta(data: bytes, page: str) -> dict[str, Any]:
    return frontmatter.parse(decode(data, page), page).meta


def _right_value(field: str, value: Any) -> object:
    if field in ("categories", "tags"):
        # Jekyll splits such a string at spaces; an author who wrote commas meant the commas.
        return [item.strip() for item in value.split("," if "," in value else None) if item.strip()]
    if field == "keywords":
        return {"primary": value, "secondary": []}
    moment = moment_of(value)
    return moment and iso_text(moment)


def _rewrite(text: str, field: str, value: object) -> str:
    # The pure Python parser, because its marks count characters of the text as saved.
    head_lines = frontmatter.split(decode(text.encode(), ""))[0].count("\n")
    head = "".join(LINE.findall(text)[:head_lines])
    try:
        entries = next(yaml.compose_all(head, yaml.SafeLoader)).value
        key, node = [entry for entry in entries if entry[0].value == field][-1]
    except yaml.YAMLError, IndexError:  # the field comes from a merge key
        return text
    start, end = node.start_mark.index, node.end_mark.index
    if value is None:
        return _without(text, key.start_mark.index, end)
    if isinstance(node, yaml.SequenceNode):
        return _under_primary(text, key, node)
    end = start + len(text[start:end].rstrip())  # a block scalar ends after its line break
    written = f"[{', '.join(map(_flow_scalar, value))}]" if isinstance(value, list) else _quoted(value, node.style)
    return text[:start] + written + text[end:]


def _quoted(value: object, style: str | None) -> str:
    return f'"{value}"' if style == '"' else f"'{value}'"


def _flow_scalar(item: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d][\w ./+-]*", item) and yaml.safe_load(item) == item
    return item if is_plain else json.dumps(item, ensure_ascii=False)


def _without(text: str, start: int, end: int) -> str:
    """Remove an entry, and its line too unless a comment stands there."""
    rest = LINE.findall(text[end:])[0]
    if rest.strip():
        return text[:start] + text[end:].lstrip(" \t")
    return text[:start].rstrip(" ") + text[end + len(rest) :]


def _under_primary(text: str, key: yaml.Node, node: yaml.SequenceNode) -> str:
    start = node.start_mark.index
    if node.flow_style:
        end = node.end_mark.index
        return f"{text[:start]}{{primary: {text[start:end]}, secondary: []}}{text[end:]}"
    start -= node.start_mark.column
    end = start + len(text[start : node.value[-1].end_mark.index].rstrip())
    last_line = LINE.findall(text[end:])[0]
    end += len(last_line)
    newline = last_line.removeprefix(last_line.rstrip("\r\n"))
    shift = "" if node.start_mark.column > key.start_mark.column else "  "
    indent = " " * node.start_mark.column + shift
    items = "".join(shift + line if line.strip() else line for line in LINE.findall(text[start:end]))
    return f"{text[:start]}{indent}primary:{newline}{items}{indent}secondary: []{newline}{text[end:]}"

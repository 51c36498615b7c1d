"""Adding the lanes to the registry and the autonomy matrix. Both are kept by hand, so their comments stay."""

import textwrap
from collections.abc import Collection, Iterator
from typing import Any

import yaml

from pytest_questwalk.control.audit.sources import MATRIX, REGISTRY
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import parse_yaml
from pytest_questwalk.fleet.migration.changes import Change
from pytest_questwalk.fleet.workflows import to_yaml
from pytest_questwalk.markup import counted
from pytest_questwalk.rules_file import parse_rules

type Rows = list[dict[str, Any]]
# What follows from a role's text and its lane. Its owner, status and description stay the user's.
RENEWED_KEYS = ("workflow", "lane", "kill_switch", "review_date")


def registry(theirs: str, ours: str, renewed: Collection[str]) -> Iterator[Change]:
    """`renewed` are the paths of the role files that are written anew."""
    old, new = _rows(theirs, REGISTRY), _rows(ours, REGISTRY)
    fresh = {row["name"]: row for row in new if row["definition"] in renewed}
    updated = _with_values(theirs, [fresh.get(row.get("name"), {}) for row in old])
    missing = _missing(old, new, "name")
    reasons = [counted(len(missing), "new row")] * bool(missing)
    reasons += ["new review dates for the new roles"] * (updated != theirs)
    if reasons:
        yield Change("edit", REGISTRY, "; ".join(reasons), _appended(updated, missing, REGISTRY))


def matrix(theirs: str, ours: str) -> Iterator[Change]:
    if missing := _missing(_rows(theirs, MATRIX), _rows(ours, MATRIX), "action"):
        yield Change("edit", MATRIX, counted(len(missing), "new row"), _appended(theirs, missing, MATRIX))


def _rows(text: str, name: str) -> Rows:
    return parse_rules(text, name, list[dict[str, Any]]) if parse_yaml(text, name) else []


def _missing(old: Rows, new: Rows, key: str) -> Rows:
    present = [row.get(key) for row in old]
    return [row for row in new if row[key] not in present]


def _with_values(text: str, rows: Rows) -> str:
    nodes = top.value if (top := yaml.compose(text)) else []
    for node, row in reversed(list(zip(nodes, rows, strict=True))):
        for key, value in reversed(node.value):
            if key.value in RENEWED_KEYS and row and value.value and value.value != str(row[key.value]):
                text = f"{text[: value.start_mark.index]}{row[key.value]}{text[value.end_mark.index :]}"
    return text


def _appended(text: str, rows: Rows, name: str) -> str:
    top = yaml.compose(text)
    if isinstance(top, yaml.SequenceNode) and top.flow_style and rows:
        raise QuestwalkError("write the list with a `- ` before each row, so that rows can be added", name, 1)
    end, indent = (top.end_mark.index, top.start_mark.column) if top else (len(text), 0)
    added = "".join("\n" + textwrap.indent(to_yaml([row]), " " * indent) for row in rows)
    return f"{text[:end].rstrip()}\n{added}{text[end:]}"

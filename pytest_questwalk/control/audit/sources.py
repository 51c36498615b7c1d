"""The files that the audit compares."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk import frontmatter
from pytest_questwalk.control.audit.workflow import Workflow, parse_workflow, split_tools
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name, read_text
from pytest_questwalk.rules_file import line_of, parse_rules

REGISTRY = "_data/agents/registry.yml"
MATRIX = "_data/agents/autonomy-matrix.yml"
ROLES, SKILLS, WORKFLOWS = ".claude/agents", ".claude/skills", ".github/workflows"


class Finding(Struct, frozen=True, order=True):
    file: str
    line: int
    code: str
    message: str
    level: Literal["error", "warning"] = "error"


@dataclass(frozen=True)
class Row:
    """A row of the registry or the matrix. It stays loosely typed, since a wrong value is a finding."""

    file: str
    source: str
    index: int
    values: dict[str, Any]

    def __getitem__(self, key: str) -> str:
        value = self.values.get(key)
        return "" if value is None else str(value).strip()

    def finding(self, key: str, code: str, message: str) -> Finding:
        return Finding(self.file, line_of(self.source, self.index, key), code, message)


@dataclass(frozen=True)
class Prompt:
    """A role file or a skill."""

    text: str
    meta: dict[str, Any]

    def listed(self, key: str) -> list[str]:
        return split_tools(self.meta.get(key))

    def line_of(self, key: str) -> int:
        found = re.search(rf"^{key}\s*:", self.text, re.MULTILINE)
        return self.text.count("\n", 0, found.start()) + 1 if found else 1


@dataclass(frozen=True)
class Sources:
    """Roles, skills and workflows are keyed by their paths."""

    root: Path
    registry: list[Row]
    matrix: list[Row]
    roles: dict[str, Prompt]
    skills: dict[str, Prompt]
    workflows: dict[str, Workflow]
    unreadable: list[Finding]


def read_sources(root: Path) -> Sources:
    unreadable = []

    def read_all[T](paths: Iterable[Path], parse: Callable[[str, str], T]) -> dict[str, T]:
        parsed = {}
        for path in sorted(paths):
            name = page_name(path, root)
            try:
                parsed[name] = parse(read_text(path), name)
            except QuestwalkError as error:
                unreadable.append(Finding(name, error.line or 1, "unreadable", error.cause))
        return parsed

    return Sources(
        root=root,
        registry=_rows(root, REGISTRY),
        matrix=_rows(root, MATRIX),
        roles=read_all((path for path in root.glob(f"{ROLES}/**/*.md") if path.stem.lower() != "readme"), _prompt),
        skills=read_all(root.glob(f"{SKILLS}/*/SKILL.md"), _prompt),
        workflows=read_all([*root.glob(f"{WORKFLOWS}/*.yml"), *root.glob(f"{WORKFLOWS}/*.yaml")], parse_workflow),
        unreadable=unreadable,
    )


def _rows(root: Path, name: str) -> list[Row]:
    if not (root / name).exists():
        raise QuestwalkError("no such file, so there is nothing to audit against; `questwalk init` writes one", name)
    text = read_text(root / name)
    return [Row(name, text, index, row) for index, row in enumerate(parse_rules(text, name, list[dict[str, Any]]))]


def _prompt(text: str, name: str) -> Prompt:
    return Prompt(text, frontmatter.parse(text, name).meta)

"""A repository's roles and MCP configs."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, field

from pytest_questwalk import frontmatter
from pytest_questwalk.ai.secrets import is_forbidden
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import convert, read_json, read_text

EDITING_TOOL = re.compile(r"\b(?:Bash|Edit|MultiEdit|NotebookEdit|Write)\b|\*")
VARIABLE = re.compile(r"\$\{(\w+)(:-[^}]*)?\}")


class Role(NamedTuple):
    name: str
    text: str
    edits: bool


class RoleMeta(Struct):
    tools: str | list[str] | None = None


class McpConfig(Struct):
    servers: dict[str, dict[str, Any]] = field(name="mcpServers")


def load_role(root: Path, name: str) -> Role:
    """`.claude/agents/NAME.md`."""
    known = {path.stem: path for path in (root / ".claude/agents").glob("*.md")}
    if name not in known:
        raise QuestwalkError(unknown_name("role", name, known), root / ".claude/agents")
    if not stays_inside(root, known[name]):
        raise QuestwalkError("this role is a link that leads out of the repository's files", known[name])
    document = frontmatter.parse(read_text(known[name]), known[name])
    meta = convert(document.meta, RoleMeta, known[name])
    return Role(name, document.body.strip(), bool(EDITING_TOOL.search(str(meta.tools or ""))))


def stays_inside(root: Path, path: Path) -> bool:
    """Whether a path, with its links followed, is among the repository's files. `.git` may hold a token."""
    target, top = path.resolve(), root.resolve()
    return target.is_relative_to(top) and ".git" not in target.relative_to(top).parts


def mcp_variables(path: Path) -> dict[str, str]:
    """Check an MCP config. Returns the variables that it names, which its servers need."""
    granted = {}
    for name, default in VARIABLE.findall(str(read_json(path, McpConfig).servers)):
        if is_forbidden(name):
            raise QuestwalkError(f"${{{name}}} is a GitHub token or the seal key, which no agent gets", path)
        if name in os.environ:
            granted[name] = os.environ[name]
        elif not default:
            raise QuestwalkError(f"${{{name}}} is not set", path)
    return granted

"""The only changes that the auditor may propose to a role or skill: fewer tools, and more prohibitions."""

import re

from msgspec import Struct

from pytest_questwalk import frontmatter
from pytest_questwalk.control.audit.workflow import split_tools
from pytest_questwalk.fleet.errors import OutOfScopeError
from pytest_questwalk.markup import one_line, prose

PROMPT_FILE = re.compile(r"\.claude/(?:agents/[\w-]+\.md|skills/[\w-]+/SKILL\.md)")
TOOLS_ENTRY = re.compile(r"^tools:.*\n(?:[ \t]+.*\n|- .*\n)*", re.MULTILINE)
HEADING = "## Further limits"
MAX_RULE = 300


class Tightening(Struct, kw_only=True):
    file: str
    why: str
    drop_tools: list[str] = []
    add_rules: list[str] = []
    """Each is one sentence that starts with "Never"."""


def tighten(text: str, change: Tightening) -> str:
    """The role's words are never an edit, so no rule that stands can be removed or reworded."""
    head, body = frontmatter.split(text)
    tools = split_tools(frontmatter.parse(text, change.file).meta.get("tools"))
    kept = [tool for tool in tools if tool not in change.drop_tools]
    if kept != tools:
        if not kept:
            raise OutOfScopeError(f"out of scope: {change.file}: a role that lists no tool gets every tool")
        head = TOOLS_ENTRY.sub(lambda _: f"tools: {', '.join(kept)}\n", head, count=1)
    for rule in (prose(one_line(rule, MAX_RULE)) for rule in change.add_rules):
        if not rule.startswith("Never ") or re.search(r"[.!?;]\s", rule):
            raise OutOfScopeError(f"out of scope: {change.file}: a new rule is one sentence that starts with Never")
        if rule not in body:
            is_last_part = re.findall(r"^#+ .*", body, re.MULTILINE)[-1:] == [HEADING]
            body = body.rstrip("\n") + ("\n" if is_last_part else f"\n\n{HEADING}\n\n") + f"- {rule}\n"
    return head + body

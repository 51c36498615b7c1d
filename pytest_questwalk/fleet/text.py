"""Markers, slash commands and names in the text of issues and pull requests."""

import re

lazy import pyromark

MAX_BODY = 65_000


def marker(key: str) -> str:
    """Opens a text that a lane wrote, so that the next run finds it again."""
    return f"<!-- {key} -->"


def fitted(body: str) -> str:
    """GitHub refuses a body of more than 65,536 characters. A cut never falls inside a line, so never in a span."""
    return body if len(body) <= MAX_BODY else body[: body.rfind("\n", 0, MAX_BODY) + 1] + "\n… (cut: too long)"


def has_command(text: str, command: str) -> bool:
    """Whether a comment holds a slash command as a whole word. Quoting one, or showing it as code, gives none."""
    hidden, spoken = 0, []
    for event in pyromark.events(text):
        match event:
            case {"Start": {"BlockQuote": _} | {"CodeBlock": _}}:
                hidden += 1
            case {"End": {"BlockQuote": _} | "CodeBlock"}:
                hidden -= 1
            case {"Text": str(words)} if not hidden:
                spoken.append(words)
            case _:
                spoken.append(" ")
    return re.search(rf"(?<!\S){re.escape(command)}(?![\w/-])", "".join(spoken), re.IGNORECASE) is not None


def slug(text: str, limit: int = 60) -> str:
    """Safe in a branch or file name."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:limit].strip("-") or "untitled"

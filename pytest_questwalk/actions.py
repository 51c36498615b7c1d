"""Talking to GitHub Actions: annotations, the step summary and step outputs."""

import os
import re
from pathlib import Path
from typing import Literal

MAX_SUMMARY_BYTES = 1 << 20
MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
# The runner takes `::name` after any indent, and `##[name]` anywhere in a line. A lone CR ends a line too.
RUNNER_COMMAND = re.compile(r"(?<![^\r\n])[^\S\r\n]*+:(?=:[A-Za-z])|#(?=#\[)")


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(text: str) -> str:
    """Other people's text for a log: a backslash breaks whatever the runner would take as a command."""
    return RUNNER_COMMAND.sub(r"\g<0>\\", text)


def annotation(level: Literal["error", "warning", "notice"], message: str, **properties: str | int | None) -> str:
    """One workflow command. Properties are GitHub's: `file`, `line`, `endLine`, `title`."""
    given = (f"{key}={str(value).translate(PROPERTY_ESCAPES)}" for key, value in properties.items() if value)
    return f"::{level} {','.join(given)}".rstrip() + f"::{message.translate(MESSAGE_ESCAPES)}"


def add_summary(markdown: str) -> None:
    """Cut to fit, since GitHub drops the whole of a summary that is too long."""
    path = Path(os.environ.get("GITHUB_STEP_SUMMARY") or os.devnull)
    room = MAX_SUMMARY_BYTES - (path.stat().st_size if path.exists() else 0)
    _append("GITHUB_STEP_SUMMARY", (markdown + "\n").encode()[: max(0, room)].decode(errors="ignore"))


def set_output(name: str, value: str) -> None:
    delimiter = os.urandom(16).hex()
    _append("GITHUB_OUTPUT", f"{name}<<{delimiter}\n{value}\n{delimiter}\n")


def run_url() -> str | None:
    parts = [os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID")]
    return "{}/{}/actions/runs/{}".format(*parts) if all(parts) else None


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(text)

"""Reads the answers out of an issue that was filed with the quest idea form."""

import re

from msgspec import Struct

from pytest_questwalk.prose.text import outside_code

LABELS = {
    "whats the quest idea": "summary",
    "why does it matter": "why",
    "learning objectives": "objectives",
    "character path": "path",
    "level": "level",
    "difficulty": "difficulty",
    "tools technologies": "technologies",
    "similar existing quests": "existing",
}
PATHS = (
    "frontend",
    "backend",
    "fullstack",
    "devops",
    "security",
    "data-engineering",
    "cloud",
    "infrastructure",
    "ai-ml",
)
DIFFICULTIES = ("easy", "medium", "hard", "epic")
TITLE_PREFIX = re.compile(r"\s*quest idea:", re.IGNORECASE)
LIST_MARK = re.compile(r"\s*(?:(?:[-*+•]|\d+[.)])(?:\s+|$))?(?:\[[ xX]\])?")
MAX_TITLE = 256  # GitHub's own limit


class Normalized(Struct):
    path: str | None
    level: str | None
    difficulty: str | None
    objectives: list[str]
    technologies: list[str]


def parse_fields(body: str) -> dict[str, str]:
    """The answers by field. An unknown, repeated or fenced heading is part of the answer above it."""
    lines = _lines(body)
    prose = set(outside_code("\n".join(lines)))
    answers: dict[str, list[str]] = {}
    current: list[str] = []
    for index, line in enumerate(lines):
        name = _field_of(line[4:]) if line.startswith("### ") and index in prose else None
        if name and name not in answers:
            current = answers[name] = []
        else:
            current.append(line)
    texts = {name: "\n".join(answer).strip() for name, answer in answers.items()}
    return {name: "" if text == "_No response_" else text for name, text in texts.items()}


def title_of(issue_title: str, body: str, summary: str) -> str:
    prefix = TITLE_PREFIX.match(issue_title)
    lines = _lines(body)
    heading = next((lines[index][2:] for index in outside_code("\n".join(lines)) if lines[index].startswith("# ")), "")
    title = issue_title[prefix.end() if prefix else 0 :].strip() or heading.strip() or summary.split("\n")[0][:80]
    return title[:MAX_TITLE]


def normalize(fields: dict[str, str]) -> Normalized:
    path, difficulty = fields.get("path", "").lower(), fields.get("difficulty", "").lower()
    level = re.search(r"\b[01]{4}\b", fields.get("level", ""))
    objectives = (LIST_MARK.sub("", line, count=1).strip() for line in fields.get("objectives", "").split("\n"))
    return Normalized(
        path=path if path in PATHS else None,
        level=level[0] if level else None,
        difficulty=next((word for word in DIFFICULTIES if word in difficulty), None),
        objectives=list(filter(None, objectives)),
        technologies=list(filter(None, map(str.strip, re.split(r"[,;\n]", fields.get("technologies", ""))))),
    )


def _lines(body: str) -> list[str]:
    return [line.replace("\N{NO-BREAK SPACE}", " ").rstrip() for line in body.splitlines()]


def _field_of(label: str) -> str | None:
    words = re.sub(r"[\W_]+", " ", re.sub("['’]", "", label.lower())).strip()
    return next((name for start, name in LABELS.items() if words.startswith(start)), None)

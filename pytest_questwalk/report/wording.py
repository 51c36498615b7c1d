"""The names and words that every kind of report uses for a walk."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import get_args

from pytest_questwalk.evidence.records import Quest, Status, Step, Verdict
from pytest_questwalk.files import text_hash
lazy from pytest_questwalk import languages

VERDICT_WORDS: dict[Verdict, str] = {
    "fail": "broken",
    "error": "not walked",
    "incomplete": "incomplete",
    "pass": "passed",
    "empty": "nothing to run",
}
"""The worst comes first."""

KEYED_FILES = "*-" + "[0-9a-f]" * 8
"""A glob for whatever `file_key` gives."""

OUTCOME_MARKS = {"passed": "✓", "failed": "✗", "doubted": "?", "blocked": "!", "skipped": "∅"}


def file_key(page: str) -> str:
    """A file name for a page: its slug, and a hash of its path, since two pages may share a slug."""
    stem = re.sub(r"^\d{4}-\d\d-\d\d-", "", PurePosixPath(page).stem)
    slug = re.sub(r"[^a-z0-9]+", "-", stem.lower()).strip("-")[:60] or "page"
    return f"{slug}-{text_hash(page)[:8]}"


def title_of(quest: Quest) -> str:
    return quest.title or PurePosixPath(quest.page).name


def line_of(step: Step) -> int:
    """The one line by which every report names a step."""
    return step.line or step.lines[0]


def prompt_of(step: Step) -> str:
    language = languages.by_label(step.language)
    return ">" if language and language.name != "shell" else "$"


def status_counts(steps: Iterable[Step]) -> dict[str, int]:
    counts = Counter(step.status for step in steps)
    return {status: counts[status] for status in get_args(Status)}


def commands_run(quest: Quest) -> int:
    """The page's own commands that the shell ran to their end."""
    commands = (command for step in quest.steps for command in step.commands)
    return sum(command.by == "page" and command.exit_code is not None for command in commands)


def shorten(text: str, limit: int) -> str:
    """Unlike `markup.one_line`, it keeps lines and spaces."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def anchors_of(steps: Iterable[Step]) -> Iterator[str]:
    """Users keep links to these: `line-12` for the step that starts on that line, and `line-12-2` for a second."""
    seen: Counter[int] = Counter()
    for line in (step.lines[0] for step in steps):
        seen[line] += 1
        yield f"line-{line}" if seen[line] == 1 else f"line-{line}-{seen[line]}"

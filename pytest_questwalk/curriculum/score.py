"""The structure score: has a page the fields and sections of a quest? It says nothing of whether a command works."""

import re
from pathlib import PurePosixPath
from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk import frontmatter
from pytest_questwalk.curriculum import placeholders
from pytest_questwalk.curriculum.pages import DIFFICULTIES, LEVEL_CODE, QUEST_TYPES, as_text, is_draft, line_of_key
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code

Severity = Literal["error", "warning"]

REQUIRED_FIELDS = (
    *("title", "description", "author", "date", "layout", "keywords"),
    *("level", "difficulty", "estimated_time", "quest_type", "permalink", "fmContentType"),
)
OPTIONAL_FIELDS = ("quest_line", "quest_arc", "prerequisites", "quest_dependencies", "rewards", "validation_criteria")
SECTIONS: dict[str, Severity] = {
    "🎯 Quest Objectives": "error",
    "🗺️ Quest Prerequisites": "warning",
    "🌍 Choose Your Adventure Platform": "warning",
}
THEMES = (
    ("quest",),
    ("adventure",),
    ("spell", "magic", "enchant"),
    ("wizard", "master", "hero"),
    ("tower", "realm", "kingdom"),
    ("🎯", "⚔️", "🏆", "🌟", "🧙"),
)
SLUG = "[a-z0-9][a-z0-9-]*"
DURATION = re.compile(r"\d+(-\d+)?\s+(minute|hour)s?")
# Both consume what they scan, so that their time stays linear on any text.
IMAGE = re.compile(r"!\[([^\]]*)(\]?)")
HEADING = re.compile(r"##\s+(.*)")


class Finding(Struct, frozen=True):
    severity: Severity
    line: int
    message: str


class Score(Struct):
    score: int
    max_score: int
    score_pct: float
    passed: bool
    """No finding is an error."""
    findings: list[Finding]

    def holds(self, before: Score) -> bool:
        """Is the page no worse than before an edit? The percentage alone would let a deletion through."""
        new_errors = self._errors() - before._errors()
        return self.score >= before.score and self.score_pct >= before.score_pct - 0.05 and not new_errors

    def _errors(self) -> set[str]:
        return {finding.message for finding in self.findings if finding.severity == "error"}


def score_page(text: str, name: str, threshold: float = 0) -> Score:
    """`name` is the page's path in the curriculum. A percentage below `threshold` is an error."""
    try:
        return score_document(text, frontmatter.parse(text, name), name, threshold)
    except QuestwalkError as error:
        return unreadable(error)


def score_document(text: str, document: frontmatter.Document, name: str, threshold: float) -> Score:
    card = _Card(text, document, PurePosixPath(name))
    card.check_fields()
    card.check_values()
    card.check_permalink()
    card.check_sections()
    card.check_blocks()
    card.check_finished()
    percentage = round(card.score / card.max_score * 100, 1)
    card.check(percentage >= threshold, 0, "error", f"{percentage}% is below the threshold of {threshold:g}%")
    passed = all(finding.severity != "error" for finding in card.findings)
    return Score(card.score, card.max_score, percentage, passed, card.findings)


def unreadable(error: QuestwalkError) -> Score:
    return Score(0, 0, 0.0, False, [Finding("error", error.line or 1, error.cause)])


class _Card:
    """One page's points, added up check by check."""

    def __init__(self, text: str, document: frontmatter.Document, path: PurePosixPath) -> None:
        self.text, self.path = text, path
        self.meta, self.body, self.body_line = document
        self.score = self.max_score = 0
        self.findings: list[Finding] = []

    def check(self, met: object, points: int, severity: Severity, message: str, at: str | int = 1) -> None:
        """`at` is a line, or a front matter key."""
        self.max_score += points
        if met:
            self.score += points
        else:
            self.findings.append(Finding(severity, line_of_key(self.text, at) if isinstance(at, str) else at, message))

    def value(self, key: str) -> str:
        return as_text(self.meta.get(key))

    def check_fields(self) -> None:
        for key in REQUIRED_FIELDS:
            present = _is_filled(self.meta.get(key))
            self.check(present, int(present), "error", f"the required field `{key}` is missing or empty", key)
        for key in OPTIONAL_FIELDS:
            self.check(_is_filled(self.meta.get(key)), 1, "warning", f"no `{key}`", key)

    def check_values(self) -> None:
        level = self.value("level")
        if "level" in self.meta:
            self.check(LEVEL_CODE.fullmatch(level), 5, "error", "`level` is not four binary digits", "level")
        folder = next((part for part in self.path.parts if re.fullmatch(r"\d{4}", part)), level)
        self.check(folder == level or not level, 0, "error", f"`level` is not its folder's, {folder}", "level")
        if "difficulty" in self.meta:
            message = f"`difficulty` is none of {', '.join(DIFFICULTIES)}"
            self.check(self.value("difficulty") in DIFFICULTIES, 5, "error", message, "difficulty")
        if _is_filled(self.meta.get("quest_type")):
            message = f"`quest_type` is none of {', '.join(QUEST_TYPES)}"
            self.check(self.value("quest_type") in QUEST_TYPES, 5, "error", message, "quest_type")
        if "estimated_time" in self.meta:
            message = "`estimated_time` is not like `30 minutes` or `1-2 hours`"
            self.check(DURATION.fullmatch(self.value("estimated_time")), 2, "warning", message, "estimated_time")
        message = "`primary_technology` is a number"
        self.check(not self.value("primary_technology").isdigit(), 0, "error", message, "primary_technology")

    def check_permalink(self) -> None:
        if self.meta.get("permalink") is None:
            return
        permalink, kind = self.value("permalink"), self.value("quest_type") or "main_quest"
        severity: Severity = "error"
        if kind == "bonus_quest" or ("codex" in self.path.parts and permalink.startswith("/quests/codex/")):
            form, pattern = "/quests/codex/SLUG/", f"codex/{SLUG}"
        elif kind in QUEST_TYPES:
            form, pattern = "/quests/LEVEL/SLUG/", f"[01]{{4}}/{SLUG}"
        else:
            form, pattern = "/quests/LEVEL/SLUG/", f"[01]{{4}}|([01]{{4}}|codex|templates|tools|docs)/{SLUG}"
            severity = "warning" if permalink.startswith("/quests/") else "error"
        met = re.fullmatch(f"/quests/({pattern})/", permalink)
        self.check(met, 5, severity, f"`permalink` is not of the form {form}", "permalink")
        if parts := re.fullmatch(f"/quests/([01]{{4}})/({SLUG})/", permalink):
            level, slug = parts.groups()
            self.check(level == self.value("level"), 0, "warning", "`permalink` names another level", "permalink")
            self.check(slug == self.path.stem, 0, "warning", "`permalink` differs from the file's name", "permalink")

    def check_sections(self) -> None:
        body, start = self.body.lower(), self.body_line
        for title, severity in SECTIONS.items():
            emoji, words = title.lower().split(" ", 1)
            self.check(re.search(rf"##\s+{emoji}\s+{words}", body), 3, severity, f"no section `## {title}`", start)
        self.check("- [ ]" in body, 5, "warning", "no checklist (`- [ ]`)", start)
        themes = sum(any(word in body for word in group) for group in THEMES)
        self.check(themes >= 4, 10, "warning", f"words of only {themes} of the 6 fantasy themes; 4 earn all", start)
        self.score += 5 if 2 <= themes < 4 else 0
        headings = "\n".join(HEADING.findall(body))
        sources = any(word in headings for word in ("citation", "reference", "resource"))
        self.check(sources, 5, "warning", "no section of citations, references or resources", start)

    def check_blocks(self) -> None:
        blocks = formats.read(self.text, str(self.path)).code
        if fences := [block for block in blocks if block.first > block.line]:
            lines = self.text.split("\n")
            faults = [(fault, fence.line) for fence in fences if (fault := _fault_of(fence, lines[fence.last - 1]))]
            self.check(not faults, 5, "warning", *next(iter(faults), ("", 1)))
        if images := [image for image in IMAGE.finditer(self.body) if image[2]]:
            blank = next((image.start() for image in images if not image[1].strip()), None)
            line = self.body_line + self.body.count("\n", 0, blank)
            self.check(blank is None, 3, "warning", "an image has no alt text", line)
        opened, closed = (len(re.findall(rf"\{{%-?\s*{tag}\s*-?%\}}", self.body)) for tag in ("raw", "endraw"))
        self.check(opened == closed, 0, "error", f"{opened} Liquid `raw` tags but {closed} `endraw`", self.body_line)

    def check_finished(self) -> None:
        sign = "" if is_draft(self.meta) else placeholders.sign(self.body)
        self.check(not sign, 0, "error", f"a placeholder that is not marked as a draft: {sign}", self.body_line)


def _is_filled(value: Any) -> bool:
    return bool(value.strip() if isinstance(value, str) else value)


def _fault_of(fence: Code, closing: str) -> str:
    if not fence.language:
        return "a code fence names no language"
    # IT-Journey's own checker ends a block there, at any indent, and then finds a fence with no language.
    ends_early = closing.strip().startswith("```") and closing.strip() in map(str.strip, fence.text.split("\n")[:-1])
    return "a code block holds its own closing marker; give it a longer fence" if ends_early else ""

"""What is wrong with one page's front matter and body, and the health that follows from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk.curriculum.pages import as_text, is_draft
from pytest_questwalk.dates import ISO_SHAPE, moment_of
from pytest_questwalk.fleet.content.cms_config import CmsConfig, Freshness
from pytest_questwalk.prose.text import outside_code

Severity = Literal["error", "warning", "info"]
Age = Literal["fresh", "aging", "stale", "critical", "unknown"]
AGE_SHARES: dict[Age, float] = {"fresh": 1, "aging": 0.66, "stale": 0.33, "critical": 0, "unknown": 0.5}
LESSER_FIELDS = ("author", "date", "draft", "lastmod")
LIQUID = re.compile(r"\{%[^%]*%\}|\{\{[^{}]*\}\}")
WORD = re.compile(r"[^\W\d_]\S*")
HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]", re.MULTILINE)


class Problem(Struct):
    kind: str
    severity: Severity
    field: str
    message: str
    suggestion: str
    lane: Literal["mechanical", "substantive"] = "substantive"


@dataclass
class Page:
    path: str
    collection: str
    meta: dict[str, Any]
    body: str
    config: CmsConfig
    broken_links: int = 0

    @cached_property
    def prose(self) -> str:
        """The body without fenced code and Liquid tags."""
        lines = self.body.split("\n")
        return LIQUID.sub(" ", "\n".join(lines[index] for index in outside_code(self.body)))

    @cached_property
    def words(self) -> int:
        return len(WORD.findall(self.prose))

    @property
    def has_heading(self) -> bool:
        return HEADING.search(self.prose) is not None

    @property
    def is_draft(self) -> bool:
        return is_draft(self.meta)

    @property
    def is_quest(self) -> bool:
        is_playable = "level" in self.meta or "quest_type" in self.meta or self.meta.get("fmContentType") == "quest"
        return self.collection == "quests" and is_playable

    @property
    def required(self) -> list[str]:
        collection = self.config.collections.get(self.collection)
        extra = collection.required_extra if collection and (self.is_quest or self.collection != "quests") else ()
        return list(dict.fromkeys(self.config.required_base + extra))

    @property
    def missing(self) -> list[str]:
        values = {field: self.meta.get(field) for field in self.required}
        return [
            field
            for field, value in values.items()
            if not (as_text(value) or (isinstance(value, list | dict) and value))
        ]

    def text(self, field: str) -> str:
        return as_text(self.meta.get(field))

    def age(self, today: date) -> Age:
        changed = moment_of(self.meta.get("lastmod") or self.meta.get("date"))
        return _age((today - changed.date()).days, self.config.freshness) if changed else "unknown"

    def health(self, today: date) -> int:
        limits, weights = self.config.constraints, self.config.health_weights
        bad_title = not 0 < len(self.text("title")) <= limits.title.hard_max
        bad_description = (
            not limits.description.hard_min <= len(self.text("description")) <= limits.description.hard_max
        )
        parts = [
            (weights.required_fields, 1 - len(self.missing) / max(len(self.required), 1)),
            (weights.seo, 1 - 0.4 * bad_title - 0.4 * bad_description),
            (weights.freshness, AGE_SHARES[self.age(today)]),
            (weights.links, 0 if self.broken_links else 1),
            (weights.structure, 1 - 0.5 * (not self.has_heading) - 0.5 * (self.words < limits.word_count.min)),
        ]
        return round(100 * sum(weight * share for weight, share in parts) / sum(weight for weight, _ in parts))

    def problems(self) -> Iterator[Problem]:
        for field in self.missing:
            severity: Severity = "warning" if field in LESSER_FIELDS else "error"
            yield Problem(f"missing_required:{field}", severity, field, "required, but missing or empty", "Set it")
        yield from self._shape_problems()
        yield from self._length_problems()
        if not isinstance(self.meta.get("draft"), bool | None):
            yield Problem("draft_not_boolean", "warning", "draft", "not a boolean", "Set it to true or false")
        if " " in self.path.rpartition("/")[2]:
            yield Problem("filename_has_spaces", "warning", "path", "has spaces", "Rename it, and mend links to it")
        if self.broken_links:
            yield Problem("broken_links", "warning", "body", f"broken links: {self.broken_links}", "Mend them")
        if not self.has_heading:
            yield Problem("no_headings", "info", "body", "no heading", "Divide it into sections")

    def _shape_problems(self) -> Iterator[Problem]:
        for field in ("categories", "tags"):
            if isinstance(self.meta.get(field), str) and self.text(field):
                yield Problem(f"{field}_not_list", "warning", field, "a string", "Make it a list", "mechanical")
        if self.meta.get("permalink", "") is None:
            yield Problem("null_permalink", "warning", "permalink", "null", "Remove the key", "mechanical")
        for field in ("date", "lastmod"):
            if isinstance(self.meta.get(field), str) and self.text(field) and not ISO_SHAPE.fullmatch(self.meta[field]):
                kind, shape = f"{field}_not_iso", "Write it as YYYY-MM-DDTHH:MM:SS.mmmZ"
                if moment_of(self.meta[field]):
                    yield Problem(kind, "info", field, "not in ISO form", shape, "mechanical")
                else:
                    yield Problem(kind, "info", field, f"{self.text(field)!r} is no date, or could be two", shape)
        if self.is_quest and isinstance(self.meta.get("keywords"), list):
            advice = "Put it under primary and secondary"
            yield Problem("quest_keywords_list_shape", "info", "keywords", "a plain list", advice, "mechanical")

    def _length_problems(self) -> Iterator[Problem]:
        limits = self.config.constraints
        for field, longest in (("title", limits.title.hard_max), ("description", limits.description.hard_max)):
            if (length := len(self.text(field))) > longest:
                yield Problem(
                    f"{field}_too_long", "warning", field, f"{length} characters, over {longest}", "Shorten it"
                )
        if 0 < (length := len(self.text("description"))) < limits.description.hard_min:
            message = f"{length} characters, under {limits.description.hard_min}"
            yield Problem("description_too_short", "warning", "description", message, "Say what the reader gains")
        if self.words < limits.word_count.min and not self.is_draft:
            message = f"only {self.words} words, under {limits.word_count.min}"
            yield Problem("thin_content", "warning", "body", message, "Write more")
        if self.meta.get("keywords") is not None and (count := _count(self.meta["keywords"])) < limits.keywords.min:
            message = f"only {count}, under {limits.keywords.min}"
            yield Problem("keywords_too_few", "info", "keywords", message, "Add what readers would search for")


def _age(days: int, limits: Freshness) -> Age:
    if days <= limits.fresh_max_days:
        return "fresh"
    if days <= limits.aging_max_days:
        return "aging"
    return "stale" if days <= limits.stale_max_days else "critical"


def _count(keywords: object) -> int:
    groups = keywords.values() if isinstance(keywords, dict) else [keywords]
    return sum(len(group if isinstance(group, list) else as_text(group).split(",")) for group in groups if group)

"""Where a page strays from its section's voice. This is advice: it never changes a page's health."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from pytest_questwalk.files import read_yaml
from pytest_questwalk.fleet.content.cms_config import Brand, BrandRules
from pytest_questwalk.fleet.content.page_checks import WORD, Page, Problem, Severity
from pytest_questwalk.prose.lint import Glossary, lint_text

EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]")
LABEL = re.compile(r"^ {0,3}#{1,6}[ \t](.*)|\*\*([^*\n]+)\*\*", re.MULTILINE)
# A paragraph, heading, list item or table row is a sentence too, with or without a full stop.
SENTENCE_END = re.compile(r"[.!?](?!\w)|\n(?=[ \t]*(?:[\n#|]|[-*+] |\d+\. ))")
# Each starts with its rarest letter and looks back from there, which lets the search skip ahead.
CONTRACTION = re.compile(r"['’](?<=\w.)(?i:t|s|re|ve|ll|d|m)\b")
YOU = re.compile(r"[Yy](?<!\w.)(?i:our?)\b")
FEWEST_WORDS_FOR_TONE, TONE_TOLERANCE = 150, 30


class Registry(Struct):
    sections: dict[str, Any] = {}
    collection_defaults: dict[str, str] = {}


class Voice(Struct):
    profiles: dict[str, Any] = {}


class BrandChecker:
    def __init__(self, root: Path, brand: Brand) -> None:
        self.brand = brand
        self.registry = _read_if_there(root / brand.store_root / "sections/_registry.yml", Registry)
        self.voice = _read_if_there(root / brand.store_root / "voice.yml", Voice)

    def problems(self, page: Page) -> Iterator[Problem]:
        if page.collection not in self.brand.collections:
            return
        for field, known in (("section_guide", self.registry.sections), ("voice_profile", self.voice.profiles)):
            if page.text(field) and page.text(field) not in known:
                yield _drift("guide_unresolved", f"{page.text(field)!r} is unknown", "Name a known one", field=field)
        section = page.text("section_guide") or self.registry.collection_defaults.get(page.collection, "")
        own = structs.asdict(self.brand.sections.get(section, BrandRules()))
        rules = structs.replace(self.brand.everywhere, **{key: rule for key, rule in own.items() if rule is not None})
        yield from _wording_problems(page, rules)
        yield from _form_problems(page, rules)


def formality(prose: str, words: int) -> float:
    """From 0, casual, to 100, formal."""
    sentences = sum(WORD.search(part) is not None for part in SENTENCE_END.split(prose)) or 1
    return (
        50
        + max(-10, min(25, 1.5 * (words / sentences - 14)))
        - min(20, 200 * len(CONTRACTION.findall(prose)) / words)
        - min(15, 100 * prose.count("!") / sentences)
        - min(15, 150 * len(YOU.findall(prose)) / words)
    )


def _wording_problems(page: Page, rules: BrandRules) -> Iterator[Problem]:
    relaxed = {term.lower() for term in rules.banned_terms_relax or ()}
    glossary = Glossary(
        rules.preferred_terms, [term for term in rules.banned_terms or () if term.lower() not in relaxed]
    )
    findings = lint_text(f"# {page.text('title')}\n\n{page.body}", page.path, glossary)
    for found in {(finding.kind, finding.term): finding for finding in findings}.values():
        if found.kind == "hype":
            yield _drift("banned_term", f"uses the word {found.term!r}", "Say what it does instead", "warning")
        else:
            yield _drift("preferred_term", f"writes {found.term!r}", f"Write {found.suggestion!r}")


def _form_problems(page: Page, rules: BrandRules) -> Iterator[Problem]:
    if rules.emoji_intensity and not rules.emoji_intensity.holds(emoji := len(EMOJI.findall(page.prose))):
        yield _drift("emoji_intensity", f"{emoji} emoji, outside the section's band", "Follow the section's guide")
    for name in rules.required_structural or ():
        if not any(name.lower() in "".join(label).lower() for label in LABEL.findall(page.prose)):
            yield _drift("missing_structural", f"no heading or bold label {name!r}", "Add that part")
    if rules.word_count and not rules.word_count.holds(page.words):
        yield _drift("length", f"{page.words} words, outside the section's band", "Follow the section's guide")
    if rules.formality_target is not None and page.words >= FEWEST_WORDS_FOR_TONE and not page.is_draft:
        tone = formality(page.prose, page.words)
        if abs(tone - rules.formality_target) > TONE_TOLERANCE:
            message = f"formality {tone:.0f}, against a target of {rules.formality_target:.0f}"
            yield _drift("formality", message, "Follow the section's voice")


def _drift(kind: str, message: str, suggestion: str, severity: Severity = "info", field: str = "body") -> Problem:
    return Problem(f"brand_drift:{kind}", severity, field, message, suggestion)


def _read_if_there[T](path: Path, shape: type[T]) -> T:
    return read_yaml(path, shape) if path.exists() else shape()

"""Keep or revert: the judgement of an edit by two walks, one before it and one after."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from pytest_questwalk import frontmatter
from pytest_questwalk.curriculum.layout import load_layout, quest_files
from pytest_questwalk.curriculum.score import score_page
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.prose.lint import has_glossary, is_vendored, lint_text, load_glossary
from pytest_questwalk.prose.text import FENCE, unfenced
from pytest_questwalk.repair.excuses import excuses
from pytest_questwalk.repair.finding import SPOILT_FENCE
from pytest_questwalk.repair.masking import masks_added, masks_in_new_step
from pytest_questwalk.repair.pairing import Pairing, Walked, pair, pair_steps

MAX_CHANGED_LINES = 60
DIRECTIVE = re.compile(r"<!--\s*questwalk\s*:(?>(?:(?!-->|<!--).)*)", re.IGNORECASE | re.DOTALL)


def objections(root: Path, before: Quest, after: Quest, target: Step | None = None) -> list[str]:
    """Why the edit must be reverted; none means that it may be kept. Lines are those of the page as it was.

    `target` is the failed step of `before` that the edit is to repair. Without one, the edit need only do no harm.
    """
    if is_vendored(before.source, before.page):
        return ["the page is vendored, so it is never edited"]
    if error := before.error or after.error:
        return [f"the page cannot be walked: {error}"]
    steps = pair_steps(before, after)
    heals = any((old.step.status, new.step.status) == ("failed", "passed") for old, new in steps.pairs)
    found = [
        *(_not_repaired(steps, target) if target else ()),
        *(f"line {old.step.lines[0]}: the step is gone" for old in steps.gone),
        *(f"line {old.step.lines[0]}: {harm}" for old, new in steps.pairs for harm in _harm(old, new)),
        *(harm for new in steps.added for harm in _harm_of_new(new, before, target is not None, heals)),
        *(_overreach(before.source, after.source) if target else ()),
        *_page_harm(before, after, [old.planned.lines for old, _ in steps.pairs if old.planned.defect]),
        *_lost_quality(root, before, after, is_repair=target is not None),
    ]
    return list(dict.fromkeys(found))


def _not_repaired(steps: Pairing[Walked], target: Step) -> Iterator[str]:
    for old, new in steps.pairs:
        # A fence that is closed at last may turn out to be only a listing.
        mended = old.planned.defect and not new.planned.defect and new.step.status != "failed"
        if old.step == target and new.step.status != "passed" and not mended:
            state = "still fails" if new.step.status == "failed" else f"is now {new.step.status}, which proves nothing"
            yield f"line {target.lines[0]}: the step {state} ({new.step.reason})"


def _harm(old: Walked, new: Walked) -> Iterator[str]:
    if old.planned.defect:
        return  # its text was never one block; `_page_harm` sees that none of it changes
    was, now = old.step.status, new.step.status
    uncovered = was == "blocked" and old.step.cause == "earlier" and old.planned.text == new.planned.text
    if now not in (was, "passed") and not (uncovered and now == "failed"):
        yield f"the step {'has' if was in ('passed', 'failed') else 'was'} {was} and is now {now} ({new.step.reason})"
    if old.planned.action != "none":
        yield from excuses(old, new)
        yield from masks_added(old, new)


def _harm_of_new(new: Walked, before: Quest, is_repair: bool, heals: bool) -> Iterator[str]:
    if is_repair and new.planned.text in before.source and any(step.rule == "unclosed-fence" for step in before.steps):
        return  # not new: a broken fence had hidden it
    if new.step.status == "failed" or (is_repair and new.step.status == "blocked"):
        yield f"a new step is {new.step.status} ({new.step.reason})"
    if is_repair or heals:
        yield from (f"a new step {mask}" for mask in masks_in_new_step(new.planned))


def _overreach(before: str, after: str) -> Iterator[str]:
    """A repair is small, and takes nothing from the reader."""
    old, new = before.split("\n"), after.split("\n")
    if (changed := Levenshtein.distance(old, new)) > MAX_CHANGED_LINES:
        yield f"it changes {changed} lines, and a repair may change {MAX_CHANGED_LINES}"
        return
    prose = [(index + 1, old[index]) for index in unfenced(old, 0) if old[index].strip()]
    for number, line in pair(prose, [(0, line) for line in new if line.strip()], lambda line: line[1]).gone:
        yield f"line {number}: text is removed ({line.strip()[:60]})"


def _page_harm(before: Quest, after: Quest, broken_fences: list[tuple[int, int]]) -> Iterator[str]:
    kept, lines = set(after.source.split("\n")), before.source.split("\n")
    for first, last in broken_fences:
        if any(
            line not in kept and not FENCE.match(line) and not SPOILT_FENCE.fullmatch(line)
            for line in lines[first:last]
        ):
            yield f"line {first}: more than the fence markers of a broken block is changed"
    if before.steps and Counter(DIRECTIVE.findall(after.source)) - Counter(DIRECTIVE.findall(before.source)):
        yield "it adds or changes a questwalk directive, which helps no reader"
    if before.source and frontmatter.is_vendored(frontmatter.parse(after.source, after.page).meta):
        yield "it marks the page as vendored"


def _lost_quality(root: Path, before: Quest, after: Quest, is_repair: bool) -> Iterator[str]:
    if before.source and root / before.page in quest_files(root, load_layout(root)):
        old, new = score_page(before.source, before.page), score_page(after.source, after.page)
        if not new.holds(old):
            yield f"the structure score does not hold ({old.score_pct}% before, {new.score_pct}% after)"
    if has_glossary(root):
        glossary = load_glossary(root)
        was, now = (
            Counter(found.message() for found in lint_text(text, after.page, glossary) if found.kind == "spelling")
            for text in (before.source, after.source)
        )
        for message in now if is_repair else now - was:
            yield f"the lint is not clean ({message})" + ("; run `questwalk lint --fix`" if message in was else "")

"""Keep or revert: the judgement of an edit by two walks, one before it and one after."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from pytest_questwalk.curriculum.layout import load_layout, quest_files
from pytest_questwalk.curriculum.score import score_page
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.languages import READING_RULES
from pytest_questwalk.page import formats
from pytest_questwalk.page.document import Code, Comment
from pytest_questwalk.prose.lint import has_glossary, is_vendored, lint_text, load_glossary
from pytest_questwalk.repair.dead_steps import dropped_calls
from pytest_questwalk.repair.excuses import excuses
from pytest_questwalk.repair.hiding import failure_hiders_added, masks_added, masks_in_new_step
from pytest_questwalk.repair.pairing import Pairing, Walked, pair, pair_steps
from pytest_questwalk.repair.rules.fences import is_fence_marker
from pytest_questwalk.report.tally import is_doubt
from pytest_questwalk.report.wording import line_of

MAX_CHANGED_LINES = 60
LINE_JOINS = re.compile(r"[\\ \t]")
DIRECTIVE = re.compile(r"\s*+questwalk\s*+:", re.IGNORECASE)


def objections(
    root: Path, before: Quest, after: Quest, target: Step | None = None, *, allow_dead_steps: bool = False
) -> list[str]:
    """Why the edit must be reverted; none means that it may be kept. Lines are those of the page as it was.

    `target` is the failed step of `before` that the edit is to repair. Without one, the edit need only do no harm.
    Whoever allows dead steps to go must show a person what `for_review` gives.
    """
    if is_vendored(before.source, before.page):
        return ["the page is vendored, so it is never edited"]
    if error := before.error or after.error:
        return [f"the page cannot be walked: {error}"]
    steps = pair_steps(root, before, after)
    dead = [old for old, _ in dropped_calls(steps)] if allow_dead_steps else []
    heals = bool(dead) or any((old.step.status, new.step.status) == ("failed", "passed") for old, new in steps.pairs)
    found = [
        *(_not_repaired(steps, target) if target else ()),
        *(f"line {old.step.lines[0]}: the step is gone" for old in steps.gone if old not in dead),
        *(f"line {old.step.lines[0]}: {harm}" for old, new in steps.pairs for harm in _harm(old, new, old in dead)),
        *(harm for old in dead for harm in _working_commands_lost(old, after)),
        *(harm for new in steps.added for harm in _harm_of_new(new, before, target is not None, heals)),
        *(_overreach(before, after, [old.step for old in dead]) if target else ()),
        *_page_harm(before, after, [old.planned.lines for old, _ in steps.pairs if old.planned.defect]),
        *_lost_quality(root, before, after, is_repair=target is not None),
    ]
    return list(dict.fromkeys(found))


def for_review(root: Path, before: Quest, after: Quest) -> list[str]:
    """What no walk can vouch for in an edit that has no objection."""
    dropped = dropped_calls(pair_steps(root, before, after))
    return [f"line {line_of(old.step)}: the call to {script}, which does not exist, is gone" for old, script in dropped]


def side_effects(before: Quest, after: Quest) -> Iterator[str]:
    """The harm to a page whose own steps were not edited."""
    if before.error or after.error:
        yield from [] if before.error else [f"the page cannot be walked: {after.error}"]
        return
    for old, new in zip(before.steps, after.steps, strict=True):
        yield from (f"line {old.lines[0]}: {harm}" for harm in _worse_status(old, new, is_unchanged=True))


def _not_repaired(steps: Pairing[Walked], target: Step) -> Iterator[str]:
    for old, new in steps.pairs:
        # A listing that is whole at last may turn out to be nothing to run.
        mended = old.planned.defect and not new.planned.defect and new.step.status != "failed"
        reads_well = _reads_well_now(old, new)
        if old.step == target and new.step.status != "passed" and not (mended or reads_well):
            state = "still fails" if new.step.status == "failed" else f"is now {new.step.status}, which proves nothing"
            yield f"line {target.lines[0]}: the step {state} ({new.step.reason})"


def _reads_well_now(old: Walked, new: Walked) -> bool:
    """A reader had found the fault, and finds none in the edited block. It need not be able to run here."""
    is_read_alike = (old.planned.language, old.planned.rule) == (new.planned.language, new.planned.rule)
    is_quiet = new.step.status != "failed" and not is_doubt(new.step)
    was_misread = old.step.status == "failed" and old.step.decided_by in READING_RULES
    return was_misread and new.planned.text != old.planned.text and is_read_alike and is_quiet


def _harm(old: Walked, new: Walked, was_dead: bool) -> Iterator[str]:
    if old.planned.defect:
        return  # its text was never one block; `_page_harm` sees that none of it changes
    reads_well = _reads_well_now(old, new)
    is_about_joins = old.step.decided_by in ("shell-lost-backslash", "shell-spoilt-backslash")
    if reads_well and is_about_joins and LINE_JOINS.sub("", old.planned.text) == LINE_JOINS.sub("", new.planned.text):
        return  # its lines are joined as they were meant to be, so it has other commands than before
    if not reads_well:
        yield from _worse_status(old.step, new.step, is_unchanged=old.planned.text == new.planned.text)
    if was_dead:
        yield from failure_hiders_added(old.planned, new.planned)
    elif old.planned.action != "none" or old.step.status == "failed":
        yield from excuses(old, new, may_be_blocked=reads_well)
        yield from masks_added(old, new)


def _worse_status(old: Step, new: Step, *, is_unchanged: bool) -> Iterator[str]:
    was, now = old.status, new.status
    uncovered = was == "blocked" and old.cause == "earlier" and is_unchanged
    if now not in (was, "passed") and not (uncovered and now == "failed"):
        yield f"the step {'has' if was in ('passed', 'failed') else 'was'} {was} and is now {now} ({new.reason})"


def _working_commands_lost(dead: Walked, after: Quest) -> Iterator[str]:
    passing = {command.text for step in after.steps for command in step.commands if command.status == "passed"}
    for command in dead.step.commands:
        if command.by == "page" and command.status == "passed" and command.text not in passing:
            yield f"line {command.line}: a command that worked is gone with the dead one"


def _harm_of_new(new: Walked, before: Quest, is_repair: bool, heals: bool) -> Iterator[str]:
    if is_repair and new.planned.text in before.source and any(step.rule == "unclosed-fence" for step in before.steps):
        return  # not new: a broken fence had hidden it
    if new.step.status == "failed" or (is_repair and new.step.status == "blocked"):
        yield f"a new step is {new.step.status} ({new.step.reason})"
    if is_repair or heals:
        yield from (f"a new step {mask}" for mask in masks_in_new_step(new.planned))


def _overreach(before: Quest, after: Quest, dead: list[Step]) -> Iterator[str]:
    """A repair is small, and takes nothing from the reader but what is said around a dead step."""
    old, new = before.source.split("\n"), after.source.split("\n")
    if (changed := Levenshtein.distance(old, new)) > MAX_CHANGED_LINES:
        yield f"it changes {changed} lines, and a repair may change {MAX_CHANGED_LINES}"
        return
    blocks = (node for node in formats.read(before.source, before.page).nodes if isinstance(node, Code))
    free = {number for block in blocks for number in range(block.line, block.last + 1)}
    for step in dead:
        start = max((other.lines[1] for other in before.steps if other.lines[1] < step.lines[0]), default=0)
        end = min((other.lines[0] for other in before.steps if other.lines[0] > step.lines[1]), default=len(old) + 1)
        free.update(range(start + 1, end))
    lines = [(number, line) for number, line in enumerate(old, 1) if line.strip() and number not in free]
    for number, line in pair(lines, [(0, line) for line in new if line.strip()], lambda line: line[1]).gone:
        yield f"line {number}: text is removed ({line.strip()[:60]})"


def _page_harm(before: Quest, after: Quest, broken_fences: list[tuple[int, int]]) -> Iterator[str]:
    kept, lines = set(after.source.split("\n")), before.source.split("\n")
    for first, last in broken_fences:
        if any(line not in kept and not is_fence_marker(line) for line in lines[first:last]):
            yield f"line {first}: more than the fence markers of a broken block is changed"
    if before.steps and _directives(after) - _directives(before):
        yield "it adds or changes a questwalk directive, which helps no reader"
    if before.source and is_vendored(after.source, after.page):
        yield "it marks the page as vendored"


def _directives(quest: Quest) -> Counter[str]:
    comments = (node.text for node in formats.read(quest.source, quest.page).nodes if isinstance(node, Comment))
    return Counter(filter(DIRECTIVE.match, comments))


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

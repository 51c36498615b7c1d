"""The body of a fix pull request: each edit with its transcript before and after, then what was left."""

from collections.abc import Sequence

from pytest_questwalk.curriculum.score import score_page
from pytest_questwalk.evidence.records import Step
from pytest_questwalk.markup import block, code, plain
from pytest_questwalk.repair.fix import Kept, Repairs
from pytest_questwalk.report.transcript import as_text, entries_of
from pytest_questwalk.report.wording import line_of

INTRODUCTION = (
    "Each page was walked again after each edit. An edit is here only because its step then passed or was dead, "
    "and no other step got worse."
)
TRANSCRIPT_LIMIT = 1500


def proof(repairs: Sequence[Repairs], for_a_person: Sequence[str]) -> str:
    parts = [INTRODUCTION]
    if doubts := for_review(repairs):
        parts.append("\n".join(["## A person must review this\n", *(f"- {plain(doubt)}" for doubt in doubts)]))
    for page in (page for page in repairs if page.kept):
        before, after = (score_page(text, page.page).score_pct for text in (page.original, page.text))
        parts.append(f"## {code(page.page)}\n\nStructure score: {before:g}% before, {after:g}% after.")
        parts += map(_edit, page.kept)
    left = [f"{code(f'{page.page}:{line_of(item.step)}')}: {plain(item.why)}" for page in repairs for item in page.left]
    left += [f"{code(page)}: the agent ran out of turns on it, so it goes to a person" for page in for_a_person]
    return "\n\n".join([*parts, "## Left alone", "\n".join(f"- {line}" for line in left) or "Nothing."])


def for_review(repairs: Sequence[Repairs]) -> list[str]:
    """What no walk can vouch for."""
    return [f"{page.page}, {kept.needs_review}" for page in repairs for kept in page.kept if kept.needs_review]


def transcript(step: Step) -> str:
    return block(as_text(list(entries_of(step))) or f"[{step.status}] {step.reason}", limit=TRANSCRIPT_LIMIT)


def _edit(kept: Kept) -> str:
    heading = f"### Line {line_of(kept.before)}: {plain(kept.why)} (by {kept.by})"
    shown = (
        f"{when} ({step.status}):\n\n{transcript(step)}"
        for when, step in (("Before", kept.before), ("After", kept.after))
        if step
    )
    return "\n\n".join([heading, block(kept.diff, "diff", TRANSCRIPT_LIMIT), *shown])

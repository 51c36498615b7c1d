"""A page's walks: made from evidence, and joined so that the order in which they arrive does not matter."""

from collections.abc import Iterable
from datetime import UTC

import msgspec
from msgspec.structs import replace

from pytest_questwalk.evidence.records import Quest, Run, verdict_of
from pytest_questwalk.ledger.format import AGENT_MODES, Block, Walk
from pytest_questwalk.markup import one_line

VERSIONS_KEPT = 5
LARGEST_HELP_BYTES = 16 << 10
ERRORS_KEPT = 3
"""Also the number of errors in a row that sends a page to a person."""


def walk_of(quest: Quest, run: Run, repository_settings: str) -> Walk:
    observed = verdict_of(quest.steps)
    walk = Walk(
        at=(quest.started or run.started).astimezone(UTC),
        run=run.id,
        sha256=quest.sha256,
        # The steps decide; the record's own verdict can only make it worse.
        verdict=quest.verdict if quest.verdict in ("error", "fail") else observed,
        passed=sum(step.is_judged for step in quest.steps_that("passed")),
        judged=sum(step.is_judged for step in quest.steps),
        meant=sum(step.is_meant for step in quest.steps),
        failed_lines=[step.line or step.lines[0] for step in quest.steps_that("failed")],
        failed_reasons=[one_line(step.reason) for step in quest.steps_that("failed")],
        blocks=_blocks(quest),
        helps=[each for each in quest.helps if len(msgspec.json.encode(each)) <= LARGEST_HELP_BYTES],
        error=one_line(quest.error, 300),
        url=run.url,
    )
    if walk.blocks and not any(step.outage for step in quest.steps):  # after an outage the page stays due
        walk.settings = sorted({run.settings_hash, repository_settings})
    if agent := quest.agent:
        walk.score = agent.score
        walk.agent = agent.mode if agent.ended in ("finished", "budget_exhausted") else "off"
        walk.budget_exhausted = agent.ended == "budget_exhausted"
        walk.recommendations = len(agent.recommendations)
        walk.high = sum(advice.priority == "high" for advice in agent.recommendations)
    return walk


def _blocks(quest: Quest) -> list[Block]:
    blocks: list[Block] = []
    by_line: dict[int | None, Block] = {}
    for step in quest.steps_that("blocked"):
        origin = by_line.get(step.after, step)
        block = Block(
            fingerprint=step.fingerprint, line=step.lines[0], cause=origin.cause or "", needs=one_line(origin.needs)
        )
        blocks.append(block)
        by_line[block.line] = block
    return blocks


def joined(walks: Iterable[Walk]) -> list[Walk]:
    """Newest first: the last result for each of the page's last versions, and its last errors."""
    results: dict[str, list[Walk]] = {}
    errors: dict[str, Walk] = {}
    newest_first = sorted(walks, key=lambda walk: (walk.at, walk.run, msgspec.json.encode(walk)), reverse=True)
    for walk in newest_first:
        if walk.verdict == "error":
            errors.setdefault(walk.run, walk)
        else:
            results.setdefault(walk.sha256, []).append(walk)
    kept = [*map(_latest, list(results.values())[:VERSIONS_KEPT]), *list(errors.values())[:ERRORS_KEPT]]
    return sorted(kept, key=lambda walk: (walk.at, walk.run), reverse=True)


def _latest(walks: list[Walk]) -> Walk:
    """The newest walk of one version, with the newest review and help that this version had."""
    walk = replace(walks[0], agent=max((each.agent for each in walks), key=AGENT_MODES.index))
    walk.helps = next((each.helps for each in walks if each.helps), [])
    reviews = [each for each in walks if each.score is not None]
    if review := max(reviews, key=lambda each: each.reviewed or each.at, default=None):
        walk.score, walk.recommendations, walk.high = review.score, review.recommendations, review.high
        walk.reviewed = review.reviewed or (review.at if review.at != walk.at else None)
    return walk

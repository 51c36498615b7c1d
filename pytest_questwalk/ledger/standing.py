"""Where one page stands now: which of its walks counts, and how that walk is graded."""

from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Literal

from msgspec import UNSET

from pytest_questwalk.curriculum.pages import QuestPage
from pytest_questwalk.ledger.format import Block, Coverage, Grade, Walk
from pytest_questwalk.ledger.policy import Caps, Perfect
from pytest_questwalk.ledger.waivers import Waiver
from pytest_questwalk.markup import counted

WARN_FROM = 60

Gap = Literal["never walked", "changed", "expired", "errored", "left out"]


@dataclass(frozen=True)
class Standing:
    page: str
    gap: Gap | None
    """Why no result counts; None if one does."""
    walk: Walk | None
    """The result that counts, or else the last one."""
    coverage: Coverage | None
    """That result, graded."""
    blocks: list[Block]
    """Its blocked steps that nobody has waived."""
    errors: list[Walk]
    """The attempts since then that could not walk the page."""
    due: bool
    """Another walk could tell something new."""
    awaited: bool = False
    """A fix awaits its next walk."""

    @property
    def grade(self) -> Grade | None:
        return self.coverage.verdict if self.coverage and not self.gap else None

    @property
    def last_failed(self) -> bool:
        """A step failed in its last result, which may no longer count."""
        return bool(self.walk and self.walk.verdict == "fail")

    @property
    def failing(self) -> bool:
        """A step fails on the page as it is, so there is something to repair."""
        return self.last_failed and not self.gap

    @property
    def urgent(self) -> bool:
        """It may have been repaired, and only a walk can tell."""
        return self.awaited or (self.last_failed and self.gap == "changed")

    @property
    def is_sound(self) -> bool:
        """Nothing on it keeps its slice from being perfect."""
        if self.grade == "untested" and self.coverage:
            return bool(self.coverage.waived) and not self.coverage.open_issues
        return self.grade == "pass"


@dataclass(frozen=True)
class Judge:
    perfect: Perfect
    caps: Caps
    waivers: dict[str, list[Waiver]]
    settings_hash: str
    now: datetime

    def standing(self, page: QuestPage, walks: list[Walk]) -> Standing:
        if page.why_stray():
            return Standing(page.name, "left out", None, None, [], [], due=False)
        results = [walk for walk in walks if walk.verdict != "error"]
        current = next((walk for walk in results if walk.sha256 == page.sha256), None)
        walk = current or next(iter(results), None)
        errors = [newer for newer in takewhile(lambda other: other is not walk, walks) if newer.verdict == "error"]
        if not walk:
            return Standing(page.name, "errored" if errors else "never walked", None, None, [], errors, due=True)
        gap: Gap | None = None
        if errors or page.problem:
            gap = "errored"
        elif not current:
            gap = "changed"
        elif 0 < self.perfect.coverage_days < self._age(walk):
            gap = "expired"
        coverage, blocks = self.graded(page.name, walk)
        return Standing(page.name, gap, walk, coverage, blocks, errors, bool(gap) or self._is_due(walk, coverage))

    def graded(self, page: str, walk: Walk) -> tuple[Coverage, list[Block]]:
        """A result as coverage, and its blocked steps that nobody has waived."""
        waivers = self.waivers.get(page, [])
        by_step = {step: waiver for waiver in waivers for step in waiver.steps}
        blocks = [block for block in walk.blocks if block.fingerprint not in by_step]
        used = [by_step[block.fingerprint] for block in walk.blocks if block.fingerprint in by_step]
        waived = counted(len(used), "step")
        if walk.verdict == "empty":
            used, waived = [waiver for waiver in waivers if not waiver.steps], "nothing to run"
        reasons = "; ".join(f"{waiver.reason} ({waiver.by}, {waiver.date})" for waiver in dict.fromkeys(used))
        faulty = self._fault(walk)
        coverage = Coverage(
            verdict=self._grade(walk, blocks),
            average=_score(walk),
            open_issues=max(1, walk.failed + walk.recommendations) if faulty else 0,
            high=walk.failed + walk.high if faulty else 0,
            executed=walk.is_tested,
            date=walk.at.date().isoformat(),
            sha256=walk.sha256,
            waived=f"{waived}: {reasons}" if used else UNSET,
        )
        return coverage, blocks

    def _grade(self, walk: Walk, blocks: list[Block]) -> Grade:
        if not walk.is_tested and not blocks and walk.verdict != "fail":
            return "untested"
        return self._fault(walk) or ("blocked" if blocks else "pass")

    def _fault(self, walk: Walk) -> Grade | None:
        """One bar: whatever a model scores too low for a perfect slice is a `warn` or a `fail`."""
        score = 100 if walk.score is None else walk.score
        if walk.verdict == "fail" or walk.budget_exhausted or score < WARN_FROM:
            return "fail"
        return "warn" if score < self.perfect.average_min else None

    def _is_due(self, walk: Walk, coverage: Coverage) -> bool:
        if coverage.verdict == "pass":
            return self._age(walk) >= self.caps.skip_perfect_within_days
        other_settings = bool(walk.blocks) and self.settings_hash not in walk.settings
        return other_settings or self._age(walk) >= self.caps.max_evidence_age_days

    def _age(self, walk: Walk) -> int:
        return (self.now.date() - walk.at.date()).days


def _score(walk: Walk) -> float | None:
    """The share of its steps that were seen to work, or a model's score if that is lower."""
    steps = walk.passed + walk.failed + len(walk.blocks)
    share = round(100 * walk.passed / steps, 1) if steps and walk.verdict != "empty" else None
    return min((score for score in (share, walk.score) if score is not None), default=None)

"""How much was checked: the one count of steps behind every summary and report."""

from collections.abc import Iterable

from msgspec import Struct

from pytest_questwalk.evidence.records import Step
from pytest_questwalk.markup import counted


class Tally(Struct):
    """The first four are the steps that a learner would run. Each step is counted once at most."""

    passed: int = 0
    failed: int = 0
    doubted: int = 0
    blocked: int = 0
    skipped: int = 0
    saved: int = 0
    read: int = 0
    invalid: int = 0
    """Blocks that are not run, and failed on reading."""

    def add(self, steps: Iterable[Step]) -> Tally:
        for step in steps:
            kind = _kind(step)
            setattr(self, kind, getattr(self, kind) + 1)
        return self

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def meant(self) -> int:
        return self.judged + self.doubted + self.blocked

    @property
    def percent(self) -> float:
        """Where no step is meant to run, none was missed."""
        return 100 * self.judged / self.meant if self.meant else 100

    @property
    def sentence(self) -> str:
        return f"judged {self.judged:,} of {counted(self.meant, 'step')}"

    @property
    def outcomes(self) -> dict[str, int]:
        """What became of the steps that were meant to run."""
        return {"passed": self.passed, "failed": self.failed, "doubted": self.doubted, "blocked": self.blocked}


def is_doubt(step: Step) -> bool:
    return step.status == "blocked" and step.cause == "unsure"


def outcome_of(step: Step) -> str:
    """Its status, with a doubt told from other blocked steps."""
    return "doubted" if is_doubt(step) else step.status


def _kind(step: Step) -> str:
    if step.is_meant or step.status == "skipped":
        return outcome_of(step)
    if step.status == "failed":
        return "invalid"
    return "saved" if step.action == "save" else "read"

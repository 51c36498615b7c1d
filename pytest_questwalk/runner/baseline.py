"""What failed and what passed when a site's owner last looked. A block is named by its text, so lines may shift."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.files import read_json, to_json, write_atomic
from pytest_questwalk.markup import counted

FORMAT = 2
USED_TO_PASS = "used-to-pass"
EARLIER_PAGE = 0
"""Stands for the line of a cause that lies on an earlier page of a chain."""


class Defect(Struct, frozen=True):
    block: str
    row: int
    """The failing line, counted from the block's opening fence."""
    reason: str = ""

    @classmethod
    def of(cls, step: Step) -> Defect:
        return cls(step.fingerprint, (step.line or 0) - step.lines[0], step.reason)


class Version(Struct):
    format: int


class Stored(Version, omit_defaults=True):
    pages: dict[str, list[Defect]]
    passed: dict[str, list[str]] = {}
    unjudged: dict[str, list[str]] = {}
    """Copies of a block that passed, on the same page, which did not."""


class Baseline:
    def __init__(self, path: Path, *, updating: bool) -> None:
        if path.exists() and read_json(path, Version).format > FORMAT:
            raise QuestwalkError("written by a newer pytest-questwalk; upgrade to read it", path)
        self.path, self.updating = path, updating
        self._stored = read_json(path, Stored) if path.exists() else Stored(FORMAT, {})

    def mark(self, quest: Quest, ignored_rules: Collection[str] = ()) -> None:
        """Each entry excuses one failure, so a broken block that is pasted again is new."""
        unused = Counter((defect.block, defect.row) for defect in self._stored.pages.get(quest.page, []))
        for step in quest.steps_that("failed"):
            found = Defect.of(step)
            step.known = self.updating or unused[found.block, found.row] > 0
            unused[found.block, found.row] -= 1
        if not self.updating and quest.verdict != "error" and USED_TO_PASS not in ignored_rules:
            for step in self._no_longer_passing(quest):
                now = "doubted" if step.cause == "unsure" else step.status
                step.reason = f"this passed in the baseline, and is now {now}: {step.reason}"
                step.hint = "; ".join(filter(None, [step.remedy or step.hint, "--walk-baseline-update accepts it"]))
                step.status, step.cause, step.decided_by, step.basis = "failed", None, USED_TO_PASS, "observed"
                step.line, step.after, quest.verdict = step.line or step.lines[0], None, "fail"

    def fixed(self, quest: Quest) -> list[Defect]:
        """A block that could not be tried this time is not known to be fixed."""
        undecided = {step.fingerprint for step in quest.steps if step.status in ("failed", "blocked")}
        defects = [] if quest.verdict == "error" else self._stored.pages.get(quest.page, [])
        return [defect for defect in defects if defect.block not in undecided]

    def record(self, quest: Quest) -> None:
        if quest.verdict == "error":
            return
        stored, page = self._stored, quest.page
        blocked = {step.fingerprint for step in quest.steps_that("blocked")}
        kept = [defect for defect in stored.pages.get(page, []) if defect.block in blocked]
        stored.pages[page] = [*map(Defect.of, quest.steps_that("failed")), *kept]
        before, in_outage = set(stored.passed.get(page, [])), _in_outage(quest)
        passed, others = [], []
        for step in quest.steps:
            if (step.is_judged and step.status == "passed") or (
                step.lines[0] in in_outage and step.fingerprint in before
            ):
                passed.append(step.fingerprint)
            elif step.status in ("blocked", "skipped"):
                others.append(step.fingerprint)
        stored.passed[page], stored.unjudged[page] = passed, [*filter(set(passed).__contains__, others)]

    def drop_deleted_pages(self, root: Path, walked: Iterable[str]) -> list[str]:
        stored = self._stored
        gone = sorted(page for page in {*stored.pages, *stored.passed} - {*walked} if not (root / page).exists())
        for table in (stored.pages, stored.passed, stored.unjudged):
            for page in gone:
                table.pop(page, None)
        return gone

    def save(self) -> str:
        stored = self._stored
        tidy = Stored(FORMAT, _tidy(stored.pages), _tidy(stored.passed), _tidy(stored.unjudged))
        write_atomic(self.path, to_json(tidy))
        defects, passes = sum(map(len, tidy.pages.values())), sum(map(len, tidy.passed.values()))
        return f"{counted(defects, 'known defect')} and {counted(passes, 'pass', 'passes')}"

    def _no_longer_passing(self, quest: Quest) -> Iterator[Step]:
        """Of the steps that one cause holds up, only the first: the others follow from a finding that is shown."""
        unjudged = [step for step in quest.steps if step.status in ("blocked", "skipped")]
        lost = Counter(self._stored.passed.get(quest.page, []))
        lost -= Counter(step.fingerprint for step in quest.steps if step.status in ("passed", "failed"))
        lost &= Counter(step.fingerprint for step in unjudged) - Counter(self._stored.unjudged.get(quest.page, []))
        explained = _in_outage(quest) | {step.lines[0] for step in quest.steps_that("failed") if not step.known}
        for step in unjudged:
            origin = step.after or (EARLIER_PAGE if step.cause == "earlier" else step.lines[0])
            if step.lines[0] in explained or origin in explained:
                explained.add(step.lines[0])
            elif lost[step.fingerprint] > 0:
                lost[step.fingerprint] -= 1
                explained |= {step.lines[0], origin}
                yield step


def _in_outage(quest: Quest) -> set[int]:
    """The first lines of the steps that a registry's outage blocked, and of those that follow from them."""
    lines: set[int] = set()
    for step in quest.steps:
        if step.outage or step.after in lines:
            lines.add(step.lines[0])
    return lines


def _tidy[T](table: dict[str, list[T]]) -> dict[str, list[T]]:
    return {page: entries for page, entries in sorted(table.items()) if entries}

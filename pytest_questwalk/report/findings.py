"""What is wrong in a walk, or may be, and which findings have one cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from pytest_questwalk.evidence.records import Command, Quest, Step
from pytest_questwalk.report.tally import is_doubt
from pytest_questwalk.report.wording import anchors_of, line_of, prompt_of, title_of
lazy from pytest_questwalk.sandbox.terminal_text import visible


class Finding(Struct, frozen=True):
    """A failed step or a doubt; or a whole page, which could not be walked or which the agent failed."""

    page: str
    title: str
    reason: str
    step: Step | None = None
    anchor: str = ""
    holds_up: int = 0
    """The later steps that could not run because of it."""

    @property
    def is_known(self) -> bool:
        return bool(self.step and self.step.known)

    @property
    def command(self) -> str:
        """Of an example that is run as a whole, only the line at fault, where that is known."""
        if not (step := self.step) or not (command := command_at_fault(step)):
            return ""
        rows, row = command.text.split("\n"), line_of(step) - command.line
        is_known = prompt_of(step) != "$" and not step.file and 0 <= row < len(rows)
        return rows[row].strip() if is_known else command.text

    @property
    def file(self) -> str:
        """The file to edit: the page, or one that it includes."""
        return self.step.file if self.step and self.step.file else self.page

    @property
    def line(self) -> int | None:
        if not self.step:
            return None
        return self.step.file_line if self.step.file else line_of(self.step)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def findings_of(quest: Quest) -> list[Finding]:
    page, title, failed = quest.page, title_of(quest), list(_with_status(quest, "failed"))
    if quest.verdict == "error":
        return [Finding(page, title, quest.error.removeprefix(f"{page}: ")), *failed]
    if quest.verdict == "fail" and quest.agent and not failed:
        return [Finding(page, title, f"the agent lowered the verdict: {quest.agent.summary}")]
    return failed


def doubts_of(quest: Quest) -> list[Finding]:
    return [found for found in _with_status(quest, "blocked") if found.step and is_doubt(found.step)]


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """New ones before those in the baseline; then whole pages; then the causes that spoil the most steps."""
    groups = defaultdict(list)
    for found in findings:
        groups[found.is_known, _cause(found)].append(found)
    return sorted(
        groups.values(),
        key=lambda group: (group[0].is_known, bool(group[0].step), -sum(1 + found.holds_up for found in group)),
    )


def command_at_fault(step: Step) -> Command | None:
    """The page's own command that gave a failed or blocked step its status."""
    candidates = [command for command in step.commands if command.by == "page" and command.status == step.status]
    return next((command for command in candidates if command.line == step.line), next(iter(candidates), None))


def origins(quest: Quest) -> list[Step]:
    """For each blocked step, the step at which its trouble began: itself, or an earlier one."""
    origin_at: dict[int | None, Step] = {}
    found = []
    for step in quest.steps:
        origin = origin_at[step.lines[0]] = origin_at.get(step.after, step)
        if step.status == "blocked":
            found.append(origin)
    return found


def _with_status(quest: Quest, status: str) -> Iterator[Finding]:
    spoilt = Counter(map(id, origins(quest)))
    for anchor, step in zip(anchors_of(quest.steps), quest.steps, strict=True):
        if step.status == status:
            holds_up = spoilt[id(step)] - (status == "blocked" and id(step) in spoilt)
            yield Finding(quest.page, title_of(quest), step.reason, step, anchor, holds_up)


def _cause(found: Finding) -> tuple[str, ...]:
    """The same missing thing, the same error from a program, or the same fault in copies of one block."""
    if not (step := found.step):
        return "page", found.reason
    if step.needs:
        return "missing", step.decided_by, step.needs
    if (command := command_at_fault(step)) and step.reason in visible(command.output):
        return "printed", step.reason
    return "block", step.fingerprint or found.place, step.reason

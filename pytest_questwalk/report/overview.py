"""What every summary says about a run, gathered one quest at a time."""

from collections import Counter

from msgspec import Struct

from pytest_questwalk.evidence.records import Quest, Run, Verdict
from pytest_questwalk.markup import one_line
from pytest_questwalk.report.blockers import Blocker, blockers_of, merged
from pytest_questwalk.report.findings import Finding, by_cause, command_at_fault, doubts_of, findings_of
from pytest_questwalk.report.tally import Tally
from pytest_questwalk.report.wording import VERDICT_WORDS, title_of


class Row(Struct, frozen=True):
    """A quest without its bulk."""

    page: str
    title: str
    verdict: Verdict
    tally: Tally
    seconds: float
    reused: bool
    blockers: list[Blocker]
    blocked_text: str
    """Its blocked commands and their reasons, for the search."""


class Overview:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.rows: dict[str, Row] = {}
        self.tally = Tally()
        self.doubts: list[Finding] = []
        self.sandboxes: set[str] = set()
        self.model_calls = 0
        self.cost = 0.0
        self._findings: list[Finding] = []

    def add(self, quest: Quest) -> None:
        """Of several walks of one page, the first is shown; all are paid for."""
        usage = quest.agent.usage if quest.agent and not quest.reused else []
        self.model_calls += len(usage)
        self.cost += sum(record.get("cost_usd", 0) for record in usage)
        if quest.page in self.rows:
            return
        self.rows[quest.page] = row_of(quest)
        self.tally.add(quest.steps)
        self._findings += findings_of(quest)
        self.doubts += doubts_of(quest)
        if quest.sandbox:
            self.sandboxes.add(quest.sandbox.version)

    @property
    def quests(self) -> list[Row]:
        """The worst first, else in the order of the walk."""
        order = list(VERDICT_WORDS)
        return sorted(self.rows.values(), key=lambda row: order.index(row.verdict))

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(row.verdict for row in self.quests)

    @property
    def causes(self) -> list[list[Finding]]:
        """The findings, grouped by their cause, the worst first."""
        return by_cause(self._findings)

    @property
    def findings(self) -> list[Finding]:
        return [found for group in self.causes for found in group]

    @property
    def blockers(self) -> list[Blocker]:
        return merged(blocker for row in self.rows.values() for blocker in row.blockers)

    @property
    def not_reached(self) -> list[str]:
        return list(dict.fromkeys(page for run in self.runs for page in run.planned if page not in self.rows))

    @property
    def headline(self) -> str:
        """The verdicts in a sentence."""
        total, verdicts = len(self.rows), self.verdicts
        pages = "page" if total == 1 else "pages"
        if verdicts["fail"]:
            return f"{verdicts['fail']} of {total} {pages} {'is' if verdicts['fail'] == 1 else 'are'} broken"
        if verdicts["error"]:
            return f"{verdicts['error']} of {total} {pages} could not be walked"
        if not self.tally.judged:
            return "Nothing could be judged" if self.tally.meant else "There was nothing to run"
        return f"{verdicts['pass']} of {total} {pages} passed, and none was found broken"


def row_of(quest: Quest) -> Row:
    blocked = quest.steps_that("blocked")
    texts = [command.text for command in map(command_at_fault, blocked) if command] + [step.reason for step in blocked]
    return Row(
        page=quest.page,
        title=title_of(quest),
        verdict=quest.verdict,
        tally=Tally().add(quest.steps),
        seconds=quest.seconds,
        reused=quest.reused,
        blockers=blockers_of(quest),
        blocked_text=" ".join(dict.fromkeys(word for text in texts for word in one_line(text, 120).split())),
    )

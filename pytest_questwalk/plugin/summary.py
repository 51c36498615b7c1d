"""The run's header and closing summary."""

from collections import Counter

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.markup import counted
from pytest_questwalk.report.overview import Overview
from pytest_questwalk.report.wording import VERDICT_WORDS
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.walk.quest import Walker

SHOWN_BLOCKERS = 5


class Summary:
    def __init__(self, walker: Walker, notes: list[str]) -> None:
        self._walker, self._notes = walker, notes
        self._overview = Overview([])

    def pytest_report_header(self) -> list[str]:
        try:
            backend = self._walker.backend()
            sandbox = f"sandbox {backend.name} ({backend.why})"
        except QuestwalkError as error:
            sandbox = f"no sandbox: {error}"
        network = ", ".join(self._walker.settings.allow_hosts) or "none"
        return [f"questwalk: {sandbox}; network: {network}", *(f"questwalk: {note}" for note in self._notes)]

    def pytest_questwalk_quest_finished(self, quest: Quest) -> None:
        self._overview.add(quest)

    @pytest.hookimpl(tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        overview = self._overview
        if not overview.rows:
            return
        steps = +Counter(overview.tally.outcomes)
        terminalreporter.section("questwalk")
        verdicts = (f"{count} {VERDICT_WORDS[verdict]}" for verdict, count in overview.verdicts.items())
        terminalreporter.write_line(f"quests: {', '.join(verdicts)}")
        terminalreporter.write_line(
            f"steps: {', '.join(f'{n} {status}' for status, n in steps.most_common()) or 'none'}"
        )
        if overview.blockers:
            terminalreporter.write_line("what would unblock the most steps (-rs lists each page):")
        for blocker in overview.blockers[:SHOWN_BLOCKERS]:
            named = f"--walk-allow-host {blocker.needs}" if blocker.kind == "the network" else blocker.needs
            what = f"{blocker.kind}: {named}" if blocker.needs and blocker.needs != blocker.kind else blocker.kind
            terminalreporter.write_line(visible(f"{blocker.steps:6}  {what} ({counted(len(blocker.pages), 'page')})"))

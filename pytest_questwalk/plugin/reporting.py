"""Once the evidence is sealed: the HTML report under `--walk-html`, and what GitHub Actions shows."""

import pytest

from pytest_questwalk import actions
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.report.github import annotations, step_summary
from pytest_questwalk.report.masking import masked
from pytest_questwalk.report.overview import Overview
lazy from pytest_questwalk.browser.illustrated import write_illustrated_report


class Reporting:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lines: list[str] = []
        self._failed = False

    @pytest.hookimpl(trylast=True)  # after the ledger's update, so that the trend holds this run
    def pytest_questwalk_evidence_sealed(self, config: pytest.Config, sealed: SealedRun) -> None:
        if actions.in_actions() and sealed.records:
            self._tell_github(sealed)
        if config.getoption("walk_html"):
            self._write_html(sealed)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self._lines:
            terminalreporter.write_line(line)

    def _tell_github(self, sealed: SealedRun) -> None:
        overview = Overview([sealed.run])
        for quest in sealed.quests():
            overview.add(masked(quest))
        self._lines += annotations(overview, self._context.root)
        actions.add_summary(step_summary(overview))

    def _write_html(self, sealed: SealedRun) -> None:
        try:
            write_illustrated_report([sealed], self._context.root, self._context.reports, self._lines.append)
        except QuestwalkError as error:
            self._lines.append(f"the report is not complete: {error}")
            self._failed = True

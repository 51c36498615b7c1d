"""In the controlling process: takes the records out of pytest's reports, and calls our hooks with them."""

from typing import Any

import msgspec
import pytest

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.plugin.choosing import Choice
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.plugin.items import EVIDENCE
from pytest_questwalk.runner.run import begin_run

WORKER_INPUT = "questwalk_choice"


class Results:
    def __init__(self, context: Context, choice: Choice) -> None:
        self._config, self._choice = context.config, choice
        self._pages = {chosen.node_id: chosen.page for chosen in choice.pages}
        self._run = begin_run(context.settings, choice.slices)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[WORKER_INPUT] = msgspec.json.encode(self._choice).decode()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._plan(ids)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not self._config.option.collectonly:
            self._plan([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport) -> None:
        if crashitem in self._pages:
            report.when = "setup"  # an error: a dead worker says nothing about the page

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if record := vars(report).pop(EVIDENCE, None):
            self._finish(msgspec.json.decode(record, type=Quest))
        elif report.failed and report.when == "setup" and (page := self._pages.get(report.nodeid)):
            cause = report.longreprtext.strip().rpartition("\n")[2]
            self._finish(Quest(page=page, verdict="error", steps=[], error=f"{page}: {cause}"))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._config.option.collectonly:
            self._config.hook.pytest_questwalk_run_finished(config=self._config, run=self._run)
        nothing_changed = self._choice.only_changed and self._choice.pages
        if nothing_changed and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def _plan(self, node_ids: list[str]) -> None:
        if not self._run.planned:
            self._run.planned = [self._pages[node_id] for node_id in node_ids if node_id in self._pages]
            for page in self._run.planned:
                self._config.hook.pytest_questwalk_quest_planned(config=self._config, run=self._run, page=page)

    def _finish(self, quest: Quest) -> None:
        hook = self._config.hook
        if hook.pytest_questwalk_step_finished.get_hookimpls():
            for step in quest.steps:
                hook.pytest_questwalk_step_finished(config=self._config, quest=quest, step=step)
        hook.pytest_questwalk_quest_finished(config=self._config, run=self._run, quest=quest)

"""One pytest item per quest, in the process that walks: the only one, or a worker."""

from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import pytest

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.files import page_name
from pytest_questwalk.plugin import messages
from pytest_questwalk.plugin.choosing import Choice, Chosen
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.runner.artifacts import Collector
from pytest_questwalk.runner.baseline import Baseline
from pytest_questwalk.runner.options import as_typed
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.walk.state import ObserverFactory
lazy from pytest_questwalk.agent.observer import agents
lazy from pytest_questwalk.plugin.allure import describe

EVIDENCE = "questwalk_evidence"
"""The attribute of a test report in which a quest's record travels, as JSON."""


class Walks:
    def __init__(self, context: Context, choice: Choice, baseline: Baseline | None) -> None:
        self.context, self._choice, self._baseline = context, choice, baseline
        option = context.config.option
        observers: list[ObserverFactory] = [Collector]
        if option.walk_agent != "off":
            observers.insert(0, self._agent())
        self.runner = Runner(
            context.setup, [chosen.located(context.root) for chosen in choice.pages], observers, context.reports
        )
        self._scheduled = False

    def result(self, path: Path) -> Quest:
        quest = self.runner.result(path)
        if self._baseline:
            self._baseline.mark(quest, self.context.settings.ignore_rules)
        return quest

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for chosen in filter(lambda chosen: chosen.wanted, self._choice.pages):
                path = chosen.located(self.context.root)
                place: dict[str, Any] = {"path": path, "nodeid": chosen.file_id, "name": chosen.page}
                report.result.append(QuestFile.from_parent(collector, walks=self, chosen=chosen, **place))
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        if self._scheduled or self.context.config.option.setuponly:
            return
        # A worker knows only its next item; alone, we know them all.
        coming = [item, nextitem] if self.context.is_worker else item.session.items
        self._scheduled = not self.context.is_worker
        self.runner.expect(each.path for each in coming if isinstance(each, QuestItem))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, QuestItem) and item.quest and (report.when == "call" or report.failed):
            quest, item.quest = item.quest, None
            setattr(report, EVIDENCE, msgspec.json.encode(quest).decode())
            line = next(map(line_of, quest.steps_that("failed") or quest.steps_that("blocked")), 1)
            report.location = (report.location[0], line - 1, report.location[2])
            item.user_properties += [("file", quest.page), ("line", line)]
            if report.skipped and isinstance(report.longrepr, tuple):
                report.longrepr = (messages.printable(page_name(item.path, Path())), line, report.longrepr[2])
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self.runner.close()

    def _agent(self) -> ObserverFactory:
        context, option = self.context, self.context.config.option
        first = {chosen.page: chosen.characters[0] for chosen in self._choice.pages if chosen.characters}
        return agents(option.walk_agent, context.root, context.reports, first.get, option.walk_max_cost)


class QuestFile(pytest.File):
    def __init__(self, *, walks: Walks, chosen: Chosen, **options: Any) -> None:
        super().__init__(**options)
        self._walks, self._chosen = walks, chosen

    def collect(self) -> list[pytest.Item]:
        return [QuestItem.from_parent(self, name=self._chosen.name, walks=self._walks, chosen=self._chosen)]


class QuestItem(pytest.Item):
    def __init__(self, *, walks: Walks, chosen: Chosen, **options: Any) -> None:
        super().__init__(**options)
        self._walks, self._chosen = walks, chosen
        self.quest: Quest | None = None
        self.extra_keyword_matches.update(chosen.characters)

    def setup(self) -> None:
        """The walk is waited for here, so that a page that cannot be walked is an error, not a failure."""
        self.quest = self._walks.result(self.path)
        if self.quest.verdict == "error":
            pytest.fail(messages.printable(self.quest.error), pytrace=False)

    def runtest(self) -> None:
        quest, context = self.quest, self._walks.context
        assert quest is not None
        if context.config.getoption("allure_report_dir", None):
            describe(self, quest, self._chosen.characters)
        failed = quest.steps_that("failed")
        if quest.verdict == "fail" and failed and all(step.known for step in failed):
            pytest.xfail(messages.printable(f"in the baseline: {failed[0].reason}"))
        if quest.verdict == "fail" or (quest.verdict == "incomplete" and context.config.option.walk_strict):
            pytest.fail(messages.failure(quest, context.typed, self._shell_options()), pytrace=False)
        if quest.verdict != "pass":
            pytest.skip(messages.why_skipped(quest))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return excinfo.value.msg
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"quest {self._shown}"

    @cached_property
    def _shown(self) -> str:
        return messages.printable(self._walks.context.shown(self.path))

    def _shell_options(self) -> list[str]:
        """What `questwalk shell` needs to reach the same state."""
        context, runner = self._walks.context, self._walks.runner
        words = [word for path in runner.before(self.path) for word in ("--after", context.shown(path))]
        words += ["--curriculum", context.shown(context.root)] * (context.root != context.here)
        return [*words, *map(runner.secrets.mask, as_typed(self.config.option))]

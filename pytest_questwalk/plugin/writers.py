"""The plugins on our hooks that every walk has, or that a plain option asks for: seal, JSON and baseline."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence import store
from pytest_questwalk.evidence.records import Quest, Run
from pytest_questwalk.files import to_json
from pytest_questwalk.outputs import check_output, write_output
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.plugin.messages import printable
from pytest_questwalk.report.tally import Tally
from pytest_questwalk.runner.baseline import Baseline
lazy from pytest_questwalk.report.session import write_session_reports

RESULTS_START = rb'\{\s*(?:"summary": \{\s*"meant"|"run": \{\s*"format")'


class Writer:
    """A writer that fails says so at the end, and the run does not pass; the results are still shown."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.lines: list[str] = []
        self.problem = ""

    @contextlib.contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except QuestwalkError as error:
            self.problem = self.problem or str(error)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.problem and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self.lines:
            terminalreporter.write_line(printable(line))
        if self.problem:
            terminalreporter.write_line(printable(f"questwalk: {self.problem}"), red=True)


class SealWriter(Writer):
    _writer: store.RunWriter | None = None

    def pytest_questwalk_quest_finished(self, run: Run, quest: Quest) -> None:
        with self.noting_problems():
            self._writer = self._writer or store.RunWriter(self.context.reports, run)
            self._writer.add(quest)

    def pytest_questwalk_run_finished(self, config: pytest.Config) -> None:
        if not self._writer:
            return
        with self.noting_problems():
            sealed = self._writer.seal()
            self.lines.append(f"evidence: {self.context.shown(sealed.folder)}")
            write_session_reports(sealed, self.context.root)
            config.hook.pytest_questwalk_evidence_sealed(config=config, sealed=sealed)
            store.prune(self.context.reports, self.context.settings.keep_runs)


class JsonWriter(Writer):
    def __init__(self, context: Context, path: Path) -> None:
        super().__init__(context)
        check_output(path, RESULTS_START)
        self._path = path
        self._quests: dict[str, bytes] = {}
        self._tally = Tally()

    def pytest_questwalk_quest_finished(self, quest: Quest) -> None:
        self._tally.add(quest.steps)
        self._quests[quest.page] = msgspec.json.encode(msgspec.structs.replace(quest, source="", artifacts=[]))

    def pytest_questwalk_run_finished(self, run: Run) -> None:
        quests = [msgspec.Raw(self._quests[page]) for page in run.planned if page in self._quests]
        summary = {"meant": self._tally.meant, "judged": self._tally.judged} | msgspec.structs.asdict(self._tally)
        if terminal := self.context.config.pluginmanager.get_plugin("terminalreporter"):
            terminal.ensure_newline()  # the file may be standard output
        with self.noting_problems():
            write_output(self._path, to_json({"summary": summary, "run": run, "quests": quests}), RESULTS_START)


class BaselineWriter(Writer):
    def __init__(self, context: Context, baseline: Baseline) -> None:
        super().__init__(context)
        self._baseline = baseline

    def pytest_questwalk_quest_finished(self, quest: Quest) -> None:
        self.lines += [
            f"fixed since the baseline: {quest.page}: {entry.reason}" for entry in self._baseline.fixed(quest)
        ]
        if self._baseline.updating:
            self._baseline.record(quest)

    def pytest_questwalk_run_finished(self, run: Run) -> None:
        gone = self._baseline.drop_deleted_pages(self.context.root, run.planned)
        self.lines += [f"in the baseline, but gone: {page}" for page in gone]
        if self._baseline.updating:
            with self.noting_problems():
                self.lines.append(f"baseline: {self._baseline.save()} in {self.context.shown(self._baseline.path)}")
        elif not self._baseline.path.exists():
            self.lines.append("there is no baseline yet; --walk-baseline-update writes one from a run like this")
        elif self.lines:
            self.lines.append("--walk-baseline-update drops these from the baseline")

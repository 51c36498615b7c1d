"""The run's header and closing summary, and the exit status of a run that judged too little."""

from collections.abc import Generator, Iterator

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.markup import counted
from pytest_questwalk.plugin.choosing import Choice
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.plugin.messages import headline, printable, readings
from pytest_questwalk.report.overview import Overview
from pytest_questwalk.report.wording import VERDICT_WORDS
from pytest_questwalk.walk.quest import Walker
lazy from pytest_questwalk.adoption.survey import is_installable

SHOWN_ROWS = 5


class Summary:
    def __init__(self, context: Context, walker: Walker, choice: Choice) -> None:
        self._context, self._walker, self._choice = context, walker, choice
        self._overview = Overview([])
        self._complaint = ""

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionstart(self) -> Generator[None]:
        """Below pytest's own header, not in it: `questwalk walk` turns that off."""
        yield
        config = self._context.config
        if (terminal := config.pluginmanager.get_plugin("terminalreporter")) and config.get_verbosity() >= 0:
            if (install := self._context.settings.install) and not config.option.collectonly:
                terminal.write_line(printable(f"questwalk: installing {', '.join(install)}, unless it is cached"))
            for line in (self._machine(), *self._choice.notes):
                terminal.write_line(printable(f"questwalk: {line}"))

    def pytest_questwalk_quest_finished(self, quest: Quest) -> None:
        self._overview.add(quest)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        tally, least = self._overview.tally, self._context.min_judged
        if least is None and tally.meant and not tally.judged and session.exitstatus == pytest.ExitCode.OK:
            self._complaint = "no step could be judged, so this run proves nothing (--walk-min-judged=0 accepts that)"
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        elif least and tally.percent < least:
            self._complaint = f"{int(tally.percent * 10) / 10:g}% of the steps were judged, and {least:g}% are required"
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if lines := [*self._counts(), *self._doubts(), *self._blockers(), *self._left_out()]:
            terminalreporter.ensure_newline()
            terminalreporter.section("questwalk")
            terminalreporter.write_line(printable("\n".join(lines)))
        if self._complaint:
            terminalreporter.write_line(self._complaint, red=True)

    def _machine(self) -> str:
        settings = self._context.settings
        if self._context.config.option.collectonly or not self._choice.pages:
            return counted(len(self._choice.pages), "page")
        try:
            backend = self._walker.backend()
        except QuestwalkError as error:
            return f"no sandbox: {error}"
        network = [
            *settings.allow_hosts,
            *["packages"] * settings.packages,
            *["the internet"] * settings.allow_internet,
        ]
        return f"sandbox {backend.name} ({backend.why}); network: {', '.join(network) or 'none'}"

    def _counts(self) -> Iterator[str]:
        overview, tally = self._overview, self._overview.tally
        if not overview.rows:
            return
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in tally.outcomes.items() if count)
        yield tally.sentence + f": {outcomes}" * bool(outcomes)
        others = {"skipped": tally.skipped, "saved as files": tally.saved, "only read": tally.read}
        others["failed on reading"] = tally.invalid
        if any(others.values()):
            yield "other blocks: " + ", ".join(f"{count:,} {what}" for what, count in others.items() if count)
        verdicts = ", ".join(f"{count:,} {VERDICT_WORDS[verdict]}" for verdict, count in overview.verdicts.items())
        reused = sum(row.reused for row in overview.rows.values())
        yield f"pages: {verdicts}" + f" ({reused:,} reused from an earlier run)" * bool(reused)

    def _doubts(self) -> Iterator[str]:
        doubts = [[headline(found, self._context.typed), *readings(found)] for found in self._overview.doubts]
        title = "doubts, which only --walk-strict fails:"
        yield from self._listed(title, ["  " + "\n  ".join(lines) for lines in doubts], SHOWN_ROWS * 4)

    def _blockers(self) -> Iterator[str]:
        blockers = self._overview.blockers
        rows = [
            f"{each.steps:6}  {each.name} ({counted(len(each.pages), 'page')})" + f": {each.remedy}" * bool(each.remedy)
            for each in blockers
        ]
        if (
            (blockers or self._overview.doubts)
            and not self._context.settings.install
            and is_installable(self._context.root)
        ):
            rows.insert(0, "        this project, which is not installed in the sandbox: --walk-install .")
        yield from self._listed("what would unblock the most steps (-rs lists each page):", rows, SHOWN_ROWS)

    def _left_out(self) -> Iterator[str]:
        rows = [f"  {line}" for line in self._choice.left_out]
        yield from self._listed("not read (name a folder to have it walked):", rows, SHOWN_ROWS)

    def _listed(self, title: str, rows: list[str], limit: int) -> list[str]:
        if len(rows) > limit and self._context.config.get_verbosity() < 1:
            rows = [*rows[:limit], f"  and {len(rows) - limit:,} more; -v lists them"]
        return ["", title, *rows] if rows else []

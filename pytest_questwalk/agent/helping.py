"""One conversation in which a model does a person's part, and the harness then runs the page's own command."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct, structs

from pytest_questwalk.agent import prompts
from pytest_questwalk.agent.errand import Errand
from pytest_questwalk.agent.tools import SHOWN_OUTPUT, Write, shortened
from pytest_questwalk.agent.visit import Visit
from pytest_questwalk.ai.tools import Done, Tool
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Command, Recommendation
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.snapshot import Snapshot
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk import events
from pytest_questwalk.walk.state import StuckCommand

Answer = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]{0,500}$")]


class Resume(Struct):
    values: dict[str, str] = {}
    answers: Annotated[list[Answer], Meta(max_length=50)] = []


class GiveUp(Struct):
    reason: str
    suggestion: str = ""


class Help:
    """Unless the errand succeeds, the sandbox is left as if no model had been there."""

    def __init__(self, visit: Visit, errand: Errand, line: int) -> None:
        self._visit, self._errand, self._line = visit, errand, line
        self._machine = visit.player.machine
        self._unedited = self._machine.read(errand.edited) if errand.edited else None
        self._succeeded = False
        self.written: set[str] = set()
        self.deeds: list[Command] = []
        self._tools = visit.tools(line, self.deeds)

    def with_listing(self, planned: PlannedStep) -> bool:
        def resume(_: Resume) -> None:
            have = {line.strip() for line in self._edited_text().split("\n")}
            shown = [line.strip() for line in planned.text.split("\n") if line.strip()]
            if 2 * sum(line in have for line in shown) < len(shown):  # the rest may be comments that stand for code
                raise QuestwalkError(f"most of the listing is not in {planned.path}")

        if succeeded := self._converse(resume, []):
            self._note_doubt(planned)
        return succeeded

    def with_command(self, stall: StuckCommand) -> Ruling:
        final = stall.records[-1]

        def resume(given: Resume) -> None:
            nonlocal final
            if self._errand.edited:
                self._edited_text()
                final = structs.replace(final, by="agent")
            else:
                final = self._run_again(stall, given)

        succeeded = self._converse(resume, stall.records)
        stall.records[-1:] = [*self.deeds, final]
        if not succeeded:
            return stall.ruling
        self._note_doubt(stall.planned)
        return Ruling("passed", "a hand edit, made by the agent" if self._errand.edited else final.reason)

    def _note_doubt(self, planned: PlannedStep) -> None:
        """The model may have done its part badly, so a later failure that touches its work is not the page's."""
        for name in sorted(self.written):
            events.note_file(self._visit.player, planned, name, "guessed")

    def _converse(self, resume: Callable[[Resume], None], records: list[Command]) -> bool:
        """`resume` raises QuestwalkError unless the errand is done."""

        def finish(given: Resume) -> Done:
            resume(given)
            self._succeeded = True
            return Done()

        player = self._visit.player
        tools = [
            self._tools["run"],
            self._tools["read"],
            replace(self._tools["write"], use=self._write),
            Tool(
                "resume",
                "Have the harness go on, with `values` for placeholders and `answers` to type.",
                Resume,
                finish,
            ),
            Tool(
                "give_up", "Leave the step. Give a `suggestion` only if the page should change.", GiveUp, self._give_up
            ),
        ]
        prompt = [
            prompts.excerpt(player.plan.source, self._line),
            prompts.recent_transcript([*(command for step in player.steps for command in step.commands), *records]),
            f"The harness is at line {self._line}, in {self._machine.cwd}. {self._errand.task}",
        ]
        with Snapshot(self._machine) as snapshot:
            self._visit.talk(prompts.HELPING, prompt, tools)
            if not self._succeeded:
                snapshot.restore()
        return self._succeeded

    def _write(self, given: Write) -> str | Done:
        path = self._machine.resolve(given.path)
        self._errand.check_writable(path)
        self.written.add(basename(path))
        return self._tools["write"].use(given)

    def _edited_text(self) -> str:
        content = self._machine.read(self._errand.edited)
        if content is None or content == self._unedited:
            raise QuestwalkError(f"{self._errand.edited} has not been changed")
        text = content.decode(errors="replace")
        self._visit.player.session.history.wrote(self._errand.edited, text)
        return text

    def _run_again(self, stall: StuckCommand, given: Resume) -> Command:
        """The record of the page's command if it passes. A try that does not is the model's, not the page's."""
        if given.answers and not self._errand.takes_answers:
            raise QuestwalkError("this command waits for no answer")
        text = self._errand.filled_in(stall.command.text, given.values)
        record = Command(text=text, line=self._line, status="passed", started=round(self._visit.player.elapsed(), 4))
        untyped = list(given.answers)  # the harness takes out each answer that it types
        ruling = stall.run(structs.replace(stall.command, text=text, stuck=""), untyped, record)
        typed = given.answers[: len(given.answers) - len(untyped)]
        untyped.clear()  # or a later command would get them
        if ruling.status != "passed" or (record.exit_code and not stall.command.may_fail):
            self.deeds.append(structs.replace(record, by="agent", status="failed", reason=ruling.reason))
            raise QuestwalkError(f"it did not pass: {ruling.reason}\n{shortened(visible(record.output), SHOWN_OUTPUT)}")
        gave = [f"{blank} = {value}" for blank, value in given.values.items()] + list(map(repr, typed))
        record.reason = f"with the agent's {'input: ' + ', '.join(gave) if gave else 'work'}"
        return record

    def _give_up(self, given: GiveUp) -> Done:
        if given.suggestion.strip():
            self._visit.findings.append(
                Recommendation(priority="medium", area=given.reason, suggestion=given.suggestion, line=self._line)
            )
        return Done()

"""A person's part is done, as it was before or by a model, and the harness then runs the page's own command."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct, structs

from pytest_questwalk.agent import prompts
from pytest_questwalk.agent.assignment import Assignment
from pytest_questwalk.agent.conversations import Conversations
from pytest_questwalk.agent.tools import SHOWN_OUTPUT, shortened
from pytest_questwalk.ai.tools import Done, Tool
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Command, FileEdit, Help, Recommendation
from pytest_questwalk.files import convert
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


class Helper:
    """Unless the assignment succeeds, the sandbox is left as if no model had been there."""

    def __init__(self, talks: Conversations, assignment: Assignment, line: int, kept: Help | None) -> None:
        self._talks, self._assignment, self._line = talks, assignment, line
        self._machine = talks.walk.machine
        self._unedited = self._machine.read(assignment.edited) if assignment.edited else None
        self._kept = kept
        self.edits: list[FileEdit] = []
        self.given: Resume | None = None
        """What the harness went on with, once the assignment is done."""
        self.asked = False
        self.written: set[str] = set()
        self.deeds: list[Command] = []
        self._tools = talks.tools(line, self.deeds)

    def with_listing(self, planned: PlannedStep) -> bool:
        def resume(_: Resume) -> None:
            have = {line.strip() for line in self._edited_text().split("\n")}
            shown = [line.strip() for line in planned.text.split("\n") if line.strip()]
            if 2 * sum(line in have for line in shown) < len(shown):  # the rest may be comments that stand for code
                raise QuestwalkError(f"most of the listing is not in {planned.path}")

        if succeeded := self._attempt(resume, []):
            self._note_doubt(planned)
        return succeeded

    def with_command(self, stuck: StuckCommand) -> Ruling:
        final = stuck.records[-1]

        def resume(given: Resume) -> None:
            nonlocal final
            if self._assignment.edited:
                self._edited_text()
                final = structs.replace(final, by="agent")
            else:
                final = self._run_again(stuck, given)

        succeeded = self._attempt(resume, stuck.records)
        stuck.records[-1:] = [*self.deeds, final]
        if not succeeded:
            return stuck.ruling
        self._note_doubt(stuck.planned)
        return Ruling("passed", "a hand edit, made by the agent" if self._assignment.edited else final.reason)

    def _note_doubt(self, planned: PlannedStep) -> None:
        """The model may have done its part badly, so a later failure that touches its work is not the page's."""
        for name in sorted(self.written):
            events.note_file(self._talks.walk, planned, name, "guessed")

    def _attempt(self, resume: Callable[[Resume], None], records: list[Command]) -> bool:
        """`resume` raises QuestwalkError unless the assignment is done."""
        with Snapshot(self._machine) as snapshot:
            if self._kept and not self._replay(self._kept, resume):
                snapshot.restore()
            if not self.given and self._talks.may_ask:
                self.asked = True
                self._converse(resume, records)
                if not self.given:
                    snapshot.restore()
        return self.given is not None

    def _replay(self, kept: Help, resume: Callable[[Resume], None]) -> bool:
        """It passes the same checks as a model's work, since anybody may have edited the ledger."""
        try:
            given = convert({"values": kept.values, "answers": kept.answers}, Resume, "the kept help")
            for edit in kept.edits:
                self._write(edit)
            resume(given)
        except QuestwalkError:
            for done in (self.deeds, self.edits, self.written):
                done.clear()
            return False
        for deed in self.deeds:
            deed.reason = "replayed from an earlier walk"
        self.given = given
        return True

    def _converse(self, resume: Callable[[Resume], None], records: list[Command]) -> None:
        def finish(given: Resume) -> Done:
            resume(given)
            self.given = given
            return Done()

        walk = self._talks.walk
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
            prompts.excerpt(walk.plan.source, self._line),
            prompts.recent_transcript([*(command for step in walk.steps for command in step.commands), *records]),
            f"The harness is at line {self._line}, in {self._machine.cwd}. {self._assignment.task}",
        ]
        self._talks.talk(prompts.HELPING, prompt, tools)

    def _write(self, given: FileEdit) -> str | Done:
        path = self._machine.resolve(given.path)
        self._assignment.check_writable(path)
        result = self._tools["write"].use(given)
        self.written.add(basename(path))
        self.edits.append(given)
        return result

    def _edited_text(self) -> str:
        content = self._machine.read(self._assignment.edited)
        if content is None or content == self._unedited:
            raise QuestwalkError(f"{self._assignment.edited} has not been changed")
        text = content.decode(errors="replace")
        self._talks.walk.session.history.wrote(self._assignment.edited, text)
        return text

    def _run_again(self, stuck: StuckCommand, given: Resume) -> Command:
        """The record of the page's command if it passes. A try that does not is the model's, not the page's."""
        if given.answers and not self._assignment.takes_answers:
            raise QuestwalkError("this command waits for no answer")
        text = self._assignment.filled_in(stuck.command.text, given.values)
        record = Command(text=text, line=self._line, status="passed", started=round(self._talks.walk.elapsed(), 4))
        untyped = list(given.answers)  # the harness takes out each answer that it types
        ruling = stuck.run(structs.replace(stuck.command, text=text, stuck=""), untyped, record)
        typed = given.answers[: len(given.answers) - len(untyped)]
        untyped.clear()  # or a later command would get them
        if ruling.status != "passed" or (record.exit_code and not stuck.command.may_fail):
            self.deeds.append(structs.replace(record, by="agent", status="failed", reason=ruling.reason))
            raise QuestwalkError(f"it did not pass: {ruling.reason}\n{shortened(visible(record.output), SHOWN_OUTPUT)}")
        gave = [f"{blank} = {value}" for blank, value in given.values.items()] + list(map(repr, typed))
        record.reason = f"with the agent's {'input: ' + ', '.join(gave) if gave else 'work'}"
        return record

    def _give_up(self, given: GiveUp) -> Done:
        if given.suggestion.strip():
            self._talks.findings.append(
                Recommendation(priority="medium", area=given.reason, suggestion=given.suggestion, line=self._line)
            )
        return Done()

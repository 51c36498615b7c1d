"""Tries something other than what the page says, to see what is to blame."""

import contextlib
import re
import time
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Command
from pytest_questwalk.languages.base import Language
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.steps import PlannedCommand, Promise
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.sandbox.snapshot import Snapshot
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.walk import placeholders, promises, terminal
from pytest_questwalk.walk.state import PageWalk

SECONDS = 10


def try_correction(walk: PageWalk, facts: Facts, records: list[Command], instead: tuple[str, str]) -> bool:
    """The name is corrected in the command, or else in the scripts that it runs. All is then put back."""
    wrong, right = instead
    word = whole_word(wrong)
    command = placeholders.with_text(facts.command, word.sub(lambda _: right, facts.command.text))
    scripts = {} if command.text != facts.command.text else _scripts_with(walk, facts, word)
    if command.text == facts.command.text and not scripts:
        return False
    if walk.seconds_for_experiments <= 0:
        return False
    record = walk.own_record(command.text, command.line, f"tried {right} in place of {wrong}, and undid it")
    with _undone(walk) as can_undo:
        if not can_undo:
            return False
        for path, text in scripts.items():
            with contextlib.suppress(RefusedError):
                walk.machine.write(path, word.sub(lambda _: right, text).encode())
        outcome = _briefly(walk, facts, command)
    step = facts.step
    after = walk.facts(step, command, outcome, facts.folder)
    promise = command.promise or (step.promise if len(step.commands) == 1 else None)
    is_announced = (step.may_fail or command.may_fail) and not after.missing
    works = (not after.failed or is_announced) and after.lacks("program", "file") != right
    works = works and not (promise and promises.difference(walk, step, promise, [(command, outcome)]))
    walk.fill(record, outcome)
    record.status = "passed" if works else "skipped"
    records.append(record)
    return works


def try_afresh(walk: PageWalk, facts: Facts, promise: Promise | None = None) -> Outcome | None:
    """An example may go wrong only over what earlier ones left in the interpreter. Returns its outcome if so.

    It is tried in a fresh interpreter: alone, after the block before it, and after the rest of its section.
    """
    language = facts.language
    if not language or facts.missing or facts.sign("no-member") or not (facts.signs or promise):
        return None
    code = [event for event in walk.history.events if event.text and not event.calls and not event.is_absent]
    if code and (code[-1].line, code[-1].text) == (facts.step.lines[0], facts.command.text):
        code.pop()  # the command itself
    section = [event for event in code if (event.page, event.heading) == (walk.page, facts.step.heading)]
    blocks = sorted({event.line for event in section} | {facts.step.lines[0]}, reverse=True)
    for first in dict.fromkeys([*blocks[:2], blocks[-1]]):
        before = [event.text for event in section if event.line >= first]
        if (len(before) == len(code) and not promise) or walk.seconds_for_experiments <= 0:
            break
        if (outcome := _in_a_fresh_interpreter(walk, facts, language, before)) is None:
            continue
        after = walk.facts(facts.step, facts.command, outcome, facts.folder)
        is_kept = not promise or _holds(walk, facts, promise, outcome)
        if is_kept and (terminal.worked(outcome) or not (after.signs or promise)):
            return outcome
        if promise and terminal.worked(outcome):
            facts.varies |= not _holds(walk, facts, Promise(facts.said, promise.line), outcome)
    return None


def shows_what_it_assigns(walk: PageWalk, facts: Facts, promise: Promise) -> bool:
    """Some authors show a value under the entry that assigns it, where the prompt prints nothing."""
    if not (target := facts.assigned) or not facts.step.is_session or facts.said.strip():
        return False
    outcome = _briefly(walk, facts, structs.replace(facts.command, text=target))
    return terminal.worked(outcome) and _holds(walk, facts, promise, outcome)


def prints_otherwise_elsewhere(walk: PageWalk, facts: Facts) -> bool:
    """Whether the output changes by chance, or on another day. Code may also meet one more file."""
    if walk.seconds_for_experiments <= 0:
        return False
    if not (first := _again(walk, facts, [])):
        return False
    changes = [f"export TZ={_zone_of_another_day()}"]
    if facts.language and not facts.builds_its_world:
        changes.append("touch one-more.txt")
    if not (second := _again(walk, facts, changes)):
        return False
    return not _holds(walk, facts, Promise(promises.printed([(facts.command, first)]), facts.command.line), second)


def _zone_of_another_day() -> str:
    return "Etc/GMT+12" if time.gmtime().tm_hour < 11 else "Etc/GMT-14"


def _again(walk: PageWalk, facts: Facts, changes: list[str]) -> Outcome | None:
    """After these shell commands, all of it undone. None unless it works."""
    with _undone(walk) as can_undo:
        if not can_undo:
            return None
        for change in changes:
            walk.machine.run(change, local=True)
        if facts.language:
            in_order = sorted(facts.ancestors, key=lambda event: event.index)
            made_it = [event.text for event in in_order if event.text and not event.calls and event.is_sound]
            outcome = _in_a_fresh_interpreter(walk, facts, facts.language, made_it)
        else:
            outcome = _briefly(walk, facts, facts.command)
    return outcome if outcome and terminal.worked(outcome) else None


def _briefly(walk: PageWalk, facts: Facts, command: PlannedCommand) -> Outcome:
    step = structs.replace(facts.step, seconds=min(facts.step.seconds or SECONDS, SECONDS))
    outcome = terminal.enter(walk, step, command, list(step.answers))
    walk.seconds_for_experiments -= outcome.seconds
    return outcome


@contextlib.contextmanager
def _undone(walk: PageWalk) -> Iterator[bool]:
    """Puts all back afterwards. Gives False if there is too much to set aside."""
    began = walk.elapsed()
    try:
        snapshot = Snapshot(walk.machine)
    except SandboxError:
        raise
    except QuestwalkError:
        yield False
        return
    walk.seconds_for_experiments -= walk.elapsed() - began
    with snapshot:
        yield True
        snapshot.restore()


def _holds(walk: PageWalk, facts: Facts, promise: Promise, outcome: Outcome) -> bool:
    """The earlier blocks print too, and what they print must not keep the promise."""
    own_lines = max(text.strip().count("\n") for text in (facts.outcome.output, promise.text)) + 1
    outcome = replace(outcome, output="\n".join(outcome.output.strip().split("\n")[-own_lines:]))
    return not promises.difference(walk, facts.step, promise, [(facts.command, outcome)], may_have_more=True)


def _in_a_fresh_interpreter(walk: PageWalk, facts: Facts, language: Language, before: list[str]) -> Outcome | None:
    """None if the code needs a name that no import gives, or a prompt that was opened on something."""
    if " " in facts.step.opener or facts.step.opener == "psql":
        return None
    code = "\n".join([*before, facts.command.text])
    binders = {need.name: walk.history.binder(need) for need in language.effects(code).needs if need.kind == "name"}
    imports = {language.imports(event.text).get(name, "") for name, event in binders.items() if event}
    if "" in imports:
        return None
    rows = "\n".join([*sorted(imports), *before, ""]).lstrip("\n")
    line = facts.command.line - rows.count("\n")
    command = structs.replace(facts.command, text=rows + facts.command.text, line=max(1, line))
    step = structs.replace(facts.step, seconds=SECONDS, language=language.name, echo=facts.step.is_session)
    outcome = terminal.enter(walk, step, command, list(step.answers), alone=True)
    walk.seconds_for_experiments -= outcome.seconds
    return outcome


def _scripts_with(walk: PageWalk, facts: Facts, word: re.Pattern[str]) -> dict[str, str]:
    paths = [path for path in facts.files if basename(path) in facts.scripts]
    texts = {path: (walk.machine.read(path) or b"").decode(errors="replace") for path in paths}
    return {path: text for path, text in texts.items() if word.search(text)}

"""Tries something other than what the page says, to see what is to blame."""

import re

from msgspec import structs

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Command
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.sandbox.snapshot import Snapshot
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.walk import placeholders, promises, terminal
from pytest_questwalk.walk.state import PageWalk

SECONDS = 10


def try_correction(walk: PageWalk, facts: Facts, records: list[Command], instead: tuple[str, str]) -> bool:
    """The name is corrected in the command, or else in the scripts that it runs. All is then put back."""
    wrong, right = instead
    word = re.compile(rf"(?<![\w-]){re.escape(wrong)}(?![\w-])")
    command = placeholders.with_text(facts.command, word.sub(lambda _: right, facts.command.text))
    scripts = {} if command.text != facts.command.text else _scripts_with(walk, facts, word)
    if command.text == facts.command.text and not scripts:
        return False
    if walk.seconds_for_experiments <= 0:
        return False
    record = walk.own_record(command.text, command.line, f"tried {right} in place of {wrong}, and undid it")
    step = structs.replace(facts.step, seconds=min(facts.step.seconds or SECONDS, SECONDS))
    try:
        with Snapshot(walk.machine) as snapshot:
            for path, text in scripts.items():
                walk.machine.write(path, word.sub(lambda _: right, text).encode())
            outcome = terminal.enter(walk, step, command, list(step.answers))
            snapshot.restore()
    except SandboxError:
        raise
    except QuestwalkError:
        return False  # too much to set aside
    finally:
        walk.seconds_for_experiments -= walk.elapsed() - record.started
    after = walk.facts(step, command, outcome, facts.folder)
    promise = command.promise or (step.promise if len(step.commands) == 1 else None)
    is_announced = (step.may_fail or command.may_fail) and not after.missing
    works = (not after.failed or is_announced) and after.lacks("program", "file") != right
    works = works and not (promise and promises.difference(walk, step, promise, [(command, outcome)]))
    walk.fill(record, outcome)
    record.status = "passed" if works else "skipped"
    records.append(record)
    return works


def try_alone(walk: PageWalk, facts: Facts) -> Outcome | None:
    """An example may crash only over what earlier examples left in the interpreter. Returns its outcome if so."""
    language = facts.language
    if not language or facts.missing or facts.sign("no-member") or facts.step.echo or facts.step.language == "pycon":
        return None
    if not facts.signs:
        return None
    binders = {need.name: walk.history.binder(need) for need in facts.needs if need.kind == "name"}
    imports = {language.imports(event.text).get(name, "") for name, event in binders.items() if event}
    if "" in imports or not any(not event.calls and event.text for event in walk.history.events):
        return None
    code = "\n".join([*sorted(imports), facts.command.text])
    command = structs.replace(facts.command, text=code, line=facts.command.line - len(imports))
    outcome = terminal.enter(walk, facts.step, command, list(facts.step.answers), alone=True)
    is_better = not walk.facts(facts.step, command, outcome, facts.folder).signs or terminal.worked(outcome)
    return outcome if is_better else None


def _scripts_with(walk: PageWalk, facts: Facts, word: re.Pattern[str]) -> dict[str, str]:
    paths = [path for path in facts.files if path.rpartition("/")[2] in facts.scripts]
    texts = {path: (walk.machine.read(path) or b"").decode(errors="replace") for path in paths}
    return {path: text for path, text in texts.items() if word.search(text)}

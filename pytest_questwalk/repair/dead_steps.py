"""A dead step calls a script that does not exist. Taking the call away may be right, but only a person can say."""

import posixpath
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.repair.pairing import Pairing, Walked
from pytest_questwalk.report.findings import command_at_fault
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict import signs

SHELL_READERS = ("source", ".", "bash", "sh")


def dropped_calls(steps: Pairing[Walked]) -> Iterator[tuple[Walked, str]]:
    """Each dead step that an edit removes, or rewrites without its call, with the script's name."""
    for old, text in [*((old, "") for old in steps.gone), *((old, new.planned.text) for old, new in steps.pairs)]:
        if (script := missing_script(old)) and posixpath.basename(script) not in text:
            yield old, script


def missing_script(walked: Walked) -> str:
    """Empty unless the step is dead. A name that the walk could correct is only mistyped."""
    step = walked.step
    if step.status != "failed" or step.instead or not (failed := command_at_fault(step)):
        return ""
    statements = (command.shell for command in walked.planned.commands if command.text == failed.text)
    scripts = (_script(unwrapped(call)) for statement in statements if statement for call in statement.calls)
    found = signs.read(visible(failed.output))
    absent = {posixpath.basename(sign.subject) for sign in found if sign.kind in ("no-file", "no-program", "no-module")}
    return next((name for name in scripts if name and posixpath.basename(name) in absent), "")


def _script(call: list[str]) -> str:
    if call and (call[0] in SHELL_READERS or languages.by_interpreter(call[0])):
        return next((word for word in call[1:] if not word.startswith("-")), "")
    return call[0] if call and "/" in call[0] else ""

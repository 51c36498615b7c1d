"""Edits that make the walk ask less of a step: it is left out, may fail, or promises less."""

import re
from collections.abc import Iterator

from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.repair.pairing import Walked, language_of, pair

STRENGTHS = ("sample", "likely", "firm")
ELLIPSIS = re.compile(r"\.\.\.|…|<[\w -]++>")


def excuses(old: Walked, new: Walked, *, may_be_blocked: bool) -> Iterator[str]:
    """`may_be_blocked`: the fault was in the text, so a command that cannot run here may be whole again."""
    was, now = old.planned, new.planned
    if now.action != was.action and (was.action, now.action) != ("check", "save"):
        yield f"its action was `{was.action}` and is now `{now.action}` ({now.reason})"
        return
    if (language := language_of(was)) and language_of(now) != language:
        yield f"it is no longer read as {language}"
    if _leniency(now) - _leniency(was):
        yield "the page now lets it fail"
    yield from _weakened(was.promise, now.promise)
    commands = pair(was.commands, now.commands, lambda command: command.text)
    yield from (f"`{_short(command.text)}` is no longer a command" for command in commands.gone)
    for before, after in commands.pairs:
        if _allowances(after) - _allowances(before):
            yield f"`{_short(after.text)}` is now left out or allowed to fail"
        yield from _weakened(before.promise, after.promise)
    yield from _worse_results(old, new, may_be_blocked)


def _worse_results(old: Walked, new: Walked, may_be_blocked: bool) -> Iterator[str]:
    """Whatever the step's status has become, each of its commands must have done as well as before."""
    announced = {command.text for command in old.planned.commands if command.may_fail or old.planned.may_fail}
    was, now = ([command for command in step.commands if command.by == "page"] for step in (old.step, new.step))
    for before, after in pair(was, now, lambda command: command.text).pairs:
        if before.status == "passed" and after.status != "passed":
            yield f"`{_short(after.text)}` passed and is now {after.status}"
        elif before.status == "failed" and after.status not in ("passed", "failed") and not may_be_blocked:
            yield f"`{_short(after.text)}` failed and is now {after.status}"
        elif after.status == "passed" and after.exit_code != 0 and before.text not in announced:
            ended_otherwise = after.exit_code is not None or before.exit_code is not None
            if ended_otherwise and (before.status == "failed" or before.exit_code == 0):
                yield f"`{_short(after.text)}` does not succeed; the page only excuses it"


def _leniency(step: PlannedStep) -> set[str]:
    return {name for name in ("may_fail", "must_fail", "optional", "loosely_placed") if getattr(step, name)}


def _allowances(command: PlannedCommand) -> set[str]:
    return {name for name in ("skip", "stuck", "may_fail", "endless") if getattr(command, name)}


def _weakened(old: Promise | None, new: Promise | None) -> Iterator[str]:
    if old and (
        not new
        or STRENGTHS.index(new.strength) < STRENGTHS.index(old.strength)
        or len(_shown(new)) < len(_shown(old))
        or len(ELLIPSIS.findall(new.text)) > len(ELLIPSIS.findall(old.text))
    ):
        yield "the page now promises less output"


def _shown(promise: Promise) -> list[str]:
    return [line for line in promise.text.split("\n") if line.strip()]


def _short(command: str) -> str:
    return command.partition("\n")[0][:60]

"""Holds what commands printed against what the page shows for them."""

from collections.abc import Sequence

from pytest_questwalk import languages
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict.survey import effects_of
from pytest_questwalk.walk.state import PageWalk
lazy from pytest_questwalk.verdict import compare

type Ran = Sequence[tuple[PlannedCommand, Outcome]]


def printed(ran: Ran) -> str:
    return "\n".join(filter(None, (visible(outcome.output).strip("\n") for _, outcome in ran)))


def difference(
    walk: PageWalk, step: PlannedStep, promise: Promise, ran: Ran, *, may_have_more: bool = False
) -> compare.Difference | None:
    """None if the promise is kept, or is about something that differs from one learner to the next."""
    real = printed(ran)
    if (real.strip() == promise.text.strip() and not promise.mode) or any(
        outcome.ending != "exited" for _, outcome in ran
    ):
        return None
    if not real and not promise.mode and promise.text.strip() == "None" and step.is_session:
        return None  # the prompt does not show this value
    if not promise.mode and not ran[0][0].shell and "argv" in ran[0][0].text:
        return None  # what it prints depends on arguments, and it was given none
    programs = [program for command, _ in ran if command.shell for program in command.shell.programs]
    language = languages.by_label(step.language)
    programs += [language.tool] if language and not programs else []
    style = compare.style_for(programs, code_behind(walk, step, ran), promise)
    speakers = [outcome for _, outcome in ran if outcome.output.strip()]
    # Under a listing, the value of its last line is shown in case the page comes from a notebook.
    is_typed = bool(ran[0][0].shell) or step.is_session
    if not is_typed and real.strip()[1:-1] == promise.text.strip() and real.strip()[0] == "'":
        return None
    is_all = is_typed and len(speakers) == 1 and not (speakers[0].dialogue or speakers[0].answered)
    return compare.difference(promise, real, style, is_all=is_all and not may_have_more) if style else None


def speaker(promise: Promise, ran: Ran) -> PlannedCommand:
    """The command that printed what is wrong: the first whose output the page does not show."""
    speakers = [(command, visible(outcome.output).strip()) for command, outcome in ran if outcome.output.strip()]
    unshown = (
        command for command, said in speakers if not all(line.strip() in promise.text for line in said.split("\n"))
    )
    return next(unshown, speakers[-1][0] if speakers else ran[-1][0])


def code_behind(walk: PageWalk, step: PlannedStep, ran: Ran) -> str:
    """The commands, the scripts that they run, and the code that made the values which they use."""
    needs = {need for command, _ in ran for need in effects_of(step, command).needs}
    scripts = [walk.history.sources.get(need.name, "") for need in sorted(needs) if need.kind == "file"]
    makers = [
        next(walk.history.givers(need), None) for need in sorted(needs) if need.kind == "file" and "." in need.name
    ]
    scripts += [event.text for event in makers if event]
    values = walk.history.ancestors((need for need in needs if need.kind in ("name", "variable")), walk.session.folder)
    return "\n".join([*(command.text for command, _ in ran), *scripts, *(event.text for event in values)])

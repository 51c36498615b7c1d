"""Reads every block of a page, whatever becomes of it, for faults that hold on any machine."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Fault, Language, Source
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk.findings import Finding
from pytest_questwalk.walk.state import PageWalk

UNREAD = frozenset({"bad-example", "skipped-by-author", "output"})
SPEAKS_OF_AN_ERROR = re.compile(r"(?i)error|\bbugs?\b|wrong|mistake|\bfix|invalid|\bblanks?\b")


def read_page(walk: PageWalk) -> dict[int, Finding]:
    """The first fault of each step that has one, by the step's place in the plan. Each language is asked once."""
    pieces: dict[Language, list[tuple[int, int, Source]]] = defaultdict(list)
    for index, step in enumerate(walk.plan.steps):
        for language, first, source in _pieces(step):
            pieces[language].append((index, first, source))
    found: dict[int, Finding] = {}
    for language, sources in pieces.items():
        all_faults = language.read(
            [source for *_, source in sources], lambda argv, given: walk.machine.exec(argv, given)
        )
        for (index, first, _), faults in zip(sources, all_faults, strict=True):
            kept = [fault for fault in faults if fault.rule not in walk.session.settings.ignore_rules]
            if kept and not _is_on_purpose(walk, walk.plan.steps[index], first):
                found.setdefault(index, _finding(kept, first))
    return found


def _pieces(step: PlannedStep) -> Iterator[tuple[Language, int, Source]]:
    """Each with the line of its first row. Of a transcript, only what is typed."""
    if step.rule in UNREAD or step.must_fail or step.unresolved:
        return
    language = (step.path and languages.by_file(step.path)) or languages.by_label(step.language)
    if step.action in ("save", "check"):
        first = step.first + step.text.count("\n") - step.content.count("\n")
        if language:
            yield language, first, Source(step.content, step.whole, step.path or "", step.language)
    elif not step.commands:
        if language:
            yield language, step.first, Source(step.text, step.whole, "", step.language)
    elif _is_plain_script(step) and (shell := languages.by_label("bash")):
        yield shell, step.first, Source(step.text, False, "", step.language, typed=True)
    else:
        for command in step.commands:
            own = languages.by_label("bash" if command.shell else step.language)
            is_typed = bool(command.shell) or step.language == "pycon" or step.echo
            if own and not command.skip:
                # What looks like the output may be the rest of the command, after a lost backslash.
                rest = command.promise.text if command.shell and command.promise else ""
                text = f"{command.text}\n{rest}" if re.match(r" +--?[a-z]", rest) else command.text
                yield own, command.line, Source(text, step.whole, "", step.language, is_typed)


def _is_plain_script(step: PlannedStep) -> bool:
    """Shell commands with no prompts or output between them, so that a fault may span two."""
    rows = step.text.split("\n")
    return all(
        command.shell
        and not command.promise
        and 0 <= command.line - step.first < len(rows)
        and command.text.partition("\n")[0] in rows[command.line - step.first]
        for command in step.commands
    ) and rows[step.commands[0].line - step.first].lstrip().startswith(step.commands[0].text.partition("\n")[0])


def _is_on_purpose(walk: PageWalk, step: PlannedStep, line: int) -> bool:
    """The page shows the syntax error that it leads to, or sets the reader to find the mistake."""
    promises = [step.promise, *(command.promise for command in step.commands if command.line == line)]
    if any(promise and re.search(r"(?i)(?:syntax|indentation|tab|name) ?error", promise.text) for promise in promises):
        return True
    is_announced = step.may_fail or any(command.may_fail for command in step.commands)
    around = walk.survey.lines(min(step.exercise or step.lines[0], step.lines[0] - 8), step.lines[0] - 1)
    return (is_announced and "syntax" in around.lower()) or bool(step.exercise and SPEAKS_OF_AN_ERROR.search(around))


def _finding(faults: list[Fault], first: int) -> Finding:
    """At the first fault; those of other kinds are named too."""
    fault, others = faults[0], {each.message: first + each.row - 1 for each in reversed(faults)}
    also = [f"; on line {line}, {message}" for message, line in others.items() if message != fault.message]
    ruling = Ruling(
        "failed", fault.message + "".join(also[:2]), hint=fault.hint, instead=fault.instead, rule=fault.rule
    )
    return Finding(first + fault.row - 1, ruling)

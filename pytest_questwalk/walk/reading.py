"""Reads every block of a page, whatever becomes of it, for faults that hold on any machine."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pytest_questwalk import languages
from pytest_questwalk.languages import rare_words
from pytest_questwalk.languages.base import Fault, Language, Source
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk.findings import Finding
from pytest_questwalk.walk.state import PageWalk

UNREAD = frozenset({"bad-example", "skipped-by-author", "output"})
EXAMPLES = frozenset({"example", "session", "fragment"})
OPENS_AS_JSON = re.compile(r'\s*+\{\s*+"[\w$-]++": ')
SECTION = re.compile(r"\[++[A-Za-z][\w .:-]*+\]++")
SETTING = re.compile(r"""[\w.-]++ = (?!.*(?:\w\(|["'\[{])).*""")
GOOD_PART = re.compile(
    r"(?im)^[ \t]*+(?://|#) ?(?:good|best|better|✅|✔).*\n"
    r"((?:(?![ \t]*+(?://|#) ?(?:very )?(?:bad|good|best|better|wrong|[❌✅])).*\n?)++)"
)
"""In a block that sets a wrong way beside the right one."""
SHOWN_ERROR = re.compile(r"(?i)(?:syntax|indentation|tab|name|reference) ?error")
CALLS_IT_A_TYPO = re.compile(
    r"(?i)\btypos?\b|mis-?spel|(?:deliberate|intentional)(?:ly)? (?:\w+ )?(?:error|mistake|bug)"
)
SPEAKS_OF_PYTHON_2 = re.compile(r"(?i)py(?:thon)? ?(?:version )?2|print statement")
SPEAKS_OF_AN_ERROR = re.compile(r"(?i)error|\bbugs?\b|wrong|mistake|\bfix|invalid|\bblanks?\b")


def read_page(walk: PageWalk) -> dict[int, Finding]:
    """The first fault of each step that has one, by the step's place in the plan. Each language is asked once."""
    pieces: dict[Language, list[tuple[int, int, Source]]] = defaultdict(list)
    usual = _usual_language(walk.plan.steps)
    for index, step in enumerate(walk.plan.steps):
        if step.rule == "listing" and not step.language:
            guessed = languages.by_label("json") if OPENS_AS_JSON.match(step.text) else usual
            if guessed and re.search(r"[(=,:]", step.text) and not _holds_settings(step.text):
                pieces[guessed].append((index, step.first, Source(step.text)))
        for language, first, source in _pieces(step):
            pieces[language].append((index, first, source))
    found: dict[int, list[Fault]] = defaultdict(list)
    swapped = rare_words.swapped_words(walk.plan.source)
    if swapped and not walk.survey.is_in_english:
        swapped = {}  # an English word of the code may be a word of the page's language, with two letters swapped
    for language, sources in pieces.items():
        all_faults = language.read(
            [source for *_, source in sources], lambda argv, given: walk.machine.exec(argv, given)
        )
        for (index, first, source), own in zip(sources, all_faults, strict=True):
            faults = own or rare_words.faults(source.text, swapped)
            kept = [fault for fault in faults if fault.rule not in walk.session.settings.ignore_rules]
            if kept and not _is_on_purpose(walk, walk.plan.steps[index], first, kept[0]):
                found[index] += (fault._replace(row=first + fault.row - 1) for fault in kept)
    return {index: _finding(faults) for index, faults in found.items()}


def language_of(step: PlannedStep) -> Language | None:
    """The name of the file that it is outweighs its label."""
    return (step.path and languages.by_file(step.path)) or languages.by_label(step.language)


def _usual_language(steps: list[PlannedStep]) -> Language | None:
    """A listing with no label may be in the language of the page's examples, and unrecognised because of its fault."""
    used = Counter(languages.by_label(step.language) for step in steps if step.rule in EXAMPLES)
    return next((language for language, count in used.most_common(1) if 4 * count >= 3 * used.total()), None)


def _holds_settings(text: str) -> bool:
    """As an INI file does: under a section's name, or with no call and no quotes in any value."""
    rows = [row for row in text.split("\n") if row.strip() and not row.startswith(("#", ";"))]
    return any(map(SECTION.fullmatch, rows)) or all(map(SETTING.fullmatch, rows))


def _is_excerpt(step: PlannedStep) -> bool:
    """It is cut out of a source file, and what it lacks may lie before its parts or between them."""
    if not step.origin or not languages.by_file(step.origin.file):
        return False
    return any(after - before > 2 for before, after in pairwise((0, *step.origin.lines)))


def _pieces(step: PlannedStep) -> Iterator[tuple[Language, int, Source]]:
    """Each with the line of its first row. Of a transcript, only what is typed."""
    if step.rule == "bad-example" and (language := languages.by_label(step.language)):
        for good in GOOD_PART.finditer(step.text):
            yield language, step.first + step.text.count("\n", 0, good.start(1)), Source(good[1], label=step.language)
    if step.rule in UNREAD or step.must_fail or step.unresolved or _is_excerpt(step):
        return
    language = language_of(step)
    if step.action in ("save", "check"):
        if language:
            yield language, step.first_of_content, Source(step.content, step.whole, step.path or "", step.language)
    elif not step.commands:
        if language:
            yield language, step.first, Source(step.text, step.whole, "", step.language)
    elif _is_plain_script(step) and (shell := languages.by_label("bash")):
        yield shell, step.first, Source(step.text, False, "", step.language, typed=True)
    else:
        for command in step.commands:
            own = languages.by_label("bash" if command.shell else step.language)
            is_typed = bool(command.shell) or step.is_session
            if own and not command.skip:
                # What looks like the output may be the rest of the command, after a lost backslash.
                rest = command.promise.text if command.shell and command.promise else ""
                text = f"{command.text}\n{rest}" if re.match(r" +--?[a-z]", rest) else command.text
                yield (
                    own,
                    command.line,
                    Source(text, step.whole, "", step.language, is_typed, step.rule == "transcript"),
                )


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


def _is_on_purpose(walk: PageWalk, step: PlannedStep, line: int, fault: Fault) -> bool:
    """The page shows the error that it leads to, calls it a mistake, or sets the reader to find one."""
    if step.amid_mistakes:
        return True
    promises = [step.promise, *(command.promise for command in step.commands if command.line == line)]
    shown = SHOWN_ERROR if "syntax" in fault.rule or "shell" not in fault.rule else SPEAKS_OF_AN_ERROR
    if any(promise and shown.search(promise.text) for promise in promises):
        return True
    start, end = step.lines
    lead = walk.survey.lines(start - 4, start - 1)
    is_dated = fault.rule == "python-2" and (SPEAKS_OF_PYTHON_2.search(lead) or walk.survey.is_of_the_past(step))
    if CALLS_IT_A_TYPO.search(lead) or is_dated:
        return True
    is_announced = step.may_fail or any(command.may_fail for command in step.commands)
    around = walk.survey.lines(min(step.exercise or start, start - 8), start - 1)
    if step.exercise and (SPEAKS_OF_AN_ERROR.search(around) or SHOWN_ERROR.search(walk.survey.lines(end, end + 8))):
        return True
    return is_announced and "syntax" in around.lower()


def _finding(faults: list[Fault]) -> Finding:
    """At the first fault; those of other kinds are named too. Their rows are the page's lines."""
    fault, others = faults[0], {each.message: each.row for each in reversed(faults)}
    also = [f"; on line {line}, {message}" for message, line in others.items() if message != fault.message]
    ruling = Ruling(
        "failed", fault.message + "".join(also[::-1][:2]), hint=fault.hint, instead=fault.instead, rule=fault.rule
    )
    return Finding(fault.row, ruling)

"""Reads a shell block as what is typed and what is printed."""

from itertools import takewhile
lazy import html

from pytest_questwalk.languages import shell_syntax
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.prompts import REMARK, Prompt
from pytest_questwalk.page.steps import PlannedCommand, Promise
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS

CONTINUATION = pattern(r"[ \t]*+[a-z]{0,9}+>(?: |$)")
INTERRUPT = pattern(r"^\^[CZ]|\^[CZ]$")
MAX_LINES_PAST_A_PROMPT = 100
PRINTS_A_FILE = frozenset({"cat", "head", "tail"})
# Termynal, the animated terminal of many MkDocs sites: colours, a progress bar, and a question with its answer.
COLOUR_TAG = pattern(r"</?(?:font|span)(?: [^<>]{0,200}+)?>|</?[biu](?: style=[^<>]{0,200}+)?>")
COLOURED = pattern(r"<(?:font color|span style)=")
PROGRESS = pattern(r"-{2,}+> 100%$")
QUESTION = pattern(r"# ([^$]{1,200}+)(?<=[:?] )\$(?: |$)")
MISSING_COMMAND = pattern(r"#{3,}+ .{0,60}\bhere\b")
"""An exercise's gap. What follows it is the output of the answer."""


def commands(text: str, first_line: int) -> list[PlannedCommand]:
    """Of a block without prompts."""
    if "###" in text and "<<" not in text:
        text = "\n".join(takewhile(lambda line: not MISSING_COMMAND.match(line), text.split("\n")))
    statements, last_comments = shell_syntax.split(text)
    if statements and last_comments:
        statements[-1].remark = "\n".join([statements[-1].remark, *last_comments]).strip()
    return [PlannedCommand(text=found.text, line=first_line + found.row, shell=found) for found in statements]


def typed_commands(lines: list[str], first_line: int, prompt: Prompt) -> list[PlannedCommand]:
    """What follows each prompt, with the output under it."""
    typed = [prompt.typed(line) for line in lines]
    row = _next_prompt(typed, 0)
    before = [line for line in lines[:row] if not REMARK.match(line)]
    unprompted = bool(before) and all(line.partition(" ")[0] in KNOWN_TOOLS for line in before)
    found = commands("\n".join(lines[:row]), first_line) if unprompted else []
    comments = [] if unprompted else _comments(lines[:row])
    while row < len(lines):
        entry, end = _entry(lines, typed, row)
        following = _next_prompt(typed, end)
        entered = commands(_without_colours(entry), first_line + row)
        prints_file = any(each.shell and PRINTS_A_FILE.intersection(each.shell.programs) for each in entered)
        shown_end = _end_of_output(lines, end, following, prints_file)
        if entered and entered[0].shell:
            entered[0].shell.comments[:0] = comments
            _attach(entered[-1], lines[end:shown_end], first_line + end, prints_file)
        for command in entered:
            command.as_root = prompt.sign == "#"
        found += entered
        row, comments = following, _comments(lines[shown_end:following])
    return found


def _comments(lines: list[str]) -> list[str]:
    return [line.lstrip("#/ ") for line in lines if line.strip()]


def _next_prompt(typed: list[str | None], start: int) -> int:
    return next((row for row in range(start, len(typed)) if typed[row] is not None), len(typed))


def _entry(lines: list[str], typed: list[str | None], row: int) -> tuple[str, int]:
    """What is typed at the prompt on this row, and the row after it."""
    first = typed[row] or ""
    if all(statement.complete for statement in shell_syntax.split(first)[0]):
        return first, row + 1
    # A here-document may hold lines that look like prompts, so look past the next prompt only when need be.
    next_prompt = _next_prompt(typed, row + 1)
    for limit in (next_prompt, next_prompt + MAX_LINES_PAST_A_PROMPT):
        rest = lines[row + 1 : limit]
        if rest and CONTINUATION.match(rest[0]):
            rest = [line[marker.end() :] if (marker := CONTINUATION.match(line)) else line for line in rest]
        elif rest and next_prompt == row + 1 and "<<" not in first:  # every line of it has been given a prompt
            rest = [line if entry is None else entry for line, entry in zip(rest, typed[row + 1 : limit], strict=True)]
        entry, count, complete = [first, *rest], 1, False
        for statement in shell_syntax.split("\n".join(entry))[0]:
            if statement.row < count:
                count, complete = statement.row + statement.text.count("\n") + 1, statement.complete
        if complete:
            return "\n".join(entry[:count]), row + count
    return "\n".join(entry[: next_prompt - row]), next_prompt


def _end_of_output(lines: list[str], start: int, end: int, prints_file: bool) -> int:
    """Remarks before the next prompt are the author's, unless they are all that a printed file holds."""
    end = kept = next((row for row in range(start, end) if MISSING_COMMAND.match(lines[row])), end)
    while end > start and REMARK.match(lines[end - 1]) and not QUESTION.match(lines[end - 1]):
        end -= 1
        if not lines[end].strip():
            kept = end
    return kept if prints_file and end == start else end


def _attach(command: PlannedCommand, shown: list[str], line: int, prints_file: bool) -> None:
    if not prints_file:
        shown = [_as_printed(row) for row in shown]
    interrupted = next((row for row, text in enumerate(shown) if INTERRUPT.search(text)), None)
    if interrupted is not None:
        command.endless, shown = True, shown[:interrupted]
    text = _without_colours("\n".join(shown))
    if text.strip():
        command.promise = Promise(text, line)


def _as_printed(row: str) -> str:
    if PROGRESS.match(row):
        return "..."
    if question := QUESTION.match(row):
        return question[1] + row[question.end() :]
    return "" if row.startswith("// ") else row


def _without_colours(text: str) -> str:
    return html.unescape(COLOUR_TAG.sub("", text)) if COLOURED.search(text) else text

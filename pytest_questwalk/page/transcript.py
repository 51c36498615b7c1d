"""Reads a block as what is typed and what is printed."""

import re

from pytest_questwalk.languages import shell_syntax
from pytest_questwalk.page.steps import PlannedCommand, Promise

PROMPT = re.compile(r"[ \t]*(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[\w.-]+[: ][^\s$]*\]? ?[$#%]|~[^\s$]* ?\$|[$%❯➜])(?: +|$)")
FIRST_LINE = re.compile(r"^[^\S\n]*[^\s#].*", re.MULTILINE)
CONTINUATION = re.compile(r"[ \t]*>(?: |$)")
MAX_LINES_PAST_A_PROMPT = 100
PYTHON_PROMPT = re.compile(r"[ \t]*(>>>|\.\.\.)(?: |$)")


def has_prompts(text: str) -> bool:
    """Whether the first line that is no comment starts with a prompt sign."""
    first = FIRST_LINE.search(text)
    return bool(first and PROMPT.match(first[0]))


def shell_commands(text: str, first_line: int) -> list[PlannedCommand]:
    if not has_prompts(text):
        return _commands(text, first_line)
    lines = text.removesuffix("\n").split("\n")
    commands: list[PlannedCommand] = []
    row = next(row for row, line in enumerate(lines) if PROMPT.match(line))
    comments = [line.lstrip("# ") for line in lines[:row] if line.strip()]
    while row < len(lines):
        typed, end = _typed(lines, row)
        following = _next_prompt(lines, end)
        entered = _commands(typed, first_line + row)
        shown, next_comments = _without_final_comments(lines[end:following], entered)
        if entered and entered[0].shell:
            entered[0].shell.comments[:0] = comments
            if shown.strip():
                entered[-1].promise = Promise(shown, first_line + end)
        commands += entered
        row, comments = following, next_comments
    return commands


def python_examples(text: str, first_line: int) -> list[PlannedCommand]:
    """The statements of a `>>>` session, each with the output under it."""
    examples: list[PlannedCommand] = []
    for line_number, line in enumerate(text.removesuffix("\n").split("\n"), first_line):
        prompt = PYTHON_PROMPT.match(line)
        last = examples[-1] if examples else None
        if prompt and prompt[1] == ">>>":
            examples.append(PlannedCommand(text=line[prompt.end() :], line=line_number))
        elif last and prompt and not last.promise:
            last.text += "\n" + line[prompt.end() :]
        elif last and last.promise:
            last.promise.text += "\n" + line
        elif last and line.strip():
            last.promise = Promise(line, line_number)
    return [example for example in examples if example.text.strip() and not example.text.startswith("#")]


def _commands(text: str, first_line: int) -> list[PlannedCommand]:
    statements, last_comments = shell_syntax.split(text)
    if statements and last_comments:
        statements[-1].remark = "\n".join([statements[-1].remark, *last_comments]).strip()
    return [PlannedCommand(text=found.text, line=first_line + found.row, shell=found) for found in statements]


def _next_prompt(lines: list[str], start: int) -> int:
    return next((row for row in range(start, len(lines)) if PROMPT.match(lines[row])), len(lines))


def _typed(lines: list[str], row: int) -> tuple[str, int]:
    """What is typed at the prompt on this row, and the row after it."""
    first = PROMPT.sub("", lines[row], count=1)
    if _is_complete(first):
        return first, row + 1
    # A here-document may hold lines that look like prompts, so look past the next prompt only when need be.
    for limit in (next_prompt := _next_prompt(lines, row + 1), next_prompt + MAX_LINES_PAST_A_PROMPT):
        rest = lines[row + 1 : limit]
        if rest and CONTINUATION.match(rest[0]):
            rest = [line[marker.end() :] if (marker := CONTINUATION.match(line)) else line for line in rest]
        typed = [first, *rest]
        statements = shell_syntax.split("\n".join(typed))[0]
        count = 1
        for statement in statements:
            if statement.row < count:
                count, complete = statement.row + statement.text.count("\n") + 1, statement.complete
        if complete:
            break
    return "\n".join(typed[:count]), row + count


def _is_complete(text: str) -> bool:
    return all(statement.complete for statement in shell_syntax.split(text)[0])


def _without_final_comments(shown: list[str], entered: list[PlannedCommand]) -> tuple[str, list[str]]:
    """Comments between two prompts are the author's, unless the command prints a file."""
    prints_file = any(command.shell and {"cat", "head", "tail"} & {*command.shell.programs} for command in entered)
    end = len(shown)
    while end and (not shown[end - 1].strip() or (shown[end - 1].lstrip().startswith("#") and not prints_file)):
        end -= 1
    return "\n".join(shown[:end]), [line.lstrip("# ") for line in shown[end:] if line.strip()]

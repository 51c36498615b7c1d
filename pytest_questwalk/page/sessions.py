"""Reads what is typed at an interpreter's own prompt, and what it answers."""

import re
from typing import NamedTuple

from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.steps import PlannedCommand, Promise


class Shape(NamedTuple):
    language: str
    entry: str
    more: str
    """The prompt for an entry's further lines."""
    answer: str = ""
    """What stands before a value."""
    unmistakable: bool = True
    """It needs no label to be known."""
    comparable: bool = True
    """Our interpreter lays its answers out as this one does."""


SHAPES = (
    Shape("python", r">>>", r"\.\.\."),
    Shape("python", r"In \[\d*+\]:", r"\.{3,}+:", r"Out\[\d*+\]: ?"),
    Shape("javascript", r">", r"\.\.\.|\|", r"< |(?:// ?)?=> ", unmistakable=False),
    Shape("typescript", r">", r"\.\.\.|\|", r"=> ", unmistakable=False),
    Shape("ruby", r"irb\(\w++\):[\d:]++[>*\"']", r"\?>", r"=> "),
    Shape("ruby", r">>", r"\?>", r"=> ", unmistakable=False),
    Shape("sql", r"sqlite>", r"\.\.\.>", comparable=False),
    Shape("sql", r"\w*+=[#>]|mysql>|>", r"\w*+[-(][#>]", unmistakable=False, comparable=False),
)
REMARK = pattern(r"# |// (?!=>)")
CHAINED_CALL = pattern(r" ++\.\w++\(")
ELIDED_OUTPUT = pattern(r"(?!(?:for|if|from|import|with|while|assert|not|del|await|async) )[a-z]++ [a-z]++ [a-z]")
LEAVES = pattern(r"(?:exit|quit)(?:\(\))?$|\.(?:exit|quit|q)$|\\q$|<?(?i:ctrl)[+-]\w>?$|\^[CD]$")
VALUE = pattern(r"""(?:"[^"]*+"|'[^']*+'|\[[^()]*\]|\{[^()]*\}|-?[\d.]++|True|False|None)\s*+(?:#.*)?""")
PROSE = pattern(r"(?!from |import |del |assert )(?:[\w',]++ ){3,}+[\w.!]++")
NO_CODE = pattern(r"= \?$|<(?i:tab)[ \w]*+>$|^={5}|\Adef \w++\(self\b.*\)\Z")
ASKS_THE_READER = pattern(r"\?++|\.\.\. [^\n]* \.\.\.")
UNFOLDED = pattern(r"\[\[Prototype\]\]|__proto__:")
"""A value as a browser's console unfolds it."""
GOES_ON = pattern(r"[ \t]++\S|[)\]}]|(?:else|elif|except|finally)\b")


def shape_of(lines: list[str], language: str) -> Shape | None:
    """`language` is empty where the label names none. Under a label, plain code may come before the first prompt."""
    if not any(">" in line or "]:" in line for line in lines):
        return None
    first = next((line.lstrip() for line in lines if line.strip() and not line.startswith(("#", "//"))), "")
    for shape in SHAPES:
        answers = shape.language == "ruby" and any(line.startswith("=> ") for line in lines)
        if shape.language == language or (not language and (shape.unmistakable or answers)):
            entry = re.compile(rf"(?:{shape.entry}) ")
            if entry.match(first) or (language and shape.unmistakable and _prompts_outside_strings(lines, entry)):
                return shape
    return None


def with_answers_as_comments(lines: list[str]) -> list[str] | None:
    """Some authors put `>>>` before the answers and not before the code. Nobody types only values at a prompt."""
    marked = [line.removeprefix(">>> ") for line in lines if line.startswith(">>> ")]
    is_last_and_prose = len(marked) == 1 and lines[-1].startswith(">>> ") and PROSE.fullmatch(marked[0])
    if not marked or lines[0].startswith(">>>") or not (is_last_and_prose or all(map(VALUE.fullmatch, marked))):
        return None
    return [line.replace(">>>", "# =>", 1) if line.startswith(">>> ") else line for line in lines]


def _prompts_outside_strings(lines: list[str], entry: re.Pattern[str]) -> bool:
    row = next((row for row, line in enumerate(lines) if entry.match(line)), 0)
    return row > 0 and not _in_long_string("\n".join(lines[:row]))


def entries(lines: list[str], first_line: int, shape: Shape) -> list[PlannedCommand]:
    prompt = re.compile(rf"[ \t]*+(?:(?P<entry>{shape.entry})|{shape.more})(?: |$|(?<=>>>)(?=\w))")
    found: list[tuple[int, list[str], list[str]]] = []
    for line_number, line in enumerate(lines, first_line):
        mark = prompt.match(line)
        text = line[mark.end() :] if mark else line
        if not found:
            found.append((line_number, [text], []))
        elif _is_bare_body(*found[-1][1:], line, lines[line_number - first_line - 1]) or _continues(
            *found[-1][1:], mark, text, prompted=bool(prompt.match(lines[found[-1][0] - first_line]))
        ):
            found[-1][1].append(text)
        elif mark and mark["entry"]:
            found.append((line_number, [text], []))
        else:
            found[-1][2].append(line)
    return [
        _command(line, typed, shown, shape)
        for line, typed, shown in found
        if any(row.strip(" .") and not row.lstrip().startswith(("#", "//")) for row in typed)
    ]


def _is_bare_body(typed: list[str], shown: list[str], line: str, line_before: str) -> bool:
    """IDLE prints no prompt before the body of a function or a loop."""
    is_in_one = not shown and len(typed) > 1 and typed[0].endswith(":") and typed[-1] == line_before
    return (
        is_in_one and line_before[:1].isspace() and line[:1].isspace() and not line.lstrip().startswith((">>>", "..."))
    )


def _continues(typed: list[str], shown: list[str], mark: re.Match[str] | None, text: str, *, prompted: bool) -> bool:
    """People also paste further lines with no prompt, or with the first line's."""
    if shown:
        return False
    if mark and not mark["entry"]:
        return (
            len(typed) > 1
            or not ELIDED_OUTPUT.match(text)
            or typed[0].endswith(("\\", ",", "(", "[", "{"))
            or _in_long_string(typed[0])
        )
    last = typed[-1].partition("  #")[0].rstrip()
    is_open = last.endswith((":", ",", "(", "[", "{", "\\", "=", "=>")) or last.startswith("@")
    if is_open and not last.startswith("#"):
        return True
    if mark:
        return bool(GOES_ON.match(text)) and (len(typed) > 1 or not text[0].isspace())
    return (
        not prompted
        or _in_long_string("\n".join(typed[-50:]))
        or _is_unclosed(typed, text)
        or bool(CHAINED_CALL.match(text))
    )


def _is_unclosed(typed: list[str], text: str) -> bool:
    recent = "".join(typed[-50:])
    return bool(GOES_ON.match(text)) and sum(map(recent.count, "([{")) > sum(map(recent.count, ")]}"))


def _in_long_string(text: str) -> bool:
    return bool(text.count('"""') % 2 or text.count("'''") % 2)


def _command(line: int, typed: list[str], shown: list[str], shape: Shape) -> PlannedCommand:
    command = PlannedCommand(text="\n".join(typed).rstrip(), line=line)
    flags = command.text.partition("doctest:")[2]
    if len(typed) == 1 and shape.language == "python":
        command.text = command.text.lstrip()
    if "+SKIP" in flags:
        command.rule, command.skip = "skipped-by-author", "the author marks it with +SKIP"
    elif NO_CODE.search(command.text):
        command.rule, command.skip = "not-a-command", "a blank to fill, a key, a signature, or a rule across the page"
    elif LEAVES.match(command.text):
        command.rule, command.skip = "leaves-the-prompt", "it leaves the prompt"
    elif re.search(r"\S {4,}+(?:>>>|\.\.\.) ", typed[0]):
        command.rule, command.skip = "side-by-side", "it shows two sessions side by side"
    elif shape.entry.startswith("In") and (command.text[0] in "%!" or command.text.endswith("?")):
        command.rule, command.skip = "magic", "only IPython knows it"
    while shown and (not shown[-1].strip() or REMARK.match(shown[-1]) or shown[-1] == "undefined"):
        shown.pop()
    if shown and shown[0].strip():  # as for doctest, what an empty line sets off from the entry is not its answer
        text = re.sub(rf"(?m)^(?:{shape.answer}|<BLANKLINE>$)" if shape.answer else "<BLANKLINE>", "", "\n".join(shown))
        if "+IGNORE_EXCEPTION_DETAIL" in flags:
            text = re.sub(r"(?m)^(?:\w++\.)*+(\w++): (?s:.*)", r"\1: ...", text)
        is_comparable = shape.comparable and not (UNFOLDED.search(text) or ASKS_THE_READER.fullmatch(text.strip()))
        command.promise = Promise(text, line + len(typed), "firm" if is_comparable else "sample")
    return command

"""Commands of several lines that a lost or spoilt backslash cuts in two."""

import itertools
import re
from collections.abc import Iterator

from pytest_questwalk.languages._shell_text import Row
from pytest_questwalk.languages.base import Fault

OPTION = re.compile(r"\s*--?[A-Za-z][\w.-]*(?:[= :/]|$)")
DESCRIBED = re.compile(r"\S {2,}[^\s\\]|\t\w|^\s*-\w, --| [A-Za-z]+ [a-z]+ [a-z]+ [a-z]+|: ")
"""An option with its explanation, as in a help text."""


def cut_commands(rows: list[Row]) -> Iterator[Fault]:
    for above, row in itertools.pairwise(rows):
        is_command = above.is_command or (above.may_be_command and OPTION.match(row.code))
        if is_command and (fault := _spoilt(above, row) or _lost(above, row)):
            yield fault
    for index, row in enumerate(rows):
        if row.is_command and (fault := _joined(row) or _dangling(row, rows[index + 1 : index + 3])):
            yield fault


def _spoilt(above: Row, row: Row) -> Fault | None:
    code = above.code.rstrip()
    if not code.endswith("\\") or code == above.code or not row.text.strip() or _is_new_command(row):
        return None
    what = "a comment" if above.text[len(code) :].strip() else "a blank"
    message = f"{what} follows the backslash, so the command ends here"
    return Fault(
        above.number, "shell-spoilt-backslash", message, "", (above.text.lstrip(), above.text[: len(code)].lstrip())
    )


def _is_new_command(row: Row) -> bool:
    return row.is_command and not row.text[0].isspace()


def _lost(above: Row, row: Row) -> Fault | None:
    code, end = row.code.strip(), above.code.rstrip()
    if row.head or not code or not end or end.endswith(("\\", "|", "&", "(", "{", ":", ",", "[")):
        return None
    indented = _indent(row) > _indent(above.head or above)
    if OPTION.match(row.code):
        is_listed = DESCRIBED.search(row.code.rstrip()) or (not above.head and row.text.rstrip() != row.code.rstrip())
        is_cut = (above.head or indented or code.endswith("\\")) and not is_listed
    elif re.match(r"(?:&&|\|\|?) [a-z]", code):
        is_cut = not code.endswith("|")
    else:
        in_line = bool(above.head) and indented and _indent(row) == _indent(above)
        is_cut = in_line and not above.code.lstrip().startswith(("&&", "|")) and not re.match(r"\.\.\.|[…\[)}]", code)
    if not is_cut or end.endswith(("]", "...", ";", " in")):
        return None
    old = above.text.strip()
    instead = (old, f"{old} \\") if len(end) == len(above.text.rstrip()) else None
    message = f"the line lacks its backslash, so {row.text.split()[0]} starts a new command"
    return Fault(above.number, "shell-lost-backslash", message, "", instead)


def _joined(row: Row) -> Fault | None:
    if re.search(r" \\ +--?[a-z]", row.code):
        instead = (row.text.strip(), re.sub(r" \\ +(?=-)", " ", row.text).strip())
        return Fault(row.number, "shell-spoilt-backslash", "a backslash stands in the middle of the line", "", instead)
    return None


def _dangling(row: Row, below: list[Row]) -> Fault | None:
    """A first line alone may be all that the page means to show."""
    if not row.code.endswith("\\") or not row.text.endswith("\\"):
        return None
    if len(below) == 2 and not below[0].code.strip() and OPTION.match(below[1].code):
        what = "a comment" if below[0].text.strip() else "an empty line"
        return Fault(below[0].number, "shell-spoilt-backslash", f"{what} ends the command before its last options")
    if row.head and not below:
        message = "the last line ends in a backslash, so the shell waits for more"
        return Fault(row.number, "shell-spoilt-backslash", message, "", (row.text.strip(), row.text.strip(" \t\\")))
    return None


def _indent(row: Row) -> int:
    return len(row.text) - len(row.text.lstrip())

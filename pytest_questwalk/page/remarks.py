"""Output that a block promises in its comments: `print(n)  # => 2`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.steps import PlannedCommand, Promise

ARROW = pattern(r" ?(?:=>|-{1,2}>|→|⇒|<-(?= [\d'\"\[{]| (?:true|false|null|undefined|NaN)\b))\s*+|> ?")
SAYS = pattern(
    r"\s*+(?:(?:prints?|logs)(?: out)?|outputs?(?: of [\w ]{1,40}(?=:))?|returns|result)(?: ?:\s*+|\s++(?:is:? )?|$)",
    re.IGNORECASE,
)
LITERAL = pattern(
    r"""-?\d[\d.e+_]*+n?|(?P<quote>["'])(?P<quoted>[^"']*+)(?P=quote)|[Tt]rue|[Ff]alse|None|null|nil|undefined|NaN"""
    r"|\[(?!!).*\]|\{.*\}|\([\d'\"].*,.*\)"
)
TYPE = pattern(r"(?:^|[:\[,|<] ?)(?:string|number|boolean|unknown|never|any|void)\b|^\[(?:Function|object|class)\b")
NO_VALUE = frozenset({"None", "undefined", "nil"})
PRINTS = pattern(r"(?:p?print|console\.\w++|alert|puts|pp?|echo|printf)[( ]")
PRINTS_TEXT = pattern(r"""[\w.]++\((["'])\D[^"']*+\1\);?""")
DESCRIBES = pattern(r"(?:an?|the|all|its|new) ")
ASSIGNS = pattern(r"(?:const|let|var) |[\w.\[\], ]++[-+*/]?=(?!=)")
SETS_A_MEMBER = pattern(r"\w++[.\[][^=(]*+= ")
COMPUTES = pattern(r"(?:const |let |var )?\w++ = \w++(?:\[[-\d:]++\]| [-+*/%]++ \w++)++;?$")
"""A slice or a sum, so that a value beside it is its result and not an alternative."""
MAX_LINE = 500


class _Value(NamedTuple):
    row: int
    text: str
    is_plain: bool
    """It cannot be a remark in words."""
    printed: bool


def add_promise(command: PlannedCommand, lines: list[str], marker: str) -> None:
    """`lines` start at the command's own. Only top-level statements count: a function's body may never run."""
    values = list(_values(lines, marker, in_shell=command.shell is not None))
    plain = [value for value in values if value.is_plain]
    if not (values := plain or values):
        return
    by_row = {value.row: value.text for value in values}
    text = "\n".join(by_row.get(row, "") for row in range(values[0].row, values[-1].row + 1))
    if text.strip():
        command.promise = Promise(text, command.line + values[0].row, "firm" if plain else "likely", in_comment=True)
        command.shown = frozenset(command.line + value.row for value in values if not value.printed)


def _values(lines: list[str], marker: str, *, in_shell: bool) -> Iterator[_Value]:
    statement, outermost, listing = "", "", None
    for row, line in enumerate(lines):
        code, comment = _parted(line, marker)
        if code or comment is None:
            listing = None
            statement = outermost if code[:1] in (")", "]", "}") else code
            outermost = outermost if code[:1].isspace() else statement
        if comment is None or not statement or statement[0].isspace() or len(line) > MAX_LINE:
            continue
        if listing:
            arrow = ARROW.match(comment) if listing.text else None
            yield _Value(row, comment[arrow.end() if arrow else 0 :].strip(), listing.is_plain, listing.printed)
        elif value := _value(row, comment, statement, in_shell):
            yield value
            listing = value if not value.text or value.text.endswith(("[", "{", ",")) else None
        elif code and not in_shell and PRINTS.match(code) and len(comment.split()) > 3:  # the output, or a remark
            yield _Value(row, comment.strip(), is_plain=False, printed=True)
        elif not code:
            statement = ""


def _parted(line: str, marker: str) -> tuple[str, str | None]:
    if line.startswith(marker):
        return "", line[len(marker) :]
    code, found, comment = line.partition(f" {marker}")
    in_string = code.count('"') % 2 or code.count("'") % 2 or code.count("`") % 2
    return (code.rstrip(), comment) if found and not in_string else (line, None)


def _value(row: int, comment: str, statement: str, in_shell: bool) -> _Value | None:
    prints = bool(PRINTS.match(statement))
    arrow = ARROW.match(comment)
    lead = arrow or SAYS.match(comment)
    text = comment[lead.end() if lead else 0 :].strip().removesuffix(";")
    literal = LITERAL.fullmatch(text) or (LITERAL.fullmatch(text.partition(" (")[0]) if lead else None)
    text = literal[0] if literal else text
    if not lead and (not literal or (in_shell and not prints)):
        return None
    if ASSIGNS.match(statement) and not ((lead and text) or COMPUTES.match(statement)):
        return None
    if SETS_A_MEMBER.match(statement):  # the comment may show the member or its owner
        return None
    if not prints and (text in NO_VALUE or statement.endswith((":", "{")) or (in_shell and ASSIGNS.match(statement))):
        return None
    if not lead and text.isdigit() and PRINTS_TEXT.fullmatch(statement):  # it numbers the lines in their order
        return None
    if not (literal or arrow or prints) and DESCRIBES.match(text):
        return None
    if TYPE.search(text) and not prints:
        return None
    if literal and prints and literal["quote"]:
        text = literal["quoted"]
    is_verbatim = not text or comment.startswith(">") or (arrow and len(text.split()) == 1)
    is_plain = bool(literal and (lead or prints)) or bool(prints and lead and is_verbatim)
    return _Value(row, text, is_plain, prints or in_shell)

"""Tells a shell's prompt by its shape: a sign, perhaps after an environment's name and a place."""

import re
from typing import NamedTuple

from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS, PLAIN_LABELS, SESSION_LABELS, is_shell

PROMPT = pattern(
    r"""(?P<indent>[ \t]*+)(?:\([^()]{1,60}+\)\ ?|\[[^\[\]]{1,100}+\]\ ?){0,2}+  # (venv), [me@box dir]
    (?:(?P<place>
        [\w.-]{1,60}+@[\w.-]{1,60}+(?:[: ][^$#%]{0,100}+)?                      # me@box:~/My Docs
      | (?:[\w.-]{1,60}+:)?[~/][^\s$#%]{0,100}+(?:\ \([^()]{1,60}+\))?\ ?       # box:~/app (main)
      | [a-zA-Z][\w.-]{0,60}+(?:\ \([^()]{1,60}+\)\ ?|:[\w.~-]{1,60}+\ \w++|\ (?=%\ [a-z])|(?<=sh)\ )?  # bash-5.2
    )?(?P<sign>[$%❯]|(?:(?<!\S\ )|(?<=^[/~]\ ))\#)
    |(?P<arrow>➜)(?:\ \ \S++(?:\ git:\(\S++(?:\ ✗)?)?)?                         # ➜  app git:(main) ✗
    |(?P<angle>[>λ»])
    )(?:\s++|$)""",
    re.VERBOSE,
)
REMARK = pattern(r"[ \t]*+(?:#|//|$)")
PROGRAM = pattern(r"[a-z.~/][\w./~+-]*+(?:\s|$)|[A-Z_]++=")
WINDOWS_PROMPT = pattern(r"\s*+(?:\(\w++\) )?(?:PS ?(?:[A-Z]:[^>\n]{0,100}+)?|[A-Z]:\\[^>\n]{0,100}+)>")


class Prompt(NamedTuple):
    """The prompt of one transcript."""

    sign: str
    indent: int
    has_place: bool

    def typed(self, line: str) -> str | None:
        """What follows the prompt; None if the line has none."""
        found = PROMPT.match(line)
        if not found or len(found["indent"]) > self.indent:
            return None
        rest, place = line[found.end() :], found["place"] or ""
        if "@" in place and ":" in place:
            return rest
        if self.has_place and place.startswith("~") and not rest and _sign(found) == self.sign:
            return ""
        has_moved = self.sign == "%" and PROGRAM.match(rest)  # zsh shows the folder
        if _sign(found) != self.sign or (place and not ((self.has_place or has_moved) and rest)):
            return None
        return rest if self.sign != "#" or place or PROGRAM.match(rest) else None


def prompt_of(lines: list[str], label: str) -> Prompt | None:
    """None if the block is no transcript. Remarks may come first, and under a shell's label, anything."""
    for line in lines:
        found = PROMPT.match(line)
        if found and _is_prompt(found, label, lines):
            return Prompt(_sign(found), len(found["indent"]), bool(found["place"]))
        if not REMARK.match(line):
            break
    for line in lines if is_shell(label) else ():
        if "<<" in line:
            break
        if line.startswith("$ ") and PROGRAM.match(line, 2):
            return Prompt("$", 0, has_place=False)
    return None


def _sign(found: re.Match[str]) -> str:
    return found["sign"] or found["arrow"] or found["angle"]


def _is_prompt(found: re.Match[str], label: str, lines: list[str]) -> bool:
    sign, place, rest = _sign(found), found["place"] or "", found.string[found.end() :]
    known = rest.partition(" ")[0] in KNOWN_TOOLS or rest.startswith("./")
    if "@" in place or (sign == "$" and not place):
        return not rest.startswith("=")
    if sign == "#" and not place:
        return known and found.string is lines[0] and label in SESSION_LABELS and _only_root_types(lines)
    if not is_shell(label) and label not in PLAIN_LABELS:
        return False
    if found["angle"]:
        return known or (is_shell(label) and bool(PROGRAM.match(rest)) and "." not in rest.partition(" ")[0])
    return sign in "❯➜" or (bool(PROGRAM.match(rest)) and (sign == "$" or known or is_shell(label)))


def _only_root_types(lines: list[str]) -> bool:
    """Else the `#` starts a comment on the command under it."""
    others = (line for line in lines if not REMARK.match(line))
    return not any(PROMPT.match(line) or line.partition(" ")[0] in KNOWN_TOOLS for line in others)

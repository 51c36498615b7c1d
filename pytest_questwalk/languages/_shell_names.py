"""Functions, variables and programs whose names the rest of the page shows to be wrong."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from pytest_questwalk.languages._shell_text import COMMON_COMMANDS, Row
from pytest_questwalk.languages.base import Fault
from pytest_questwalk.languages.misspelling import Gap, gap
from pytest_questwalk.languages.programs import is_real_program

FUNCTION = re.compile(r"^[ \t]*+(?:function (\w+)|(\w+) ?\(\))", re.MULTILINE)
CALL = re.compile(r"(?:^|;|&&|\|\|)[ \t]*+([A-Za-z]\w++)(?=[ ;]|$)(?! ?[=(|)])")
VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*+)")
PROGRAM = re.compile(r"\s*+(?:sudo )?([a-z][a-z-]{3,20}+) [\w~./$-]")
MAX_FUNCTIONS = 200


class ShellNames:
    """Of all a page's shell blocks."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self._text)) | Counter(re.findall(r"[\w-]+", self._text))

    @cached_property
    def _variables(self) -> list[str]:
        return sorted(set(re.findall(r"(?<![\w-])([A-Za-z_]\w*+)=", self._text)))[:MAX_FUNCTIONS]

    @cached_property
    def _programs(self) -> list[str]:
        run = Counter(re.findall(r"(?m)^[a-z][a-z-]{4,20}+(?= )", self._text))
        usual = (COMMON_COMMANDS & self._counts.keys()).union(name for name, count in run.items() if count > 2)
        return sorted(word for word in usual if len(word) > 4)[:MAX_FUNCTIONS]

    def faults(self, rows: list[Row]) -> Iterator[Fault]:
        for row in rows:
            for name in VARIABLE.findall(row.text) if row.code.strip() else ():
                if meant := self._meant_by(name, self._variables, Gap.INNER):
                    message = f"nothing sets {name}, but {meant} is set"
                    yield Fault(row.number, "shell-misspelt-name", message, "", (name, meant))
            program = None if row.head else PROGRAM.match(row.code)
            if program and (name := program[1]) not in COMMON_COMMANDS:
                meant = self._meant_by(name, self._programs, Gap.EDIT)
                if meant and not is_real_program(name):
                    yield Fault(row.number, "shell-misspelt-name", f"{meant} is spelt {name}", "", (name, meant))

    def _meant_by(self, name: str, others: Iterable[str], within: Gap) -> str:
        """Nobody makes the same slip twice."""
        return next((each for each in others if gap(name, each) <= within), "") if self._counts[name] == 1 else ""


def undefined_calls(rows: list[Row]) -> Iterator[Fault]:
    """In a script with functions, a command that is named as only a function would be, and that nothing defines."""
    code = "\n".join(row.code[:300] for row in rows)
    defined = {each[1] or each[2] for each in FUNCTION.finditer(code)}
    if not defined or len(defined) > MAX_FUNCTIONS or re.search(r"(?:^|[\s;])(?:source|\.|alias) ", code):
        return
    for row in (row for row in rows if not row.head):
        for name in set(CALL.findall(row.code[:300])) - defined:
            near = next((each for each in sorted(defined) if "_" in name and gap(name, each) <= Gap.EDIT), "")
            if near or (re.fullmatch(r"(?:[A-Z][a-z]+){2,}", name) and rows[0].text.startswith("#!")):
                instead = (name, near) if near else None
                yield Fault(row.number, "shell-undefined-function", f"nothing defines {name}", "", instead)

"""Puts values where a page leaves a blank: the user's own, or any value where it cannot matter."""

import re
import shlex
from collections.abc import Mapping

from msgspec import structs

from pytest_questwalk.languages import shell_syntax
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page.steps import PlannedCommand

BLANK = re.compile(r"(?<!<)<([A-Za-z][\w .-]{0,40})>")
QUOTED = re.compile(r"""\\.|'[^']*+'?|"(?:[^"\\]|\\.)*+"?""", re.DOTALL)


def with_text(command: PlannedCommand, text: str) -> PlannedCommand:
    statements = shell_syntax.split(text)[0] if command.shell else []
    return structs.replace(command, text=text, shell=statements[0] if len(statements) == 1 else command.shell)


def with_values(command: PlannedCommand, values: Mapping[str, str]) -> PlannedCommand:
    """`NAME` fills `<NAME>`, `{{ NAME }}`, `[NAME]` and the bare word. A variable is left to the shell."""
    text = command.text
    for name, value in values.items():
        word = re.escape(name)
        is_variable = re.search(rf"(?:[${{]\W?|(?:export|unset|printenv|env\w*)\W{{1,3}}){word}\b", text)
        bare = "" if is_variable or (name.islower() and name.isalpha()) else rf"|(?<![\w./-]){word}(?![\w=.-])"
        for blank in reversed([*re.finditer(rf"<{word}>|\{{\{{ ?{word} ?\}}\}}|(?<!\S)\[{word}\]{bare}", text)]):
            if command.shell or _quote_at(text, blank.start()):
                text = text[: blank.start()] + _as_text(value, text, blank.start(), command) + text[blank.end() :]
    if text == command.text:
        return command
    is_filled = command.rule == "placeholder" and command.needs not in text and not BLANK.search(text)
    return structs.replace(with_text(command, text), stuck="" if is_filled else command.stuck)


def with_any_value(command: PlannedCommand, programs: frozenset[str]) -> PlannedCommand | None:
    """Only for tools that download nothing: a made-up name must never reach a registry."""
    if command.rule != "placeholder" or not command.shell or not BLANK.fullmatch(command.needs):
        return None
    filled = with_text(command, BLANK.sub(lambda blank: re.sub(r"\W+", "-", blank[1]).lower(), command.text))
    used = set(filled.shell.programs) if filled.shell else set()
    is_local = used <= PLAIN_TOOLS | programs | {"git"} and not re.search(
        r"\.\.\.|install|\b(?:sleep|read)\b", filled.text
    )
    return structs.replace(filled, stuck="", promise=None) if is_local else None


def without_sample_folder(command: PlannedCommand) -> PlannedCommand:
    """`/path/to/db.json` may lie anywhere."""
    return with_text(command, re.sub(r"(?<![\w/])/?path/to/(?:(?:your|my|the)/)?", "", command.text))


def as_root(command: PlannedCommand) -> PlannedCommand:
    return structs.replace(with_text(command, f"sudo bash -c {shlex.quote(command.text)}"), as_root=False)


def _quote_at(text: str, position: int) -> str:
    around = (found for found in QUOTED.finditer(text) if found.start() < position < found.end())
    return next((found[0][0] for found in around), "")


def _as_text(value: str, text: str, position: int, command: PlannedCommand) -> str:
    quote = _quote_at(text, position)
    if not command.shell:
        return re.sub(r"""[\\'"]""", r"\\\g<0>", value).replace("\n", "\\n")
    return f"{quote}{shlex.quote(value)}{quote}" if shlex.quote(value) != value else value

"""Which database a page's SQL is meant for: the one that its commands last opened or made."""

import re
import shlex

from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.steps import PlannedCommand

# Options that say as whom and where; any other makes psql do one thing and end.
CONNECTS = pattern(r"-[Udph]|--(?:username|dbname|port|host)\b")
SHAPES = pattern(r"-[OETl]|--(?:owner|encoding|template|locale)")
ELSEWHERE = pattern(r"(?:\s-h ?|--host[= ]|\bhost=|://(?:[^@/\s]*+@)?+)(?!localhost|127\.0\.0\.1|/)\S")


def opener(command: PlannedCommand) -> str:
    """The command that opens a prompt on the database which this one names; empty if it names none of this machine."""
    shell = command.shell
    if not shell or not shell.calls or command.skip:
        return ""
    call = shell.calls[-1] if "createdb" in shell.programs or "psql" in shell.programs else shell.calls[0]
    program, *arguments = unwrapped(call) or [""]
    if program == "sqlite3":
        return f"sqlite3 {arguments[0]}" if arguments and not arguments[0].startswith("-") else ""
    wrapper = call[: -len(arguments) - 1]
    if program == "createdb":
        arguments = _without_shaping_options(arguments)
    only_connects = all(CONNECTS.match(word) for word in arguments if word.startswith("-"))
    is_plain = "$" not in " ".join([*wrapper, *arguments]) and not re.search(r"[|<>]", shell.text)
    if program not in ("psql", "createdb") or not only_connects or command.stuck or not is_plain:
        return ""
    return "" if ELSEWHERE.search(shell.text) else shlex.join([*wrapper, "psql", *arguments])


def _without_shaping_options(arguments: list[str]) -> list[str]:
    """How a database is made has no bearing on how to connect to it."""
    kept, words = [], iter(arguments)
    for word in words:
        if not SHAPES.match(word):
            kept.append(word)
        elif SHAPES.fullmatch(word):
            next(words, None)
    return kept


def opens_psql(command: PlannedCommand) -> bool:
    return bool(command.shell and "psql" in command.shell.programs and opener(command))

"""Readings in which the program that a command calls is not quite the one that the page means. Each is a doubt."""

import re
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.languages.shell_effects import ANY_FILE
from pytest_questwalk.verdict.facts import NEAR_LINES, Facts
from pytest_questwalk.verdict.history import Event
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule


@rule(python("import sys", "print(sys.argv[1:])"), block("console", "$ greeter Ada", "Hello, Ada"), on="either")
def listing_as_program(facts: Facts) -> Hypothesis | None:
    """For a program that is not installed, the walk took the listing above it, or another version of Python."""
    for name in facts.programs:
        if (event := next(facts.history.givers(Thing("program", name)), None)) and event.result == "assumed":
            return Hypothesis(
                Claim.DOUBT, f"the real {name} differs from what stands in for it since line {event.line}"
            )
    return None


@rule(
    bash("shop-server init", "python3 -m http.server 8125"),
    block("console", "$ curl -s localhost:8125/stock", "12 figs"),
    on="mismatch",
)
def other_server(facts: Facts) -> Hypothesis | None:
    """A local address gives another answer than the page shows, and an earlier command of the page did not happen."""
    asks = facts.command.shell and re.search(r"\b(?:localhost|127\.0\.0\.1):\d", facts.command.text)
    event = next((each for each in _undone(facts) if each.calls and ANY_FILE in each.effects.gives), None)
    return Hypothesis(Claim.DOUBT, f"the server depends on line {event.line}") if asks and event else None


@rule(
    "Save this as `greet.py`:",
    python("import sys", "print('Hello', *sys.argv[1:2])"),
    "It could take a surname too:",
    python("names = sys.argv[1:3]"),
    block("console", "$ python3 greet.py Ada Lovelace", "Hello Ada Lovelace"),
    on="either",
)
def edited_since(facts: Facts) -> Hypothesis | None:
    """The command runs a saved script, and the block above is unsaved code that the reader may have put into it."""
    above = next(facts.page.listings_above(facts.step), None)
    if not above or not facts.scripts or above.path or above.is_session or facts.blames_a_library or facts.missing:
        return None
    language = languages.by_label(above.language)
    if not language or language not in map(languages.by_file, facts.scripts) or above.heading != facts.step.heading:
        return None
    is_saved = any(above.text.strip() in text for text in facts.history.sources.values())
    return None if is_saved else Hypothesis(Claim.DOUBT, f"the reader has put in the code of line {above.lines[0]}")


@rule(
    "## Synopsis",
    "Save this as `cli.py`:",
    python("import argparse", "argparse.ArgumentParser().parse_args()") + "\n" * NEAR_LINES,
    "## Options",
    bash("python3 cli.py --include fig"),
)
def other_script(facts: Facts) -> Hypothesis | None:
    """A script rejects its arguments in a manual, whose far-off section has saved another example by that name."""
    makers = filter(None, (facts.history.binder(Thing("file", name)) for name in facts.scripts))
    elsewhere = (each for each in makers if each.heading != facts.step.heading)
    far = (each for each in elsewhere if facts.command.line - each.line > NEAR_LINES)
    is_rejected = facts.sign("bad-option", "bad-command") and not facts.is_lesson
    maker = next(far, None) if is_rejected else None
    return Hypothesis(Claim.DOUBT, f"it means another script than that of line {maker.line}") if maker else None


@rule(
    "Save this as `till`:",
    block("python", "#!/usr/bin/env python3", "import os, sys", "os.execvp(sys.argv[1], sys.argv[1:])"),
    bash("chmod +x till && PATH=$PATH:~", "till deploy-o-matic"),
    bash("till node -e 'console.log(\"no data\"); process.exit(1)'"),
)
def tool_has_not_run(facts: Facts) -> Hypothesis | None:
    """An uncommon tool refuses in its own words, and an earlier call of it, which may leave it data, did not happen."""
    tools = set(facts.programs[:1]) - EVERYDAY_PROGRAMS
    if facts.missing or facts.sign("bad-option", "bad-command", "syntax", "no-member", "bad-call"):
        return None
    event = next((each for each in _undone(facts) if any(call[0] in tools for call in each.calls)), None)
    return Hypothesis(Claim.DOUBT, f"it needs what line {event.line} would have left") if event else None


@rule(block("toml", "[project.entry-points.sizes]", 'tiny = "shop:Tiny"'), bash("python3 -m pip tiny"), basis="guessed")
def own_extension(facts: Facts) -> Hypothesis | None:
    """A tool does not know a command or a choice, and a listing above registers one of that name."""
    sign = facts.sign("bad-command") if facts.command.shell else None
    key = sign and sign.subject and re.compile(rf"(?m)^[\s\"']*{re.escape(sign.subject)} ?= ?[\"']?[\w.]+:\w")
    is_added = key and any(key.search(step.text) for step in facts.page.listings_above(facts.step))
    return Hypothesis(Claim.MISREAD, "the reader has installed the page's own extension") if is_added else None


def _undone(facts: Facts) -> Iterator[Event]:
    return (event for event in facts.history.events if event.result == "undone" and event.page == facts.page.name)

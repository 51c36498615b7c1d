"""Readings in which a page is right although its step went wrong. Each turns a fault into a doubt."""

import re

from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page.names import basename
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule

FAR_LINES = 200
DOWNLOAD_LINES = 20
OWN_FILE = bash("touch notes.txt")
SHORT_OUTPUT = 6


@rule("## Synopsis", bash("node -e 'require(\"assert\")(process.env.npm_package_name)'"), "## Options", basis="guessed")
def assumes_a_project(facts: Facts) -> Hypothesis | None:
    """A command fails in its own words, on a page that makes nothing that it could work on."""
    is_about_code = facts.runs_own_code and facts.sign("no-member", "bad-call")
    if facts.language or facts.scripts or is_about_code or facts.sign("bad-option", "bad-command", "syntax"):
        return None
    is_a_test = {"test", "[", "[[", "false", "expr", "let"}.issuperset(facts.programs)
    own = [event for event in facts.ancestors if event.heading == facts.step.heading]
    if (
        facts.missing
        or facts.outcome.unknown_packages
        or facts.is_shut_out
        or is_a_test
        or facts.builds_its_world
        or own
    ):
        return None
    return Hypothesis(Claim.DOUBT, "it is an example for a project of the reader's")


@rule(OWN_FILE, bash("node -e 'console.log(\"cannot find any tasks\"); process.exit(1)'"), basis="guessed")
def misses_something(facts: Facts) -> Hypothesis | None:
    """A program says in its own words that it cannot find something, and we cannot tell what."""
    in_words = re.search(r"(?i)(?:can.?t|cannot|could ?n.t|unable to) (?:find|locate)|\bno \w+ found", facts.complaint)
    says_so = (in_words and facts.command.shell) or "No such file" in facts.complaint
    is_unnamed = says_so and not facts.missing and not facts.outcome.unknown_packages
    return Hypothesis(Claim.DOUBT, "it looks for a file that the page leaves to the reader") if is_unnamed else None


@rule(OWN_FILE, bash("ls notes.txt plan.txt 2> errors.log"))
def errors_captured(facts: Facts) -> Hypothesis | None:
    """The command keeps its error messages, in a file or a pipe, as a lesson on redirection does."""
    keeps = re.search(r"2>>? ?(?!/dev/null|&)\S|2>&1 *\||\|&|&> ?(?!/dev/null)\S", facts.bare)
    is_plain = PLAIN_TOOLS.issuperset(facts.programs)
    return Hypothesis(Claim.DOUBT, "the error is made on purpose, to be captured") if keeps and is_plain else None


@rule(OWN_FILE, "Download your key from the console.", bash("wc key.json"), basis="guessed")
def downloaded_by_hand(facts: Facts) -> Hypothesis | None:
    """A file is missing, and the text before it has the reader download something."""
    before = facts.page.lines(facts.step.lines[0] - DOWNLOAD_LINES, facts.step.lines[0] - 1)
    is_asked = facts.lacks("file") and re.search(r"(?i)\bdownload(?:s|ed)?\b(?![/-])", before)
    return Hypothesis(Claim.DOUBT, "the reader downloads the file by hand") if is_asked else None


@rule(bash("[[ -v varname ]]"))
def sample_condition(facts: Facts) -> Hypothesis | None:
    """A condition is false, on a page that has made nothing which it could check."""
    is_a_test = facts.programs in (["["], ["[["]) and not facts.said.strip() and not facts.step.must_run
    is_about_nothing = is_a_test and not facts.ancestors and not facts.builds_its_world
    return Hypothesis(Claim.DOUBT, "it only shows how to write the condition") if is_about_nothing else None


@rule("Find the bug in this:", python("print([1][2])"), basis="guessed", on="either")
def bug_to_find(facts: Facts) -> Hypothesis | None:
    """The text above the block speaks of a bug or a mistake in it."""
    return Hypothesis(Claim.DOUBT, "the fault is the lesson") if facts.speaks_of_a_bug else None


@rule("# Changelog", python("print(int('one'))"), basis="guessed", on="either")
def describes_the_past(facts: Facts) -> Hypothesis | None:
    """A changelog, an upgrade guide or a list of what is deprecated shows code for other versions than today's."""
    titles = f"{basename(facts.page.name)} {facts.page.plan.title} {facts.step.heading}"
    is_past = re.search(
        r"(?i)change ?log|\bchanges\b|release|history\.|what.s new|upgrad|deprecated|migrat(?:ing|ion guide)", titles
    )
    return Hypothesis(Claim.DOUBT, "it is written for another version") if is_past and not facts.command.shell else None


@rule(block("console", "$ name=Ada", "Ada"), on="mismatch")
def prints_nothing(facts: Facts) -> Hypothesis | None:
    """The page shows output under an assignment, a listing, or a manual's loop over data, that prints none."""
    assigns = re.match(r"(?:(?:const|let|var) )?\w+ = ", facts.command.text)
    is_an_empty_loop = facts.command.text.startswith("for ") and not facts.is_lesson
    is_silent = not facts.calls if facts.command.shell else assigns or not facts.step.is_session or is_an_empty_loop
    return Hypothesis(Claim.DOUBT, "the text is not its output") if is_silent and not facts.said.strip() else None


@rule(
    "## One", bash("seq 2 > a.txt") + "\n" * FAR_LINES, "## Two", block("console", "$ cat a.txt", "fig"), on="mismatch"
)
def shown_afresh(facts: Facts) -> Hypothesis | None:
    """`cat` shows other content for a file that a far-off section made."""
    maker = next(facts.history.givers(Thing("file", basename(facts.command.shows_file))), None)
    is_far = maker and maker.heading != facts.step.heading and facts.command.line - maker.line > FAR_LINES
    return Hypothesis(Claim.DOUBT, "it introduces a new file of the same name") if is_far else None


@rule(bash("is_red() { [[ $1 == red ]]; }", "is_red blue"))
def silent_status(facts: Facts) -> Hypothesis | None:
    """A function, a search or an uncommon program says nothing and returns 1, which a learner would not even see."""
    is_quiet = facts.outcome.exit_code == 1 and not facts.said.strip()
    is_a_search = facts.programs == ["grep"] and not re.search(r" -\w*[qx]", facts.bare) and not facts.promise
    is_uncommon = is_a_search or not (EVERYDAY_PROGRAMS.issuperset(facts.programs) or facts.scripts)
    return Hypothesis(Claim.DOUBT, "the status is its answer") if is_quiet and is_uncommon else None


@rule(python("for name in {'b': 1, 'a': 2}:", "    print(name)"), block("output", "a", "b"), on="mismatch")
def other_order(facts: Facts) -> Hypothesis | None:
    """Code prints the lines that the page shows, in another order, and nothing in it sorts them."""
    shown = facts.promise.text if facts.promise and not facts.promise.mode else ""
    is_plain = facts.programs and EVERYDAY_PROGRAMS.issuperset(facts.programs) and "awk" not in facts.programs
    if is_plain or "sort" in facts.source or sorted(shown.split()) != sorted(facts.said.split()):
        return None
    return Hypothesis(Claim.DOUBT, "the order is not fixed")


@rule(python("print(*range(4), sep='\\n')"), block("output", *"01234567"), on="mismatch")
def other_layout(facts: Facts) -> Hypothesis | None:
    """A long output of a library or an uncommon tool has another number of lines than the page shows."""
    promised = facts.promise.text if facts.promise else ""
    shown, real = ([*filter(str.strip, text.split("\n"))] for text in (promised, facts.said))
    is_plain = facts.programs and EVERYDAY_PROGRAMS.issuperset(facts.programs) and not facts.runs_own_code
    is_directed = facts.promise and (facts.promise.mode or facts.promise.in_comment or "usage:" in facts.said.lower())
    if is_plain or is_directed or len(shown) <= SHORT_OUTPUT or len(shown) == len(real):
        return None
    return Hypothesis(Claim.DOUBT, "the page shortens the output, or the terminal lays it out otherwise")


@rule(python("import os", "os.environ.get('SHOP').upper()"))
def value_is_none(facts: Facts) -> Hypothesis | None:
    """Code finds `None` where it expects a value, as it does when a setting or an optional package is absent."""
    is_none = facts.language and not facts.step.whole and "'NoneType' object" in facts.complaint
    return Hypothesis(Claim.DOUBT, "a setting or an optional package gives the value") if is_none else None


@rule(block("console", "$ printf 'b\\nC\\n' | sort", "b", "C"), on="mismatch")
def other_locale(facts: Facts) -> Hypothesis | None:
    """`sort` gives the lines that the page shows, in an order that depends on the reader's language settings."""
    shown = [*filter(str.strip, facts.promise.text.split("\n"))] if facts.promise and "sort" in facts.programs else []
    if sorted(map(str.strip, shown)) != sorted(filter(None, map(str.strip, facts.said.split("\n")))) or not shown:
        return None
    text = "".join(shown)
    depends = (text != text.lower() and text != text.upper()) or re.search(r"\d,\d|[^\w\s.]", text)
    return Hypothesis(Claim.DOUBT, "a learner's locale sorts otherwise") if depends else None


@rule(block("pycon", ">>> import time", ">>> time.tzname[0]", "'Europe/Paris'"), on="mismatch")
def authors_time_zone(facts: Facts) -> Hypothesis | None:
    """The page shows a time zone that the code does not name."""
    zones = re.findall(r"\b(?:Africa|America|Asia|Australia|Europe)/\w+", facts.promise.text if facts.promise else "")
    code = re.sub(r"(?:#|//).*", "", facts.source)
    return Hypothesis(Claim.DOUBT, "it shows the author's time zone") if any(z not in code for z in zones) else None


@rule("## One", bash("mkdir out"), "## Two", bash("mkdir out"), basis="guessed")
def made_twice(facts: Facts) -> Hypothesis | None:
    """What the command makes is there already, from another example of the page."""
    sign = facts.sign("exists")
    before = (event for event in facts.history.events if event.line != facts.step.lines[0] and event.result == "done")
    if sign and any(basename(sign.subject) in event.text for event in before):
        return Hypothesis(Claim.DOUBT, "it is another way to do what an earlier example did, or starts afresh")
    return None


@rule(python("import sys", "print(sys.argv[1:])"), block("console", "$ greeter Ada", "Hello, Ada"), on="either")
def listing_as_program(facts: Facts) -> Hypothesis | None:
    """The walk took a program that is not installed for the listing above it, which may be only a part of it."""
    givers = (next(facts.history.givers(Thing("program", name)), None) for name in facts.programs)
    if listing := next((event for event in givers if event and event.result == "assumed"), None):
        return Hypothesis(Claim.DOUBT, f"the program is more than the listing of line {listing.line}")
    return None

"""Readings in which a page is right although the output differs. Each turns a fault into a doubt."""

import datetime
import re
import time

from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.misspelling import near_miss
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.phrases import sentences
from pytest_questwalk.page.steps import Promise
from pytest_questwalk.verdict import signs, wording
from pytest_questwalk.verdict.compare import FRAMES, difference
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.plain_output import Style
from pytest_questwalk.verdict.rule import bash, block, python, rule

FAR_LINES = 200
HOUR = 3600
SHORT_OUTPUT = 6
MAX_REPEAT_DISTANCE = 20
MIN_FOREIGN_WORDS = 5
LACKS = ("no-file", "no-program", "no-module", "no-table", "no-repository", "denied")
WORD = re.compile(r"[^\W\d_]{2,}")
SENTENCE = re.compile(r"[A-Z][a-z']* (?:[a-z]+ ){2}[\w ,.!']*")
UNORDERED = re.compile(r"\{|(?:set|dict|Counter)\(")


@rule(block("console", '$ echo "found $(grep -c fig stock.txt || true)"', "found 2"), on="mismatch")
def complains_instead(facts: Facts) -> Hypothesis | None:
    """The wrong output holds a complaint of something missing, or comes from a test for a file that is not there."""
    shown = {sign.kind for sign in signs.read(facts.shown)}
    lacks = [sign for sign in signs.read(facts.said) if sign.kind in LACKS and sign.kind not in shown]
    is_mistyped = any(near_miss(basename(sign.subject), map(basename, facts.files)) for sign in lacks if sign.subject)
    tested = re.match(r"(?:test|\[\[?) -[a-z] ([\w./-]+)", facts.bare)
    has_idle_glob = any(re.search(r"[*\[].*\.\w+$", word) and word in facts.said for word in facts.bare.split())
    is_lacking = (
        (has_idle_glob and not facts.builds_its_world)
        or (lacks and not is_mistyped)
        or (tested and Thing("file", tested[1]) not in facts.page.bound)
    )
    return Hypothesis(Claim.DOUBT, "it works on something that the reader has") if is_lacking else None


@rule("On other systems:", block("pycon", ">>> 1 + 1", "3"), basis="guessed", on="mismatch")
def other_conditions(facts: Facts) -> Hypothesis | None:
    """The sentence before the block supposes other conditions, and no step brings them about."""
    supposes = wording.SUPPOSES.found_in(sentences(facts.paragraph_above)[-1])
    is_shown_again = any(event.text == facts.command.text for event in facts.history.events[-MAX_REPEAT_DISTANCE:])
    is_self_contained = facts.language and all(event.line == facts.step.lines[0] for event in facts.ancestors)
    is_likely = is_shown_again or not is_self_contained or "on " in f"{supposes and supposes[0]}".lower()
    return Hypothesis(Claim.DOUBT, "it shows what happens under other conditions") if supposes and is_likely else None


@rule(block("console", "$ name=Ada", "Ada"), on="mismatch")
def prints_nothing(facts: Facts) -> Hypothesis | None:
    """The page shows output under an assignment, a listing, or a manual's loop over data, that prints none."""
    is_an_empty_loop = facts.command.text.startswith("for ") and not facts.is_lesson
    shows_no_value = facts.assigned or not facts.step.is_session or is_an_empty_loop
    is_silent = not facts.calls if facts.command.shell else shows_no_value
    said = FRAMES.sub("", facts.said)  # a warning is no output
    return Hypothesis(Claim.DOUBT, "the text is not its output") if is_silent and not said.strip() else None


@rule(
    "## One", bash("seq 2 > a.txt") + "\n" * FAR_LINES, "## Two", block("console", "$ cat a.txt", "fig"), on="mismatch"
)
def shown_afresh(facts: Facts) -> Hypothesis | None:
    """`cat` shows other content for a file that a far-off section made, or a session opens on another value."""
    maker = next(facts.history.givers(Thing("file", basename(facts.command.shows_file))), None)
    is_far = maker and maker.heading != facts.step.heading and facts.command.line - maker.line > FAR_LINES
    opens = facts.language and facts.command is facts.step.commands[0] and len(facts.step.commands) > 1
    is_afresh = is_far or (opens and facts.command.text.isidentifier())
    return Hypothesis(Claim.DOUBT, "it introduces a new one of the same name") if is_afresh else None


@rule(python("for name in {'b': 1, 'a': 2}:", "    print(name)"), block("output", "a", "b"), on="mismatch")
def other_order(facts: Facts) -> Hypothesis | None:
    """Code prints the lines, or the items of a set or a table, in another order, and nothing in it sorts them."""
    is_plain = facts.programs and EVERYDAY_PROGRAMS.issuperset(facts.programs) and "awk" not in facts.programs
    if (is_plain and not facts.scripts) or facts.is_directed or "sort" in facts.source:
        return None
    if facts.language and SENTENCE.fullmatch(facts.said.strip()):
        return None
    pieces = r"\w+" if UNORDERED.search(facts.code_behind) else r"\S+"
    shown, real = (re.findall(pieces, text) for text in (facts.shown, facts.said))
    is_shuffled = shown != real and sorted(shown) == sorted(real)
    return Hypothesis(Claim.DOUBT, "the order is not fixed") if is_shuffled else None


@rule(python("print(*range(4), sep='\\n')"), block("output", *"01234567"), on="mismatch")
def other_layout(facts: Facts) -> Hypothesis | None:
    """A long output of a library or an uncommon tool has another number of lines than the page shows."""
    shown, real = ([*filter(str.strip, text.split("\n"))] for text in (facts.shown, facts.said))
    is_plain = facts.programs and EVERYDAY_PROGRAMS.issuperset(facts.programs) and not facts.runs_own_code
    is_directed = facts.is_directed or (facts.promise and facts.promise.in_comment) or "usage:" in facts.said.lower()
    if is_plain or is_directed or len(shown) <= SHORT_OUTPUT or len(shown) == len(real):
        return None
    return Hypothesis(Claim.DOUBT, "the page shortens the output, or the terminal lays it out otherwise")


@rule(block("console", "$ printf 'b\\nC\\n' | sort", "b", "C"), on="mismatch")
def other_locale(facts: Facts) -> Hypothesis | None:
    """`sort` gives the lines that the page shows, in an order that depends on the reader's language settings."""
    shown = [*filter(str.strip, facts.shown.split("\n"))] if "sort" in facts.programs else []
    real = filter(str.strip, facts.said.split("\n"))
    if not shown or sorted(line.strip().lower() for line in shown) != sorted(line.strip().lower() for line in real):
        return None
    text = "".join(shown) + facts.said.replace("\n", "")
    depends = (text != text.lower() and text != text.upper()) or re.search(r"\d,\d|[^\w\s.]", text)
    return Hypothesis(Claim.DOUBT, "a learner's locale sorts otherwise") if depends else None


@rule(python("import json", "json.level = 1"), "## Two", python("print(getattr(json, 'level', 0))  # 2"), on="mismatch")
def output_varies(facts: Facts) -> Hypothesis | None:
    """Run again, in a fresh interpreter, on another day or among other files, it prints yet another output."""
    why = "it depends on chance, the moment, the machine, or what other examples set up"
    return Hypothesis(Claim.DOUBT, why) if facts.varies else None


@rule(block("pycon", ">>> import os", ">>> os.getuid()", "501"), on="mismatch")
def authors_machine(facts: Facts) -> Hypothesis | None:
    """The code asks about the machine or the interpreter, or the page shows a path or a time zone of the author's."""
    zones = re.findall(r"\b(?:Africa|America|Asia|Australia|Europe)/\w+", facts.shown)
    code = re.sub(r"(?:^|\s)(?:#|//).*", "", facts.code_behind)
    asks = any(re.search(each.asks_the_machine, code) for each in facts.languages if each.asks_the_machine)
    has_a_drive = re.search(r"\b[A-Za-z]:\\+\w", facts.shown) and ":\\" not in code
    is_windows = has_a_drive or ("\\" in facts.shown and re.sub(r"\\+", "/", facts.shown).strip() in facts.said)
    is_theirs = asks or is_windows or any(zone not in code for zone in zones)
    return Hypothesis(Claim.DOUBT, "it shows the author's machine") if is_theirs else None


@rule(block("console", "$ python3 -c 'print(1)'", "Welcome back, dear reader, to the shop"), on="mismatch")
def other_data(facts: Facts) -> Hypothesis | None:
    """Most words of the shown output are neither in the real one, nor anywhere in the code that it comes from."""
    shown = set(re.findall(WORD, facts.shown.lower()))
    foreign = shown.difference(re.findall(WORD, f"{facts.said} {facts.code_behind}".lower()))
    if len(foreign) < MIN_FOREIGN_WORDS or 3 * len(foreign) < 2 * len(shown) or facts.is_directed:
        return None
    return Hypothesis(Claim.DOUBT, "it is a sample, from other data than the page's")


@rule(block("pycon", ">>> from time import gmtime as moment", ">>> moment()[:1]", "(2015,)"), on="mismatch")
def this_year(facts: Facts) -> Hypothesis | None:
    """The real output has the present year, which the page has nowhere, or the present time as a count of seconds."""
    year = str(datetime.date.today().year)
    is_of_today = whole_word(year).search(facts.said.replace("-", " ")) and not facts.page.mentions[year]
    counts = re.findall(r"\b(\d{10})(?:\d{3}){0,3}\b", facts.said)
    is_of_today = is_of_today or any(abs(int(count) - time.time()) < HOUR for count in counts)
    return Hypothesis(Claim.DOUBT, "it shows the day on which it was written") if is_of_today else None


@rule(block("pycon", ">>> print('fig')", "'fig'"), on="mismatch")
def other_quoting(facts: Facts) -> Hypothesis | None:
    """Each line that code prints is the one that the page shows, but for the quotes around it."""
    shown, real = ([row.strip() for row in text.split("\n") if row.strip()] for text in (facts.shown, facts.said))
    unquoted = [
        [re.sub(r"""^(['"])(.*)\1$""", r"\2", row).replace("\\'", "'") for row in rows] for rows in (shown, real)
    ]
    # A path may differ as it always may.
    is_a_path = len(shown) == 1 and shown != unquoted[0] and all("/" in rows[0] for rows in unquoted if rows)
    is_alike = is_a_path and not difference(Promise(unquoted[0][0].rstrip("/"), 0), facts.said.rstrip("/\n"), Style())
    is_same = facts.language and (unquoted[0] == unquoted[1] or is_alike) and not facts.is_directed
    return Hypothesis(Claim.DOUBT, "the author quotes text to set it off") if is_same else None

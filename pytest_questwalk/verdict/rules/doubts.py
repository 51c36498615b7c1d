"""Readings in which a page is right although its step went wrong. Each turns a fault into a doubt."""

import re

from pytest_questwalk.languages.base import Thing
from pytest_questwalk.languages.misspelling import near_miss
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.phrases import sentences
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.verdict import signs, wording
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, python, rule

FAR_LINES = 200
DOWNLOAD_LINES = 20
OWN_FILE = bash("touch notes.txt")
SHORT_OUTPUT = 6
MAX_SKETCH_DISTANCE = 5
MAX_REPEAT_DISTANCE = 20
MIN_FOREIGN_WORDS = 5
LACKS = ("no-file", "no-program", "no-module", "no-table", "no-repository", "denied")
WORD = re.compile(r"[^\W\d_]{2,}")
UNORDERED = re.compile(r"\{|(?:set|dict|Counter)\(")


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
    keeps = re.search(r"2>>? ?(?!/dev/null|&)\S|2>&1 *\||> ?(?!/dev/null)\S+ 2>&1|\|&|&> ?(?!/dev/null)\S", facts.bare)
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
    """The text above the block speaks of a bug or a mistake in it, or it stands under the heading "Exercises"."""
    is_a_task = wording.SETS_TASKS.found_in(facts.step.heading) and not facts.blames_a_library
    return Hypothesis(Claim.DOUBT, "the fault is the lesson") if facts.speaks_of_a_bug or is_a_task else None


@rule("An index past the end is a problem:", python("print([1][2])"), basis="guessed")
def meant_to_crash(facts: Facts) -> Hypothesis | None:
    """An example crashes over its own names and values, shows no result, and the text around it speaks of errors.

    A name that a library lacks, or a slip that is proved, stays a fault.
    """
    if not facts.language or facts.step.must_run or facts.missing or facts.blames_a_library:
        return None
    shows_a_result = facts.promise and not facts.promise.in_comment
    is_meant = not shows_a_result and facts.speaks_of_going_wrong
    return Hypothesis(Claim.DOUBT, "the example shows what goes wrong") if is_meant else None


@rule(python("def total(prices):", "    ...  # your code here"), python("print(total([1]) + 1)"), on="either")
def builds_on_a_sketch(facts: Facts) -> Hypothesis | None:
    """The example, or one whose names it uses, leaves code out."""
    if facts.elides_in_a_command:
        return Hypothesis(Claim.DOUBT, "it shows a command's form")
    if not (language := facts.language) or facts.missing or facts.blames_a_library:
        return None
    made_it = (event.text for event in facts.ancestors[:MAX_SKETCH_DISTANCE] if not event.calls)
    is_sketch = any(map(language.is_sketch, [facts.command.text, *made_it]))
    return Hypothesis(Claim.DOUBT, "it needs code that the page leaves out") if is_sketch else None


@rule("In zsh:", block("console", "$ echo *(/)"), basis="guessed", on="either")
def for_a_mac(facts: Facts) -> Hypothesis | None:
    """On a page with signs of a Mac, a command uses a short option, a glob or an escape that Linux takes otherwise."""
    return Hypothesis(Claim.DOUBT, "it is written for zsh or BSD's tools") if facts.may_be_for_a_mac else None


@rule(python("import os", "# export SHOP=figs", "print('SHOP' in os.environ)  # => True"), on="either")
def set_up_in_a_comment(facts: Facts) -> Hypothesis | None:
    """A comment in the example sets a variable at the shell, which the walk does not do."""
    sets = facts.language and re.search(r"(?m)^\s*(?:#|//) *\$? *(?:export |[A-Z_]+=\S+ )", facts.step.text)
    return Hypothesis(Claim.DOUBT, "it needs what its comment sets") if sets and not facts.blames_a_library else None


@rule(
    bash("touch shop.py"), "Add this to it:", python("def total():", "    return 1"), python("from shop import total")
)
def own_module_unfinished(facts: Facts) -> Hypothesis | None:
    """The page's own module lacks a name that a listing defines, which the reader may have put there."""
    sign = facts.sign("no-member")
    name = sign.subject.rpartition(".")[2] if sign and f"({HOME}/" in sign.line else ""
    is_saved = any(re.search(rf"\b(?:def|class) {re.escape(name)}\b", text) for text in facts.history.sources.values())
    is_shown = name and ((facts.page.defines(name) and not is_saved) or facts.page.mentions[f"{name}.py"])
    return Hypothesis(Claim.DOUBT, "the reader has added it by hand") if is_shown else None


@rule("With extglob on:", bash("ls @(a|b)"), basis="guessed", on="either")
def assumes_extglob(facts: Facts) -> Hypothesis | None:
    """An extended glob goes wrong on a page that speaks of extglob, which most desktops turn on."""
    return Hypothesis(Claim.DOUBT, "the reader's shell has extglob on") if facts.may_assume_extglob else None


@rule(block("console", '$ echo "found $(grep -c fig stock.txt || true)"', "found 2"), on="mismatch")
def complains_instead(facts: Facts) -> Hypothesis | None:
    """The wrong output holds a complaint of something missing, or comes from a test for a file that is not there."""
    shown = {sign.kind for sign in signs.read(facts.shown)}
    lacks = [sign for sign in signs.read(facts.said) if sign.kind in LACKS and sign.kind not in shown]
    is_mistyped = any(near_miss(basename(sign.subject), map(basename, facts.files)) for sign in lacks if sign.subject)
    tested = re.match(r"(?:test|\[\[?) -[a-z] ([\w./-]+)", facts.bare)
    is_lacking = (lacks and not is_mistyped) or (tested and Thing("file", tested[1]) not in facts.page.bound)
    return Hypothesis(Claim.DOUBT, "it works on something that the reader has") if is_lacking else None


@rule("On other systems:", block("pycon", ">>> 1 + 1", "3"), basis="guessed", on="mismatch")
def other_conditions(facts: Facts) -> Hypothesis | None:
    """The sentence before the block supposes other conditions, and no step brings them about."""
    supposes = wording.SUPPOSES.found_in(sentences(facts.told[1])[-1])
    is_shown_again = any(event.text == facts.command.text for event in facts.history.events[-MAX_REPEAT_DISTANCE:])
    is_self_contained = facts.language and all(event.line == facts.step.lines[0] for event in facts.ancestors)
    is_likely = is_shown_again or not is_self_contained or "on " in f"{supposes and supposes[0]}".lower()
    return Hypothesis(Claim.DOUBT, "it shows what happens under other conditions") if supposes and is_likely else None


@rule(OWN_FILE, "Your `prices.csv` has a line for each fruit.", bash("sort prices.csv"), basis="guessed")
def file_described(facts: Facts) -> Hypothesis | None:
    """No step makes a file, but the text before tells what it holds, or that it was saved."""
    name = basename(facts.lacks("file"))
    above = facts.page.prose_between(facts.step.lines[0] - DOWNLOAD_LINES, facts.step.lines[0])
    about = [each for each in sentences(above) if name and whole_word(name).search(each)]
    is_described = any(map(wording.DESCRIBES_A_FILE.found_in, about)) and not facts.history.binder(Thing("file", name))
    return Hypothesis(Claim.DOUBT, "the reader has the file, or makes it from the text") if is_described else None


@rule(bash("echo one", "echo two", "stocktotal 12 (3 new)"))
def pasted_text(facts: Facts) -> Hypothesis | None:
    """Bash cannot parse a line that has no prompt and starts with no program, or whose block has no label."""
    return Hypothesis(Claim.DOUBT, "the line is output or prose") if facts.may_be_pasted_text else None


@rule("# Changelog", python("print(int('one'))"), basis="guessed", on="either")
def describes_the_past(facts: Facts) -> Hypothesis | None:
    """A changelog, an upgrade guide, or a block that the text says to replace, shows code for another version."""
    is_past = facts.page.is_of_the_past(facts.step)
    return Hypothesis(Claim.DOUBT, "it is written for another version") if is_past and not facts.command.shell else None


@rule(block("console", "$ name=Ada", "Ada"), on="mismatch")
def prints_nothing(facts: Facts) -> Hypothesis | None:
    """The page shows output under an assignment, a listing, or a manual's loop over data, that prints none."""
    assigns = re.match(r"(?:(?:const|let|var) )?[\w.\[\]'\"]+ = ", facts.command.text)
    is_an_empty_loop = facts.command.text.startswith("for ") and not facts.is_lesson
    is_silent = not facts.calls if facts.command.shell else assigns or not facts.step.is_session or is_an_empty_loop
    return Hypothesis(Claim.DOUBT, "the text is not its output") if is_silent and not facts.said.strip() else None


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


@rule(bash("is_red() { [[ $1 == red ]]; }", "is_red blue"))
def silent_status(facts: Facts) -> Hypothesis | None:
    """A function, a search or an uncommon program says nothing and returns 1, which a learner would not even see."""
    is_quiet = facts.outcome.exit_code == 1 and not facts.said.strip()
    is_a_search = facts.programs == ["grep"] and not re.search(r" -\w*[qx]", facts.bare) and not facts.promise
    is_uncommon = is_a_search or not (EVERYDAY_PROGRAMS.issuperset(facts.programs) or facts.scripts)
    return Hypothesis(Claim.DOUBT, "the status is its answer") if is_quiet and is_uncommon else None


@rule(python("for name in {'b': 1, 'a': 2}:", "    print(name)"), block("output", "a", "b"), on="mismatch")
def other_order(facts: Facts) -> Hypothesis | None:
    """Code prints the lines, or the items of a set or a table, in another order, and nothing in it sorts them."""
    is_plain = facts.programs and EVERYDAY_PROGRAMS.issuperset(facts.programs) and "awk" not in facts.programs
    if is_plain or facts.is_directed or "sort" in facts.source:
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


@rule(python("import os", "os.environ.get('SHOP').upper()"))
def value_is_none(facts: Facts) -> Hypothesis | None:
    """Code finds `None` where it expects a value, as it does when a setting or an optional package is absent."""
    is_none = facts.language and not facts.step.whole and "'NoneType' object" in facts.complaint
    return Hypothesis(Claim.DOUBT, "a setting or an optional package gives the value") if is_none else None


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
    """Run again in a fresh interpreter, the example prints yet another output."""
    return Hypothesis(Claim.DOUBT, "it depends on chance, or on what other examples set up") if facts.varies else None


@rule(block("pycon", ">>> import os", ">>> os.getuid()", "501"), on="mismatch")
def authors_machine(facts: Facts) -> Hypothesis | None:
    """The code asks about the machine or the interpreter, or the page shows a path or a time zone of the author's."""
    zones = re.findall(r"\b(?:Africa|America|Asia|Australia|Europe)/\w+", facts.shown)
    code = re.sub(r"(?:^|\s)(?:#|//).*", "", facts.code_behind)
    asks = any(re.search(each.asks_the_machine, code) for each in facts.languages if each.asks_the_machine)
    is_windows = "\\" in facts.shown and re.sub(r"\\+", "/", facts.shown).strip() in facts.said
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

"""Readings in which a page is right although its command went wrong. Each turns a fault into a doubt."""

import re

from pytest_questwalk import languages
from pytest_questwalk.errors import nearest
from pytest_questwalk.languages.base import Thing, words
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS, is_real_program
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page.names import basename, is_file_name, whole_word
from pytest_questwalk.page.phrases import sentences
from pytest_questwalk.verdict import wording
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.names import INVENTED
from pytest_questwalk.verdict.plain_output import unboxed
from pytest_questwalk.verdict.rule import bash, block, python, rule

DOWNLOAD_LINES = 20
ALIKE = 0.55
WORK_ON_FILES = EVERYDAY_PROGRAMS - words("chown kill pkill ssh wait") | words(
    "bundle bzip2 cargo cc cmake column g++ gawk go install java javac join md5sum patch perl pnpm pytest rustc "
    "sha1sum sha512sum tsc uv xz yarn zcat"
)
OWN_FILE = bash("touch notes.txt")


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


@rule(OWN_FILE, bash("chown editor:staff notes.txt"))
def unseen_needs(facts: Facts) -> Hypothesis | None:
    """A tool that works on more than files, such as users, keys or devices, fails in its own words.

    The walk cannot see whether it had all that it needs. Nor can it for the project's own tool, outside a lesson.
    """
    tools, own = set(facts.programs) - WORK_ON_FILES, facts.machine.backend.subject
    is_in_its_manual = not facts.is_lesson and not facts.sign("no-member", "bad-call", "no-name")
    tools = {tool for tool in tools if (is_in_its_manual if tool in own else is_real_program(tool))}
    tools = {tool for tool in tools if not languages.by_interpreter(tool)}
    speaker = facts.complaint.removeprefix("bash: ").partition(":")[0]
    if not tools or (speaker in facts.programs and speaker not in tools) or facts.scripts or facts.missing:
        return None
    if facts.sign("bad-option", "bad-command", "syntax", "red-test") or facts.outcome.unknown_packages:
        return None
    return Hypothesis(Claim.DOUBT, f"{min(tools)} needs something of the reader's that the walk cannot see")


@rule(OWN_FILE, bash("node -e 'console.log(\"cannot find any tasks\"); process.exit(1)'"), basis="guessed")
def misses_something(facts: Facts) -> Hypothesis | None:
    """A program says in its own words that it cannot find something, and we cannot tell what."""
    in_words = re.search(r"(?i)(?:can.?t|cannot|could ?n.t|unable to) (?:find|locate)|\bno \S+ found", facts.complaint)
    says_so = (in_words and facts.command.shell) or re.search("No such file|unable to open database", facts.complaint)
    is_unnamed = says_so and not facts.missing and not facts.outcome.unknown_packages
    return Hypothesis(Claim.DOUBT, "it looks for a file that the page leaves to the reader") if is_unnamed else None


@rule(OWN_FILE, bash("find . -name '*.bak' | xargs rm"))
def nothing_found(facts: Facts) -> Hypothesis | None:
    """A command is given what a search finds, and the search finds nothing."""
    return Hypothesis(Claim.DOUBT, "the reader has files that it would find") if facts.is_fed_nothing else None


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


@rule(
    *(f"## {name}" for name in "ABCDE"),
    "Save this as `shop.py`:",
    python("print(1)"),
    bash("wc till.conf"),
    basis="guessed",
)
def file_in_a_manual(facts: Facts) -> Hypothesis | None:
    """A page that is no lesson names a file that nothing makes, and no command in that section has made any."""
    name = basename(facts.lacks("file"))
    if not name or facts.is_lesson or facts.near_file or facts.section_has_typed_files:
        return None
    return Hypothesis(Claim.DOUBT, f"{name} is the reader's", needs=name)


@rule(bash("[[ -v varname ]]"))
def sample_condition(facts: Facts) -> Hypothesis | None:
    """A condition is false, on a page that has made nothing which it could check."""
    is_a_test = facts.programs in (["["], ["[["]) and not facts.said.strip() and not facts.step.must_run
    is_invented = is_a_test and any(INVENTED.fullmatch(word.replace(" ", "_")) for word in facts.calls[0])
    is_about_nothing = is_a_test and not facts.ancestors and (is_invented or not facts.builds_its_world)
    return Hypothesis(Claim.DOUBT, "it only shows how to write the condition") if is_about_nothing else None


@rule(OWN_FILE, "Your `prices.csv` has a line for each fruit.", bash("sort prices.csv"), basis="guessed")
def file_described(facts: Facts) -> Hypothesis | None:
    """No step makes a file, but the text before tells what it holds, or that it was saved."""
    name = basename(facts.lacks("file"))
    above = facts.page.prose_between(facts.step.lines[0] - DOWNLOAD_LINES, facts.step.lines[0])
    about = [each for each in sentences(above) if name and whole_word(name).search(each)]
    is_described = any(map(wording.DESCRIBES_A_FILE.found_in, about)) and not facts.history.binder(Thing("file", name))
    return Hypothesis(Claim.DOUBT, "the reader has the file, or makes it from the text") if is_described else None


@rule(bash("is_red() { [[ $1 == red ]]; }", "is_red blue"))
def silent_status(facts: Facts) -> Hypothesis | None:
    """A function, a search or an uncommon program says nothing and returns 1, which a learner would not even see."""
    is_quiet = facts.outcome.exit_code == 1 and not facts.said.strip()
    is_a_search = facts.programs == ["grep"] and not re.search(r" -\w*[qx]", facts.bare) and not facts.promise
    is_uncommon = is_a_search or not (EVERYDAY_PROGRAMS.issuperset(facts.programs) or facts.scripts)
    return Hypothesis(Claim.DOUBT, "the status is its answer") if is_quiet and is_uncommon else None


@rule("## One", bash("mkdir out"), "## Two", bash("mkdir out"), basis="guessed")
def made_twice(facts: Facts) -> Hypothesis | None:
    """What the command makes is there already, from another example of the page."""
    sign = facts.sign("exists")
    before = (event for event in facts.history.events if event.line != facts.step.lines[0] and event.result == "done")
    if sign and any(basename(sign.subject) in event.text for event in before):
        return Hypothesis(Claim.DOUBT, "it is another way to do what an earlier example did, or starts afresh")
    return None


@rule(OWN_FILE, bash("node -e 'require(\"fs\").existsSync(process.argv[1]).isFile()' views/base.html"))
def operand_absent(facts: Facts) -> Hypothesis | None:
    """A script or an uncommon program fails in its own way, and one of the files that it is given is not there."""
    is_common = EVERYDAY_PROGRAMS.issuperset(facts.programs) and not facts.runs_own_code
    if is_common or facts.missing or facts.sign("bad-option", "bad-command", "syntax"):
        return None
    named = (word for call in facts.calls for word in call[1:] if "." in word and is_file_name(word.replace(" ", "_")))
    unmade = (word for word in named if Thing("file", basename(word)) not in facts.effects.gives - facts.needs)
    absent = next((word for word in unmade if facts.absolute(word) not in facts.files), None)
    return Hypothesis(Claim.DOUBT, f"it works on the reader's {absent}", needs=absent) if absent else None


@rule(OWN_FILE, block("console", "$ seq one", "seq: cannot count that far"))
def other_error_shown(facts: Facts) -> Hypothesis | None:
    """The page shows the program complaining, though of something else."""
    if not facts.command.shell or facts.missing:
        return None
    speaker = re.match(r"(?:[a-z][\w-]*|Error): ", facts.complaint)
    is_shown = speaker and speaker[0] != "bash: " and f"\n{speaker[0]}" in f"\n{unboxed(facts.shown)}"
    is_shown = is_shown or all("Traceback (most recent" in text for text in (facts.shown, facts.said))
    return Hypothesis(Claim.DOUBT, "it is meant to fail, and only the message differs") if is_shown else None


@rule(OWN_FILE, block("console", "$ wc -l prices.csv", "12 prices.csv"))
def authors_file(facts: Facts) -> Hypothesis | None:
    """No step makes a file, but the page shows what came of using it, so its author had one."""
    name = basename(facts.lacks("file"))
    is_shown = name and facts.command.shell and facts.shown.strip() and Thing("file", name) not in facts.page.bound
    if not is_shown or facts.block_has_made_files or nearest(name, facts.made_neighbours, 1, ALIKE):
        return None
    return Hypothesis(Claim.DOUBT, "it shows the author at work on their own file")


@rule(" ".join(["Diese Seite ist auf Deutsch geschrieben."] * 6), OWN_FILE, bash("sort preise.csv"), basis="guessed")
def unread_prose(facts: Facts) -> Hypothesis | None:
    """The page is not in English, so we cannot tell whether it asks the reader for a file, or announces a crash."""
    may_be_told = facts.lacks("file") or (facts.sign("crash") and not facts.missing and not facts.blames_a_library)
    is_unread = may_be_told and not facts.page.is_in_english
    return Hypothesis(Claim.DOUBT, "the text explains it") if is_unread else None

"""Code that is mistyped in a way that has one reading."""

import re
from collections.abc import Iterator

from pytest_questwalk.languages import READING_RULES
from pytest_questwalk.repair.failed_step import FailedStep, Proposal

HERE_DOCUMENT = re.compile(r"""(?<!<)<<(-?) *["']?([A-Za-z_]\w*)["']?""")
TYPOGRAPHIC = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u200b": None})
TYPOGRAPHY = re.compile(
    r"""(?P<kept>"[^"]*+"|'[^']*+'|#.*)|(?<=\s)(?P<dash>[–—−]-?)(?=(?P<option>[A-Za-z]+))"""
    r"|(?<!\w)’|’(?!\w)|[“”‘\u00a0\u200b]"
)


def readers_correction(failed: FailedStep) -> Iterator[Proposal]:
    """A language's reader names what should stand on the line."""
    if failed.step.instead and failed.step.decided_by in READING_RULES:
        text = failed.edited({failed.line: failed[failed.line].replace(*failed.step.instead, 1)})
        yield Proposal(text, failed.step.reason)


def typography(failed: FailedStep) -> Iterator[Proposal]:
    """What a word processor does to quotes, dashes and spaces. Text in straight quotes is meant as it stands."""

    def plain(found: re.Match[str]) -> str:
        if found["dash"]:
            return "-" if len(found["option"]) == 1 or found["option"] in ("la", "al", "lh", "rf", "am") else "--"
        return found[0] if found["kept"] else found[0].translate(TYPOGRAPHIC)

    lines = failed.at_fault if failed.command and "<<" not in failed.typed else [failed.line]
    changes = {number: TYPOGRAPHY.sub(plain, failed[number]) for number in lines}
    yield Proposal(failed.edited(changes), "typographic quotes, dashes and spaces are not those of code")


def here_document_end(failed: FailedStep) -> Iterator[Proposal]:
    """The shell sees the closing word only on a line of its own, with no indent and nothing after it."""
    margin, word, tabs_allowed = failed.margin, "", False
    changes: dict[int, str] = {}
    for number in failed.body:
        line = failed[number][len(margin) :]
        if not word:
            tabs, word = opening.groups() if (opening := HERE_DOCUMENT.search(line)) else ("", "")
            tabs_allowed = bool(tabs)
        elif closing := re.fullmatch(rf"(.*[^\w\s<'\"]|)\s*+{word}\s*+", line):
            if (line.lstrip("\t") if tabs_allowed else line) != word:
                changes[number] = f"{margin}{closing[1]}\n" * bool(closing[1]) + margin + word
            word = ""
    yield Proposal(failed.edited(changes), "a here-document's closing word must stand alone on its line")


def space_after_backslash(failed: FailedStep) -> Iterator[Proposal]:
    lines = range(max(failed.line - 1, failed.body.start), failed.at_fault.stop)
    yield Proposal(failed.substituted(r"(?<= \\)[ \t]+$", "", lines), "a space after `\\` ends the command there")


def spaced_assignment(failed: FailedStep) -> Iterator[Proposal]:
    spaced = re.fullmatch(r"""((?:export )?[A-Za-z_]\w*)(?: += *|= +)("[^"]*"|'[^']*'|\$\(.*\)|\S+)""", failed.typed)
    if spaced and failed.command:
        yield Proposal(failed.retyped(failed.command, f"{spaced[1]}={spaced[2]}"), "`=` takes no spaces around it")


def cramped_test(failed: FailedStep) -> Iterator[Proposal]:
    if failed.says(r"\[: missing|\[\S+: command not found"):
        test = r"((?:^|\b(?:if|elif|while|until)\b|&&|\|\|)\s*+\[\[?) *+([^\[\]]*?) *+(\]\]?)"
        yield Proposal(failed.substituted(test, r"\1 \2 \3"), "the brackets of a test need spaces inside them")


def missing_semicolon(failed: FailedStep) -> Iterator[Proposal]:
    if failed.step.decided_by == "shell-syntax":
        opening = r"^(\s*(?:(?:el)?if|while|until|for) .*[^;&\s]) +(then|do)$"
        yield Proposal(failed.substituted(opening, r"\1; \2"), "`then` and `do` need a `;` before them")


def print_statement(failed: FailedStep) -> Iterator[Proposal]:
    if failed.step.decided_by == "python-2":
        statement = r"^(\s*print) +([^(>#][^#]*[^,\\\s#])$"
        yield Proposal(
            failed.substituted(statement, r"\1(\2)", failed.holder.body), "`print` is a function in Python 3"
        )

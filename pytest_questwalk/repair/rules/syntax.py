"""Code that is mistyped in a way that has one reading."""

import re
from collections.abc import Iterator

from pytest_questwalk.languages import READING_RULES
from pytest_questwalk.repair.failed_step import FailedStep, Proposal

HERE_DOCUMENT = re.compile(r"""(?<!<)<<(-?) *["']?([A-Za-z_]\w*)["']?""")
DASH = re.compile(r"""(?P<kept>"[^"]*+"|'[^']*+'|#.*)|(?<=\s)[–—−]-?(?=(?P<option>[A-Za-z]++))""")
COMMON_SHORT_OPTIONS = ("la", "al", "lh", "rf", "am")


def readers_correction(failed: FailedStep) -> Iterator[Proposal]:
    """A language's reader names what should stand on the line."""
    if failed.step.instead and failed.step.decided_by in READING_RULES:
        text = failed.edited({failed.line: failed[failed.line].replace(*failed.step.instead, 1)})
        yield Proposal(text, failed.step.reason)


def typographic_dash(failed: FailedStep) -> Iterator[Proposal]:
    """A word processor makes it of one hyphen or of two. Text in quotes is meant as it stands."""

    def plain(found: re.Match[str]) -> str:
        return found["kept"] or ("-" if len(found["option"]) == 1 or found["option"] in COMMON_SHORT_OPTIONS else "--")

    text = failed.edited({failed.line: DASH.sub(plain, failed[failed.line])})
    yield Proposal(text, "an option starts with a plain hyphen")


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


def cramped_test(failed: FailedStep) -> Iterator[Proposal]:
    if failed.says(r"\[: missing|\[\S+: command not found"):
        test = r"((?:^|\b(?:if|elif|while|until)\b|&&|\|\|)\s*+\[\[?) *+([^\[\]]*?) *+(\]\]?)"
        yield Proposal(failed.substituted(test, r"\1 \2 \3"), "the brackets of a test need spaces inside them")


def missing_semicolon(failed: FailedStep) -> Iterator[Proposal]:
    opening = r"^(\s*(?:(?:el)?if|while|until|for) .*[^;&\s]) +(then|do)$"
    yield Proposal(failed.substituted(opening, r"\1; \2"), "`then` and `do` need a `;` before them")


def print_statement(failed: FailedStep) -> Iterator[Proposal]:
    if failed.step.decided_by == "python-2":
        statement = r"^(\s*print) +([^(>#][^#]*[^,\\\s#])$"
        yield Proposal(
            failed.substituted(statement, r"\1(\2)", failed.holder.body), "`print` is a function in Python 3"
        )

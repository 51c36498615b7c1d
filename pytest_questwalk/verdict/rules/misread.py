"""Readings in which a text is not meant for bash as it stands. Each turns even invalid text into a doubt."""

import re

from pytest_questwalk import languages
from pytest_questwalk.languages.base import MARKED_AS_WRONG
from pytest_questwalk.languages.programs import is_real_program
from pytest_questwalk.page.names import basename
from pytest_questwalk.verdict import wording
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, rule

CALL_WITH_BRACKETS = [each for each in languages.ALL if each.name in ("python", "javascript")]


@rule(bash("echo one", "echo two", "stocktotal 12 (3 new)"), basis="guessed")
def pasted_text(facts: Facts) -> Hypothesis | None:
    """Bash cannot parse a line that has no prompt, and may be no command; or a lone word has no label."""
    if facts.step.rule == "unlabelled-commands" and facts.command.text.isidentifier():
        return Hypothesis(Claim.MISREAD, "the word is output or prose")
    is_open = facts.outcome.ending == "unfinished"
    if facts.step.rule not in ("shell", "unlabelled-commands") or not (is_open or "unexpected token" in facts.said):
        return None
    first = facts.command.text.split()[0]
    is_grammar = re.fullmatch(r"[\w-]+(?:=.*|\(\)\{?)|\(.*|\{|for|while|until|if|case|function", first)
    is_command = is_real_program(first) and " (" not in facts.bare  # brackets may hold a remark
    is_shell = (is_grammar or is_command) and (is_open or facts.step.rule == "shell")
    return None if is_shell else Hypothesis(Claim.MISREAD, "the line is output or prose")


@rule(bash("let map = new Map();"))
def other_language(facts: Facts) -> Hypothesis | None:
    """Bash cannot parse a call that is valid Python or JavaScript."""
    has_a_call = "unexpected token" in facts.said and re.search(r"\w\(", facts.bare)
    code = facts.step.text if facts.step.rule == "shell" else facts.command.text
    is_other = has_a_call and any(each.can_try(code) for each in CALL_WITH_BRACKETS)
    return Hypothesis(Claim.MISREAD, "it is in another language") if is_other else None


@rule("In zsh:", block("console", "$ echo *(/)"), basis="guessed", on="either")
def for_a_mac(facts: Facts) -> Hypothesis | None:
    """On a page with signs of a Mac, a command uses a short option, a glob or an escape that Linux takes otherwise."""
    option = facts.sign("bad-option")
    is_bsd = option and len(option.subject.lstrip("-")) == 1 and "git" not in facts.programs
    is_zsh = facts.outcome.ending == "syntax" and re.search(r"\*[\w.]*\(|\$\{\(", facts.bare)
    is_zsh = is_zsh or (facts.sign("syntax", "bad-option") and re.search(r"(?i)\bz-?sh", facts.paragraph_above))
    prints_otherwise = facts.mismatch and re.search(r"echo .*\\", facts.command.text)
    is_for_a_mac = (is_bsd or is_zsh or prints_otherwise) and wording.OF_A_MAC.anywhere_in(facts.page.plan.source)
    return Hypothesis(Claim.MISREAD, "it is written for zsh or BSD's tools") if is_for_a_mac else None


@rule("With extglob on:", bash("ls @(a|b)"), basis="guessed", on="either")
def assumes_extglob(facts: Facts) -> Hypothesis | None:
    """An extended glob goes wrong on a page that speaks of extglob, which most desktops turn on."""
    went_wrong = facts.outcome.ending == "syntax" or (facts.command.shell and facts.mismatch)
    assumes = went_wrong and re.search(r"[?*+@!]\(", facts.command.text) and "extglob" in facts.page.plan.source
    return Hypothesis(Claim.MISREAD, "the reader's shell has extglob on") if assumes else None


@rule(bash("echo a | awk '{ ... }'"))
def elided_command(facts: Facts) -> Hypothesis | None:
    """A command that does not parse has an ellipsis in it."""
    elides = facts.command.shell and facts.sign("syntax") and re.search(r"""[ '"]\.\.\.[ '"]""", facts.command.text)
    return Hypothesis(Claim.MISREAD, "it shows a command's form") if elides else None


@rule(bash("cd shop \\", "> || mkdir shop"))
def pasted_prompts(facts: Facts) -> Hypothesis | None:
    """Bash refuses a command whose further lines start with its own `>` prompt."""
    is_refused = facts.outcome.ending in ("syntax", "unfinished")
    has_prompts = is_refused and re.match(r".*(?:(?:\\|<<.*)\n> |\n> (?:do|then)\b)", facts.command.text)
    return Hypothesis(Claim.MISREAD, "the > is the shell's prompt") if has_prompts else None


@rule("## Common mistakes", bash("[ grep -q fig stock.txt ]"), basis="guessed")
def wrong_on_purpose(facts: Facts) -> Hypothesis | None:
    """The block stands under a heading that collects mistakes, or bash refuses one that is said not to work."""
    is_marked = facts.command.shell and MARKED_AS_WRONG.search(f"# {facts.command.shell.remark[:300]}")
    is_announced = (facts.step.may_fail or is_marked) and facts.outcome.ending == "syntax"
    is_meant = is_announced or (facts.step.amid_mistakes and not facts.blames_a_library)
    return Hypothesis(Claim.MISREAD, "it shows a mistake") if is_meant else None


@rule(bash("area=$(( $1 * $2 ))"))
def takes_arguments(facts: Facts) -> Hypothesis | None:
    """A line uses a script's arguments, which a terminal does not have, or ends the script with `exec`."""
    if facts.outcome.ending == "died" and facts.bare.startswith("exec "):
        return Hypothesis(Claim.MISREAD, "it is a line from a script")
    is_a_line = facts.command.shell and re.search(r"\$\{?[1-9]", re.sub(r"'[^']*'", "", facts.command.text))
    is_without = is_a_line and "set --" not in facts.page.code and not facts.lacks("program")
    is_without = is_without and not {"awk", "gawk", "perl", "sed"}.intersection(facts.programs)  # `$1` may be theirs
    return Hypothesis(Claim.MISREAD, "it is a line from a script") if is_without else None


@rule(
    block('python title="limits.py"', "if True:", "    # your limits"),
    bash("python3 -c 'import limits'"),
)
def listing_is_a_sketch(facts: Facts) -> Hypothesis | None:
    """The error lies in a file that the step does not name, whose listing leaves out code or its imports.

    So it is with a file that the page includes in several parts, whoever names it.
    """
    name = facts.faulty_source
    language = languages.by_file(name)
    if not language or not facts.sign("syntax", "no-name"):
        return None
    included = [(step.path or "", step.origin.file) for step in facts.page.plan.steps if step.origin]
    file = next((file for path, file in included if basename(path) == name), "")
    if file and sum(each == file for _, each in included) > 1:
        return Hypothesis(Claim.MISREAD, f"the page shows {name} in parts")
    if name in facts.scripts:
        return None
    code = facts.history.sources[name]
    lacks_a_body = re.search(r":\n +#.*+\n*+(?:\Z|\S)", code)
    is_sketch = lacks_a_body or language.is_sketch(code) or (facts.sign("no-name") and not language.imports(code))
    return Hypothesis(Claim.MISREAD, f"the listing of {name} is only a part of it") if is_sketch else None

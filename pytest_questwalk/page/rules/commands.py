"""Rules for the single commands of a shell block. Each may mark the command; the first that does decides."""

import re
from collections.abc import Callable

from pytest_questwalk.languages.shell_syntax import Statement, unwrapped
from pytest_questwalk.page import pasted, vocabulary
from pytest_questwalk.page.blocks import Page, rule_name
from pytest_questwalk.page.names import basename, files_in_prose, is_file_name, names_in
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.page.rules import failures, systems
from pytest_questwalk.page.steps import HandWork, PlannedCommand, Promise

BLANK = pattern(
    r"(?<![<\w])<[A-Za-z@][\w .,:/|@{}’-]{0,80}+(?<![ /-])>|(?<=\w)<[A-Za-z][\w-]{0,80}+>"
    r"|\{\{ ?[a-z][\w. |]{0,80}+\}\}|(?<!\S)(?:\.\.\.|…|[A-Za-z]++\([sS]\))(?!\S)"
)
BRACKETED = pattern(
    r"(?<=\s)\[[A-Za-z][a-z]++(?:[ _-][a-z]++){0,9}+\](?!\S)|(?<=[\s/:=])\[[A-Za-z][a-z]++(?: [A-Za-z']++){1,9}+\]"
)
OPTIONAL_PART = pattern(
    r"(?<=\s)\[(?:--?[a-zA-Z]|<\w|(?i:options?|flags|args|arguments)\]|[A-Z_]{3,}+\]|[\w-]*+ ?\.\.\.\]|[\w-]++\]\.\.\.)"
    r"|(?<=\s)\[[\w-]++(?:\|[\w-]++)++\](?!\S)"
)
EITHER_OPTION = pattern(r" -\w[/|]--\w")
LEFT_OUT = pattern(r"^[ \t]*+(?:\.\.\.|…|···)$", re.MULTILINE)
OPENING = pattern(r"(?:for|while|until|if|case) .*[^\\]|[\w-]++ ?\(\) ?\{[ \t]*+(?:#.*)?")
DATA = pattern(r"""[\[{](?:\s*+[\[{])?\s*+"[^"\n]*+"\s*+[:,\]]|\[\{?$|\[[^\s\[\]]++(?:, .*)?\]$|-?[\d.]++,?$""")
LOGGED = pattern(r"[\w-]++ > [A-Z][a-z]++ [a-z]")
"""A tool's name, and then a sentence of its own."""
COMPOUNDS = ("for ", "while ", "until ", "if ", "case ", "select ")
METAVARIABLE = pattern(r"[A-Z][A-Z_-]{3,}+\d?")
HISTORY_SHORTCUT = pattern(r"![!$:?\w-]|\^\w|sudo !!")
KEY = pattern(r"<(?:tab|enter|return|esc|ctrl[+-]\w)>|\[tab\]", re.IGNORECASE)
POWERSHELL_COMMAND = pattern(r"[A-Z][a-z]++-[A-Z]\w++")
USES_BRACKETS = frozenset({"[", "[[", "tr", "grep", "echo", "sed", "case"})
PROGRAM_NAME = pattern(r"[a-z_.~/$\[:][\w.~/${}+:@\[\]*-]*+(?<!\w:)|[A-Z]\w*[./_]\S*+|\$.*|[A-Z][a-z]*script|R", re.A)
EXERCISE_BLANK = pattern(r"(?<!\S)(?:_{3,}+|\?{3,}+)(?!\S)")
ASKS_FOR_ANSWER = Phrase(r"(?:answer|solution|code|command)s? here", r"^\s*\?{3,}")
HAND_EDIT = Phrase(
    r"^\W*(?:\d\W+)?(?:(?:now|then|next|and) )?(?:edit|modify|resolve|fix|paste|work on)",
    r"(?:make|do) (?:\w+ ){0,2}(?:changes?|edits?|work)",
    r"^\W*open .{1,80} (?:and|editor)",
    r"by hand|manually",
    r"^\(?\.\.\.",
)
CHANGES_A_FILE = Phrase(r"^\W*(?:add|link|change|update|write|create|put|insert|remove|replace)")
NO_SHELL = frozenset({"not-a-command", "usage", "key-press", "blank-to-fill", "opening-line"})
"""The rules for text that a shell could not read."""


def other_systems_program(command: PlannedCommand, shell: Statement) -> None:
    """A program, a path or a remark of another system."""
    program = next(iter(shell.programs), "")
    if program in vocabulary.OTHER_SYSTEM_PROGRAMS or program in vocabulary.OTHER_LINUX_PROGRAMS:
        command.skip = f"{program} is for another system"
    elif POWERSHELL_COMMAND.fullmatch(program) or shell.text.startswith("$env:"):
        command.skip = "a PowerShell command"
    elif "\\" in shell.text and re.search(r"[\w.]\\[A-Za-z]{3,}+\\\w|\b[A-Z]:\\\w", shell.bare):
        command.skip = "a Windows path"
    elif "\n" not in shell.remark and (system := systems.addressed_system(shell.remark)):
        instead = re.search(r"[:`]|\b(?:^or|use|run|instead|add|omit|drop)\b", shell.remark)
        command.skip = "" if instead else f"for {system}"


def blank_to_fill(command: PlannedCommand, shell: Statement) -> None:
    """The gap that an exercise leaves for the answer."""
    if EXERCISE_BLANK.search(shell.bare) or ASKS_FOR_ANSWER.found_in(shell.remark.partition("\n")[0]):
        command.skip = "an exercise's blank"


def opening_line(command: PlannedCommand, shell: Statement) -> None:
    """The first line of a loop or a condition, shown without its body."""
    if not shell.complete and all(map(OPENING.fullmatch, filter(str.strip, shell.text.split("\n")))):
        command.skip = "only the first line of a compound command"


def usage(command: PlannedCommand, shell: Statement) -> None:
    """A synopsis, with its optional parts in brackets or its body left out or named in capitals."""
    has_parts = _has_idle_brackets(shell) and OPTIONAL_PART.search(shell.bare)
    names_a_part = shell.bare.startswith(COMPOUNDS) and any(METAVARIABLE.fullmatch(name) for name in shell.programs)
    has_parts = has_parts or EITHER_OPTION.search(shell.bare)
    if has_parts or names_a_part or LEFT_OUT.search(shell.bare) or "]..." in shell.bare:
        command.skip = "shows a command's form"


def key_press(command: PlannedCommand, shell: Statement) -> None:
    """A line that shows what a key does, such as `git ch<TAB>`."""
    if KEY.search(shell.bare):
        command.skip = "shows what a key does"


def placeholder(command: PlannedCommand, shell: Statement) -> None:
    """Only blanks that the shell would misread. Names like `your-file` are tried."""
    text = shell.bare if shell.complete else shell.text  # an apostrophe in the blank opens a quote
    if blank := BLANK.search(shell.bare) or (_has_idle_brackets(shell) and BRACKETED.search(text)):
        command.needs, command.stuck = blank[0], f"{blank[0]} is for the reader to fill in"


def editor(command: PlannedCommand, shell: Statement) -> None:
    """An editor, in which only a person can work."""
    call = unwrapped(shell.calls[0]) if len(shell.calls) == 1 else []
    if not call or call[0] not in vocabulary.EDITORS or any(word.startswith("--") for word in call):
        return
    files = [word for word in call[1:] if not word.startswith(("-", "+"))]
    if files and files[-1] != "." and not files[-1].endswith("/"):
        command.stuck, command.needs = f"a hand edit of {files[-1]}", files[-1]
    else:
        command.skip = "opens an editor"


def desktop_program(command: PlannedCommand, shell: Statement) -> None:
    """A program that opens a window."""
    if len(shell.calls) == 1 and shell.calls[0][0] in vocabulary.DESKTOP_PROGRAMS:
        command.skip = "opens a desktop program"


def needs_a_person(command: PlannedCommand, shell: Statement) -> None:
    """A shortcut into the reader's history, or a command that opens an editor."""
    call = unwrapped(shell.calls[0]) if shell.calls else []
    rebases = call[:2] == ["git", "rebase"] and ("-i" in call or "--interactive" in call)
    if HISTORY_SHORTCUT.match(shell.bare) or " !$" in shell.bare:
        command.skip = "a shortcut into the reader's own history"
    elif rebases or call[:2] == ["crontab", "-e"] or call == ["visudo"]:
        command.stuck = "a hand edit in the editor that it opens"


def endless(command: PlannedCommand, shell: Statement) -> None:
    """It runs until Ctrl-C."""
    loops = shell.bare.startswith(("while true", "while :")) and not re.search(r"\b(?:break|exit|return)\b", shell.bare)
    follows = (len(shell.calls) == 1 and shell.calls[0][0] == "yes") or any(map(_follows, shell.plain_calls))
    command.endless |= bool(follows or loops) and not shell.bare.endswith("&")


RULES: tuple[Callable[[PlannedCommand, Statement], None], ...] = (
    other_systems_program,
    blank_to_fill,
    opening_line,
    usage,
    key_press,
    placeholder,
    editor,
    desktop_program,
    needs_a_person,
    endless,
)


def mark(commands: list[PlannedCommand], page: Page, *, prompted: bool) -> None:
    """After a prompt, any text is a command."""
    in_output = False
    for index, (command, passed_over) in enumerate(zip(commands, systems.passed_over(commands), strict=True)):
        if not (shell := command.shell):
            continue
        command.hand_work = _hand_work(command.line, shell) if shell.comments else None
        follows_on = in_output and not shell.comments and not systems.is_set_off(commands, index)
        in_output = not prompted and _is_no_command(shell, page, follows_on)
        if passed_over:
            command.rule, command.skip = "comment-not-taken", passed_over
        elif in_output or shell.text.lower() == "or":
            command.rule, command.skip = "not-a-command", "not a command"
        else:
            _apply_rules(command, shell)
        following = commands[index + 1] if index + 1 < len(commands) else None
        shows_success = following and following.promise and following.promise.text.strip() == "0"
        after = following.shell if following and not shows_success else None
        command.may_fail = failures.is_stated_in_comments(shell, after)
        if command.promise:
            note_shown_file(command, command.promise)


def note_shown_file(command: PlannedCommand, promise: Promise) -> None:
    match command.shell:
        case Statement(calls=[["cat", path]], redirected=[]) if not re.search(r"^[-/]|[*?$]", path):
            whole = not re.search(r"(?m)^\W{0,9}(?:\.\.\.|…)|^cat: ", promise.text)
            command.shows_file = path if whole else ""


def _apply_rules(command: PlannedCommand, shell: Statement) -> None:
    for rule in RULES:
        rule(command, shell)
        if command.skip or command.stuck or (command.endless and rule is endless):
            command.rule = rule_name(rule)
            return


def _has_idle_brackets(shell: Statement) -> bool:
    return "[" in shell.bare and USES_BRACKETS.isdisjoint(shell.programs)


def _follows(call: list[str]) -> bool:
    if {"tail", "journalctl", "logs"}.intersection(call[:3]):
        return any(re.fullmatch(r"-\w{0,9}[fF]|--follow", word) for word in call)
    return call[:1] == ["watch"] or (call[:1] == ["ping"] and not any(word.startswith("-c") for word in call))


def _is_no_command(shell: Statement, page: Page, after_output: bool) -> bool:
    """Output, prose or a file's lines among the commands. What is a slip away from a command is tried."""
    first, second, *rest = [*shell.text.split(None, 5), "", ""]
    if first.endswith(":") and re.fullmatch(r"[a-z]++\([\w ./,-]++\)!?:", first):  # a commit message
        return True
    goes_on = after_output and not shell.assigned and (first[0] in '"]}{(' or second == "=")
    if goes_on or DATA.match(shell.text) or LOGGED.match(shell.text):
        return True
    if second == "=" and rest[0] in vocabulary.KNOWN_TOOLS and first not in page.variables:  # what a name is short for
        return True
    if not shell.calls or first != shell.calls[0][0] or first in vocabulary.KNOWN_TOOLS:
        return False
    if second == "=":
        return first not in page.variables and not first.endswith("]") and not rest[0].startswith("(")
    if PROGRAM_NAME.fullmatch(first):
        is_listed = not second and "/" not in first and is_file_name(first) and not _is_script(first, page)
        return after_output or is_listed
    if POWERSHELL_COMMAND.fullmatch(first) or "\\" in first or first.startswith(("!", "^")):
        return False
    return after_output or not pasted.is_slip(shell.text)


def _is_script(name: str, page: Page) -> bool:
    """One that the page has saved, and perhaps forgets the `./` of."""
    return name in page.saved and (name.endswith(".sh") or page.saved[name].content.startswith("#!"))


def _hand_work(line: int, shell: Statement) -> HandWork | None:
    """A comment like "edit the file" asks for work only if the command under it does not do that work."""
    asks = next(
        (text for text in shell.comments[-5:] if HAND_EDIT.found_in(text) or _changes_a_file(text, shell)), None
    )
    if not asks or (asks == shell.comments[-1] and (shell.redirected or "sed" in shell.programs)):
        return None
    return HandWork(
        line - 1, f"a comment asks for a hand edit: “{asks[:60]}”", names_in(" ".join(shell.comments)), True
    )


def _changes_a_file(comment: str, shell: Statement) -> bool:
    named = files_in_prose(comment[:200]) if CHANGES_A_FILE.found_in(comment) else []
    return any(basename(path) not in shell.text for path in named)

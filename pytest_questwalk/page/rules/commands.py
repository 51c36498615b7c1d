"""Rules for the single commands of a shell block. Each may mark the command; the first that does decides."""

import re
from collections.abc import Callable

from pytest_questwalk.languages.shell_syntax import Statement, unwrapped
from pytest_questwalk.page import vocabulary
from pytest_questwalk.page.blocks import rule_name
from pytest_questwalk.page.names import basename, files_in_prose, names_in
from pytest_questwalk.page.rules import systems
from pytest_questwalk.page.steps import HandWork, PlannedCommand

BLANK = re.compile(
    r"(?<![<\w])<[A-Za-z@][\w .:/|@-]*(?<![ /-])>|\w<[A-Za-z][\w-]*>|\{\{ ?[a-z][\w. |]*\}\}|(?<!\S)(?:\.\.\.|…)(?!\S)"
)
BRACKETED = re.compile(r"(?<=\s)\[[A-Za-z][a-z]+(?:[ _-][a-z]+)*(?:\.\.\.)?\](?!\S)")
PROGRAM_NAME = re.compile(
    r"[a-z_.~/$\[:][\w.~/${}+:@\[\]*-]*(?<!\w:)|[A-Z]\w*[./_]\S*|\$.*|[A-Z][a-z]*script|R", re.ASCII
)
ANNOUNCES_FAILURE = re.compile(
    r"\b(?:(?:should|will|would|must|to|'ll|it|this|that|which) "
    r"(?:(?:also|now|then|still|always|just|\w+ly|command|one|line|step|call|script|test|time|merge) )?"
    r"(?:fails?|errors?|refuses?|breaks?|complains?|crash(?:es)?|conflicts?|be (?:refused|rejected|blocked|denied))"
    r"|(?:get|gets|see|gives?|throws?|raises?|prints?|produces?|causes?|expect|with|reports?|returns?|triggers?)"
    r" an? (?:\w+ ){0,2}(?:\w*error|conflict|failure|exception)"
    r"|red(?:,| as| first)|on purpose|(?:deliberate|intentional)(?:ly| (?:error|mistake|typo|bug|fail|conflict)\w*)"
    r"|(?:won['’]t|will not|does not|doesn['’]t) work|exits? (?:with )?(?:code |status )?(?:[1-9]|non-?zero))\b",
    re.IGNORECASE,
)
REMARKS_FAILURE = re.compile(
    r"(?:^|[-—→>(:] ?)(?:error|fatal|fail(?:s|ed|ure)?|conflict|refused|rejected|❌|✗|false|no (?:match|output))"
    r"(?!\w| handl)|permission denied|not found|no such file",
    re.IGNORECASE | re.MULTILINE,
)
HAND_EDIT = re.compile(
    r"^\W*(?:\d\W+)?(?:(?:now|then|next|and) )?(?:edit|modify|resolve|fix|paste"
    r"|(?:make|do) (?:\w+ ){0,2}(?:changes?|edits?|work)"
    r"|open\b.*\b(?:and|editor)|work on|\w+ (?:it |them )?(?:by hand|manually))\b|^\(?\.\.\.",
    re.IGNORECASE,
)


def not_a_command(command: PlannedCommand, shell: Statement) -> None:
    """Output, prose or a file's lines among the commands."""
    first = next(iter(shell.text.split(None, 1)), "")
    if re.fullmatch(r"[a-z]+\([\w ./,-]+\)!?:", first):
        command.skip = "a commit message"
    if not shell.calls or first != shell.calls[0][0] or first in vocabulary.KNOWN_TOOLS:
        return
    if re.fullmatch(r"[A-Z][a-z]+-[A-Z]\w+", first):
        command.skip = "a PowerShell command"
    elif not PROGRAM_NAME.fullmatch(first) and first.lower() not in vocabulary.COMMON_PROGRAMS - {"for", "set", "file"}:
        command.skip = "not a command"


def other_systems_program(command: PlannedCommand, shell: Statement) -> None:
    program = next(iter(shell.programs), "")
    if program in vocabulary.OTHER_SYSTEM_PROGRAMS or program in vocabulary.OTHER_LINUX_PROGRAMS:
        command.skip = f"{program} is for another system"
    elif "\\" in shell.text and re.search(r"^[\w.]+\\[A-Za-z]+\\|\b[A-Z]:\\\w", shell.bare):
        command.skip = "a Windows path"
    elif shell.remark and "\n" not in shell.remark and (system := systems.other_system(shell.remark)):
        instead = re.search(r"[:`]|\b(?:use|run|instead|add|omit|drop)\b", shell.remark)
        command.skip = "" if instead else f"for {system}"


def placeholder(command: PlannedCommand, shell: Statement) -> None:
    """Only blanks that the shell would misread. Names like `your-file` are tried, and blamed if they fail."""
    brackets_matter = not {"[", "[[", "tr", "grep", "echo", "sed", "case"}.intersection(shell.programs)
    if blank := BLANK.search(shell.bare) or (brackets_matter and BRACKETED.search(shell.bare)):
        command.needs = blank[0][blank[0].find("<") :] if "<" in blank[0] else blank[0]
        command.stuck = f"{command.needs} is for the reader to fill in"


def editor(command: PlannedCommand, shell: Statement) -> None:
    call = unwrapped(shell.calls[0]) if len(shell.calls) == 1 else []
    if not call or call[0] not in vocabulary.EDITORS or any(word.startswith("--") for word in call):
        return
    files = [word for word in call[1:] if not word.startswith(("-", "+"))]
    if files and files[-1] != "." and not files[-1].endswith("/"):
        command.stuck, command.needs = f"a hand edit of {files[-1]}", files[-1]
    else:
        command.skip = "opens an editor"


def desktop_program(command: PlannedCommand, shell: Statement) -> None:
    if len(shell.calls) == 1 and shell.calls[0][0] in vocabulary.DESKTOP_PROGRAMS:
        command.skip = "opens a desktop program"


def needs_a_person(command: PlannedCommand, shell: Statement) -> None:
    if re.match(r"![!$\w-]|\^\w+\^|sudo !!", shell.bare) or " !$" in shell.bare:
        command.skip = "a shortcut into the reader's own history"
    elif re.search(r"\bgit rebase .*(?:-i|--interactive)\b|\bcrontab -e|\bvisudo\b", shell.bare):
        command.stuck = "a hand edit in the editor that it opens"


def endless(command: PlannedCommand, shell: Statement) -> None:
    follows = r"^(?:sudo )?watch |\b(?:tail|journalctl|logs)\b[^|;&]* (?:-\w*[fF]|--follow)\b|^ping (?!.*-c)|^yes[^|]*$"
    loops = re.match(r"while (?:true|:)", shell.bare) and not re.search(r"\b(?:break|exit|return)\b", shell.bare)
    command.endless = bool(re.search(follows, shell.bare) or loops) and not shell.bare.endswith("&")


RULES: tuple[Callable[[PlannedCommand, Statement], None], ...] = (
    other_systems_program,
    not_a_command,
    placeholder,
    editor,
    desktop_program,
    needs_a_person,
    endless,
)


def mark(commands: list[PlannedCommand]) -> None:
    passed_over = ""
    for index, command in enumerate(commands):
        if not (shell := command.shell):
            continue
        if shell.comments:
            passed_over = _passed_over(shell.comments, first=index == 0)
            command.hand_work = _chore(command.line, shell)
        if passed_over:
            command.rule, command.skip = "comment-not-taken", passed_over
            continue
        spaced = re.match(r"(\w+) = ", command.text)  # a setting pasted in, unless the block then uses the variable
        used = spaced and any(re.search(rf"\$\{{?{spaced[1]}\b", other.text) for other in commands[index : index + 50])
        for rule in () if used else RULES:
            rule(command, shell)
            if command.skip or command.stuck or command.endless:
                command.rule = rule_name(rule)
                break
        command.may_fail = _may_fail(shell, commands[index + 1].shell if index + 1 < len(commands) else None)


def _passed_over(comments: list[str], *, first: bool) -> str:
    """A comment that names a system or an alternative governs the commands up to the next comment."""
    for comment in reversed(comments):
        if system := systems.addressed_system(comment):
            return f"for {system}"
        if systems.OURS.search(comment):
            return ""
    return "another way to do the same" if not first and systems.LATER_OPTION.match(comments[-1]) else ""


def _chore(line: int, shell: Statement) -> HandWork | None:
    """A comment like "edit the file" asks for work only if the command under it does not do that work."""
    asks = next((text for text in shell.comments if HAND_EDIT.search(text) or _changes_another_file(text, shell)), None)
    if not asks or (asks == shell.comments[-1] and (shell.redirected or "sed" in shell.programs)):
        return None
    return HandWork(
        line - 1, f"a comment asks for a hand edit: “{asks[:60]}”", names_in(" ".join(shell.comments)), True
    )


def _changes_another_file(comment: str, shell: Statement) -> bool:
    asks = re.match(r"\W*(?:add|link|change|update|write|create|put|insert|remove|replace)\b", comment, re.IGNORECASE)
    return bool(asks) and any(basename(path) not in shell.text for path in files_in_prose(comment))


def _may_fail(shell: Statement, following: Statement | None) -> bool:
    if following and "$?" in following.text:
        return True
    below = following.comments[:-1] if following else []
    if not (shell.comments or shell.remark or below):
        return False
    beside = "\n".join([shell.remark, *below])
    above = "\n".join(shell.comments[-2:])
    return bool(
        REMARKS_FAILURE.search(beside)
        or ANNOUNCES_FAILURE.search(f"{above}\n{beside}")
        or re.search(r"[—(-] ?(?:conflict|fails?|error)\b|^❌", above, re.IGNORECASE | re.MULTILINE)
    )

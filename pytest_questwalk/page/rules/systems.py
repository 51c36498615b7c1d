"""The learner is on Debian-like Linux, and takes the first of any other choice."""

import re

from pytest_questwalk.page import prompts
from pytest_questwalk.page.blocks import Block, Page, Section
from pytest_questwalk.page.names import is_file_name
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import DONE_ONCE, OTHER_SHELL_LABELS

OURS = pattern(r"\b(?:(?<!arch )(?<!alpine )(?<!amazon )(?<!void )linux|ubuntu|debian|unix|posix|apt|bash)\b", re.I)
OTHER = pattern(
    r"\b(?:(?i:mac ?os|os ?x|homebrew|powershell|fedora|centos|rhel|red ?hat|opensuse|alpine|amazon linux|freebsd"
    r"|fish|nushell|gentoo|nixos|void linux)|Macs?|Arch|BSD(?!-)|WSL2?|Windows|^mac$|^win(?:dows)?$)\b"
)
BEFORE_A_SYSTEM = pattern(r"(?:\b(?:on|for|in|using|with|under|via|from|use|have) (?:a |the )?|[(:—–-] ?)$", re.I)
AFTER_A_SYSTEM = Phrase(
    r"^\W*$",
    r"^ ?[(/,:&+—–\d-]",
    r"^ (?:users?|only|systems?|linux)",
    r"^ (?:set ?up|install\w*|instructions|support|notes?)",
)
NOT_ONLY_THERE = Phrase("too|as well", r"(?<!can )also", "even", "both", "same", "except|unless|not|unlike|than")
ELSEWHERE = Phrase("cloud|codespaces?", "web|browser", "docker|container")
LATER_OPTION = Phrase(
    r"^\W*(?:option|alternative|method|approach|variant) (?:[2-9]|[B-F]|two|three)",
    r"^\W*alternative(?:ly|\W*$| ?[:(—-]| (?:method|approach|way|install\w*))",
    r"^\W*or(?=[ ,:])",
)
HOLDS_ITS_COMMAND = pattern(r": `?(?:sudo|brew|dnf|yum|pacman|choco|winget) \w")
"""A comment that gives the other system's command itself says nothing of the line below."""
CLAUSE_END = pattern(r"[.;:—–](?!\w)|,(?! (?:[A-Z]|or |and ))")


def addressed_system(text: str) -> str:
    """The other system that a label, comment or sentence is for. One that it merely mentions does not count."""
    if not text or not OTHER.search(text):
        return ""
    clauses = [clause for part in CLAUSE_END.split(text) if (clause := part.strip(" *_")[:200])]
    for clause in clauses[-1:] + clauses[:1]:
        if OURS.search(clause):
            break
        if (other := OTHER.search(clause)) and not NOT_ONLY_THERE.found_in(clause) and _is_addressed(other):
            return other[0]
    return ""


def _is_addressed(other: re.Match[str]) -> bool:
    before, after = other.string[: other.start()], other.string[other.end() :]
    if not re.search(r"[a-zA-Z]", before):
        ambiguous = other[0] in ("Windows", "Arch") and not OTHER.search(after)
        return bool(AFTER_A_SYSTEM.found_in(after)) or (not ambiguous and len(after.split()) <= 3)
    opens = re.match(r"(?i)\W*+(?:(?:and|or|but|then) )?(?:on|for|if|in|using|with|under)\b", before)
    return bool(BEFORE_A_SYSTEM.search(before[-20:]) and (opens or len(after.split()) <= 3)) or bool(
        opens and len(before.split()) <= 6
    )


def other_shell(block: Block) -> PlannedStep | None:
    """PowerShell, cmd or fish, by the block's label or its prompt."""
    if block.label in OTHER_SHELL_LABELS:
        return block.step("none", f"{block.label} is another shell")
    is_marked = block.prompt and block.prompt.sign == ">" and block.page.keeps_angle_for_windows
    if is_marked or prompts.WINDOWS_PROMPT.match(block.text):
        return block.step("none", "typed in another shell", language="")
    return None


def section_not_taken(block: Block) -> PlannedStep | None:
    """A heading, tab or box for another system, or a second way to do the same. A second example is still tried."""
    for section in sorted((*block.sections, *block.boxes), key=lambda section: -section.line):
        if section.passed_over is None:
            _choose_among(section.siblings, block.page)
        if section.passed_over and not ("another way" in section.passed_over and _is_example(block)):
            return _not_taken(block, section.passed_over)
        if OURS.search(section.title):
            break
    return None


def lead_in_not_taken(block: Block) -> PlannedStep | None:
    """The words before the block give it to another system, or offer it in place of the step before."""
    labels = [prose.text[:200] for prose in (*block.near[-3:-1], *block.parents) if len(prose.text.split(None, 6)) <= 5]
    for text in dict.fromkeys((block.code.title, block.sentence, sentences(block.lead)[0], *reversed(labels))):
        if system := addressed_system(text):
            return _not_taken(block, f"for {system}")
        if OURS.search(text):
            return None
    if block.new_section or _is_example(block) or not LATER_OPTION.found_in(block.lead[:200]):
        return None
    repeats = (block.is_shell or block.prompt) and not any(map(_is_done_once, block.commands))
    return None if repeats else _not_taken(block, "another way to do the step before")


def _is_done_once(command: PlannedCommand) -> bool:
    """Whether it would go wrong, or mislead later steps, after another command has done the same."""
    shell = command.shell
    return (
        not shell
        or bool(shell.redirected or shell.assigned)
        or any(DONE_ONCE.intersection(call[:4]) for call in shell.calls)
    )


def _is_example(block: Block) -> bool:
    is_file = block.code.title or block.prompt or block.is_shell
    return not is_file and bool(block.session or (block.language and block.language.tool))


def _not_taken(block: Block, reason: str) -> PlannedStep:
    """What is for another system may be in its shell, whatever the label says."""
    step = block.step("none", reason)
    if block.prompt or block.session or (block.is_shell and re.search("(?i)windows|powershell", reason)):
        step.language = ""
    return step


def passed_over(commands: list[PlannedCommand]) -> list[str]:
    """For each command, why a comment above gives it to another reader.

    Such a comment governs up to the next one. An empty line ends that, unless the next comment names a system too.
    """
    commented = [index for index, command in enumerate(commands) if command.shell and command.shell.comments]
    reasons = [""] * len(commands)
    for start, end in zip(commented, [*commented[1:], len(commands)], strict=False):
        reason = _comment_reason(_comments(commands, start), start > 0 and any(map(_is_done_once, commands[start:end])))
        paired = reason and any(OURS.search(text) or addressed_system(text) for text in _comments(commands, end))
        for index in range(start, end if reason else start):
            if index > start and not paired and is_set_off(commands, index):
                break
            reasons[index] = reason
    return reasons


def is_set_off(commands: list[PlannedCommand], index: int) -> bool:
    """Whether there are other lines between a command and the one before."""
    before = commands[index - 1]
    shown = before.promise.text.count("\n") + 1 if before.promise else 0
    return commands[index].line > before.line + before.text.count("\n") + shown + 1


def _comments(commands: list[PlannedCommand], index: int) -> list[str]:
    shell = commands[index].shell if index < len(commands) else None
    return shell.comments if shell else []


def _comment_reason(comments: list[str], may_be_alternative: bool) -> str:
    for comment in reversed(comments):
        if HOLDS_ITS_COMMAND.search(comment):
            break
        if system := addressed_system(comment):
            return f"for {system}"
        if OURS.search(comment):
            return ""
    return "another way to do the same" if may_be_alternative and LATER_OPTION.found_in(comments[-1]) else ""


def _choose_among(siblings: list[Section], page: Page) -> None:
    ours = [section for section in siblings if OURS.search(section.title) and not OTHER.search(section.title)]
    ours = ours or [section for section in siblings if OURS.search(section.title)]
    for_us = set(ours)
    by_system = bool(ours) and any(OTHER.search(section.title) for section in siblings)
    for section in siblings:
        title = section.title
        named = (title != "Windows" or section.is_tab or page.names_systems) and addressed_system(title)
        is_place = by_system and len(title.split()) <= 7 and (OTHER.search(title) or ELSEWHERE.found_in(title))
        other = named or (is_place and section not in for_us)
        section.passed_over = f"under “{title}”, which is for another system" if other else ""
    taken = next(iter(ours or [section for section in siblings if not section.passed_over]), None)
    for section in siblings:
        later_tab = section.is_tab and not is_file_name(section.title, any_suffix=True)
        later = later_tab or (section is not siblings[0] and LATER_OPTION.found_in(section.title))
        if later and section is not taken and not section.passed_over:
            section.passed_over = f"“{section.title}” is another way to do the same"

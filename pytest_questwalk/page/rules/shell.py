"""Blocks that are typed at the shell."""

from itertools import groupby, pairwise

from pytest_questwalk.page import remarks
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.rules import commands, databases
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.page.vocabulary import DONE_ONCE, KNOWN_TOOLS, PLAIN_LABELS, is_shell

OTHER_CODE = pattern(r"\w\(| = |^\S++ ?:|[:{]$|^(?:return|export (?:default|const|function|class))\b")
GIVES = pattern(r"\w=|\S >")
WITH_AN_OPTION = pattern(r"[a-z][\w-]++(?: [\w./'\"-]++){0,4}? --?[a-zA-Z]")


def transcript(block: Block) -> PlannedStep | None:
    """Commands after a prompt, under any label, each with its output."""
    return _step(block, "a transcript") if block.prompt and block.commands else None


def shell(block: Block) -> PlannedStep | None:
    """Commands under a shell's label."""
    if not block.is_shell:
        return None
    return _step(block, "shell commands") if block.commands else block.step("none", "only comments")


def unlabelled_commands(block: Block) -> PlannedStep | None:
    """A block without a label in which every line starts with a program that is known, or given options."""
    if block.label or not block.is_plain or not block.commands:
        return None
    if not all(_is_known(command, block.page.programs) for command in block.commands):
        return None
    return _step(block, "every line is a command")


def may_make_something(step: PlannedStep) -> bool:
    """Whether a block that is left out may be commands which give what later steps use."""
    is_text = step.rule in ("output", "pasted-text", "directory-tree")
    if is_text or not (step.language in PLAIN_LABELS or is_shell(step.language)):
        return False
    return not DONE_ONCE.isdisjoint(step.text.split()) or bool(GIVES.search(step.text))


def _is_known(command: PlannedCommand, run_before: set[str]) -> bool:
    if not command.shell or not command.shell.programs:
        return False
    program = command.shell.programs[0]
    is_a_list = program == "[" and (command.shell.calls[0][-1] != "]" or ", " in command.shell.bare)
    is_code = OTHER_CODE.search(command.shell.bare) or is_a_list
    is_known = program in KNOWN_TOOLS or program in run_before or program.startswith("./")
    return bool(is_known or WITH_AN_OPTION.match(command.shell.bare)) and not is_code


def _step(block: Block, reason: str) -> PlannedStep:
    found = block.commands
    commands.mark(found, block.page, prompted=bool(block.prompt))
    if sum(command.rule == "not-a-command" for command in found) * 2 > len(found) and found[0].skip:
        return block.step("none", "most of its lines are not commands", language="")
    _add_pasted_output(block)
    _fill_editors(block)
    _add_promises_in_comments(block)
    for command in found:
        _remember(command, block)
    step = block.step("run", reason, commands=found, language=block.label if block.is_shell else "bash")
    if found and databases.opens_psql(found[-1]):
        step.answers = [r"\q"]  # it only has to connect: later SQL gets a prompt of its own
    if all(command.skip for command in found):
        step.action, step.reason = "none", found[0].skip
        step.language = "" if block.prompt or found[0].rule in commands.NO_SHELL else step.language
    return step


def _remember(command: PlannedCommand, block: Block) -> None:
    call = command.shell.calls[0] if command.shell and command.shell.calls and not command.skip else []
    block.page.programs.update(call[:1], call[call.index("install") + 1 :] if "install" in call else ())
    block.page.programs.update(command.shell.assigned if command.shell else ())
    if opener := databases.opener(command):
        block.page.openers["sql"] = opener


def _add_pasted_output(block: Block) -> None:
    """With no prompts, what stands right under a command and is none may be its output."""
    runs = [list(run) for _, run in groupby(block.commands, lambda command: command.rule == "not-a-command")]
    for (*_, command), pasted in pairwise(runs):
        first, last = pasted[0], pasted[-1]
        if first.rule == "not-a-command" and not command.skip and first.text[0] != "-":
            rows = block.lines[first.line - block.code.first : last.line - block.code.first + last.text.count("\n") + 1]
            if first.line == command.line + command.text.count("\n") + 1:
                command.promise = Promise("\n".join(rows), first.line, "likely")


def _add_promises_in_comments(block: Block) -> None:
    starts = [command.line - block.code.first for command in block.commands] if "#" in block.text else []
    for command, (start, end) in zip(block.commands, pairwise([*starts, len(block.lines)]), strict=False):
        if not command.promise and not block.prompt and "\n" not in command.text:
            remarks.add_promise(command, block.lines[start:end], "#")


def _fill_editors(block: Block) -> None:
    """`nano f` and then `cat f` with its output: that output is what was typed."""
    found = block.commands
    for editor, reader in pairwise(found):
        calls = reader.shell.plain_calls if editor.rule == "editor" and reader.shell else []
        if calls != [["cat", editor.needs]]:
            continue
        shown = reader.promise.text + "\n" if reader.promise else None
        following = block.next
        if shown is None and reader is found[-1] and following and not following.between and not following.new_section:
            shown = None if following.is_shell else following.text
        if shown is not None:
            editor.types, editor.stuck = shown, ""

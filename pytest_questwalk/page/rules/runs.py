"""Fences that are typed or run."""

import re
from itertools import pairwise

from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.page import transcript
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.rules import commands, outputs
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import CODE_LANGUAGES, KNOWN_TOOLS, OUTPUT_LANGUAGES, PLAIN_LANGUAGES

SAYS_RUN = re.compile(r"(?:^\W*|\b(?:now|then|and|first|next|let['’]s|to),? )(?:run|execute|type|enter|try)\b", re.I)
CONDITIONAL = re.compile(
    r"^\W*(?:if|in case|should you|when you need|optional\w*|you (?:can|could) also|equivalent\w*)\b"
    r"|\bfor example\W*$|\be\.g\.\W*$",
    re.I,
)
REFERENCE = re.compile(
    r"\b(?:troubleshoot\w*|cheat ?sheet|quick reference|command reference|common (?:issues|problems|errors|mistakes)"
    r"|pitfalls|faq)\b",
    re.IGNORECASE,
)
IN_A_BROWSER = re.compile(
    r"\b(?:document|window|localStorage|navigator)\.|\balert\(|^import |^export |</\w+>", re.MULTILINE
)
PRINTS = re.compile(r"^(?:print\(|console\.log\(|puts )", re.MULTILINE)
OTHER_DATABASES = r"\b(?:postgres\w*|psql|mysql|mariadb|sql server|oracle|bigquery|snowflake|redshift|duckdb|spark)\b"
INTERPRETERS = {"python": "python", "python3": "python", "node": "javascript", "irb": "ruby", "sqlite3": "sql"}


def run_by_author(block: Block) -> PlannedStep | None:
    if "run" not in block.directives:
        return None
    if block.language in CODE_LANGUAGES:
        return python_session(block) or _code(block, "the author says so")
    return block.step("run", "the author says so", commands=block.commands)


def shell(block: Block) -> PlannedStep | None:
    if block.family != "bash":
        return None
    if not block.commands:
        return block.step("none", "only comments")
    return _shell(block, "a transcript" if transcript.has_prompts(block.text) else "shell commands")


def unlabelled_commands(block: Block) -> PlannedStep | None:
    if block.language not in PLAIN_LANGUAGES:
        return None
    if transcript.has_prompts(block.text) and block.commands:
        return _shell(block, "a transcript")
    firsts = [command.shell.programs[:1] if command.shell else [] for command in block.commands]
    if (
        block.language
        or not firsts
        or not all(KNOWN_TOOLS.intersection(first) or "./" in "".join(first) for first in firsts)
    ):
        return None
    step = _shell(block, "every line is a command")
    step.optional = step.optional or ("" if SAYS_RUN.search(block.sentence) else "the fence has no language")
    return step


def python_session(block: Block) -> PlannedStep | None:
    if (block.family == "python" or block.language in PLAIN_LANGUAGES) and block.text.lstrip().startswith(">>>"):
        examples = transcript.python_examples(block.text, block.fence.line + 1)
        _leave_interpreter_to(block, "python")
        return block.step("run", "a Python session", language="pycon", commands=examples)
    return None


def sql_statements(block: Block) -> PlannedStep | None:
    """SQL runs on SQLite, so only on pages that use nothing else."""
    if block.family != "sql":
        return None
    if block.language != "sqlite" and block.page.mentions(OTHER_DATABASES):
        return block.step("none", "SQL for a database server")
    step = _code(block, "SQL, on SQLite")
    step.path = block.page.database or None
    if not block.page.mentions("sqlite") and not _shows_output(block):
        step.optional = "the page does not say which database it is for"
    return step


def code_to_run(block: Block) -> PlannedStep | None:
    if not _runs_at_a_terminal(block):
        return None
    if _shows_output(block):
        return _code(block, "the page shows its output")
    asked = SAYS_RUN.search(block.sentence) and not re.search(r"\bbrowser|devtools|notebook", block.lead, re.IGNORECASE)
    if asked or _leave_interpreter_to(block, block.family):
        return _code(block, "the page says to run it")
    return None


def printing_program(block: Block) -> PlannedStep | None:
    """Code that prints as soon as it is loaded is there to be tried, but the page has not promised that it is whole."""
    if not _runs_at_a_terminal(block) or not PRINTS.search(block.text):
        return None
    step = _code(block, "it prints a result")
    step.optional = "the page does not say to run it"
    return step


def as_groundwork(step: PlannedStep) -> None:
    """Turn a fragment into a step, because a later one that is run may use what it defines."""
    step.action, step.rule, step.reason = "run", "groundwork", "a later block may need what it defines"
    step.optional = "a fragment"
    step.commands = [PlannedCommand(text=step.text, line=step.lines[0] + 1)]


def _runs_at_a_terminal(block: Block) -> bool:
    return block.language in CODE_LANGUAGES and not (block.family == "javascript" and IN_A_BROWSER.search(block.text))


def _code(block: Block, reason: str) -> PlannedStep:
    _leave_interpreter_to(block, block.family)
    command = PlannedCommand(text=block.text, line=block.fence.line + 1)
    return block.step("run", reason, commands=[command], optional=_why_optional(block))


def _shell(block: Block, reason: str) -> PlannedStep:
    found = block.commands
    commands.mark(found)
    if sum(command.rule == "not-a-command" for command in found) * 2 > len(found):
        return block.step("none", "most of its lines are not commands")
    _fill_editors(block)
    for command in found:
        call = command.shell.calls[0] if command.shell and command.shell.calls else []
        if call[:1] == ["sqlite3"] and len(call) > 1 and not call[1].startswith("-"):
            block.page.database = call[1]
    if all(command.skip for command in found):
        return block.step("none", found[0].skip, commands=found)
    return block.step("run", reason, commands=found, optional=_why_optional(block))


def _why_optional(block: Block) -> str:
    if CONDITIONAL.search(block.sentence):
        return "the page offers it as an example, or only under a condition"
    if any(REFERENCE.search(section.title) for section in block.sections[1:]):
        return "it is in a section to look things up in"
    return ""


def _shows_output(block: Block) -> bool:
    following = block.next
    if not following or following.new_section or len(following.between) > 1:
        return False
    if following.language in OUTPUT_LANGUAGES:
        return True
    plain = following.language in PLAIN_LANGUAGES and not transcript.has_prompts(following.text)
    return plain and bool(outputs.SAYS_OUTPUT.search(following.sentence)) and "`" not in following.sentence


def _leave_interpreter_to(block: Block, language: str) -> bool:
    """If the step before ends by opening this language's prompt, this block is what is typed there."""
    opener = block.previous.commands[-1] if block.previous and block.previous.commands else None
    call = opener.shell.calls[0] if opener and opener.shell and len(opener.shell.calls) == 1 else []
    if not opener or not call or INTERPRETERS.get(call[0]) != language or len(call) > 1 + (language == "sql"):
        return False
    if "<" not in opener.text:
        opener.skip = "the next block is what is typed there"
    return bool(opener.skip)


def _fill_editors(block: Block) -> None:
    """`nano f` and then `cat f` with its output: that output is what was typed."""
    found = block.commands
    for editor, reader in pairwise(found):
        if (
            editor.rule != "editor"
            or not reader.shell
            or [*map(unwrapped, reader.shell.calls)] != [["cat", editor.needs]]
        ):
            continue
        shown = reader.promise.text + "\n" if reader.promise else None
        following = block.next
        if shown is None and reader is found[-1] and following and not following.between and not following.new_section:
            shown = following.text if following.family != "bash" else None
        if shown is not None:
            editor.types, editor.stuck = shown, ""

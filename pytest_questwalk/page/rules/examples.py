"""Code in a language other than the shell's. Whatever could run is tried."""

import re

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Language
from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.page import merging, remarks, sessions
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep

CALLS_IT_WHOLE = Phrase(
    r"(?<!of an )(?<!of a )(?:complete|full|whole|entire|self-contained|standalone)"
    r" (?:working )?(?:example|program|script|file)"
)
PROJECT_PROMPTS = frozenset({"shell", "console", "repl"})
SECTION = pattern(r"\[++[\w.-]++\]++\n")
"""How a file of settings opens."""
WORDS = pattern(r"(?!print )(?:[A-Za-z]++ ){3}")
MAX_ENTRY_LINES = 30
HASH_COMMENTS = frozenset({"python", "ruby"})


def session(block: Block) -> PlannedStep | None:
    """Entries at an interpreter's prompt, such as `>>>`, each with its answer."""
    shape, start = block.session, 0
    if shape and block.language and (answers := sessions.with_answers_as_comments(block.lines)):
        block.text, block.lines = "\n".join(answers) + "\n", answers
        return None
    if not shape and block.prompt and len(block.commands) == 1 and (shown := block.commands[0].promise):
        start = next((row for row, line in enumerate(block.lines) if line.startswith(">>> ")), 0)
        opens = start >= shown.line - block.code.first and _opens(block.commands[0], "python", at_prompt=True)
        if shape := sessions.shape_of(block.lines[start:], "python") if opens else None:
            block.page.openers["python"] = block.commands[0].text
    if not shape or not (entries := sessions.entries(block.lines[start:], block.code.first + start, shape)):
        return None
    language = languages.by_label(shape.language)
    assert language
    first = entries[0].text
    if not block.language and all(WORDS.match(each.text) and not language.can_try(each.text) for each in entries):
        return None  # a log, whose lines only look like prompts
    if len(entries) > 1 and block.text.lstrip().startswith(first[:20].lstrip()) and not language.can_try(first):
        del entries[0]  # what the interpreter prints before its first prompt
    if shape.language != "python":
        entries = _whole_entries(entries, language)
    for entry in entries:
        entry.endless = language.is_endless(entry.text)
    step = block.step("run", "a session at the interpreter's prompt", commands=entries)
    step.language = "pycon" if shape.language == "python" else shape.language
    step.echo, step.opener = shape.language != "python", _opener(block, shape.language, at_prompt=True)
    if all(entry.skip for entry in entries):
        step.action, step.reason = "none", entries[0].skip
    return step


def _whole_entries(entries: list[PlannedCommand], language: Language) -> list[PlannedCommand]:
    """At some prompts, only the code tells whether a line goes on with the one before."""
    whole: list[PlannedCommand] = []
    for entry in entries:
        before = whole[-1] if whole else None
        if before and before.rule == "fragment" and not before.promise and entry.line - before.line < MAX_ENTRY_LINES:
            entry.text, entry.line = f"{whole.pop().text}\n{entry.text}", before.line
        if not entry.skip and not language.can_try(entry.text):
            entry.rule, entry.skip = "fragment", "it cannot run by itself"
        whole.append(entry)
    return whole


def example(block: Block) -> PlannedStep | None:
    """Code that could run. The walk calls it a fragment if it lacks a name that the page never binds."""
    language = block.language
    if not language and not block.label and any(sign in block.text for sign in "(=") and not SECTION.match(block.text):
        language = languages.by_label(block.code.usual_language)
    if block.is_shell or not language or not language.can_try(block.text):
        return None
    return cell(block, language, "hidden set-up" if block.code.role == "setup" else "an example")


def fragment(block: Block) -> PlannedStep | None:
    """Code that cannot run by itself. It is still read."""
    if not block.language or not block.language.tool:
        return None
    return block.step("none", "code that cannot run by itself", whole=block.language.is_program(block.text))


def cell(block: Block, language: Language, reason: str) -> PlannedStep:
    command = PlannedCommand(text=block.text, line=block.code.first, endless=language.is_endless(block.text))
    step = block.step("run", reason, language=block.label or language.name, commands=[command])
    step.echo = step.must_run = "echo" in block.code.flags
    step.opener = _opener(block, language.name, at_prompt=False)
    is_program = language.is_program(block.text) and (
        language.name != "python" or not _leaves_a_part_to_its_reader(block, language)
    )
    step.whole = is_program or bool(CALLS_IT_WHOLE.found_in(block.sentence) and not language.is_sketch(block.text))
    block.page.examples[language.name] = step
    if not step.echo:
        remarks.add_promise(command, block.lines, "#" if language.name in HASH_COMMENTS else "//")
    return step


def _leaves_a_part_to_its_reader(block: Block, language: Language) -> bool:
    """A manual's example uses names that it neither defines nor has a module to take from."""
    if block.page.is_lesson or re.search(r"(?m)^(?:from |#!)", block.text):
        return False
    unbound = merging.names(block.text, language)[0]
    return bool(unbound) and not any(language.import_of(name, ()) for name in unbound)


def _opener(block: Block, language: str, *, at_prompt: bool) -> str:
    """If the step before ends by opening this language's prompt, this block is what is typed there."""
    before = block.previous
    if before and before.commands and _opens(last := before.commands[-1], language, at_prompt=at_prompt):
        last.rule, last.skip = "opens-a-prompt", "the next block is what is typed there"
        block.page.openers[language] = last.text
        if all(command.skip for command in before.commands):
            before.action, before.reason = "none", last.skip
    return block.page.openers.get(language, "")


def _opens(command: PlannedCommand, language: str, *, at_prompt: bool) -> bool:
    shell = command.shell
    if not shell or len(shell.calls) != 1 or shell.redirected or "<" in shell.bare or command.stuck:
        return False
    program, *arguments = unwrapped(shell.calls[0])
    interpreter = languages.by_interpreter(program)
    if at_prompt and arguments and arguments[-1] in PROJECT_PROMPTS:
        return True
    if not interpreter or interpreter.name != language:
        return False
    if language == "sql":
        return sum(not word.startswith("-") for word in arguments) <= 1 and "--version" not in arguments
    return not arguments or arguments[0] == "-i" or arguments == ["-m", "asyncio"]

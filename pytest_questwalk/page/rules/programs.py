"""Programs that the page names only by running them."""

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Language
from pytest_questwalk.languages.shell_effects import PLAIN_TOOLS
from pytest_questwalk.page import listings, merging
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.rules import saves
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.page.vocabulary import EDITORS

RUN_NO_FILE = PLAIN_TOOLS - {"chmod"} | EDITORS | {"git", "curl", "wget", "less", "scp", "docker", "tar", "zip"}
MAX_BLOCKS_BETWEEN = 8


def named_by_next_command(block: Block) -> PlannedStep | None:
    """A whole program without a name, and then a command that runs a file in its language."""
    is_script = listings.is_script(block)
    language = languages.by_interpreter(listings.interpreter(block.text)) if is_script else block.language
    if not language or (block.is_shell and not is_script) or block.page.last_commands <= block.code.line:
        return None
    if any(box.is_tab and box.passed_over for box in block.boxes):
        return None
    commands, is_far = _next_commands(block)
    path = next(filter(None, (_file_run_by(command, block, language) for command in commands[:3])), None)
    if not path or any(path in command.shell.redirected for command in commands if command.shell):
        return None
    earlier = block.page.saved.get(basename(path))
    if is_far and earlier and earlier.rule != "named-by-next-command" and not _opens_alike(earlier, block):
        return None
    if not is_script and not listings.stands_alone(block):
        return None
    step = saves.whole(block, path, "the next command runs it by that name")
    step.whole = False
    return step


def _next_commands(block: Block) -> tuple[list[PlannedCommand], bool]:
    """Past other tabs and excerpts, but no other program; and whether a heading comes before them."""
    following, headings = block.next, 0
    for _ in range(MAX_BLOCKS_BETWEEN):
        headings += bool(following and following.new_section)
        if not following or headings > 1 or listings.is_script(following):
            break
        if following.is_shell or following.prompt:
            return following.commands, bool(headings)
        is_named = following.code.title or listings.path_comment(following)
        if not _is_later_tab(following, block) and (is_named or listings.stands_alone(following)):
            break
        following = following.next
    return [], False


def _opens_alike(earlier: PlannedStep, block: Block) -> bool:
    return earlier.content.partition("\n")[0] in block.lines[:5]


def _is_later_tab(following: Block, block: Block) -> bool:
    ours = next((box for box in reversed(block.boxes) if box.is_tab), None)
    is_first = ours is not None and ours is ours.siblings[0]
    return is_first and any(box is not ours and box.siblings[0] is ours for box in following.boxes)


def _file_run_by(command: PlannedCommand, block: Block, language: Language) -> str | None:
    if not command.shell or not command.shell.calls or command.shell.calls[0][0] in RUN_NO_FILE:
        return None
    program, *arguments = command.shell.calls[0]
    if listings.is_script(block) and program.startswith("./"):
        return program[2:] if languages.by_file(program) is language or "." not in program[2:] else None
    for word in (argument.removeprefix("./") for argument in arguments[:6]):
        module, _, name = word.partition(":")  # how a Python server is given its application
        if (
            language.name == "python"
            and module.isidentifier()
            and name
            and name in merging.names(block.text, language)[1]
        ):
            return f"{module}.py"
        made_runnable = program == "chmod" and arguments[-1].endswith(word) and listings.is_script(block)
        if (languages.by_file(word) is language or made_runnable) and word[:1].isalnum() and not {*"*:="} & {*word}:
            return word
    return None

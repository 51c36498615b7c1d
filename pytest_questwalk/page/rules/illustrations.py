"""Blocks that are there to be read, and blocks whose own markup is broken."""

import re

from pytest_questwalk.page import listings
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.rules import commands, failures, files
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS

EXERCISE = Phrase("challenges?", "exercises?", "solutions?|answers?", "quiz|discussion")
ASKS_TO_THINK = Phrase(r"\?\W*$", r"^\W*(?:what|which|why|how)", r"^\W*(?:given|assum\w+|suppose|imagine|predict)")
ASKS_TO_MEND = Phrase(
    r"(?:fix|find|identify|spot|correct)(?: \w+){0,3} (?:errors?|bugs?|mistakes?)",
    "what is wrong",
    "fix (?:this|the following)",
)
BAD_LABEL = Phrase(
    r"^\W*(?:❌|✗|✘|🚫)",
    r"^\W*(?:bad|wrong|incorrect|don't|vulnerable)(?: \w+)? ?(?:[:—-]|\W*$)",
    r"^\W*(?:(?:don't|do not|never) (?:do|copy|write|use) this|not supported|unsupported)(?:,|\W*$)",
    r"^\W*(?:before|old|python 2(?: \w+)?)(?: \(.{1,30}\))?\W*$",
)
WARNS_OFF = Phrase(
    r"(?:do not|don't|never)\W+(?:actually\W+)?(?:run|do|type|execute|try|write)(?!(?: \S+){6})",
    "pseudo-?code",
    r"(?:this|following) (?:incorrect|broken|invalid|buggy|wrong) \w+",
    r"(?:this|following)(?: \w+)? is (?:incorrect|invalid|not valid|wrong)",
)
COLLECTS_MISTAKES = Phrase(
    r"bad (?:code|examples|practices)|anti-?patterns?|what not to do", r"(?:common|frequent|typical) (?:\w+ )?mistakes"
)
SAYS_FORM = Phrase(r"(?:syntax|synopsis|anatomy|(?:general|basic) form)[^.]{0,50}$")
FORM_WORDS = pattern(r"(?i)\[[a-z-]|<\w|\b(?:commands?|condition|options|arguments|pattern|value)\d?\b")
COMMENT = pattern(r"^[ \t]*+(?:#|//|--)(.{1,60})", re.MULTILINE)
REMARK = pattern(r"(?:^|\s)(?:#(?!#)|//)(.{1,60})", re.MULTILINE)
BLANK = pattern(r"(?<![\w\"'#/-])_{3,}+(?![\w\"'])")
CI_ONLY = pattern(r"\$\{\{|\$\{?(?:GITHUB_(?:OUTPUT|ENV|PATH|STEP_SUMMARY|EVENT\w*|WORKSPACE)|CI_[A-Z]+|RUNNER_)")
BRANCH = pattern(r"^[ │|]*+(?:[├└]─|[|`+\\]-- )", re.MULTILINE)
INDENTED_FOLDER = pattern(r"[\w.-]++/[ \t]*+(?:#.*+)?\n[ \t]++[\w.]")
CONFLICT_MARKER = pattern(r"^(?:<{7}|>{7}) ", re.MULTILINE)


def unresolved_include(block: Block) -> PlannedStep | None:
    """An include whose file cannot be read. Its line is never saved or run."""
    wanted = next((each.path for each in block.code.includes.values() if not each.if_found), "")
    why = block.code.unresolved or (wanted and f"the included file {wanted} was not read")
    if not why:
        return None
    named = files.named_file(block)
    return block.step("none", why, unresolved=why, stuck=True, language="", path=named)


def broken_fence(block: Block) -> PlannedStep | None:
    """A fence that never closes, or that one inside it closes."""
    if not block.code.defect:
        return None
    return block.step("check", "the fence is broken", language="", defect=(block.code.line, block.code.defect))


def exercise_of(block: Block) -> int:
    """The first line of the outermost exercise box around the block, or 0."""
    return next((box.line for box in block.boxes if EXERCISE.found_in(box.title)), 0)


def is_amid_mistakes(block: Block) -> bool:
    return any(COLLECTS_MISTAKES.found_in(section.title) for section in block.sections)


def thought_exercise(block: Block) -> PlannedStep | None:
    """Commands that an exercise asks a question about."""
    if not (block.is_shell or block.prompt) or not _is_task(block):
        return None
    one_of_the_choices = not block.near and block.previous and block.previous.rule == "thought-exercise"
    if one_of_the_choices or ASKS_TO_THINK.found_in(block.sentence) or ASKS_TO_THINK.found_in(sentences(block.lead)[0]):
        return block.step("none", "an exercise to think about", language="")
    return None


def exercise_blank(block: Block) -> PlannedStep | None:
    """Code with a gap for the reader to fill, or a session whose output is that of the reader's answer."""
    is_code = block.language and block.language.tool and not block.is_shell
    remarks = REMARK.findall(block.text) if block.prompt or block.session else []
    if (is_code and BLANK.search(block.text)) or any(map(commands.ASKS_FOR_ANSWER.found_in, remarks)):
        return block.step("none", "an exercise's blank", language="")
    return None


def bad_example(block: Block) -> PlannedStep | None:
    """The page shows it as wrong on purpose."""
    first_only = block.is_shell or block.prompt or block.session
    comments = COMMENT.findall(block.lines[0] if first_only else block.text if block.language else "")
    if any(map(BAD_LABEL.found_in, [block.lead[:60], block.code.title, *comments])) or WARNS_OFF.found_in(
        block.sentence
    ):
        return block.step("none", "an example of what not to do")
    is_set = _is_task(block) or (block.parents and EXERCISE.found_in(block.heading))
    if is_set and any(ASKS_TO_MEND.found_in(prose.text) for prose in block.near[-4:]):
        return block.step("none", "an exercise with a fault to find")
    only_read = block.text.startswith("#!") if first_only else block.language and not listings.can_try(block)
    if only_read and _is_said_to_fail(block) and not files.named_file(block):
        return block.step("none", "the page says that it is wrong")
    return None


def _is_task(block: Block) -> bool:
    return bool(exercise_of(block)) and not re.search("(?i)solution|answer", block.boxes[-1].title)


def _is_said_to_fail(block: Block) -> bool:
    shown = block.next if block.next and len(block.next.between) < 2 and not block.next.new_section else None
    shows_error = shown and (shown.label == "error" or re.search(r"(?:Syntax|Indentation|Tab)Error", shown.text))
    return bool(shows_error) or (failures.is_stated_around(block) and "test" not in block.sentence + block.after)


def synopsis(block: Block) -> PlannedStep | None:
    """A command's general form, introduced as that."""
    if (
        block.is_shell
        and SAYS_FORM.found_in(block.sentence)
        and any(FORM_WORDS.search(each.shell.bare) for each in block.commands if each.shell)
    ):
        return block.step("none", "shows a command's form", language="")
    return None


def pasted_text(block: Block) -> PlannedStep | None:
    """Output, prose or settings under a shell's label."""
    return block.step("none", "text under a shell's label", language="") if block.is_text else None


def directory_tree(block: Block) -> PlannedStep | None:
    """A drawing of folders and files."""
    if not (block.is_shell or block.is_plain) or block.prompt or "<<" in block.text:
        return None
    if not BRANCH.search(block.text) and not INDENTED_FOLDER.match(block.text):
        return None
    drawn = block.lines[0].partition(" ")[0] not in KNOWN_TOOLS - {"."}
    return block.step("none", "a tree of files", language="") if drawn else None


def meant_for_ci(block: Block) -> PlannedStep | None:
    """Commands that use what only a CI runner sets."""
    if not block.is_shell or not CI_ONLY.search(block.text) or "<<" in block.text:
        return None
    found = CI_ONLY.search("\n".join(re.sub(r"'[^']*+'", "", command.text) for command in block.commands))
    return block.step("none", f"uses {found[0]}, which only a CI runner sets", language="") if found else None


def conflict_markers(block: Block) -> PlannedStep | None:
    """A file in the middle of a merge."""
    marker = None if block.prompt else CONFLICT_MARKER.search(block.text)
    if marker and "<<" not in block.text[: marker.start()]:
        return block.step("none", "shows a file with conflict markers", language="")
    return None


def listing(block: Block) -> PlannedStep:
    """Anything else. Data is still read."""
    return block.step("none", f"{block.label or 'text'} to read")

"""Blocks that show what the step before prints. They are part of that step, not steps of their own."""

from typing import Literal

from pytest_questwalk.page import pasted
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.rules import commands
from pytest_questwalk.page.steps import PlannedStep, Promise
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS, OUTPUT_LABELS

SAYS_OUTPUT = Phrase(
    "expected",
    "outputs?",
    "print(?:s|ed)?",
    "results?",
    "respon(?:ds?|se)",
    "(?:produce|give|yield|return|display)s",
    r"(?:you|we)(?:'ll| will| should)?(?: now| then)? (?:see|get)",
    r"(?:should|will) (?:show|say|display|produce|return)",
    r"(?:it|this|which|that) (?:shows|says|reports)",
)
SAYS_SAMPLE = Phrase(
    "(?:example|sample)s?",
    "similar",
    "like (?:this|the following|so)",
    "something like",
    "(?:rough|approximate|typical)ly",
    "may|might|could",
    "if",
)
SAYS_VARIES = Phrase("var(?:y|ies)", "differs?", "(?:be|look|slightly) different")
ASKS_FOR_WORK = Phrase("type|paste|enter|run", "save|create|add|write|put")
ASSIGNS_A_CALL = pattern(r"\w++ = [\w.]++\(")
DATA_LABELS = frozenset({"json", "yaml", "diff", "csv", "http", "xml", "html"})
NEAR_THE_END = 7
"""A sentence introduces output only if it says so in its first two words, or in this many last ones."""


def output(block: Block) -> PlannedStep | None:
    """Output of nothing that is run."""
    return block.step("none", "output", language="") if _is_marked(block) else None


def attach(block: Block, step: PlannedStep) -> bool:
    """Gives the block to the latest step as its output, if that is what it is."""
    if not block.previous:
        return _attach_more(block, step)
    if not (strength := _strength(block, step)):
        return False
    for command in step.commands if _is_marked(block) else ():
        if command.promise and command.promise.in_comment and not command.shell:
            command.promise = None  # beside the real output, comments only explain it
    has_magic = step.text.startswith("%") or "\n%" in step.text
    if has_magic or (any(command.promise for command in step.commands) and not _is_marked(block)):
        strength = "sample"
    step.promise = Promise(block.text, block.code.first, strength)
    step.may_fail |= block.label == "error" and strength == "firm"
    if step.commands and not step.commands[-1].promise:
        commands.note_shown_file(step.commands[-1], step.promise)
    return True


def _attach_more(block: Block, step: PlannedStep) -> bool:
    """An error that follows the output."""
    if not step.promise or not _is_marked(block) or block.between or block.new_section:
        return False
    step.promise.text += block.text
    step.may_fail |= block.label == "error"
    return True


def _is_marked(block: Block) -> bool:
    if block.code.role == "output":
        return True
    titles = (block.code.title, *(box.title for box in block.boxes[-1:]))
    return not block.prompt and (block.label in OUTPUT_LABELS or any(title.lower() == "output" for title in titles))


def _strength(block: Block, step: PlannedStep) -> Literal["firm", "likely", "sample"] | None:
    if block.code.role == "output":
        return "firm" if step.action == "run" else None
    if block.directives.keys() - {"compare"} or block.setups or len(block.between) > 2 or block.prompt or block.session:
        return None
    if block.is_shell and _starts_as_a_command(block):
        return None
    if block.new_section and not (SAYS_OUTPUT.found_in(block.heading) and len(block.heading.split()) <= 3):
        return None
    label = block.sentence if block.near else block.heading * block.new_section
    ending = " ".join(label.split()[:2] + label.split()[2:][-NEAR_THE_END:])
    says = bool(SAYS_OUTPUT.found_in(ending)) and not (len(label) > 60 and ASKS_FOR_WORK.found_in(ending))
    if not _could_be_output(block, step, says or bool(block.is_plain and SAYS_OUTPUT.found_in(label))):
        return None
    if SAYS_SAMPLE.found_in(label) or SAYS_VARIES.found_in(f"{label} {sentences(block.after)[0][:200]}"):
        return "sample"
    return "firm" if says or (_is_marked(block) and not block.between) else "likely"


def _starts_as_a_command(block: Block) -> bool:
    first_word = next(iter(block.text.split(None, 1)), "")
    return first_word in KNOWN_TOOLS or first_word.startswith(("./", "#"))


def _could_be_output(block: Block, step: PlannedStep, says: bool) -> bool:
    if _is_marked(block):
        return says or not block.between or block.sentence.endswith(":")
    if not (step.commands or step.action == "save") or block.code.title or block.new_tab:
        return False
    typed = _starts_as_a_command(block)
    if block.is_shell:
        if block.is_text:
            return says or not block.between
        return says and len(block.sentence.split()) <= 9 and pasted.has_no_command(block.commands, block.page.programs)
    if block.is_plain and not ASSIGNS_A_CALL.match(block.text):
        return (says and not (typed and len(block.sentence.split()) > 6)) or (not block.between and not typed)
    return says and block.label in DATA_LABELS and len(block.sentence) < 80

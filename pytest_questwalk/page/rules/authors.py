"""What the author has said outright, in a directive or with a mark of the format."""

from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.directives import MODES, Directive
from pytest_questwalk.page.rules import examples, saves
from pytest_questwalk.page.steps import PlannedStep

FOR_A_RUN = ("expect-failure", "answers", "timeout")


def skipped_by_author(block: Block) -> PlannedStep | None:
    """A `skip` directive, or the mark with which another tool is told to leave the block."""
    directive = block.directives.get("skip")
    if not directive and ("skip" not in block.code.flags or "run" in block.directives):
        return None
    return block.step("none", " ".join(directive.arguments if directive else ()) or "the author says so")


def saved_by_author(block: Block) -> PlannedStep | None:
    """A `save-as` directive."""
    directive = block.directives.get("save-as")
    return saves.whole(block, directive.arguments[0], "the author says so") if directive else None


def run_by_author(block: Block) -> PlannedStep | None:
    """A `run` directive. Text in no language that we know is typed at the shell."""
    if "run" not in block.directives:
        return None
    step = examples.session(block)
    if not step and block.language and block.language.tool and not block.is_shell and not block.prompt:
        step = examples.cell(block, block.language, "")
    step = step or block.step("run", "", language="bash", commands=block.commands)
    step.reason, step.must_run = "the author says so", True
    return step


def skipped_page(blocks: list[Block]) -> list[PlannedStep] | None:
    """`blocks` end with the empty one."""
    directive = next((block.directives["skip-page"] for block in blocks if "skip-page" in block.directives), None)
    if not directive:
        return None
    reason = " ".join(directive.arguments) or "the author says so"
    return [block.step("none", reason, rule="skipped-by-author") for block in blocks[:-1]]


def check_tail(tail: Block, path: Path | str) -> None:
    for directive in tail.directives.values():
        if directive.name != "skip-page" and not directive.foreign:
            raise _applies_to_nothing(directive, "no code block follows it", path)


def apply(block: Block, step: PlannedStep, path: Path | str) -> None:
    """`step` is the block's own, or the one whose output it shows."""
    directives = block.directives
    if step.action == "none" and step.rule not in ("listing", "fragment", "output"):
        return  # it is for another reader
    if step.action != "run" and (name := next((name for name in FOR_A_RUN if name in directives), None)):
        raise _applies_to_nothing(directives[name], f"the block on line {block.code.line} is not run", path)
    step.must_fail |= "expect-failure" in directives
    step.may_fail |= step.must_fail or "raises" in block.code.flags
    if "answers" in directives:
        step.answers = directives["answers"].arguments
    if "timeout" in directives:
        step.seconds = float(directives["timeout"].arguments[0])
    promises = [promise for promise in (step.promise, *(each.promise for each in step.commands)) if promise]
    if (compare := directives.get("compare")) and not (promises and step.action == "run"):
        raise _applies_to_nothing(compare, f"the page shows no output of the block on line {step.lines[0]}", path)
    for promise in promises:
        if compare:
            promise.mode, promise.strength = MODES[compare.arguments[0].lower()], "firm"
        elif "inexact" in block.code.flags:
            promise.strength = "sample"


def _applies_to_nothing(directive: Directive, why: str, path: Path | str) -> QuestwalkError:
    return QuestwalkError(f"the directive `{directive.name}` applies to nothing: {why}", path, directive.line)

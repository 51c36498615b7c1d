"""The plan of a page: a pure function of its text. It chooses what to try; the walk judges what happens."""

import textwrap
from pathlib import Path
from typing import Any

from pytest_questwalk.files import page_name
from pytest_questwalk.page import formats, genre, listings, transcript
from pytest_questwalk.page.blocks import Block, Rule, read_blocks, rule_name
from pytest_questwalk.page.document import Document, Heading, Prose
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.page.rules import (
    authors,
    examples,
    failures,
    files,
    illustrations,
    outputs,
    programs,
    prose,
    saves,
    shell,
    systems,
)
from pytest_questwalk.page.steps import HandWork, Plan, PlannedStep

# The first rule that answers decides. A block that shows the output of a step is recognised between the two lists.
BEFORE_OUTPUT: tuple[Rule, ...] = (
    authors.skipped_by_author,
    illustrations.unresolved_include,
    authors.saved_by_author,
    authors.run_by_author,
    illustrations.broken_fence,
    files.typed_into_editor,
)
AFTER_OUTPUT: tuple[Rule, ...] = (
    systems.other_shell,
    systems.section_not_taken,
    systems.lead_in_not_taken,
    illustrations.bad_example,
    illustrations.exercise_blank,
    illustrations.thought_exercise,
    illustrations.directory_tree,
    examples.session,
    files.titled_file,
    files.named_in_sentence,
    files.path_comment,
    files.named_nearby,
    files.named_further_up,
    outputs.output,
    programs.named_by_next_command,
    illustrations.conflict_markers,
    shell.transcript,
    files.unnamed_script,
    illustrations.synopsis,
    illustrations.pasted_text,
    illustrations.meant_for_ci,
    shell.shell,
    shell.unlabelled_commands,
    files.shown_file,
    examples.example,
    examples.fragment,
    illustrations.listing,
)
BUILDS_ON = Phrase(
    "(?:previous|last|earlier|preceding) (?:quest|lesson|episode|chapter|tutorial|part|page|section|guide)",
    r"(?:existing|your own|your) (?:\w{1,30} )?(?:repo|repository|project|site|app|codebase)",
    "prerequisites?",
    "(?:this|the) (?:repo|repository)(?:'s)? root|root of (?:the|this|your)",
    "downloaded",
)


def plan_page(text: str, path: Path | str) -> Plan:
    """Of a text alone, whose includes stay unresolved. `site.load_plan` also reads those."""
    return plan_document(formats.read(text, path), path)


def plan_document(document: Document, path: Path | str) -> Plan:
    blocks, tail = read_blocks(document, path)
    authors.check_tail(tail, path)
    headings = [node.text for node in document.nodes if isinstance(node, Heading)]
    title = str(document.meta.get("title") or next(iter(headings), page_name(Path(Path(path).stem), Path())))
    kind = genre.of([title, *headings], len(blocks))
    tail.page.is_lesson = kind == "lesson"
    steps = authors.skipped_page([*blocks, tail])
    if steps is None:
        steps = _plan_blocks(blocks, tail, path)
    return Plan(title, document.meta, steps, document.source, kind, document.includes, document.prose)


def builds_on_something(plan: Plan) -> bool:
    """Whether the page says that it starts from an earlier page, or from something that the reader has."""
    dependencies: Any = plan.meta.get("quest_dependencies")
    required = isinstance(dependencies, dict) and dependencies.get("required_quests")
    return bool(required or BUILDS_ON.anywhere_in(plan.source))


def _plan_blocks(blocks: list[Block], tail: Block, path: Path | str) -> list[PlannedStep]:
    steps: list[PlannedStep] = []
    hand_work: list[HandWork] = []
    planned: list[tuple[Block, PlannedStep]] = []
    for block in blocks:
        steps += _inline_steps(block, block.between[:-1] if block.near else block.between)
        before = _inline_steps(block, block.near[-1:])
        step = _first_answer(block, BEFORE_OUTPUT)
        if not step and planned and outputs.attach(block, planned[-1][1]):
            planned.append((block, planned[-1][1]))
            steps += before
            continue
        step = step or _first_answer(block, AFTER_OUTPUT)
        assert step, "the last rule takes every block"
        planned.append((block, step))
        if block.next:
            block.next.previous = step
        if step.action == "save" and step.path:  # "save the script below, then run `./it`" waits for the script
            saves.remember(block, step, basename(step.path))
            steps += _hidden_steps(block)
            steps.insert(len(steps) - _is_wanted_by_last(steps, block, step.path), step)
            steps += _inline_steps(block, block.near[-1:])
        else:
            steps += [*before, *_hidden_steps(block), step]
        step.exercise = illustrations.exercise_of(block)
        step.amid_mistakes = illustrations.is_amid_mistakes(block)
        if step.exercise and "run" not in block.directives:
            step.optional = "an exercise may start from a state of its own"
        step.may_fail = step.action == "run" and failures.is_stated_around(block)
        step.hand_work = hand_work + [work for text in block.between for work in prose.hand_work(text, block, step)]
        hand_work = _left_out(step)
    for block, step in planned:
        authors.apply(block, step, path)
    return [*steps, *_inline_steps(tail, tail.between), *_hidden_steps(tail)]


def _first_answer(block: Block, rules: tuple[Rule, ...]) -> PlannedStep | None:
    for rule in rules:
        if step := rule(block):
            step.rule = rule_name(rule)
            return step
    return None


def _is_wanted_by_last(steps: list[PlannedStep], block: Block, path: str) -> bool:
    """An example may be shown before the file that it calls on."""
    last = steps[-1] if steps and steps[-1] is block.previous and not (block.between or block.new_section) else None
    is_example = last and last.action == "run" and not any(command.shell for command in last.commands)
    return bool(last and is_example and listings.names_file(last.text, path))


def _inline_steps(block: Block, paragraphs: list[Prose]) -> list[PlannedStep]:
    found = [step for paragraph in paragraphs for step in prose.inline_steps(paragraph, block)]
    return [] if found and (systems.section_not_taken(block) or illustrations.exercise_of(block)) else found


def _hidden_steps(block: Block) -> list[PlannedStep]:
    return [
        PlannedStep(
            lines=(setup.line, setup.last),
            action="run",
            reason="hidden set-up",
            rule="setup",
            language="bash",
            text=(script := textwrap.dedent(setup.script)),
            first=setup.line + 1,
            heading=block.heading,
            commands=transcript.commands(script, setup.line + 1),
            must_run=True,
        )
        for setup in block.setups
    ]


def _left_out(step: PlannedStep) -> list[HandWork]:
    """What a block that we leave might have given to a reader who took it."""
    line = step.lines[0]
    if step.rule == "listing" and step.language in ("diff", "patch"):
        return [HandWork(line, "the page shows a change to make by hand", names_in(step.text), edits=True)]
    if step.action != "none" or step.stuck or not (step.path or shell.may_make_something(step)):
        return []
    return [
        HandWork(line, f"line {line} was left out ({step.reason})", names_in(step.path or step.text), left_out=True)
    ]

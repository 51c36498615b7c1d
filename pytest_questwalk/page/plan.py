"""The plan of a page: a pure function of its text."""

import re
import textwrap
from pathlib import Path
from typing import Any

from pytest_questwalk import frontmatter
from pytest_questwalk.page import dialects, genre, markdown, transcript
from pytest_questwalk.page.blocks import Block, Page, Rule, read_blocks, rule_name, sentences
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.page.rules import commands, files, illustrations, outputs, prose, runs, systems
from pytest_questwalk.page.steps import HandWork, Plan, PlannedStep
from pytest_questwalk.page.vocabulary import CODE_LANGUAGES, family

# The first rule that answers decides. A fence that shows output is recognised between the two lists.
BEFORE_OUTPUT: tuple[Rule, ...] = (
    illustrations.skipped_by_author,
    files.saved_by_author,
    runs.run_by_author,
    illustrations.unclosed_fence,
    files.typed_into_editor,
)
AFTER_OUTPUT: tuple[Rule, ...] = (
    systems.windows_language,
    systems.section_not_taken,
    systems.lead_in_not_taken,
    illustrations.thought_exercise,
    illustrations.bad_example,
    runs.python_session,
    files.titled_file,
    files.named_in_sentence,
    files.path_comment,
    files.named_nearby,
    files.named_further_up,
    files.unnamed_script,
    illustrations.conflict_markers,
    illustrations.synopsis,
    illustrations.pasted_text,
    illustrations.meant_for_ci,
    runs.shell,
    runs.unlabelled_commands,
    runs.sql_statements,
    runs.code_to_run,
    files.shown_file,
    runs.printing_program,
)
BUILDS_ON = re.compile(
    r"\b(?:previous|last|earlier|preceding) (?:quest|lesson|episode|chapter|tutorial|part|page|section|guide)"
    r"|\b(?:existing|your own|your) (?:\w+ )?(?:repo|repository|project|site|app|codebase)\b|\bprerequisites?\b"
    r"|\b(?:this|the) (?:repo|repository)(?:'s)? root|\broot of (?:the|this|your)\b|\bdownloaded\b",
    re.IGNORECASE,
)


def plan_page(text: str, path: Path | str) -> Plan:
    """`text` is decoded, as `files.read_page` gives it. `path` only appears in errors."""
    meta = frontmatter.parse(text, path).meta
    commonmark, boxes = dialects.unfold(text)
    nodes = markdown.read(commonmark)
    blocks, tail = read_blocks(nodes, boxes, Page(commonmark), path)
    skip_page = next(
        (block.directives["skip-page"] for block in (*blocks, tail) if "skip-page" in block.directives), None
    )
    if skip_page:
        reason = " ".join(skip_page.arguments) or "the author says so"
        steps = [block.step("none", reason, rule="skipped-by-author") for block in blocks]
    else:
        steps = _plan_blocks(blocks, tail)
    headings = [node.text for node in nodes if isinstance(node, markdown.Heading)]
    title = str(meta.get("title") or next(iter(headings), Path(path).stem))
    return Plan(title, meta, steps, text, genre.of([title, *headings]))


def builds_on_something(plan: Plan) -> bool:
    """Whether the page says that it starts from an earlier page, or from something that the reader has."""
    dependencies: Any = plan.meta.get("quest_dependencies")
    required = isinstance(dependencies, dict) and dependencies.get("required_quests")
    return bool(required or BUILDS_ON.search(plan.source))


def _plan_blocks(blocks: list[Block], tail: Block) -> list[PlannedStep]:
    steps: list[PlannedStep] = []
    chores: list[HandWork] = []
    for block in blocks:
        steps += _inline_steps(block, block.between[:-1] if block.near else block.between)
        before = _inline_steps(block, block.near[-1:])
        step = _decide(block)
        if block.next:
            block.next.previous = step
        if step and step.action == "save" and step.path and not step.append:
            block.page.saved[basename(step.path)] = step
        if step and step.action == "save":  # "save the script below, then run `./it`" waits for the script
            steps += [*_hidden_setups(block), step, *_inline_steps(block, block.near[-1:])]
        else:
            steps += [*before, *_hidden_setups(block), *filter(None, [step])]
        if step:
            _add_context(step, block)
            step.hand_work = chores + [chore for text in block.between for chore in prose.chores(text, block, step)]
            chores = _left_out(step)
    steps += _inline_steps(tail, tail.between)
    _add_groundwork(steps)
    return steps


def _decide(block: Block) -> PlannedStep | None:
    """None for a fence that shows output."""
    step = _first_answer(block, BEFORE_OUTPUT)
    if not step and block.previous and (promise := outputs.promised_output(block)):
        block.previous.promise = promise
        return None
    step = step or _first_answer(block, AFTER_OUTPUT)
    if step:
        return step
    if block.language in CODE_LANGUAGES:
        return block.step("none", "code that the page neither names as a file nor says to run", rule="fragment")
    return block.step("none", f"{block.language or 'text'} to read", rule="listing")


def _first_answer(block: Block, rules: tuple[Rule, ...]) -> PlannedStep | None:
    for rule in rules:
        if step := rule(block):
            step.rule = rule_name(rule)
            return step
    return None


def _inline_steps(block: Block, paragraphs: list[markdown.Prose]) -> list[PlannedStep]:
    found = [step for paragraph in paragraphs for step in prose.inline_steps(paragraph, block)]
    return [] if found and (systems.section_not_taken(block) or illustrations.exercise_of(block)) else found


def _hidden_setups(block: Block) -> list[PlannedStep]:
    steps = []
    for setup in block.setups:
        script = textwrap.dedent(setup.script)
        step = block.step("run", "hidden set-up", rule="setup", language="bash", text=script)
        step.lines, step.commands = (setup.line, setup.last), transcript.shell_commands(script, setup.line + 1)
        steps.append(step)
    return steps


def _add_context(step: PlannedStep, block: Block) -> None:
    directives = block.directives
    step.exercise = illustrations.exercise_of(block)
    if step.exercise and "run" not in directives:
        step.optional = "an exercise may start from a state of its own"
    step.must_fail = "expect-failure" in directives
    if step.action == "run":
        next_sentence = sentences(block.after)[0]
        around = f"{' '.join(sentences(block.lead)[-2:])}\n{'' if next_sentence.endswith(':') else next_sentence}"
        announcing = (
            sentence for sentence in re.split(r"[.\n]\s", around) if commands.ANNOUNCES_FAILURE.search(sentence)
        )
        step.may_fail = step.must_fail or any(
            not re.search(r"(?:\b(?:if|unless|without|otherwise)|, or)\b", sentence, re.I) for sentence in announcing
        )
    if "answers" in directives:
        step.answers = directives["answers"].arguments
    if "timeout" in directives:
        step.seconds = float(directives["timeout"].arguments[0])


def _left_out(step: PlannedStep) -> list[HandWork]:
    """What a block that we leave might have given to a reader who took it."""
    if step.rule == "listing" and step.language in ("diff", "patch"):
        return [HandWork(step.lines[0], "the page shows a change to make by hand", names_in(step.text), edits=True)]
    if step.action != "none" or step.stuck or not (step.path or family(step.language) in ("bash", "", "text")):
        return []
    return [
        HandWork(
            step.lines[0],
            f"line {step.lines[0]} was left out ({step.reason})",
            names_in(step.path or step.text),
            left_out=True,
        )
    ]


def _add_groundwork(steps: list[PlannedStep]) -> None:
    run_later: set[str] = set()
    for step in reversed(steps):
        if step.action == "run":
            run_later.add(family(step.language))
        elif step.rule == "fragment" and family(step.language) in run_later:
            runs.as_groundwork(step)

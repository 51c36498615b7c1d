"""What sentences ask for: commands given inline, a listing to save again, and work by hand."""

import re
from collections.abc import Iterator

from msgspec import structs

from pytest_questwalk.page import transcript
from pytest_questwalk.page.blocks import Block, sentences
from pytest_questwalk.page.markdown import Prose
from pytest_questwalk.page.names import CODE_SPAN, basename, files_in_prose, names_in
from pytest_questwalk.page.rules import commands, systems
from pytest_questwalk.page.steps import HandWork, PlannedStep
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS

NEARBY_LINES = 15
RUNS_A_FILE = re.compile(r"(?:chmod \S+|python3?|bash|sh|node|ruby|source) (\S+)|(\.{0,2}/\S+)")
SETS_UP = re.compile(r"(?:mkdir|cd|touch|export|source|chmod) \S|git init\b|python3? -m venv \S|npm init -y")
TELLS = re.compile(r"\b(?:run|type|execute|enter|make|mark|with|using|then|first|start|try|test)\b", re.IGNORECASE)
ORDERS = re.compile(
    r"^\W*(?:(?:now|then|first|next|finally|also),? )*(?:run|type|execute|enter|create|make|go|move)\b", re.I
)
HEDGES = re.compile(
    r"\b(?:if|could|would|might|never|not|don['’]t|instead|optional\w*|later|example|e\.g|or|when)\b", re.I
)
BY_HAND = re.compile(
    r"(?:^\W*|^\W*(?:go|navigate|visit|find|click|head|choose|select|use|take|pick|log|sign)\b.{0,120} and "
    r"|\b(?:now|then|first|next|also|please|let['’]s|you(?:['’]ll| will)? (?:need to|should|must)),? )"
    r"(?P<verb>create|write|save|add|put|place|download|copy|unzip|extract|generate|export|clone|fork|rename"
    r"|(?P<edit>edit|modify|change|update|fix|resolve|open|delete|remove|replace"
    r"|make (?:\w+ ){0,2}(?:changes?|edits?)))\b",
    re.IGNORECASE,
)


def inline_steps(prose: Prose, block: Block) -> Iterator[PlannedStep]:
    """`block` is the next fence: a command that it repeats is left to it."""
    if prose.listed or "`" not in prose.text:
        return
    for sentence in sentences(prose.text):
        if systems.addressed_system(sentence):
            continue
        if step := _saved_again(sentence, prose, block):
            yield step
        for span in CODE_SPAN.findall(sentence):
            if span not in block.text and (step := _inline_command(span, sentence, prose, block)):
                yield step


def chores(prose: Prose, block: Block, step: PlannedStep) -> Iterator[HandWork]:
    """Work that the text asks for, unless it only introduces the fence that does that work."""
    found = sentences(prose.text)
    introduces = step.action != "none" and block.near and prose is block.near[-1]
    done_below = introduces and any(command.shell and command.shell.redirected for command in step.commands)
    for sentence in found[: -1 if introduces else None]:
        spans = CODE_SPAN.findall(sentence)
        given = [
            span for span in spans if " " in span and span.partition(" ")[0] in KNOWN_TOOLS and span not in block.text
        ]
        asked = BY_HAND.search(sentence)
        if asked or (given and ORDERS.match(sentence)):
            named = names_in(" ".join([*spans, *files_in_prose(sentence)]))
            edits = bool(asked and asked["edit"])
            vague = bool(asked and (edits or not named)) and not (prose.listed or done_below or _is_idle(sentence))
            if named or vague:
                what = f"the text asks for work by hand: “{sentence.strip()[:70]}”"
                yield HandWork(prose.line, what, named, vague, creates=not edits or "the file" in sentence)


def _is_idle(sentence: str) -> bool:
    """Work that the reader may leave, or that changes no file."""
    opens_something_else = re.match(r"\W*open\b(?!.*(?:\bedit|\bfile\b|\w\.\w))", sentence, re.IGNORECASE)
    return bool(opens_something_else or re.search(r"\bif you (?:like|want|wish|prefer)|\boptional", sentence, re.I))


def _saved_again(sentence: str, prose: Prose, block: Block) -> PlannedStep | None:
    """ "Save the script from above as ..." """
    if not re.search(r"\b(?:save|copy)\b.*\b(?:above|earlier|from|previous)\b", sentence, re.IGNORECASE):
        return None
    paths = files_in_prose(sentence)
    listing = next((block.page.saved[name] for name in map(basename, paths) if name in block.page.saved), None)
    if not listing or sentence.endswith(":"):
        return None
    target = next((path for path in paths if re.search(rf"\b(?:as|to|into) \W*{re.escape(path)}", sentence)), paths[0])
    reason = f"the sentence saves the listing of line {listing.lines[0]} here"
    place = {"lines": (prose.line, prose.last), "heading": block.heading, "text": sentence, "hand_work": []}
    return structs.replace(listing, rule="saved-again", reason=reason, path=target, syntax="", **place)


def _inline_command(span: str, sentence: str, prose: Prose, block: Block) -> PlannedStep | None:
    runs = RUNS_A_FILE.match(span)
    names_saved_file = block.page.saved.get(basename(runs[1] or runs[2])) if runs else None
    words = CODE_SPAN.sub("", sentence)
    if names_saved_file and span.startswith("chmod"):
        reason = "the sentence makes a saved file runnable"
    elif HEDGES.search(words):
        return None
    elif names_saved_file and TELLS.search(words):
        reason = "the sentence runs a saved file"
    elif SETS_UP.match(span) and ORDERS.match(words):
        reason = "the sentence gives a command that later steps build on"
    else:
        return None
    line = min(prose.last, prose.line + prose.text.count("\n", 0, max(0, prose.text.find(f"`{span}`"))))
    found = transcript.shell_commands(span, line)
    commands.mark(found)
    if any(command.stuck or command.skip for command in found):
        return None
    just_saved = names_saved_file and line - names_saved_file.lines[1] < NEARBY_LINES
    return PlannedStep(
        lines=(line, line),
        action="run",
        reason=reason,
        rule="inline-command",
        language="bash",
        text=span,
        heading=block.heading,
        commands=found,
        optional="" if just_saved else "it is given in passing",
    )

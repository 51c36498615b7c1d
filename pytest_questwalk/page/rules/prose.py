"""What sentences ask for: commands given inline, a listing to save again, and work by hand."""

import re
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.page import transcript
from pytest_questwalk.page.blocks import MAX_LEAD, Block
from pytest_questwalk.page.document import Box, Prose
from pytest_questwalk.page.names import CODE_SPAN, basename, files_in_prose, names_in
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.rules import commands, illustrations, systems
from pytest_questwalk.page.steps import HandWork, PlannedStep
from pytest_questwalk.page.vocabulary import DONE_ONCE, KNOWN_TOOLS

NEARBY_LINES = 15
MAX_REPEAT = 10_000
"""How far into the next block we look for a command that a sentence gives."""
RUNS_A_FILE = pattern(r"(?:chmod \S+|python3?|bash|sh|node|ruby|source) (\S+)|(\.{1,2}/\S+)")
SETS_UP = pattern(r"(?:mkdir|cd|touch|export|source|chmod) \S|git init\b|python3? -m venv \S|npm init -y")
TELLS = Phrase("run|type|execute|enter", "make|mark", "with|using", "then|first", "start|try|test")
ORDERS = Phrase(r"^\W*(?:(?:now|then|first|next|finally|also),? ){0,2}(?:run|type|execute|enter|create|make|go|move)")
HEDGES = Phrase("if|when", "could|would|might", "never|not|don't|instead", r"optional\w*|later|or", r"example|e\.g")
# What may come before the verb of an order.
BEFORE_THE_VERB = (
    r"^\W*+(?:(?:in|inside|under|from) [^,]{1,60}+, )?"
    r"(?:(?:go|navigate|visit|find|click|choose|select|use|take|log|sign) .{0,120} and "
    r"|(?:(?:now|then|first|next|also|finally|please|let's|you(?:'ll| will)? (?:need to|should|must)),? ){0,3}+)"
)
MAKES = Phrase(
    BEFORE_THE_VERB + "(?:create|write|save|add|put|place|generate|export)(?= )",
    BEFORE_THE_VERB + "(?:download|copy|unzip|extract|clone|fork|rename)(?= )",
)
EDITS = Phrase(
    BEFORE_THE_VERB + "(?:edit|modify|change|update|fix|resolve|open|delete|remove|replace)(?= )",
    BEFORE_THE_VERB + r"make (?:\w+ ){0,2}(?:changes?|edits?)",
)
OF_FILES = Phrase("files?|scripts?|editor", "folders?|director(?:y|ies)|repo(?:sitory)?", "conflicts?|changes|edits")
ONLY_SAVES = Phrase(r"^\W*save")
AIMS = Phrase("objectives|key ?points")
IS_OPTIONAL = Phrase("if you (?:like|want|wish|prefer)|optional")
SAVES_AGAIN = Phrase("(?:save|copy) .{0,200}(?:above|earlier|from|previous)")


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
            if span not in block.text[:MAX_REPEAT] and (step := _inline_command(span, sentence, prose, block)):
                yield step


def hand_work(prose: Prose, block: Block, step: PlannedStep) -> Iterator[HandWork]:
    """Orders about files, unless they only introduce the block that does that work."""
    if any(_is_aside(box, block) for box in prose.boxes):
        return
    introduces = step.action != "none" and block.near and prose is block.near[-1]
    done_below = introduces and any(command.shell and command.shell.redirected for command in step.commands)
    for sentence in sentences(prose.text)[: -1 if introduces else None]:
        words, spans = CODE_SPAN.sub("it", sentence), CODE_SPAN.findall(sentence)
        edits = bool(EDITS.found_in(words))
        if edits or MAKES.found_in(words):
            files = files_in_prose(sentence)
            if not files and (not OF_FILES.found_in(words) or ONLY_SAVES.found_in(words)):
                continue
        elif not (files := [span for span in spans if _gives_something(span, block) and ORDERS.found_in(words)]):
            continue
        named = names_in(" ".join([*spans, *files]))
        vague = (edits or not named) and not (prose.listed or done_below or IS_OPTIONAL.found_in(words))
        if named or vague:
            what = f"the text asks for work by hand: “{sentence.strip()[:70]}”"
            yield HandWork(prose.line, what, named, vague, creates=not edits or "the file" in sentence)


def _is_aside(box: Box, block: Block) -> bool:
    """A list of aims, or an exercise that is over before the block."""
    return bool(
        AIMS.found_in(box.label) or (box not in block.code.boxes and illustrations.EXERCISE.found_in(box.label))
    )


def _gives_something(span: str, block: Block) -> bool:
    """Whether it is a command that later steps may build on, and the next block does not repeat it."""
    words = span.split()
    is_command = len(words) > 1 and words[0] in KNOWN_TOOLS and words[0] != "cd"
    return is_command and not DONE_ONCE.isdisjoint(words[:4]) and span not in block.text[:MAX_REPEAT]


def _saved_again(sentence: str, prose: Prose, block: Block) -> PlannedStep | None:
    """For "Save the script from above as ...": the listing of that name, or else the last example that suits it."""
    paths = files_in_prose(sentence) if SAVES_AGAIN.found_in(sentence) and not sentence.endswith(":") else []
    if not paths:
        return None
    target = next((path for path in paths if re.search(rf"\b(?:as|to|into) \W*{re.escape(path)}", sentence)), paths[0])
    listing = next((block.page.saved[name] for name in map(basename, paths) if name in block.page.saved), None)
    if not listing and "above" in sentence and (language := languages.by_file(target)):
        listing = block.page.examples.get(language.name)
    if not listing:
        return None
    return PlannedStep(
        lines=(prose.line, prose.last),
        action="save",
        reason=f"the sentence saves the listing of line {listing.lines[0]} here",
        rule="saved-again",
        heading=block.heading,
        path=target,
        text=listing.text,
        content=listing.content or listing.text,
        first=listing.first,
        origin=listing.origin,
    )


def _inline_command(span: str, sentence: str, prose: Prose, block: Block) -> PlannedStep | None:
    runs = RUNS_A_FILE.match(span)
    names_saved_file = block.page.saved.get(basename(runs[1] or runs[2])) if runs else None
    words = CODE_SPAN.sub("", sentence)
    if names_saved_file and span.startswith("chmod"):
        reason = "the sentence makes a saved file runnable"
    elif HEDGES.found_in(words):
        return None
    elif names_saved_file and TELLS.found_in(words):
        reason = "the sentence runs a saved file"
    elif SETS_UP.match(span) and ORDERS.found_in(words):
        reason = "the sentence gives a command that later steps build on"
    else:
        return None
    line = min(prose.last, prose.line + prose.text.count("\n", 0, max(0, prose.text.find(f"`{span}`", 0, MAX_LEAD))))
    found = transcript.commands(span, line)
    commands.mark(found, block.page, prompted=True)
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
        first=line,
        heading=block.heading,
        commands=found,
        optional="" if just_saved else "it is given in passing",
    )

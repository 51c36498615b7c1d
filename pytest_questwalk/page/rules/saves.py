"""What becomes of a listing once its file is known: it is the whole file, an addition, or an edit somewhere inside."""

import re

from msgspec import structs

from pytest_questwalk import languages
from pytest_questwalk.page import listings, merging
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.names import CODE_SPAN, basename
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.page.rules import examples
from pytest_questwalk.page.steps import PlannedStep

CREATES = Phrase("creat(?:e|ing)|be created|make a", "sav(?:e|ing)", "write|put|paste|type|copy", "called|named")
REPLACES = Phrase(
    "replace (?:the |its )?(?:whole |entire )?contents?|overwrite",
    "(?:looks?|reads?) (?:like|as)|so (?:that )?it",
    "(?:complete|full|final|whole|entire) (?:file|script|version|program|code)",
)
APPENDS = Phrase("append", "(?:end|bottom) of|at the (?:end|bottom)")
ADDS = Phrase(r"(?:add(?:ing)?|extend)(?! (?:a|an|the) (?:new )?(?:file|script|`))")
EDITS = Phrase("update|edit|change|modify|adjust|fix", "replace|insert")
SITE_VARIABLE = pattern(r"\{\{ ?(?:site|page|book)\.[\w.]{1,80}+ ?\}\}")
TEMPLATES = (".html", ".md", ".markdown", ".liquid", ".xml", ".json", ".js", ".yml", ".scss")


def whole(block: Block, path: str, reason: str) -> PlannedStep:
    if (variable := SITE_VARIABLE.search(block.text)) and not path.endswith(TEMPLATES):
        return block.step("none", f"the site fills in {variable[0]}", path=path, stuck=True, language="")
    program = listings.interpreter(block.text)
    language = languages.by_interpreter(program) or languages.by_file(path)
    step = block.step("save", reason, path=path, content=block.text, whole=not merging.is_elided(block.text))
    if program:
        step.content = block.text[block.text.index("#!") :]
    if program or not block.language or (block.is_shell and not language):
        step.language = language.name if language else "" if block.is_shell else block.label
    return step


def labelled(block: Block, path: str, reason: str) -> PlannedStep:
    """A labelled listing. Without a word that it is to be created, it may be one of several parts of its file."""
    asked = bool(CREATES.found_in(block.sentence) or (CREATES.found_in(block.lead) and basename(path) in block.lead))
    before = block.page.saved.get(basename(path))
    is_part = merging.is_elided(block.text) or block.text.startswith((" ", "\t"))
    if is_part and merging.can_place(block.text, path) and (before or APPENDS.found_in(block.lead)):
        return _merge(block, path)
    if not asked and block.language and listings.is_only_an_example(block, path):
        step = examples.cell(block, block.language, f"an example, shown as {path}")
        return (
            step if is_part else structs.replace(step, path=path, content=block.text, merges=True, loosely_placed=True)
        )
    if is_part:
        return block.step("none", f"a part of {path}", path=path)
    if before and before.path == path and merging.continues(before.content, block.text, path):
        return _addition(block, path)
    step = whole(block, path, reason)
    step.loosely_placed, step.merges = not asked, not listings.is_script(block)
    step.whole = listings.is_script(block) or (
        asked and (basename(path) in block.lead or listings.is_run_as_it_is(block, path))
    )
    if path.endswith(".json") and listings.path_comment(block):
        step.whole = listings.is_read_later(block, path)
        if not step.whole:  # the label is the site's, not the file's
            step.content = "\n" + step.content.partition("\n")[2]
    if not asked and path.endswith((".json", ".jsonc")) and not re.search(r"(?m)^[{\[]", step.content):
        return block.step("none", f"a part of {path}", path=path)
    return step


def change(block: Block, path: str, sentence: str, *, named: bool = True) -> PlannedStep | None:
    """None unless the sentence asks for something other than the whole file. `named`: it is what names the file."""
    sentence = CODE_SPAN.sub("``", sentence)
    adds, appends, creates = ADDS.found_in(sentence), APPENDS.found_in(sentence), CREATES.found_in(sentence)
    changes = adds or appends or EDITS.found_in(sentence)
    before = block.page.saved.get(basename(path))
    if merging.is_elided(block.text) or block.label == "diff":
        if changes and merging.can_place(block.text, path):
            return _merge(block, path)
        return _hand_edit(block, path) if changes or creates else None
    if adds and basename(path).startswith(".") and basename(path).endswith(("rc", "profile")):
        return _addition(block, path)
    if (
        not changes
        or REPLACES.found_in(sentence)
        or listings.is_script(block)
        or (not before and (creates or not named))
    ):
        return None
    if (
        before
        and not appends
        and (merging.restates(before.content, block.text) or (not adds and listings.stands_alone(block)))
    ):
        return whole(block, path, "the page shows the file as it is now")
    by_lines = not languages.by_file(path) and not path.endswith((".html", ".xml"))
    fits = merging.continues(before.content, block.text, path) if before else not block.text.startswith(" ")
    revises = EDITS.found_in(sentence) and not adds and not merging.only_defines(block.text)
    if (
        not revises
        and not path.endswith(".json")
        and (appends or (adds and by_lines) or (fits and (adds or not named)))
    ):
        return _addition(block, path)
    return _hand_edit(block, path)


def remember(block: Block, step: PlannedStep, name: str) -> None:
    """Keeps what the file now holds, as far as this page has shown it."""
    before = block.page.saved.get(name)
    if block.language and step.content == block.text and not step.append:
        block.page.examples[block.language.name] = step
    if not step.append and not (step.merges and merging.is_elided(step.content)):
        block.page.saved[name] = step
    elif before and step.append and len(before.content) < merging.MAX_FILE:
        block.page.saved[name] = structs.replace(before, content=before.content + step.content)


def _addition(block: Block, path: str) -> PlannedStep:
    return block.step("save", "the page adds it to the file", path=path, content=block.text, append=True)


def _merge(block: Block, path: str) -> PlannedStep:
    return block.step("save", "the page shows where it goes in the file", path=path, content=block.text, merges=True)


def _hand_edit(block: Block, path: str) -> PlannedStep:
    return block.step("none", f"a hand edit: the page does not show all of {path}", path=path, stuck=True)

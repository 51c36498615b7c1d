"""Blocks that are files: which file, and whether whole, added to, or changed somewhere inside."""

import re

from msgspec import structs

from pytest_questwalk import languages
from pytest_questwalk.page import listings, merging
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.names import CODE_SPAN, basename, files_in_prose, is_file_name
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.rules import examples
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep

PART = Phrase(
    "excerpt|snippet|partial|fragment|section|relevant",
    "continued|add(?:itions?|ing)?|append",
    "example|sketch|simplified|conceptual",
    "update[sd]?|changes?|inside",
)
CREATES = Phrase("creat(?:e|ing)|be created|make a", "sav(?:e|ing)", "write|put|paste|type|copy", "called|named")
REPLACES = Phrase(
    "replace (?:the |its )?(?:whole |entire )?contents?|overwrite",
    "(?:looks?|reads?) (?:like|as)|so (?:that )?it",
    "(?:complete|full|final|whole|entire) (?:file|script|version|program|code)",
)
APPENDS = Phrase("append", "(?:end|bottom) of|at the (?:end|bottom)")
ADDS = Phrase(r"(?:add(?:ing)?|extend)(?! (?:a|an|the) (?:new )?(?:file|script|`))")
EDITS = Phrase("update|edit|change|modify|adjust|fix", "replace|insert")
SHOWS_CONTENT = Phrase(r"given|suppose|assum\w+|consider|have", r"here(?: is|'s)", r"contents?|contain\w*|file")
SAVES_THAT = Phrase(r"(?:sav(?:e|ing)|put|store) (?:this|that|it|the)(?!.{0,200}(?:below|following))")


def typed_into_editor(block: Block) -> PlannedStep | None:
    """The step before ends by opening an editor on a file."""
    editor = block.previous.commands[-1] if block.previous and block.previous.commands else None
    if not editor or editor.rule != "editor" or not editor.stuck or not editor.needs or block.new_section:
        return None
    asked = any(phrase.found_in(block.lead) for phrase in (CREATES, ADDS, REPLACES)) or "the following" in block.lead
    if listings.is_commands(block, editor.needs) or not (asked or len(block.lead) < 80):
        return None
    step = _change(block, editor.needs, block.lead) or save(block, editor.needs, "the step before opens an editor")
    if not step.stuck:
        editor.stuck, editor.skip = "", "the next block is what is typed there"
    return step


def titled_file(block: Block) -> PlannedStep | None:
    """The block's title, caption or tab names the file."""
    titles = [block.code.title, *(box.title for box in block.boxes[-1:] if box.is_tab)]
    path = next((name for title in titles if is_file_name(name := _name_in(title), any_suffix=True)), None)
    if not path or listings.is_commands(block, path) or (not is_file_name(path) and listings.can_try(block)):
        return None
    return _change(block, path, block.sentence, named=False) or _listing(block, path, "its title names the file")


def named_in_sentence(block: Block) -> PlannedStep | None:
    """A sentence before the block asks for the file to be made or changed."""
    for sentence in reversed(sentences(block.lead)[-3:]):
        for path in _candidates(block, sentence):
            if step := _change(block, path, sentence):
                return step
            if CREATES.found_in(sentence) or REPLACES.found_in(sentence):
                labelled = listings.path_comment(block)
                longer = labelled and labelled["path"].endswith("/" + path) and " as " not in sentence
                return save(block, labelled["path"] if labelled and longer else path, "the sentence before names it")
    return None


def path_comment(block: Block) -> PlannedStep | None:
    """A comment on the block's first lines names the file."""
    label = listings.path_comment(block)
    if not label or listings.is_commands(block, label["path"]):
        return None
    path, remarks = label["path"], f"{label['verb'] or ''} {label['rest']}"
    if PART.found_in(remarks) or (label["verb"] or "").lower() in ("in", "edit"):
        return _change(block, path, remarks) or block.step("none", f"a part of {path}", path=path)
    return _change(block, path, block.sentence, named=False) or _listing(block, path, "a comment names the file")


def named_nearby(block: Block) -> PlannedStep | None:
    """A label or heading that is just the file's name, or a sentence after the block that says to save it."""
    label = block.lead if block.near else block.heading * block.new_section
    label = re.sub(r"\A([*_]*+`[^`]++`[*_]*+)(?: [-—–] |: | \().*:\Z", r"\1", label)  # "`app.py` - what it does:"
    if len(label.split()) <= 4 and (paths := _candidates(block, label)):
        is_excerpt = basename(paths[0]) not in block.page.saved and listings.takes_names(block)
        if not is_excerpt or CREATES.found_in(label):
            return _listing(block, paths[0], "the label above names the file")
    for sentence in sentences(block.after)[:2]:
        if SAVES_THAT.found_in(sentence) and not sentence.endswith(":") and (paths := _candidates(block, sentence)):
            return save(block, paths[0], "the sentence after names it")
    return None


def named_further_up(block: Block) -> PlannedStep | None:
    """A script, a few paragraphs under the sentence that asks for its file."""
    if not listings.interpreter(block.text) or merging.is_elided(block.text):
        return None
    earlier = (sentence for prose in reversed(block.near[-4:]) for sentence in sentences(prose.text))
    for sentence in filter(CREATES.found_in, earlier):
        if paths := [path for path in _candidates(block, sentence) if basename(path) not in block.page.saved]:
            return save(block, paths[0], "a sentence further up names it")
    return None


def named_by_next_command(block: Block) -> PlannedStep | None:
    """A whole program without a name, and then a command that runs a file in its language."""
    following = block.next
    while following and following.boxes[-1:] != block.boxes[-1:] and _is_later_tab(following, block):
        following = following.next
    if not following or not (following.is_shell or following.prompt) or (block.is_shell and not _is_script(block)):
        return None
    path = next(filter(None, (_file_run_by(command, block) for command in following.commands[:3])), None)
    earlier = block.page.saved.get(basename(path or ""))
    if (
        not path
        or (following.new_section and (earlier or len(following.between) > 2))
        or not (_is_script(block) or listings.stands_alone(block))
    ):
        return None
    if any(path in command.shell.redirected for command in following.commands if command.shell):
        return None
    step = save(block, path, "the next command runs it by that name")
    step.whole = False
    return step


def shown_file(block: Block) -> PlannedStep | None:
    """Data that the page shows as a file's content. It is saved only once a command misses it."""
    paths = [] if block.language and block.language.tool else _candidates(block, block.sentence)
    if len(paths) != 1 or merging.is_elided(block.text) or not SHOWS_CONTENT.found_in(block.sentence):
        return None
    return block.step("none", f"shows {paths[0]}", path=paths[0], content=block.text, loosely_placed=True)


def unnamed_script(block: Block) -> PlannedStep | None:
    """A shell script is only read: its `exit` and its strict mode are not meant for the learner's own shell."""
    program = listings.interpreter(block.text)
    language = languages.by_interpreter(program)
    if not program or block.label in ("markdown", "md") or (language is block.language and not block.is_shell):
        return None
    if not language or merging.is_elided(block.text):
        return block.step("none", "a script that the page does not name", language="")
    return block.step(
        "check", "a script that the page does not name", language=language.name, content=block.text, whole=True
    )


def save(block: Block, path: str, reason: str) -> PlannedStep:
    program = listings.interpreter(block.text)
    language = languages.by_interpreter(program) or languages.by_file(path)
    step = block.step("save", reason, path=path, content=block.text, whole=not merging.is_elided(block.text))
    if program:
        step.content = block.text[block.text.index("#!") :]
    if program or not block.language or (block.is_shell and not language):
        step.language = language.name if language else "" if block.is_shell else block.label
    return step


def named_file(block: Block) -> str | None:
    step = titled_file(block) or named_in_sentence(block)
    return step.path if step else None


def remember(block: Block, step: PlannedStep, name: str) -> None:
    """Keeps what the file now holds, as far as this page has shown it."""
    before = block.page.saved.get(name)
    if not step.append and not (step.merges and merging.is_elided(step.content)):
        block.page.saved[name] = step
    elif before and step.append and len(before.content) < merging.MAX_FILE:
        block.page.saved[name] = structs.replace(before, content=before.content + step.content)


def _name_in(title: str) -> str:
    """A title may say more: `app.py (continued)`."""
    return title.partition(" (")[0].strip("`*: ")


def _is_script(block: Block) -> bool:
    return bool(listings.interpreter(block.text))


def _is_later_tab(following: Block, block: Block) -> bool:
    first_tab = block.boxes[-1] if block.boxes and block.boxes[-1] is block.boxes[-1].siblings[0] else None
    return bool(
        first_tab and first_tab.is_tab and following.boxes and following.boxes[-1].siblings is first_tab.siblings
    )


def _file_run_by(command: PlannedCommand, block: Block) -> str | None:
    language = languages.by_interpreter(listings.interpreter(block.text)) if _is_script(block) else block.language
    if not language or not command.shell or not command.shell.calls:
        return None
    program, *arguments = command.shell.calls[0]
    if program.startswith("./") and _is_script(block):
        return program[2:] if languages.by_file(program) is language or "." not in program[2:] else None
    runs = languages.by_interpreter(program) is language or program in (language.tool, "chmod", "gcc")
    operands = [word for word in arguments if not word.startswith(("-", "+")) and word != "run" and not word.isdigit()]
    if not operands or "-m" in arguments or not (runs or "run" in arguments[:1]):
        return None
    path = operands[0]
    fits = languages.by_file(path) is language or (program == "chmod" and _is_script(block))
    return path if fits and not path.startswith(("/", "~", "$")) else None


def _listing(block: Block, path: str, reason: str) -> PlannedStep:
    """A labelled listing. Without a word that it is to be created, it may be one of several parts of its file."""
    asked = bool(CREATES.found_in(block.sentence) or (CREATES.found_in(block.lead) and basename(path) in block.lead))
    before = block.page.saved.get(basename(path))
    if merging.is_elided(block.text) or block.text.startswith((" ", "\t")):
        if merging.can_place(block.text, path) and (before or APPENDS.found_in(block.lead)):
            return _merge(block, path)
        return block.step("none", f"a part of {path}", path=path)
    if before and before.path == path and merging.continues(before.content, block.text, path):
        return _addition(block, path)
    if not asked and not before and block.language and listings.is_only_an_example(block, path):
        step = examples.cell(block, block.language, f"an example, shown as {path}")
        return structs.replace(step, path=path, content=block.text, loosely_placed=True)
    step = save(block, path, reason)
    step.loosely_placed, step.merges = not asked, not _is_script(block)
    step.whole = _is_script(block) or (
        asked and (basename(path) in block.lead or listings.is_run_as_it_is(block, path))
    )
    if path.endswith(".json") and listings.path_comment(block):
        step.whole = listings.is_read_later(block, path)
        if not step.whole:  # the label is the site's, not the file's
            step.content = "\n" + step.content.partition("\n")[2]
    if not asked and path.endswith((".json", ".jsonc")) and not re.search(r"(?m)^[{\[]", step.content):
        return block.step("none", f"a part of {path}", path=path)
    return step


def _addition(block: Block, path: str) -> PlannedStep:
    return block.step("save", "the page adds it to the file", path=path, content=block.text, append=True)


def _merge(block: Block, path: str) -> PlannedStep:
    return block.step("save", "the page shows where it goes in the file", path=path, content=block.text, merges=True)


def _change(block: Block, path: str, sentence: str, *, named: bool = True) -> PlannedStep | None:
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
    if not changes or REPLACES.found_in(sentence) or _is_script(block) or (not before and (creates or not named)):
        return None
    if (
        before
        and not appends
        and (merging.restates(before.content, block.text) or (not adds and listings.stands_alone(block)))
    ):
        return save(block, path, "the page shows the file as it is now")
    by_lines = not languages.by_file(path) and not path.endswith((".html", ".xml"))
    fits = merging.continues(before.content, block.text, path) if before else not block.text.startswith(" ")
    if not path.endswith(".json") and (appends or (adds and by_lines) or (fits and (adds or not named))):
        return _addition(block, path)
    return _hand_edit(block, path)


def _hand_edit(block: Block, path: str) -> PlannedStep:
    return block.step("none", f"a hand edit: the page does not show all of {path}", path=path, stuck=True)


def _candidates(block: Block, sentence: str) -> list[str]:
    """The files that a sentence names and that this block could be, the likeliest first."""
    named = files_in_prose(sentence)
    paths = [path for path in named if listings.suits(block, path) and not listings.is_commands(block, path)]
    return sorted(
        paths, key=lambda path: not re.search(rf"\b(?:as|called|named|at|to|into)\W+{re.escape(path)}", sentence)
    )

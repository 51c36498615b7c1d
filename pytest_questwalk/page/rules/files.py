"""Blocks that are files, and where the page names each."""

import re

from pytest_questwalk import languages
from pytest_questwalk.page import listings, merging
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.names import basename, files_in_prose, is_file_name
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.phrases import Phrase, sentences
from pytest_questwalk.page.rules import saves
from pytest_questwalk.page.rules.saves import ADDS, CREATES, REPLACES
from pytest_questwalk.page.steps import PlannedStep

PART = Phrase(
    "excerpt|snippet|partial|fragment|section|relevant",
    "continued|add(?:itions?|ing)?|append",
    "example|sketch|simplified|conceptual",
    "update[sd]?|changes?|inside",
)
SHOWS_CONTENT = Phrase(r"given|suppose|assum\w+|consider|have", r"here(?: is|'s)", r"contents?|contain\w*|file")
IN_THAT_FOLDER = Phrase("in(?:side)? (?:that|this) (?:new )?(?:directory|folder)")
NEW_FOLDER = pattern(r"(?:directory|folder) (?:called|named) [`\"“*]*+(\w[\w./-]*[\w/])")
SAVES_THAT = Phrase(r"(?:sav(?:e|ing)|put|store) (?:this|that|it|the)(?!.{0,200}(?:below|following))")


def typed_into_editor(block: Block) -> PlannedStep | None:
    """The step before ends by opening an editor on a file."""
    editor = block.previous.commands[-1] if block.previous and block.previous.commands else None
    if not editor or editor.rule != "editor" or not editor.stuck or not editor.needs or block.new_section:
        return None
    asked = any(phrase.found_in(block.lead) for phrase in (CREATES, ADDS, REPLACES)) or "the following" in block.lead
    if listings.is_commands(block, editor.needs) or not (asked or len(block.lead) < 80):
        return None
    step = saves.change(block, editor.needs, block.lead) or saves.whole(
        block, editor.needs, "the step before opens an editor"
    )
    if not step.stuck:
        editor.stuck, editor.skip = "", "the next block is what is typed there"
    return step


def titled_file(block: Block) -> PlannedStep | None:
    """The block's title, caption or tab names the file."""
    titles = [block.code.title, *(box.title for box in block.boxes[-1:] if box.is_tab)]
    path = next((name for title in titles if is_file_name(name := _name_in(title), any_suffix=True)), None)
    if not path or listings.is_commands(block, path) or (not is_file_name(path) and listings.can_try(block)):
        return None
    return saves.change(block, path, block.sentence, named=False) or saves.labelled(
        block, path, "its title names the file"
    )


def named_in_sentence(block: Block) -> PlannedStep | None:
    """A sentence before the block asks for the file to be made or changed."""
    for sentence in reversed(sentences(block.lead)[-3:]):
        for path in _candidates(block, sentence):
            if step := saves.change(block, path, sentence):
                return step
            if CREATES.found_in(sentence) or REPLACES.found_in(sentence):
                labelled = listings.path_comment(block)
                path = _in_its_folder(block, sentence, path)
                longer = labelled and labelled["path"].endswith("/" + path) and " as " not in sentence
                return saves.whole(
                    block, labelled["path"] if labelled and longer else path, "the sentence before names it"
                )
    return None


def path_comment(block: Block) -> PlannedStep | None:
    """A comment on the block's first lines names the file."""
    label = listings.path_comment(block)
    if not label or listings.is_commands(block, label["path"]):
        return None
    path, remarks = label["path"], f"{label['verb'] or ''} {label['rest']}"
    if PART.found_in(remarks) or (label["verb"] or "").lower() in ("in", "edit"):
        return saves.change(block, path, remarks) or block.step("none", f"a part of {path}", path=path)
    return saves.change(block, path, block.sentence, named=False) or saves.labelled(
        block, path, "a comment names the file"
    )


def named_nearby(block: Block) -> PlannedStep | None:
    """A label or heading that is just the file's name, or a sentence after the block that says to save it."""
    label = block.lead if block.near else block.heading * block.new_section
    label = re.sub(r"\A([*_]*+`[^`]++`[*_]*+)(?: [-—–] |: | \().*:\Z", r"\1", label)  # "`app.py` - what it does:"
    if len(label.split()) <= 4 and (paths := _candidates(block, label)):
        is_excerpt = basename(paths[0]) not in block.page.saved and listings.takes_names(block)
        if not is_excerpt or CREATES.found_in(label):
            return saves.labelled(block, paths[0], "the label above names the file")
    for sentence in sentences(block.after)[:2]:
        if SAVES_THAT.found_in(sentence) and not sentence.endswith(":") and (paths := _candidates(block, sentence)):
            return saves.whole(block, paths[0], "the sentence after names it")
    return None


def named_further_up(block: Block) -> PlannedStep | None:
    """A script, a few paragraphs under the sentence that asks for its file."""
    if not listings.interpreter(block.text) or merging.is_elided(block.text):
        return None
    earlier = (sentence for prose in reversed(block.near[-4:]) for sentence in sentences(prose.text))
    for sentence in filter(CREATES.found_in, earlier):
        if paths := [path for path in _candidates(block, sentence) if basename(path) not in block.page.saved]:
            return saves.whole(block, paths[0], "a sentence further up names it")
    return None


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


def named_file(block: Block) -> str | None:
    step = titled_file(block) or named_in_sentence(block)
    return step.path if step else None


def _in_its_folder(block: Block, sentence: str, path: str) -> str:
    """The sentence may point back to a folder that the one before it has named."""
    folders = NEW_FOLDER.findall(block.lead) if "/" not in path and IN_THAT_FOLDER.found_in(sentence) else []
    return f"{folders[-1].rstrip('/')}/{path}" if folders else path


def _name_in(title: str) -> str:
    """A title may say more: `app.py (continued)`."""
    return title.partition(" (")[0].strip("`*: ")


def _candidates(block: Block, sentence: str) -> list[str]:
    """The files that a sentence names and that this block could be, the likeliest first."""
    named = files_in_prose(sentence)
    paths = [path for path in named if listings.suits(block, path) and not listings.is_commands(block, path)]
    return sorted(paths, key=lambda path: _rank(sentence.partition(path)[0].rstrip("`* ")))


def _rank(words_before: str) -> int:
    if words_before.endswith((" as", " called", " named")):
        return 0
    if words_before.endswith((" next to", " beside", " alongside")):
        return 3
    return 1 if words_before.endswith((" at", " to", " into")) else 2

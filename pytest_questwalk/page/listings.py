"""What a block's own text says about the file that it could be."""

import re

from pytest_questwalk import languages
from pytest_questwalk.page import merging
from pytest_questwalk.page.blocks import Block
from pytest_questwalk.page.names import basename, is_file_name
from pytest_questwalk.page.patterns import pattern
from pytest_questwalk.page.vocabulary import KNOWN_TOOLS, OUTPUT_LABELS

SHEBANG = pattern(r"(?:[ \t]*+(?:#(?!!).*+)?\n){0,3}#! ?(?:\S*/env ++(?:-S ++)?)?(?!\[)(\S++)")
PATH_COMMENT = pattern(
    r"[ \t]*+(?:#++|//|--|/\*|<!--|;|\{%-? comment -?%\})[ \t]*+"
    r"(?:(?P<verb>(?:file(?:name)?|path|contents? of|save(?: this)?(?: as| to| in)?|create|example"
    r"|in|add to|update|edit)\b)"
    r":?[ \t]*+)?"
    r"`?(?P<path>[^\s`:,]++)`?(?P<rest>.*)",
    re.IGNORECASE,
)
AFTER_THE_PATH = pattern(r"\W{0,3}$|\s*+[-—–:(|*]|\s{2}|.*(?:-->|\*/)")
TOP_LEVEL_ACTION = pattern(r"^(?:(?:await |@)?[\w.]++\(|(?:for|if|with|while|puts) )", re.MULTILINE)
CALL_WITH_OPTIONS = pattern(r"[a-z][\w-]*+(?: [\w.][\w./-]*+)*+ --?[a-z]")
# Labels and suffixes that pages use for each other.
KINDS = {
    **dict.fromkeys(("markdown", "md", "mdx"), "markdown"),
    **dict.fromkeys(("html", "htm", "erb"), "html"),
    **dict.fromkeys(("css", "scss"), "css"),
    **dict.fromkeys(("javascript", "jsx", "typescript", "tsx"), "javascript"),
    **dict.fromkeys(("json", "jsonc", "json5"), "json"),
}
ANY_FILE_LABELS = OUTPUT_LABELS | {"diff", "liquid", "jinja"}


def interpreter(text: str) -> str:
    """The program on a script's `#!` line."""
    found = "#!" in text and SHEBANG.match(text)
    return found[1] if found else ""


def is_script(block: Block) -> bool:
    return bool(interpreter(block.text))


def path_comment(block: Block) -> re.Match[str] | None:
    for line in block.lines[: 3 if block.text.startswith("#!") else 2]:
        label = PATH_COMMENT.match(line[:300])
        if label and is_file_name(label["path"]) and suits(block, label["path"]):
            return label if AFTER_THE_PATH.match(label["rest"]) else None
        if line.strip() and not line.startswith(("#", "---", "<?", "<!")):
            break
    return None


def suits(block: Block, path: str) -> bool:
    """Whether a file of that name could hold the block's language."""
    if block.is_plain or block.label in ANY_FILE_LABELS:
        return True
    of_file, suffix = languages.by_file(path), basename(path)[1:].rpartition(".")[1:]
    file_kind = KINDS.get(of_file.name, of_file.name) if of_file else KINDS.get(suffix[1].lower(), "")
    block_kind = KINDS.get(block.language.name, block.language.name) if block.language else KINDS.get(block.label, "")
    if not file_kind:
        return not block_kind or block.is_shell or not suffix[0]
    return file_kind == block_kind or (not block_kind and file_kind in ("html", "css"))


def is_commands(block: Block, path: str) -> bool:
    """Whether the block is commands about the file rather than its content."""
    if block.prompt:
        return True
    if interpreter(block.text) or block.is_text or not (block.is_shell or block.is_plain):
        return False
    shells = [command.shell for command in block.commands if command.shell]
    if any(basename(path) in map(basename, shell.words) for shell in shells):
        is_a_call = re.fullmatch(r"[a-z][\w-]*+(?: [\w./-]++)++", block.text.strip())
        return block.is_shell or bool(is_a_call) or not KNOWN_TOOLS.isdisjoint(shells[0].programs)
    of_file = languages.by_file(path)
    is_of_a_language = of_file not in (None, languages.by_label("bash"))
    if block.is_plain and of_file and all(map(CALL_WITH_OPTIONS.match, block.lines)):
        return is_of_a_language
    holds_shell = of_file is block.language or re.search(r"shrc$|/hooks/|bin/", path)
    known = [bool(KNOWN_TOOLS.intersection(shell.programs)) and " = " not in shell.bare for shell in shells]
    return not holds_shell and any(known) and (block.is_shell or (is_of_a_language and all(known)))


def can_try(block: Block) -> bool:
    return bool(block.language and not block.is_shell and not block.session and block.language.can_try(block.text))


def stands_alone(block: Block) -> bool:
    """Whether the code does something, and takes no name from elsewhere."""
    language = block.language
    if not language or not can_try(block) or merging.is_elided(block.text):
        return False
    if language.is_program(block.text):
        return True
    return bool(TOP_LEVEL_ACTION.search(block.text)) and not takes_names(block)


def is_only_an_example(block: Block, path: str) -> bool:
    """Whether it is code to try, which no later command on the page is likely to run."""
    if "/" in path or not can_try(block):
        return False
    following = block.next
    others = (block.previous, following, following and following.next)
    if any(other and names_file(other.text, path) for other in others):  # it is their helper
        return False
    output_follows = block.next and block.next.label in OUTPUT_LABELS and not block.next.prompt
    return block.page.last_commands < block.code.line or bool(output_follows)


def names_file(code: str, path: str) -> bool:
    """Elsewhere than in a label on its first line."""
    return basename(path) in (code.partition("\n")[2] if PATH_COMMENT.match(code[:300]) else code)


def is_run_as_it_is(block: Block, path: str) -> bool:
    """Whether the next block runs the file, and the listing does not build on another."""
    runs = block.next and block.next.prompt and basename(path) in block.next.lines[0]
    return bool(runs) and not takes_names(block)


def takes_names(block: Block) -> bool:
    """Whether it is code that uses names which it does not bind."""
    return bool(block.language and can_try(block) and merging.names(block.text, block.language)[0])


def is_read_later(block: Block, path: str) -> bool:
    """Whether one of the next blocks hands the file to a program, which would trip over a pasted label."""
    name = basename(path)
    following = block.next
    for _ in range(3):
        commands = following.commands if following and following.is_shell and "<<" not in following.text else []
        for shell in filter(None, (command.shell for command in commands)):
            reads = any(program == "jq" or languages.by_interpreter(program) for program in shell.programs)
            if (reads and name in shell.text) or (name == "package.json" and "npm" in shell.programs):
                return True
        following = following.next if following else None
    return False

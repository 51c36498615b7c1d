"""Faults in JavaScript and TypeScript that hold on any machine."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pytest_questwalk.languages._broken_parts import LONE_LINE
from pytest_questwalk.languages._guesses import Line, Slip, lost_comma, lost_comma_between, splice, swaps
from pytest_questwalk.languages._javascript_effects import FUNCTIONS, GLOBALS, scopes
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._scopes import Scope
from pytest_questwalk.languages._strays import PageNames
from pytest_questwalk.languages._tree import descend, inside, parse, text
from pytest_questwalk.languages._tree_reading import BACKTICK_STRINGS, SLASH_COMMENTS, TreeReader
from pytest_questwalk.languages.base import Ask, Fault, Source, words
from pytest_questwalk.languages.misspelling import Gap, gap

SURROUNDINGS = ("x = {@}", "x = [@]", "class X {@}", "x@", "switch (x) {@}", "type X = {@}", "type X = @")
CHECKER = ("node", "--check", "--input-type=module")
JSX = re.compile(r"</|/>")
KEYWORDS = words("function const let return import export from await async class extends default throw catch else")
OBJECTS = {
    "error": "Error",
    "Console": "console",
    "Json": "JSON",
    "Url": "URL",
    "Require": "require",
    "argument": "arguments",
    "True": "true",
    "False": "false",
}
MEMBERS = {"lenght": "length"} | {
    name.lower(): name
    for name in words(
        """addEventListener appendChild charAt charCodeAt classList createElement endsWith findIndex getElementById
        getElementsByClassName hasOwnProperty indexOf innerHTML innerText lastIndexOf preventDefault querySelector
        querySelectorAll readFileSync setAttribute startsWith textContent toFixed toLowerCase toUpperCase
        writeFileSync"""
    )
}
BROWSER = words("document window location history localStorage sessionStorage alert")
FIELD = re.compile(r"\$\{(\w+)[\w.]*\}")
MAY_HOLD_A_SLIP = re.compile(r"""\$\{|\bclass |new new |\bconst \w+;|\b(\w+), (?:\w+, ){0,3}\1\b""")
BARE_CONSTANT = re.compile(r"const \w+;")
ENTRY = re.compile(r"\s+(?:\w+: .*|\});")
TYPED_ENTRY = re.compile(r"\s+\w+: (?:string|number|boolean|any|unknown|object)\b")
PLAIN_LINES = ("", "if (x) {", "} else {", "x(() => {", "x = {", "class X {", "x(")


def _semicolon_after_an_entry(line: Line) -> Iterator[Slip]:
    if ENTRY.fullmatch(line.code) and not TYPED_ENTRY.match(line.code):
        end = len(line.code)
        yield Slip(splice(line, end - 1, end, ","), "an entry ends in ; where a comma is meant", certain=True)


GUESSES = (
    lost_comma,
    lost_comma_between,
    swaps(r"(?<=,) ?,", "", "a comma is doubled"),
    swaps(r"(?<=\)) = >", " =>", "the arrow is split"),
    swaps(r"^import from(?= [\"'])", "import", "the import names nothing before from"),
    swaps(r"(?<=\w)\.(?=\()", "", "a dot stands before a bracket"),
    swaps(r"""(?<=x['"])(?=[a-z]\w+\()""", ".", "a dot is missing before the method"),
    _semicolon_after_an_entry,
    swaps(r"^(?:const|let|var)(?= [\w{}, ]+ from [\"'])", "import", "an import starts as a declaration does"),
    swaps(r"""(?<=x['"])(?=function\b)""", ", ", "a comma is missing between two items"),
    swaps(r"(?<=\))\.$", ",", "a dot stands where a comma is meant"),
    swaps(r"(?<=\w) {2,}(?=\w.*\),$)|(?<=\w) (?=\[ \w+\()", ": ", "a colon is missing after the key"),
    swaps(r"(?<=\w: )= (?=\w+ =>)", "", "an = follows the colon"),
    swaps(r"(?<=\w) (?:\|\||&&) (?=[,)])", "", "an operator has nothing on its right"),
    swaps(r"(?<=\))\)\)+(?=;$)", "", "a ) closes nothing"),
    swaps(r"(?<=\d);(?= \w+ = [^;]+;[^;]+;[^;]+\) ?\{$)", ",", "the loop's header has a ; too many"),
    swaps(r"==>", "=>", "the arrow has an = too many"),
    swaps(r"\bint(?= \w+ ?=)", "let", "JavaScript has no int"),
)
# Pages put types and JSX under either label.
READER = TreeReader(
    ("javascript", "typescript", "tsx"),
    SURROUNDINGS,
    f"{SLASH_COMMENTS}|{BACKTICK_STRINGS}",
    KEYWORDS,
    GUESSES,
    PLAIN_LINES,
)


def read(language: str, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
    roots = [_tree_of(language, source.text) for source in sources]
    blocks = [scopes(root) for root in roots]
    page = PageNames("javascript", blocks, GLOBALS | BROWSER)
    faults = []
    for source, root, block in zip(sources, roots, blocks, strict=True):
        if root.has_error:
            is_for_node = (
                source.whole
                and language == "javascript"
                and not READER.parses(source.text)
                and not JSX.search(source.text)
            )
            faults.append(READER.faults(source) or (READER.refused_by(CHECKER, source, ask) if is_for_node else []))
            continue
        strays = page.strays(block)
        unbound = {stray.use.name for stray in strays} - page.anywhere if strays else set()
        block.is_sketch = bool(strays) and leaves_out(source.text, "//")
        code = READER.grammar.masked(source.text)
        faults.append(
            [
                *_awaits_outside_async(root),
                *page.faults(block, strays),
                *_misspelt_built_ins(code, unbound, sources),
                *(_slips(root, block) if MAY_HOLD_A_SLIP.search(source.text) else ()),
            ]
        )
    lone = [found for found in faults if found and found[0].message == LONE_LINE]
    for found in lone if len(lone) > max(2, len(sources) // 25) else ():
        found.clear()  # another language, which borrows this label for its colours
    return faults


def _tree_of(language: str, code: str) -> Node:
    root = parse(language, code)
    return typed if root.has_error and not (typed := parse("tsx", code, patience=0)).has_error else root


def _slips(root: Node, block: Scope) -> Iterator[Fault]:
    bound = {name for scope in block.inwards() for name in scope.bindings}
    for node in descend(root):
        row, said = node.start_point.row + 1, text(node) if node.type in ("string", "property_identifier") else ""
        if node.type == "string" and (field := FIELD.search(said)) and field[1] in bound and "`" not in said:
            message = f"the string is not in backticks, so {field[0]} stays as it is"
            yield Fault(row, "javascript-lost-backticks", message, "", (said, f"`{said[1:-1]}`"))
        elif said and node.parent and node.parent.type == "method_definition" and gap(said, "constructor") <= Gap.INNER:
            yield Fault(row, "javascript-misspelt-name", f"constructor is spelt {said}", "", (said, "constructor"))
        elif node.type == "new_expression" and re.match(r"new new \w*Error\b", text(node)):
            yield Fault(row, "javascript-syntax", "'new' is doubled", "", ("new new ", "new "))
        elif node.type == "lexical_declaration" and node.parent == root and BARE_CONSTANT.fullmatch(text(node)):
            yield Fault(row, "javascript-syntax", "a const is given no value")
        elif node.type == "formal_parameters" and _is_callback(node.parent):
            names = [text(each) for each in node.named_children if each.type == "identifier"]
            if len(set(names)) < len(names):
                yield Fault(row, "javascript-syntax", "two parameters have one name")


def _is_callback(function: Node | None) -> bool:
    """A named function with one parameter twice is how a page shows that the language allows it."""
    return bool(function and function.parent and function.parent.type in ("pair", "arguments"))


def _misspelt_built_ins(code: str, unbound: set[str], sources: Sequence[Source]) -> Iterator[Fault]:
    """Code for a browser is never run, so only reading can find these."""
    for found in re.finditer(r"(\.?)\b([A-Za-z]{3,40})\b(?=[.(]|\s*[-+=<>;)])", code):
        dot, name = found.groups()
        meant = _member_like(name) if dot else name in unbound and OBJECTS.get(name)
        if meant == "arguments" and not code.endswith((".call(", ".apply(this, ", ".from("), 0, found.start()):
            continue
        if meant == "Error" and not code.endswith("new ", 0, found.start()):
            continue
        if meant and meant != name and not any(re.search(rf"(?<![.\w]){name}\b", each.text) for each in sources if dot):
            row = code.count("\n", 0, found.start()) + 1
            yield Fault(row, "javascript-misspelt-name", f"{meant} is spelt {name}", "", (name, meant))


def _member_like(name: str) -> str | None:
    """A long name may be one edit away; a plural is a name of its own."""
    is_long = len(name) > 9 and not name.endswith("s")
    near = (each for each in MEMBERS.values() if is_long and gap(name, each) <= Gap.EDIT)
    return MEMBERS.get(name.lower()) or next(near, None)


def _awaits_outside_async(root: Node) -> Iterator[Fault]:
    for function in descend(root) if b"await" in (root.text or b"") else ():
        if function.type not in FUNCTIONS or any(child.type == "async" for child in function.children):
            continue
        if waiting := next((node for node in inside(function, FUNCTIONS) if node.type == "await_expression"), None):
            message = "await stands in a function that is not async"
            yield Fault(waiting.start_point.row + 1, "javascript-await", message)

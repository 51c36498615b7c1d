"""Faults in JavaScript and TypeScript that hold on any machine."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pytest_questwalk.languages._guesses import lost_comma, lost_comma_between, swaps
from pytest_questwalk.languages._javascript_effects import FUNCTIONS, GLOBALS, bound_anywhere, declared, free_names
from pytest_questwalk.languages._misspelling import misspelt
from pytest_questwalk.languages._tree import descend, inside, parse, statements
from pytest_questwalk.languages._tree_reading import BACKTICK_STRINGS, SLASH_COMMENTS, TreeReader
from pytest_questwalk.languages.base import Ask, Fault, Source, words

SURROUNDINGS = ("x = {@}", "x = [@]", "class X {@}", "x@", "switch (x) {@}", "type X = {@}", "type X = @")
CHECKER = ("node", "--check", "--input-type=module")
JSX = re.compile(r"</|/>")
KEYWORDS = words("function const let return import export from await async class extends default throw catch else")
OBJECTS = {"Console": "console", "Json": "JSON", "Url": "URL", "Require": "require", "True": "true", "False": "false"}
MEMBERS = {"lenght": "length"} | {
    name.lower(): name
    for name in words(
        """addEventListener appendChild charAt charCodeAt classList createElement endsWith findIndex getElementById
        getElementsByClassName hasOwnProperty indexOf innerHTML innerText lastIndexOf preventDefault querySelector
        querySelectorAll readFileSync setAttribute startsWith textContent toFixed toLowerCase toUpperCase
        writeFileSync"""
    )
}
GUESSES = (
    lost_comma,
    lost_comma_between,
    swaps(r"(?<=,) ?,", "", "a comma is doubled"),
    swaps(r"(?<=\)) = >", " =>", "the arrow is split"),
)
# Pages put types and JSX under either label.
READER = TreeReader(
    ("javascript", "typescript", "tsx"), SURROUNDINGS, f"{SLASH_COMMENTS}|{BACKTICK_STRINGS}", KEYWORDS, GUESSES
)


def read(language: str, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
    roots = [parse(language, source.text) for source in sources]
    bound = [bound_anywhere(root) for root in roots]
    page = set[str]().union(*bound)
    shared = {name for root in roots for statement in statements(root) for name in declared(statement)}
    faults = []
    for source, root, here in zip(sources, roots, bound, strict=True):
        if root.has_error:
            is_for_node = (
                source.whole
                and language == "javascript"
                and not READER.parses(source.text)
                and not JSX.search(source.text)
            )
            faults.append(READER.faults(source) or (READER.refused_by(CHECKER, source, ask) if is_for_node else []))
            continue
        found = list(_awaits_outside_async(root))
        code = READER.grammar.masked(source.text)
        if unbound := free_names(root) - GLOBALS - shared:
            found += misspelt("javascript-misspelt-name", code, unbound - here, here, page)
        found += _misspelt_built_ins(code, unbound - page, sources)
        faults.append(found)
    return faults


def _misspelt_built_ins(code: str, unbound: set[str], sources: Sequence[Source]) -> Iterator[Fault]:
    """Code for a browser is never run, so only reading can find these."""
    for found in re.finditer(r"(\.?)\b([A-Za-z]{3,40})\b(?=[.(]|\s*[-+=<>;)])", code):
        dot, name = found.groups()
        meant = MEMBERS.get(name.lower()) if dot else name in unbound and OBJECTS.get(name)
        if meant and meant != name and not any(re.search(rf"(?<![.\w]){name}\b", each.text) for each in sources if dot):
            row = code.count("\n", 0, found.start()) + 1
            yield Fault(row, "javascript-misspelt-name", f"{meant} is spelt {name}", "", (name, meant))


def _awaits_outside_async(root: Node) -> Iterator[Fault]:
    for function in descend(root) if b"await" in (root.text or b"") else ():
        if function.type not in FUNCTIONS or any(child.type == "async" for child in function.children):
            continue
        if waiting := next((node for node in inside(function, FUNCTIONS) if node.type == "await_expression"), None):
            message = "await stands in a function that is not async"
            yield Fault(waiting.start_point.row + 1, "javascript-await", message)

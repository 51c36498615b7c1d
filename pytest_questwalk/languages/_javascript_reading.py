"""Faults in JavaScript and TypeScript that hold on any machine."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pytest_questwalk.languages._javascript_effects import FUNCTIONS, GLOBALS, bound_anywhere, declared, free_names
from pytest_questwalk.languages._misspelling import misspelt
from pytest_questwalk.languages._slips import lost_comma, swaps
from pytest_questwalk.languages._tree import descend, inside, parse, statements, text
from pytest_questwalk.languages._tree_reading import BACKTICK_STRINGS, SLASH_COMMENTS, TreeReader
from pytest_questwalk.languages.base import Fault, Source, words

SURROUNDINGS = ("x = {@}", "x = [@]", "class X {@}", "x@", "switch (x) {@}", "type X = {@}", "type X = @")
KEYWORDS = words("function const let return import export from await async class extends default throw catch else")
GUESSES = (
    lost_comma,
    swaps(r"(?<=,) ?,", "", "a comma is doubled"),
    swaps(r"(?<=\)) = >", " =>", "the arrow is split"),
)
# Pages put types and JSX under either label.
READER = TreeReader(
    ("javascript", "typescript", "tsx"), SURROUNDINGS, f"{SLASH_COMMENTS}|{BACKTICK_STRINGS}", KEYWORDS, GUESSES
)


def read(language: str, sources: Sequence[Source]) -> list[list[Fault]]:
    roots = [parse(language, source.text) for source in sources]
    bound = [bound_anywhere(root) for root in roots]
    page = set[str]().union(*bound)
    faults = []
    for source, root, here in zip(sources, roots, bound, strict=True):
        if root.has_error:
            faults.append(READER.faults(source))
            continue
        found = [*_awaits_outside_async(root), *_constants_assigned(root)]
        if unbound := free_names(root) - GLOBALS - page:
            found += misspelt("javascript-misspelt-name", READER.grammar.masked(source.text), unbound, here, page)
        faults.append(found)
    return faults


def _awaits_outside_async(root: Node) -> Iterator[Fault]:
    for function in descend(root) if b"await" in (root.text or b"") else ():
        if function.type in FUNCTIONS and not any(child.type == "async" for child in function.children):
            if waiting := next((node for node in inside(function, FUNCTIONS) if node.type == "await_expression"), None):
                message = "await stands in a function that is not async"
                yield Fault(waiting.start_point.row + 1, "javascript-await", message)


def _constants_assigned(root: Node) -> Iterator[Fault]:
    """Not where a comment remarks on it: pages show this error on purpose."""
    remarked = {node.start_point.row for node in descend(root) if node.type == "comment"}
    for block in (node for node in descend(root) if node.type in ("program", "statement_block")):
        constants = set[str]()
        for statement in statements(block):
            row, first = statement.start_point.row, statement.children[0] if statement.children else statement
            if first.type == "const":
                constants.update(declared(statement))
            name = text(first.child_by_field_name("left")) if "assignment" in first.type else ""
            if name in constants and not remarked & {row - 1, row, row + 1}:
                yield Fault(row + 1, "javascript-constant", f"{name} is a const, and is assigned again")

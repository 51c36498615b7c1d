"""Syntax trees from tree-sitter, whose grammars execute nothing."""

import contextlib
import functools
import importlib
import itertools
from collections.abc import Callable, Iterator

import tree_sitter
from tree_sitter import Node

from pytest_questwalk.languages._scopes import Use

GIVEN_UP = b"("
MAX_CHARACTERS = 200_000
MAX_RECOVERIES = 20
"""Rounds of a hundred steps in which the parser has lost its way. Each costs more than the last."""
MAX_OPEN_COMMENTS = 100
"""The lexer searches to the end of the text for each."""

type Edit = tuple[int, int, str]
"""A range of bytes, and what takes its place."""


@functools.cache
def _grammar(name: str) -> tree_sitter.Language:
    if name in ("typescript", "tsx"):
        return tree_sitter.Language(getattr(importlib.import_module("tree_sitter_typescript"), f"language_{name}")())
    return tree_sitter.Language(importlib.import_module(f"tree_sitter_{name}").language())


@functools.lru_cache(maxsize=64)
def parse(grammar: str, code: str, patience: int = MAX_RECOVERIES) -> Node:
    """Text that would take more than linear time gives the tree of a lone bracket, which no grammar takes."""
    parser, source, recoveries = tree_sitter.Parser(_grammar(grammar)), code.encode(errors="replace"), itertools.count()
    if len(code) <= MAX_CHARACTERS and code.count("/*", max(code.rfind("*/"), 0)) <= MAX_OPEN_COMMENTS:
        with contextlib.suppress(ValueError):  # given up
            return parser.parse(
                lambda offset, _: source[offset : offset + 4096],
                progress_callback=lambda _, is_lost: is_lost and next(recoveries) >= patience,
            ).root_node
    return tree_sitter.Parser(_grammar(grammar)).parse(GIVEN_UP).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def use_of(name: Node, parent: Node) -> Use:
    """The parent is passed in, since a node finds its own only by a search from the root."""
    row, after = name.start_point.row + 1, parent.child(1) if parent.child_count > 1 else None
    if parent.type == "assignment_expression" and text(parent.child(0)) == f"this.{text(name)}":
        return Use(text(name), row, "kept")
    follows = after.type if after and parent.child(0) == name else ""
    if follows in (".", "[", "optional_chain"):
        return Use(text(name), row, "owner")
    return Use(text(name), row, "called" if follows in ("arguments", "argument_list") else "value")


def descend(root: Node, enters: Callable[[Node], bool] = bool) -> Iterator[Node]:
    """Each node before its children, in the order of the text."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if enters(node):
            pending += reversed(node.children)


def inside(scope: Node, closed: frozenset[str]) -> Iterator[Node]:
    """The scope and its nodes, without what stands in an inner node of a `closed` type."""
    return descend(scope, lambda node: node == scope or node.type not in closed)


def statements(root: Node) -> list[Node]:
    return [node for node in root.named_children if not node.is_extra and node.type != "hash_bang_line"]


def last_token(node: Node) -> Node:
    """A statement's node may take in the comments after it."""
    while children := [child for child in node.children if not child.is_extra]:
        node = children[-1]
    return node


def spans(nodes: list[Node]) -> list[tuple[int, int]]:
    return [(node.start_point.row, last_token(node).end_point.row) for node in nodes]


def replace(node: Node, replacement: str) -> Edit:
    return node.start_byte, node.end_byte, replacement


def edited(code: str, edits: list[Edit]) -> str:
    """Every line keeps its number. Insertions at one place keep their order."""
    source, parts, done = code.encode(errors="replace"), list[bytes](), 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            parts += [source[done:start], replacement.encode(), b"\n" * source.count(b"\n", start, end)]
            done = end
    return b"".join([*parts, source[done:]]).decode()

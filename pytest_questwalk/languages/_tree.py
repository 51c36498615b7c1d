"""Syntax trees from tree-sitter, whose grammars execute nothing."""

import functools
import importlib
from collections.abc import Callable, Iterator

import tree_sitter
from tree_sitter import Node


@functools.cache
def _grammar(name: str) -> tree_sitter.Language:
    if name in ("typescript", "tsx"):
        return tree_sitter.Language(getattr(importlib.import_module("tree_sitter_typescript"), f"language_{name}")())
    return tree_sitter.Language(importlib.import_module(f"tree_sitter_{name}").language())


@functools.lru_cache(maxsize=64)
def parse(grammar: str, code: str) -> Node:
    return tree_sitter.Parser(_grammar(grammar)).parse(code.encode(errors="replace")).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def descend(root: Node, enters: Callable[[Node], bool] = bool) -> Iterator[Node]:
    """Each node before its children, in the order of the text."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if enters(node):
            pending += reversed(node.children)


def statements(root: Node) -> list[Node]:
    return [node for node in root.named_children if not node.is_extra and node.type != "hash_bang_line"]

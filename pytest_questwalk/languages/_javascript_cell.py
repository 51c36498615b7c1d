"""Rewrites a cell into the body of an async function that shares its names. Every line keeps its number."""

import json
from collections import Counter

from tree_sitter import Node

from pytest_questwalk.languages._javascript_effects import (
    FUNCTIONS,
    ONLY_TYPES,
    VARIABLES,
    declared,
    imports,
    shows_a_type,
    used_names,
)
from pytest_questwalk.languages._remarks import raising_rows, shown_rows
from pytest_questwalk.languages._tree import Edit, descend, edited, inside, last_token, replace, spans, statements, text
from pytest_questwalk.languages.base import Cell


def can_run(root: Node) -> bool:
    """The grammar also takes JSX, and slices of an object, a class or a function."""
    top = statements(root)
    if root.has_error or not top or any(_is_slice(statement) for statement in top):
        return False
    outside_functions = inside(root, FUNCTIONS)
    if any(node.type in ("return_statement", "yield_expression", "this") for node in outside_functions):
        return False
    return not any(node.type.startswith("jsx_") or node.type == "decorator" for node in descend(root))


def rewritten(root: Node, cell: Cell, *, typed: bool) -> str:
    top = statements(root)
    rows = spans(top)
    shown, raising = shown_rows(cell, rows), raising_rows(cell.code, rows, "//")
    if (cell.echo or cell.session) and top and top[-1].type == "expression_statement":
        shown.add(rows[-1][1])
    values = used_names(root) if typed else None
    counts = Counter(name for statement in top for name in declared(statement))
    edits = [edit for node in inside(root, ONLY_TYPES) for edit in _module_syntax(node)]
    for statement, (_, row) in zip(top, rows, strict=True):
        repeated = any(counts[name] > 1 for name in declared(statement))
        if statement.type == "import_statement":
            edits.append(replace(statement, _import(statement, values, "var" if repeated else "let")))
        elif shows_a_type(statement):
            edits.append(replace(statement, ";"))
        else:
            edits += _statement(statement, shown=row in shown, raises=row in raising, repeated=repeated)
    accessors = ",".join(f"{name}:[()=>{name},__qw=>{name}=__qw]" for name in counts if name != "console")
    return f"__qw.bind({{{accessors}}});{edited(cell.code, edits)}"


def _is_slice(statement: Node) -> bool:
    if statement.type == "labeled_statement":
        return not statement.children[-1].type.startswith(("for", "while", "do"))
    if statement.type == "statement_block":
        return all(child.type == "labeled_statement" for child in statements(statement))
    if statement.type == "expression_statement":
        return text(statement).startswith(("{", "function", "async function"))
    return statement.type in ("break_statement", "continue_statement")


def _module_syntax(node: Node) -> list[Edit]:
    if node.type == "hash_bang_line":
        return [replace(node, "")]
    if node.type == "meta_property" and text(node) == "import.meta":
        return [replace(node, "__qw.meta")]
    if node.type == "import" and node.parent and node.parent.type == "call_expression":
        return [replace(node, "__qw.import")]
    return []


def _import(statement: Node, values: set[str] | None, keyword: str) -> str:
    """In TypeScript, an imported name that is not used as a value may be a type, so need not be exported."""
    names = list(imports(statement))
    if not names and any(node.type == "import_clause" for node in statement.children):
        return ""
    source = text(next(node for node in descend(statement) if node.type == "string" and _is_source(node)))
    attributes = [text(node.children[-1]) for node in statement.children if node.type == "import_attribute"]
    options = f"{{with:{' '.join(attributes[0].split())}}}" if attributes else "undefined"
    wanted = [name for name, local in names if name != "*" and (values is None or local in values)]
    load = f"await __qw.import({source},{options},{json.dumps(wanted)})"
    parts = [f"{local}={load}" if name == "*" else f"{{{name}:{local}}}={load}" for name, local in names]
    return f";{keyword} {','.join(parts)};" if parts else f";{load};"


def _is_source(string: Node) -> bool:
    return bool(string.parent and string.parent.type != "import_specifier")


def _statement(statement: Node, *, shown: bool, raises: bool, repeated: bool) -> list[Edit]:
    start, end, edits = statement.start_byte, last_token(statement).end_byte, list[Edit]()
    if statement.type == "export_statement":
        value = statement.child_by_field_name("value")
        inner = statement.child_by_field_name("declaration") or value
        if not inner:
            return [replace(statement, "")]
        edits.append((start, inner.start_byte, "module.exports=" if value else ""))
        statement = inner
    if raises and (statement.type in VARIABLES or statement.type == "expression_statement"):
        edits += [(start, start, ";try{"), (end, end, "}catch(error){__qw.raised(error)}")]
        shown = shown and statement.type == "expression_statement"
    if statement.type == "lexical_declaration" and (raises or repeated):
        edits.append(replace(statement.children[0], "var"))
    if statement.type == "class_declaration" and repeated:
        edits += [(start, start, f";var {declared(statement)[0]}="), (end, end, ";")]
    if shown and statement.type == "expression_statement":
        after = last_token(statement.children[0]).end_byte
        edits = [(after, after, "));"), *edits, (start, start, ";__qw.show((")]
    elif shown and statement.type in VARIABLES and len(names := declared(statement)) == 1:
        edits.append((end, end, f";__qw.show({names[0]});"))
    return edits

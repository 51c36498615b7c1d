"""What JavaScript or TypeScript code needs from before it, and what it leaves behind."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from pytest_questwalk.languages._scopes import Kind, Scope
from pytest_questwalk.languages._tree import descend, statements, text, use_of
from pytest_questwalk.languages.base import Effects, Thing, things, words

GLOBALS = words(
    """AbortController AbortSignal AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array
    BigUint64Array Blob Boolean BroadcastChannel Buffer CompressionStream CustomEvent DOMException DataView Date
    DecompressionStream DisposableStack Error EvalError Event EventTarget File FinalizationRegistry Float16Array
    Float32Array Float64Array FormData Function Headers Infinity Int16Array Int32Array Int8Array Intl Iterator JSON
    Map Math MessageChannel NaN Number Object PerformanceObserver Promise Proxy RangeError ReadableStream
    ReferenceError Reflect RegExp Request Response Set SharedArrayBuffer String SuppressedError Symbol SyntaxError
    Temporal TextDecoder TextDecoderStream TextEncoder TextEncoderStream TransformStream TypeError URIError URL
    URLPattern URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet
    WebAssembly WebSocket WritableStream __dirname __filename arguments atob btoa clearImmediate clearInterval
    clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval exports fetch
    global globalThis isFinite isNaN module navigator parseFloat parseInt performance process queueMicrotask require
    setImmediate setInterval setTimeout structuredClone undefined unescape"""
)
FUNCTIONS = words(
    """function_declaration generator_function_declaration function_expression generator_function arrow_function
    method_definition"""
)
NAMED = words("function_declaration generator_function_declaration class_declaration abstract_class_declaration")
VARIABLES = words("lexical_declaration variable_declaration using_declaration")
ONLY_TYPES = words(
    """type_annotation type_arguments type_parameters type_alias_declaration interface_declaration implements_clause
    ambient_declaration function_signature method_signature abstract_method_signature index_signature
    nested_type_identifier type_query type_predicate_annotation asserts_annotation"""
)
BINDS_BY_FIELD = {
    "variable_declarator": "name",
    "catch_clause": "parameter",
    "for_in_statement": "left",
    "assignment_expression": "left",
    "enum_declaration": "name",
    "class": "name",
}
KINDS: dict[str, Kind] = {
    "variable_declarator": "variable",
    "for_in_statement": "variable",
    "catch_clause": "parameter",
    "import_statement": "import",
}
PART_OF_PATTERN = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}
TAGS = words("jsx_opening_element jsx_closing_element jsx_self_closing_element")
READS_A_FILE = words("readFile readFileSync createReadStream")
WRITES_A_FILE = words("writeFile writeFileSync appendFile appendFileSync createWriteStream mkdir mkdirSync")


def effects(root: Node) -> Effects:
    needed = free_names(root) - GLOBALS
    given = {name for statement in statements(root) for name in declared(statement)}
    needs, gives = set[Thing](), set[Thing]()
    for node in descend(root):
        if node.type == "import_statement":
            needs |= _imported(node.child_by_field_name("source"))
        elif node.type == "call_expression":
            _note_call(node, needs, gives)
        elif node.type == "expression_statement" and node.parent == root:
            given |= _changed_by(node.children[0], needed)
    return Effects(things("name", needed) | needs, things("name", given) | gives)


def declared(statement: Node) -> list[str]:
    """The names that a top-level statement binds."""
    statement = statement.child_by_field_name("declaration") or statement
    if statement.type == "import_statement":
        return [local for _, local in imports(statement)]
    if statement.type in NAMED:
        return [text(statement.child_by_field_name("name"))]
    declarators = statement.named_children if statement.type in VARIABLES else []
    return [name for each in declarators for name in _names_in(each.child_by_field_name("name"))]


def imports(statement: Node) -> Iterator[tuple[str, str]]:
    """Each exported name, `*` for all, with its local name. Types are left out."""
    for node in descend(statement, lambda node: not _is_type_import(node)):
        if node.type == "import_specifier" and not _is_type_import(node):
            yield text(node.child_by_field_name("name")), text(node.named_children[-1])
        elif node.type == "identifier" and node.parent and node.parent.type != "import_specifier":
            yield "default" if node.parent.type == "import_clause" else "*", text(node)


def used_names(root: Node) -> set[str]:
    """Those that are used as values, outside imports."""
    nodes = descend(root, lambda node: not _holds_no_value(node))
    return {text(node) for node in nodes if node.type in ("identifier", "shorthand_property_identifier")}


def _holds_no_value(node: Node) -> bool:
    return node.type in ONLY_TYPES or node.type == "import_statement" or shows_a_type(node)


def shows_a_type(node: Node) -> bool:
    """`Infer<typeof schema>;` is no statement, but the way in which a page shows a type."""
    return node.type == "expression_statement" and node.children[0].type == "instantiation_expression"


def free_names(scope: Node) -> set[str]:
    """A block counts as part of its function, which errs towards a name being there."""
    used, bound = set[str](), set[str]()
    for node in descend(scope, lambda node: node == scope or not _is_closed(node)):
        if node.type in ("identifier", "shorthand_property_identifier"):
            used.add(text(node))
        else:
            bound.update(_bound_by(node))
        if node.type in FUNCTIONS and node != scope:
            used |= free_names(node)
    return used.difference(bound, _parameters(scope))


def scopes(root: Node) -> Scope:
    top = Scope()
    pending = [(each, root, top) for each in reversed(root.named_children) if not _only_lists_a_name(each)]
    while pending:
        node, parent, scope = pending.pop()
        row = node.start_point.row + 1
        if node.type in ("identifier", "shorthand_property_identifier") and parent.type not in TAGS:
            scope.uses.append(use_of(node, parent))
        elif node.type == "member_expression" and node.children[0].type == "this":
            top.members.add(text(node.children[-1]))
        for name in _bound_by(node):
            scope.bind(name, row, KINDS.get(node.type, "definition"))
        if node.type in FUNCTIONS:
            scope = scope.open()
            for name in _parameters(node):
                scope.bind(name, row, "definition" if name == text(node.child_by_field_name("name")) else "parameter")
        if node.type not in ONLY_TYPES and node.type != "import_statement":
            pending += ((child, node, scope) for child in reversed(node.named_children) if not _only_binds(node, child))
    return top


def _only_lists_a_name(statement: Node) -> bool:
    return statement.type == "expression_statement" and statement.children[0].type == "identifier"


def _only_binds(parent: Node, child: Node) -> bool:
    if child.type != "identifier":
        return False
    field = BINDS_BY_FIELD.get(parent.type) or PART_OF_PATTERN.get(parent.type)
    if parent.type in FUNCTIONS or parent.type in NAMED:
        return child != parent.child_by_field_name("body")
    if field and parent.type != "assignment_expression":
        return child == parent.child_by_field_name(field)
    return parent.type in ("formal_parameters", "array_pattern", "rest_pattern")


def _bound_by(node: Node) -> Iterable[str]:
    if node.type in BINDS_BY_FIELD:
        return _names_in(node.child_by_field_name(BINDS_BY_FIELD[node.type]))
    return declared(node) if node.type in NAMED or node.type == "import_statement" else ()


def _parameters(function: Node) -> Iterator[str]:
    for field in ("name", "parameter", "parameters"):
        yield from _names_in(function.child_by_field_name(field))


def _is_closed(node: Node) -> bool:
    return node.type in FUNCTIONS or node.type in ONLY_TYPES or node.type in ("import_statement", "export_clause")


def _is_type_import(node: Node) -> bool:
    return any(child.type == "type" for child in node.children)


def _names_in(pattern: Node | None) -> Iterator[str]:
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text(pattern)
    elif pattern.type in PART_OF_PATTERN:
        yield from _names_in(pattern.child_by_field_name(PART_OF_PATTERN[pattern.type]))
    elif pattern.type in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
        for child in pattern.named_children:
            yield from _names_in(child)


def _imported(source: Node | None) -> set[Thing]:
    specifier = text(source)[1:-1] if source and source.type == "string" else ""
    if not specifier or specifier.startswith("node:"):
        return set()
    if specifier[0] in "./":
        return {Thing("file", specifier)}
    return {Thing("module", "/".join(specifier.split("/")[: 2 if specifier[0] == "@" else 1]))}


def _note_call(call: Node, needs: set[Thing], gives: set[Thing]) -> None:
    function, arguments = call.child_by_field_name("function"), call.child_by_field_name("arguments")
    first = arguments.named_child(0) if arguments and arguments.named_child_count else None
    if function and first and first.type == "string":
        verb, file = text(function.child_by_field_name("property") or function), Thing("file", text(first)[1:-1])
        if text(function) in ("require", "import"):
            needs |= _imported(first)
        elif verb in WRITES_A_FILE:
            gives.add(file)
        elif verb in READS_A_FILE and file not in gives:
            needs.add(file)


def _changed_by(expression: Node, needed: set[str]) -> set[str]:
    """An assignment changes its target, and a method that is called for no value changes its object."""
    target = expression.child_by_field_name("left")
    if target and "assignment" in expression.type and target.type == "identifier":
        return {text(target)}
    if expression.type == "await_expression":
        expression = expression.children[-1]
    node = target if "assignment" in expression.type else expression.child_by_field_name("function")
    if not node or node.type == "identifier":
        return set()
    while inner := node.child_by_field_name("object") or node.child_by_field_name("function"):
        node = inner
    return {text(node)} & needed

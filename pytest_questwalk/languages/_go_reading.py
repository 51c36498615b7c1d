"""Faults in Go that its compiler would refuse, found without it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pytest_questwalk.languages._guesses import lost_comma, lost_comma_between, swaps
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._scopes import Kind, Scope
from pytest_questwalk.languages._strays import PageNames
from pytest_questwalk.languages._tree import descend, inside, parse, statements, text, use_of
from pytest_questwalk.languages._tree_reading import SLASH_COMMENTS, TreeReader
from pytest_questwalk.languages.base import Fault, Source, words

FUNCTIONS = words("function_declaration method_declaration func_literal")
DECLARES_BY_FIELD = {
    "short_var_declaration": "left",
    "range_clause": "left",
    "receive_statement": "left",
    "type_switch_statement": "alias",
    **dict.fromkeys(words("var_spec const_spec parameter_declaration variadic_parameter_declaration"), "name"),
    **dict.fromkeys(words("type_spec function_declaration import_spec type_parameter_declaration"), "name"),
}
KINDS: dict[str, Kind] = {
    **dict.fromkeys(words("parameter_declaration variadic_parameter_declaration"), "parameter"),
    **dict.fromkeys(words("type_spec function_declaration type_parameter_declaration const_spec"), "definition"),
    "import_spec": "import",
}
PREDECLARED = words(
    """_ append cap clear close complex copy delete imag len make max min new panic print println real recover any
    bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64"""
)
PACKAGES = words("bytes context errors flag fs hash html json list log path rand sort strings template time url user")
"""Standard packages whose names are also given to variables."""
STANDARD_PACKAGES = words(
    "bufio bytes context errors fmt http io json math os reflect strconv strings sync testing time"
)
SINGLE_QUOTED = re.compile(r"""(?<![\w'])'([^'"\\\n]{2,200})'""")

READER = TreeReader(
    ["go"],
    (
        "func _() {\n@}",
        "type _ struct {\n@}",
        "type _ interface {\n@}",
        "var _ = T{\n@}",
        "switch {\n@}",
        "import (\n@)",
    ),
    rf"{SLASH_COMMENTS}|`[^`]*`",
    words("package import func return struct interface range defer switch const type"),
    [swaps(r": =", ":=", "the operator := is split"), lost_comma, lost_comma_between],
)


def read(sources: Sequence[Source]) -> list[list[Fault]]:
    roots = [parse("go", f"{source.text}\n") for source in sources]
    shared = PREDECLARED.union(PACKAGES, *map(_package_names, roots))
    local = [{name for function in _functions(root) for name in _declared(function)} - shared for root in roots]
    anywhere = set[str]().union(*local)
    blocks = [scopes(root) for root in roots]
    page = PageNames("go", blocks, PREDECLARED | PACKAGES)
    return [
        _unparsed(source)
        if root.has_error
        else sorted(
            [
                *_parsed(source, root, own | above, anywhere),
                *page.faults(block, page.strays(block)),
                *_unused(source, block),
                *_unimported(source, block),
            ]
        )
        for source, root, block, own, above in zip(sources, roots, blocks, local, [set(), *local], strict=False)
    ]


def _unparsed(source: Source) -> list[Fault]:
    quoted = next((found for found in re.finditer(r"'x{2,}'", READER.grammar.masked(source.text))), None)
    if quoted and READER.parses(SINGLE_QUOTED.sub(r'"\1"', source.text)) and not READER.parses(source.text):
        old, row = source.text[slice(*quoted.span())], source.text.count("\n", 0, quoted.start()) + 1
        return [Fault(row, "go-syntax", "a string is in single quotes", "", (old, f'"{old[1:-1]}"'))]
    return READER.faults(source)


def _parsed(source: Source, root: Node, nearby: set[str], anywhere: set[str]) -> Iterator[Fault]:
    for node in descend(root):
        if node.type in FUNCTIONS:
            yield from _bare_returns(node)
            yield from _redeclarations(node)
        elif why := _refused(node):
            yield Fault(node.end_point.row + 1, "go-syntax", why)
    for function in _functions(root):
        yield from _locals_of_others(function, anywhere if _has_idle_parameter(function) else nearby)
    if source.whole and not leaves_out(source.text, "//"):
        yield from _unused_imports(root)


def _refused(node: Node) -> str:
    """What the grammar takes, and the compiler or `go vet` does not."""
    if node.type in ("go_statement", "defer_statement") and node.children[-1].type == "func_literal":
        return f"{text(node.children[0])} needs a call, so () must follow the function"
    if node.type == "raw_string_literal" and node.parent and node.parent.type == "field_declaration":
        return 'the tag lacks a "' if text(node).replace('\\"', "").count('"') % 2 else ""
    if node.type in ("keyed_element", "literal_element") and node.parent and node.parent.type == "literal_value":
        after = node.next_sibling
        if after and after.type == "}" and after.start_point.row > node.end_point.row:
            return "a comma is missing at the end of the line"
    return ""


def _unused(source: Source, block: Scope) -> Iterator[Fault]:
    """In a function that leaves nothing out."""
    for scope in block.inwards() if "//" not in source.text and "/*" not in source.text else ():
        for each in scope.idle() if scope.parent else ():
            if each.kind == "variable":
                yield Fault(each.row, "go-unused-variable", f"{each.name} is declared and not used")


def _unimported(source: Source, block: Scope) -> Iterator[Fault]:
    """In a listing that starts as a file does, with its package and its imports."""
    if re.search(r"(?m)^package \w+\n+import ", source.text) and not leaves_out(source.text, "//"):
        for name, row, role in {stray.use.name: stray.use for stray in reversed(block.strays())}.values():
            if role == "owner" and name in STANDARD_PACKAGES:
                yield Fault(row, "go-undefined-name", f"{name} is not imported")


def scopes(root: Node) -> Scope:
    top, binders = Scope(), set[Node]()
    pending = [(root, root, top)]
    while pending:
        node, parent, scope = pending.pop()
        for target in node.children_by_field_name(DECLARES_BY_FIELD.get(node.type, "none")):
            for name in (each for each in descend(target) if each.type.endswith("identifier")):
                kind = KINDS.get(node.type, "variable")
                scope.bind(text(name), name.start_point.row + 1, kind)
                binders.add(name)
        if node.type == "import_spec":
            scope.bind(text(node).strip('"').rpartition("/")[2], node.start_point.row + 1, "import")
        elif node.type in ("identifier", "type_identifier", "package_identifier"):
            if node not in binders and not (parent.type == "literal_element" and _may_be_field(node)):
                scope.uses.append(use_of(node, parent))
        elif node.type in FUNCTIONS or node.type in ("function_type", "method_elem"):
            scope = scope.open()
        if node.type != "package_clause":
            children = node.named_children[:1] if node.type == "qualified_type" else node.named_children
            pending += ((child, node, scope) for child in reversed(children))
    return top


def _functions(root: Node) -> list[Node]:
    return [node for node in root.children if node.type in FUNCTIONS]


def _declared(scope: Node) -> set[str]:
    fields = (
        target
        for node in descend(scope)
        if node.type in DECLARES_BY_FIELD
        for target in node.children_by_field_name(DECLARES_BY_FIELD[node.type])
    )
    return {text(node) for field in fields for node in descend(field) if node.type.endswith("identifier")}


def _package_names(root: Node) -> set[str]:
    names = {text(function.child_by_field_name("name")) for function in _functions(root)}
    for node in root.children:
        if node.type in ("var_declaration", "const_declaration", "type_declaration", "import_declaration"):
            names |= _declared(node) | set(re.findall(r'(\w+)"', text(node)))
    return names | {text(node) for node in descend(root) if node.type == "package_identifier"}


def _locals_of_others(function: Node, local: set[str]) -> Iterator[Fault]:
    """A name that the page only ever declares inside functions."""
    foreign = local - _declared(function)
    for node in descend(function):
        if node.type == "comment" and leaves_out(text(node), "//"):
            return
        if node.type == "identifier" and text(node) in foreign and not _may_be_field(node):
            foreign.discard(text(node))
            message = f"{text(node)} is not defined in this function, only inside another"
            yield Fault(node.start_point.row + 1, "go-undefined-name", message)


def _has_idle_parameter(function: Node) -> bool:
    """Then that is what a stray name was meant to be. Else it may have been moved to the package since."""
    parameters = function.child_by_field_name("parameters")
    uses = Counter(text(node) for node in descend(function) if node.type == "identifier")
    return any(uses[name] == 1 for name in _declared(parameters) - {"t", "_"}) if parameters else False


def _may_be_field(name: Node) -> bool:
    return bool(name.parent and name.parent.next_sibling and name.parent.next_sibling.type == ":")


def _bare_returns(function: Node) -> Iterator[Fault]:
    result = function.child_by_field_name("result")
    if result and not (result.type == "parameter_list" and _declared(result)):
        for node in inside(function, FUNCTIONS):
            if node.type == "return_statement" and not statements(node):
                yield Fault(
                    node.start_point.row + 1, "go-bare-return", "return gives no value, but the function has one"
                )


def _redeclarations(function: Node) -> Iterator[Fault]:
    """Not after a comment, which may introduce an alternative."""
    for block in (node for node in inside(function, FUNCTIONS) if node.type == "statement_list"):
        known = {"_"}
        for statement in block.named_children:
            if statement.type == "comment":
                known = {"_"}
            elif statement.type == "short_var_declaration":
                names = {text(each) for each in statement.children[0].named_children}
                if names <= known:
                    message = f"no new variable is on the left of :=, since {min(names - {'_'}, default='_')} exists"
                    yield Fault(statement.start_point.row + 1, "go-redeclared", message)
                known |= names


def _unused_imports(root: Node) -> Iterator[Fault]:
    """Only of the standard library, where a package's name is the end of its path."""
    used = {text(node) for node in descend(root) if node.type in ("identifier", "package_identifier")}
    for node in descend(root) if _functions(root) else ():
        found = node.type == "import_spec" and re.fullmatch(r'"(?:[a-z]+/)*([a-z]+)"', text(node))
        if found and found[1] not in used:
            yield Fault(node.start_point.row + 1, "go-unused-import", f"{text(node)} is imported and not used")

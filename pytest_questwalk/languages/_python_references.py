"""What Python code asks of the modules that it imports, found without running it."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence

from pytest_questwalk.languages._python_syntax import tree_of
from pytest_questwalk.languages.base import Reference

MADE = "()"
"""In a path, what a call of the part before it gives."""
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# Code under these may be meant for another version or system, or to fail.
GUARDS = (ast.Try, ast.TryStar, ast.Assert)
ASKS_FIRST = ("hasattr", "version", "platform", "os.name", "TYPE_CHECKING", "raises")


def references(codes: Sequence[str], packages: Collection[str]) -> list[list[Reference]]:
    """For each of a page's blocks. A name that the page binds in two ways is left alone."""
    trees = [tree_of(code) for code in codes]
    nodes = [node for tree in trees if tree for node in ast.walk(tree)]
    bindings = [binding for node in nodes for binding in _bindings(node)]
    paths = _agreed(bindings) | _taken_for_granted(nodes, packages, {name for name, _ in bindings})
    paths |= _objects(nodes, paths)
    patched = {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    found = ([*_in(tree, paths, deferred=False)] if tree else [] for tree in trees)
    return [[each for each in block if patched.isdisjoint(each.path.split(".")[1:])] for block in found]


def _agreed(bindings: Iterable[tuple[str, str]]) -> dict[str, str]:
    meanings: dict[str, set[str]] = {}
    for name, meaning in bindings:
        meanings.setdefault(name, set()).add(meaning)
    return {name: min(found) for name, found in meanings.items() if len(found) == 1 and "" not in found}


def _taken_for_granted(nodes: list[ast.AST], packages: Collection[str], bound: set[str]) -> dict[str, str]:
    """The packages that the page never imports, and whose classes it names. Else the name may be an object's."""
    classes = (node for node in nodes if isinstance(node, ast.Attribute) and node.attr[0].isupper())
    owners = {getattr(node.value, "id", "") for node in classes}
    return {name: name for each in packages if (name := each.replace("-", "_")) in owners - bound}


def _objects(nodes: list[ast.AST], paths: dict[str, str]) -> dict[str, str]:
    """The names that are only ever given the result of one imported call, such as `client = shop.Client()`."""
    made: dict[ast.AST, str] = {
        node.targets[0]: _path_of(node.value, paths)
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
    }
    return _agreed((name, made.get(node, "")) for node in nodes for name, _ in _bindings(node))


def _bindings(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name with the path that it is imported from, or with none."""
    match node:
        case ast.Import(names=names):
            for alias in names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        case ast.ImportFrom(module=module, names=names, level=level):
            yield from ((alias.asname or alias.name, "" if level else f"{module}.{alias.name}") for alias in names)
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            yield name, ""
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, ""


def _in(node: ast.AST, paths: dict[str, str], *, deferred: bool) -> Iterator[Reference]:
    if isinstance(node, GUARDS) or _asks_first(node):
        return
    if isinstance(node, ast.ImportFrom) and not node.level:
        named = (each for each in node.names if each.name != "*")
        yield from (Reference(each.lineno, f"{node.module}.{each.name}", (), deferred) for each in named)
    called = node.func if isinstance(node, ast.Call) else node
    path = _path_of(called, paths) if isinstance(called, ast.Attribute | ast.Name) else ""
    if path and (MADE not in path or called is not node):  # an object's fields may be set from anywhere
        keywords = tuple(each.arg for each in node.keywords if each.arg) if isinstance(node, ast.Call) else ()
        yield Reference(getattr(called, "end_lineno", 1), path, keywords, deferred)
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)  # a stub file may give its names
    for child in ast.iter_child_nodes(node):
        if child is not annotation:
            yield from _in(child, paths, deferred=deferred or isinstance(node, FUNCTIONS))


def _asks_first(node: ast.AST) -> bool:
    tests = node.items if isinstance(node, ast.With) else [node.test] if isinstance(node, ast.If | ast.IfExp) else []
    return any(word in ast.unparse(test) for test in tests for word in ASKS_FIRST)


def _path_of(node: ast.expr, paths: dict[str, str]) -> str:
    if isinstance(node, ast.Call):
        return (maker := _path_of(node.func, paths)) and f"{maker}.{MADE}"
    if isinstance(node, ast.Attribute):
        return (owner := _path_of(node.value, paths)) and f"{owner}.{node.attr}"
    return paths.get(node.id, "") if isinstance(node, ast.Name) else ""

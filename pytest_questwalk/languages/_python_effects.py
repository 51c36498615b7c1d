"""What Python code needs from before it, and what it leaves behind."""

import ast
import builtins
from collections.abc import Iterable

from pytest_questwalk.languages.base import Effects, Thing, things, words

ALWAYS_THERE = frozenset(dir(builtins)) - {"_"} | words("__file__ __builtins__ __annotations__ __class__")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
READS_A_FILE = words("read_text read_bytes read_csv read_excel read_json read_parquet read_table loadtxt genfromtxt")
WRITES_A_FILE = words("write_text write_bytes touch mkdir makedirs to_csv to_excel to_json to_parquet savefig savetxt")


def effects(tree: ast.Module) -> Effects:
    outside, module = _Outside(), _Scope()
    for statement in tree.body:
        module.take([statement], outside)
        outside.changed.update(_changed_by(statement))
    needed = (module.unbound | (module.deferred - module.bound - outside.declared)) - ALWAYS_THERE
    given = module.bound | outside.declared | (outside.changed & needed)
    return Effects(things("name", needed) | outside.needs, things("name", given) | outside.gives)


class _Outside:
    """What code touches beyond its own scope."""

    def __init__(self) -> None:
        self.needs: set[Thing] = set()
        self.gives: set[Thing] = set()
        self.changed: set[str] = set()
        self.declared: set[str] = set()

    def note(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names=names):
                self.needs |= things("module", (alias.name.partition(".")[0] for alias in names))
            case ast.ImportFrom(module=str(module), level=0):
                self.needs.add(Thing("module", module.partition(".")[0]))
            case ast.Global(names=names):
                self.declared.update(names)
            case ast.Subscript(value=ast.Attribute(attr="environ"), slice=ast.Constant(value=str(name))):
                (self.needs if isinstance(node.ctx, ast.Load) else self.gives).add(Thing("variable", name))
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                self.changed.add(_root(node))
            case ast.Call():
                self._note_file(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.changed.update(_root(each) for each in node.decorator_list if _is_method(each))

    def _note_file(self, call: ast.Call) -> None:
        verb = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        if verb != "open" and verb not in READS_A_FILE and verb not in WRITES_A_FILE:
            return
        arguments = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
        match call.func:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="Path") | ast.Attribute(attr="Path"), args=[path])):
                arguments.insert(0, path)
        match arguments:
            case [ast.Constant(value=str(name)), *rest] if "://" not in name:
                mode = str(getattr(rest[0], "value", "r")) if rest and verb == "open" else "r"
                file = Thing("file", name)
                if verb in WRITES_A_FILE or mode[:1] in ("w", "a", "x"):
                    self.gives.add(file)
                elif file not in self.gives:
                    self.needs.add(file)


class _Scope:
    def __init__(self, bound: Iterable[str] = ()) -> None:
        self.bound = set(bound)
        self.unbound: set[str] = set()
        """Read before anything here bound it."""
        self.deferred: set[str] = set()
        """Read in the bodies of functions."""

    def take(self, nodes: Iterable[ast.AST], outside: _Outside) -> None:
        for node in nodes:
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Store) and node.id not in self.bound:
                    self.unbound.add(node.id)
                elif isinstance(node.ctx, ast.Store):
                    self.bound.add(node.id)
            elif not isinstance(node, (ast.Constant, ast.expr_context)):
                outside.note(node)
                self._take_node(node, outside)

    def _take_node(self, node: ast.AST, outside: _Outside) -> None:
        self.bound.update(parameter.name for parameter in getattr(node, "type_params", ()))
        if isinstance(node, FUNCTIONS):
            body = node.body if isinstance(node.body, list) else [node.body]
            self.take(set(ast.iter_child_nodes(node)).difference(body), outside)
            inner = _Scope(each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))
            inner.take(body, outside)
            self.deferred |= (inner.unbound | inner.deferred) - inner.bound
        elif isinstance(node, (ast.ClassDef, *COMPREHENSIONS)):
            inner = _Scope()
            inner.take(_in_order(node), outside)
            own = set() if isinstance(node, ast.ClassDef) else inner.bound
            self.unbound |= inner.unbound - own - self.bound
            self.deferred |= inner.deferred - own
        else:
            self.bound.update(_bound_by(node))
            self.take(_in_order(node), outside)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self.bound.add(node.name)


def _in_order(node: ast.AST) -> Iterable[ast.AST]:
    """A value is computed before its target is bound."""
    match node:
        case ast.Assign(targets=targets, value=value):
            return [value, *targets]
        case ast.AugAssign(target=ast.Name(id=name)):
            return [ast.Name(name, ast.Load()), node.value, node.target]
    return ast.iter_child_nodes(node)


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.alias(name=name, asname=alias):
            return [alias or name.partition(".")[0]]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
            return [name]
        case ast.MatchMapping(rest=str(name)):
            return [name]
    return []


def _changed_by(statement: ast.stmt) -> list[str]:
    """A method that is called for no value is called for its effect, on its object or its first argument."""
    match statement:
        case ast.Expr(value=ast.Await(value=ast.Call() as call) | (ast.Call() as call)) if _is_method(call):
            return [_root(call), *(each.id for each in call.args[:1] if isinstance(each, ast.Name))]
    return []


def _is_method(node: ast.expr) -> bool:
    return isinstance(node.func if isinstance(node, ast.Call) else node, ast.Attribute)


def _root(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""

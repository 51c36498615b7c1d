"""Slips in Python that parses, which the rest of the block gives away."""

import ast
import re
import sys
from collections.abc import Iterator

lazy from pyflakes import checker

from pytest_questwalk.languages._python_imports import ALSO_COMMON_NAMES, WELL_KNOWN, imports
from pytest_questwalk.languages._python_scopes import scopes
from pytest_questwalk.languages._python_syntax import elides
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._scopes import Scope, Use
from pytest_questwalk.languages.base import Fault, words
from pytest_questwalk.languages.misspelling import Gap, gap

FORMATS = re.compile(r"""["']\s*(?:% ?[({]|\.format\()""")
FORMAT_ERRORS = words(
    "PercentFormatPositionalCountMismatch PercentFormatMissingArgument StringDotFormatMissingArgument"
)
SPECIAL_METHODS = words(
    """init new del repr str call len iter next reversed contains getitem setitem delitem getattr setattr enter exit
    eq lt hash add"""
)
SHIFTS = (ast.LShift, ast.RShift, ast.BitOr)
"""Libraries give these an effect."""
FIELD = re.compile(r"(?<![{$])\{([A-Za-z_]\w*)[}.:!]")


def slips(code: str, tree: ast.Module, block: Scope) -> Iterator[Fault]:
    """Each search is made only if the text could hold its slip."""
    if "{" in code and ("print(" in code or "return" in code or "raise" in code):
        yield from _unfilled_fields(tree, {name for scope in block.inwards() for name in scope.bindings})
    if FORMATS.search(code):
        for each in checker.Checker(tree).messages:
            if type(each).__name__ in FORMAT_ERRORS:
                yield Fault(each.lineno, "python-format", each.message % each.message_args)
    if "print(" in code and ("%" in code or "format" in code):
        yield from _formats_after_print(tree)
    if "return" in code and "else" in code:
        yield from _lost_returns(tree)
    for owner in tree.body if "class " in code else ():
        for method in owner.body if isinstance(owner, ast.ClassDef) else ():
            if isinstance(method, (ast.FunctionDef, ast.AsyncFunctionDef)):
                yield from _in_method(method)
        if isinstance(owner, ast.ClassDef) and not leaves_out(code, "#") and not elides(tree):
            yield from _unset_attributes(owner, code)


def _formats_after_print(tree: ast.Module) -> Iterator[Fault]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.BinOp(left=ast.Call(func=ast.Name(id="print")), op=ast.Mod())
                | ast.Attribute(value=ast.Call(func=ast.Name(id="print")), attr="format")
            ):
                yield Fault(node.lineno, "python-format", "the values are outside print's brackets, and go to None")


def _lost_returns(tree: ast.Module) -> Iterator[Fault]:
    """One branch returns a value, and the other ends with a variable or a sum that nothing takes."""
    for node in ast.walk(tree):
        match node:
            case ast.If(body=[*_, ast.Return(value=ast.expr())], orelse=[*_, ast.Expr(value=value)]):
                names = {each.id for each in ast.walk(node.test) if isinstance(each, ast.Name)}
                first = value.left if isinstance(value, ast.BinOp) and not isinstance(value.op, SHIFTS) else value
                if isinstance(first, ast.Name) and first.id in names:
                    yield Fault(value.lineno, "python-lost-return", "this branch lacks its return")


def _in_method(method: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Fault]:
    name, core = method.name, method.name.strip("_")
    is_lopsided = name.startswith("_") and (
        name.endswith("_") or (name.startswith("__") and core not in ("init", "add"))
    )
    meant = core if core in SPECIAL_METHODS and is_lopsided else ""
    if name == f"__{core}__":
        is_init = gap(core, "init") <= Gap.EDIT or (core == "int" and len(method.args.args) > 1)
        meant = "init" if is_init else ""
    if meant:
        yield Fault(method.lineno, "python-misspelt-name", f"__{meant}__ is spelt {name}", "", (name, f"__{meant}__"))
    takes_self = any(each.arg == "self" for each in method.args.args)
    if not takes_self and any(stray.use.name == "self" for stray in scopes(ast.Module([method], [])).strays()):
        yield Fault(method.lineno, "python-undefined-name", f"{name} uses self, but does not take it")


def _unset_attributes(owner: ast.ClassDef, code: str) -> Iterator[Fault]:
    """A class with no base reads an attribute that it never sets, named as a parameter is or nearly as another."""
    methods = {each.name: each for each in owner.body if isinstance(each, ast.FunctionDef)}
    is_plain = not owner.decorator_list and all(ast.unparse(base) == "object" for base in owner.bases)
    if not is_plain or "__init__" not in methods or re.search(r"[gs]etattr|__dict__", code):
        return
    stored = (node for node in ast.walk(owner) if isinstance(getattr(node, "ctx", None), ast.Store))
    updated = {node.target for node in ast.walk(owner) if isinstance(node, ast.AugAssign)}
    own = {
        *methods,
        *(getattr(node, "attr", None) or getattr(node, "id", "") for node in stored if node not in updated),
    }
    for method in methods.values():
        parameters = {each.arg for each in method.args.args}
        for node in ast.walk(method):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), attr=name) if name not in own:
                    if name in parameters or any(gap(name, each) <= Gap.INNER for each in own):
                        yield Fault(node.lineno, "python-undefined-name", f"nothing sets self.{name}")


def unquoted_keys(tree: ast.Module, unbound: set[str]) -> Iterator[Fault]:
    """The one key of a dictionary that is no string is a name that nothing binds."""
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Dict) and len(node.keys) > 2):
        match [key for key in node.keys if not isinstance(key, ast.Constant)]:
            case [ast.Name(id=name) as key] if name in unbound and name.islower():
                yield Fault(key.lineno, "python-undefined-name", f"the key {name} lacks its quotes")


def forgotten_modules(block: Scope, unbound: list[Use]) -> Iterator[Fault]:
    """The block has imports of its own, and lacks a standard module, or a name from one that it already draws on."""
    if any(each.kind == "import" for each in block.bindings.values()):
        for name, row, role in unbound:
            module = WELL_KNOWN.get(name)
            if module and module in map(WELL_KNOWN.get, block.bindings):
                hint = f"it lacks `from {module} import {name}`"
                yield Fault(row, "python-undefined-name", f"{name} is not imported", hint)
            if role == "owner" and name in sys.stdlib_module_names and name not in ALSO_COMMON_NAMES:
                yield Fault(row, "python-undefined-name", f"{name} is not imported", f"it lacks `import {name}`")


def strays_beside_idle_parameters(tree: ast.Module, unbound: set[str]) -> Iterator[Fault]:
    """In a block with its own imports, a function that it calls ignores a parameter and uses the one missing name."""
    if len(unbound) != 1 or not imports(tree):
        return
    functions = [each for each in tree.body if isinstance(each, ast.FunctionDef)]
    rest = (node for each in tree.body if not isinstance(each, ast.FunctionDef) for node in ast.walk(each))
    called = {getattr(node.func, "id", "") for node in rest if isinstance(node, ast.Call)}
    for function in (each for each in functions if each.name in called and not each.decorator_list):
        used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        calls = {node.func for node in ast.walk(function) if isinstance(node, ast.Call)}
        idle = [each.arg for each in function.args.args if each.arg not in used]
        for node in (node for node in _uses(function, unbound) if idle and node not in calls):
            message = f"{node.id} is not defined, and the parameter {idle[0]} is never used"
            yield Fault(node.lineno, "python-undefined-name", message)


def _unfilled_fields(tree: ast.Module, bound: set[str]) -> Iterator[Fault]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Call(
                    func=ast.Name(id="print") | ast.Attribute(attr="print" | "echo"),
                    args=[ast.Constant(value=str(text)) as string],
                )
                | ast.Return(value=ast.Constant(value=str(text)) as string)
                | ast.Raise(exc=ast.Call(args=[ast.Constant(value=str(text)) as string]))
            ):
                fields = FIELD.findall(text)
                if fields and bound.issuperset(fields):
                    message = f"the string lacks its f, so {{{fields[0]}}} stays as it is"
                    yield Fault(string.lineno, "python-lost-f", message)


def _uses(scope: ast.AST, names: set[str]) -> Iterator[ast.Name]:
    return (node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id in names)

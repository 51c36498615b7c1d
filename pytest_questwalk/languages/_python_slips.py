"""Slips in Python that parses, which the rest of the block gives away."""

import ast
import re
from collections.abc import Iterator

from pytest_questwalk.languages._misspelling import is_slip
from pytest_questwalk.languages._python_imports import imports
from pytest_questwalk.languages.base import Fault

MAX_IMPORTS = 100


def misspelt_imports(tree: ast.Module, unbound: set[str]) -> Iterator[Fault]:
    """A plural is no slip: `user` may be an instance beside the module `users`."""
    imported = sorted(imports(tree))[:MAX_IMPORTS]
    for node in _uses(tree, unbound):
        for meant in imported:
            if len(meant) > 5 and is_slip(node.id, meant) and meant.rstrip("s") != node.id.rstrip("s"):
                message = f"{node.id} is not defined, but {meant} is"
                yield Fault(node.lineno, "python-misspelt-name", message, "", (node.id, meant))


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


def unfilled_fields(tree: ast.Module, bound: set[str]) -> Iterator[Fault]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="print"), args=[ast.Constant(value=str(text)) as string]):
                fields = re.findall(r"(?<![{$])\{([A-Za-z_]\w*)[}.:!]", text)
                if fields and bound.issuperset(fields):
                    message = f"the string lacks its f, so {{{fields[0]}}} is printed as it stands"
                    yield Fault(string.lineno, "python-lost-f", message)


def _uses(scope: ast.AST, names: set[str]) -> Iterator[ast.Name]:
    return (node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id in names)

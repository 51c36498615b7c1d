"""Parses Python on the host. Nothing is executed."""

import ast
import functools
import re
import textwrap
import warnings

WAY_OUT = re.compile(r"\b(?:break|raise|exit|quit|next|input)\b")
MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[a-z]|![\w./]|\w+ = [!%]\w|[\w.]+\?\??$).*", re.MULTILINE)


def runnable(code: str) -> str:
    """The code at the left margin, with IPython's own lines left out."""
    if code[:1] in " \t\n":
        code = textwrap.dedent(code)
    return MAGIC.sub(r"\1pass", code) if isinstance(parse(code), SyntaxError) else code


def tree_of(code: str) -> ast.Module | None:
    tree = parse(runnable(code))
    return tree if isinstance(tree, ast.Module) else None


@functools.lru_cache(maxsize=256)
def parse(code: str) -> ast.Module | SyntaxError:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError) as error:
            return SyntaxError(str(error))


def misplaced(tree: ast.Module) -> SyntaxError | None:
    """What only the compiler refuses, such as a `return` outside any function."""
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError as error:
            return error
        except RecursionError as error:
            return SyntaxError(str(error))
    return None


def elides(tree: ast.Module) -> bool:
    """Whether `...` stands for a value or for statements. In a subscript it is a value of its own."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Constant) and node.value is ...:
            return True
        pending += [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
    return False


def loops_for_ever(statements: list[ast.stmt]) -> bool:
    """Whether a `while` with no way out stands among them, or under a main guard, `try` or `with` there."""
    for statement in statements:
        match statement:
            case ast.While(test=ast.Constant(value=True | 1)) if not WAY_OUT.search(ast.unparse(statement)):
                return True
            case ast.While(test=test, body=body) if _is_fixed(test) and all(map(_only_prints, body)):
                return True
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))) | ast.Try() | ast.With():
                if loops_for_ever(statement.body):
                    return True
    return False


def naps_for_ever(tree: ast.Module) -> bool:
    """Whether a `while True` anywhere, as in a thread's function, sleeps and has no way out."""
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.While) and ast.unparse(node.test) == "True")
    return any(
        "sleep(" in code and not re.search(rf"{WAY_OUT.pattern}|return", code) for code in map(ast.unparse, loops)
    )


def _is_fixed(expression: ast.expr) -> bool:
    """To work it out changes nothing."""
    return not any(
        isinstance(node, ast.Call | ast.NamedExpr | ast.Attribute | ast.Await) for node in ast.walk(expression)
    )


def _only_prints(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=arguments)):
            return all(map(_is_fixed, arguments))
    return False

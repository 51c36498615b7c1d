"""Faults in Python that hold on any machine."""

import ast
import functools
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence

lazy from pyflakes import checker, messages

from pytest_questwalk.languages import _python_slips, _python_syntax
from pytest_questwalk.languages._guesses import Line, Slip, lost_comma, lost_comma_between, splice, swaps
from pytest_questwalk.languages._misspelling import misspelt
from pytest_questwalk.languages._python_effects import effects
from pytest_questwalk.languages._python_imports import imports
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._slips import STAND_IN, Grammar
from pytest_questwalk.languages.base import Fault, Source, words

HEADER = r"\s*(?:async )?(?:def|class|if|elif|else|for|while|try|except|finally|with)\b"
NEVER_VALID = re.compile(
    r"keyword argument repeated|duplicate argument|positional argument follows|without a default follows"
    r"|'(?:await|async with|async for)' outside async function"
)
MAX_PYTHON_2_FAULTS = 2
"""A page that is written for Python 2 has one fault, however many blocks show it."""
CUT_SHORT = re.compile(r"never closed|indent|triple-quoted|EOF|'except' or")
"""An entry whose further lines have no prompt, and so were taken for its output."""
FOREIGN = {"true": "True", "false": "False", "Print": "print"}
GIVEN_BY_TOOLS = words("display get_ipython profile reveal_type _ c")


def _lost_colon(line: Line) -> Iterator[Slip]:
    if re.match(HEADER, line.code) or line.code.lstrip().startswith(")"):
        end = len(line.code)
        yield Slip(splice(line, len(line.code.rstrip(";")), end, ":"), "the line lacks its colon", certain=True)


GRAMMAR = Grammar(
    "python-syntax",
    lambda text: _python_syntax.tree_of(text) is not None,
    r"""#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)""",
    words("import from def class return lambda while except finally raise yield assert async await else elif with"),
    (
        _lost_colon,
        lost_comma,
        lost_comma_between,
        swaps(r"(?<=\S) = (?=.{1,200}:$)", " == ", "a condition has = where == is meant"),
        swaps(r"\belse if\b|\belseif\b|\belsif\b", "elif", "Python's word is elif"),
        swaps(r"(?<=,) ?,", "", "a comma is doubled"),
        swaps(r"(?<=\\)\s+$", "", "a blank follows the backslash"),
    ),
)


def read(sources: Sequence[Source]) -> list[list[Fault]]:
    codes = [_python_syntax.runnable(source.text) for source in sources]
    trees = [_python_syntax.parse(code) for code in codes]
    parsed = [tree for tree in trees if isinstance(tree, ast.Module)]
    page_binds = functools.cache(lambda: set[str]().union(*map(_bound_in, parsed)))  # only once a block lacks a name
    faults = [
        _unparsed(source, code, tree) if isinstance(tree, SyntaxError) else _parsed(source, code, tree, page_binds)
        for source, code, tree in zip(sources, codes, trees, strict=True)
    ]
    for found in [each for each in faults if each and each[0].rule == "python-2"][MAX_PYTHON_2_FAULTS:]:
        found.clear()
    return faults


def _unparsed(source: Source, code: str, error: SyntaxError) -> list[Fault]:
    rows, masked = code.split("\n"), GRAMMAR.masked(code)
    row = min(error.lineno or 1, len(rows))
    if re.search(r"^[ \t]*+(?:>>>|In \[|\$ |@@ |[-+] ?[a-z])", masked, re.MULTILINE):
        return []  # a transcript or a diff
    if "Missing parentheses in call to 'print'" in error.msg and not re.search(r"(?i)py(?:thon)? ?2", code):
        return [Fault(row, "python-2", "print without brackets is Python 2", "Python 3 needs print(...)")]
    if slip := GRAMMAR.slip_in(code, row - 1, whole=source.whole):
        return [slip]
    sketch = STAND_IN.search(masked) or leaves_out(code, "#")
    plain = source.whole or _is_misindented(error, rows, row) or _is_misquoted(error, masked.split("\n")[row - 1])
    is_entry = source.typed and not CUT_SHORT.search(error.msg) and not re.match(r"else|elif|except|finally|@", code)
    if (plain or is_entry) and not sketch and error.lineno and not _lacks_only_a_body(error, rows, row):
        return [Fault(row, "python-syntax", f"{type(error).__name__}: {error.msg}")]
    return []


def _is_misquoted(error: SyntaxError, code: str) -> bool:
    """In a call or an assignment, so not in prose."""
    is_quote = re.search(r"unterminated (?:f-)?string|invalid character '[“‘]'", error.msg)
    return bool(is_quote and re.search(r"""(?:\w\(|\w ?= ?[\[{(]?)f?["'“‘]""", code))


def _lacks_only_a_body(error: SyntaxError, rows: list[str], row: int) -> bool:
    """A header is shown with a comment, or nothing, in place of its body."""
    header = re.search(r"expected an indented block .* on line (\d+)", error.msg)
    if not header:
        return False
    return row != int(header[1]) + 1 or not rows[row - 1].strip() or bool(re.match(rf"{HEADER}|\s*[#@]", rows[row - 1]))


def _is_misindented(error: SyntaxError, rows: list[str], row: int) -> bool:
    """Excerpts from several depths may stand in one block, with an empty line or a comment between them."""
    if not isinstance(error, IndentationError) or row < 2 or rows[0][:1].isspace():
        return False
    above, rest = rows[row - 2].strip(), textwrap.dedent(rows[row - 1]).rstrip()
    is_code = re.match(r"(?:return|raise|import|from|print|await|yield)\b|[\w.]+(?:\(| = )", rest)
    return bool(above and not above.startswith(("#", "...")) and is_code)


def _bound_in(tree: ast.Module) -> set[str]:
    bound = set[str]()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                bound.add(name)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                bound.add(name)
            case ast.alias(name=name, asname=alias):
                bound.add(alias or name.partition(".")[0])
    return bound


def _parsed(source: Source, code: str, tree: ast.Module, page_binds: Callable[[], set[str]]) -> list[Fault]:
    if (error := _python_syntax.misplaced(tree)) and NEVER_VALID.search(error.msg):
        return [Fault(error.lineno or 1, "python-syntax", f"SyntaxError: {error.msg}")]
    if "print(" in code and "{" in code and (unfilled := list(_python_slips.unfilled_fields(tree, _bound_in(tree)))):
        return unfilled
    needed = {thing.name for thing in effects(tree).needs if thing.kind == "name"} - GIVEN_BY_TOOLS
    if not needed:
        return []
    if "self" in needed and (faults := list(_methods_without_self(tree))):
        return faults
    if "*" in page_binds() or not (unbound := needed - page_binds()):
        return []
    if foreign := list(_foreign_constants(tree, unbound)):
        return foreign[:1]
    faults = misspelt("python-misspelt-name", GRAMMAR.masked(code), unbound, _bound_in(tree), page_binds())
    faults = faults or [
        *_python_slips.misspelt_imports(tree, unbound),
        *_python_slips.strays_beside_idle_parameters(tree, unbound),
    ]
    if faults or not source.whole or leaves_out(code, "#") or _python_syntax.elides(tree):
        return faults
    # A listing that imports nothing, or lacks many names, is an excerpt under its file's name.
    return _undefined(tree, unbound) if len(unbound) < 3 and imports(tree) else []


def _foreign_constants(tree: ast.Module, unbound: set[str]) -> Iterator[Fault]:
    """Only in statements that do something: a bare value may be JSON under the wrong label."""
    for statement in tree.body if unbound & FOREIGN.keys() else ():
        if not isinstance(statement, ast.Expr) or isinstance(statement.value, ast.Call):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and node.id in unbound and (meant := FOREIGN.get(node.id)):
                    yield Fault(node.lineno, "python-misspelt-name", f"Python's word is {meant}", "", (node.id, meant))


def _undefined(tree: ast.Module, unbound: set[str]) -> list[Fault]:
    """pyflakes knows when a name may rightly be missing, as under `except NameError`."""
    found = checker.Checker(tree).messages
    rows = {
        each.message_args[0]: each.lineno
        for each in sorted(found, key=lambda each: -each.lineno)
        if isinstance(each, messages.UndefinedName) and each.message_args[0] in unbound
    }
    return sorted(Fault(row, "python-undefined-name", f"{name} is not defined") for name, row in rows.items())


def _methods_without_self(tree: ast.Module) -> Iterator[Fault]:
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for method in (node for node in owner.body if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))):
            alone = ast.Module([method], [])
            if ("name", "self") in effects(alone).needs:
                yield Fault(method.lineno, "python-undefined-name", f"{method.name} uses self, but does not take it")

"""Faults in Python that hold on any machine."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence

lazy from pyflakes import checker, messages

from pytest_questwalk.languages import _python_slips, _python_syntax
from pytest_questwalk.languages._broken_parts import fault_in_part
from pytest_questwalk.languages._guesses import Line, Slip, lost_comma, lost_comma_between, splice, swaps
from pytest_questwalk.languages._python_effects import ALWAYS_THERE
from pytest_questwalk.languages._python_imports import imports
from pytest_questwalk.languages._python_scopes import scopes
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._scopes import Scope
from pytest_questwalk.languages._slips import STAND_IN, Grammar
from pytest_questwalk.languages._strays import PageNames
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
PRINT_STATEMENT = re.compile(r"^( *+)print ([^#\n]*+)", re.MULTILINE)
COMMENT_AS_BODY = re.compile(r"(?<=:\n)( +)(?=#)")
FOREIGN = {"true": "True", "false": "False", "Print": "print"}
GIVEN_BY_TOOLS = words("display get_ipython profile reveal_type _ c")


def _lost_colon(line: Line) -> Iterator[Slip]:
    if re.match(HEADER, line.code) or line.code.lstrip().startswith(")"):
        end = len(line.code)
        yield Slip(splice(line, len(line.code.rstrip(";")), end, ":"), "the line lacks its colon", certain=True)


GRAMMAR = Grammar(
    "python-syntax",
    lambda text: _python_syntax.tree_of(text) is not None,
    lambda text: (getattr(_python_syntax.parse(text), "lineno", 0) or 1) - 1,
    r"""#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)""",
    words("import from def class return lambda while except finally raise yield assert async await else elif with"),
    (
        _lost_colon,
        lost_comma,
        lost_comma_between,
        swaps(r"(?<=\S) = (?=.{1,200}:$)", " == ", "a condition has = where == is meant"),
        swaps(r"\belse if\b|\belseif\b|\belsif\b", "elif", "Python's word is elif"),
        swaps(r"(?<=,) ?,", "", "a comma is doubled"),
        swaps(r"(?<== )@(?=[\w.]+\()", "", "an @ stands before a value"),
        swaps(r"(?<=[!=]=) ?=", "", "the comparison has an = too many"),
        swaps(r"(?<= )&&(?= )", "and", "Python's word is and"),
        swaps(r"(?<= )\|\|(?= )", "or", "Python's word is or"),
        swaps(r"(?<=\w)\.(?=\(|\[(?![a-z ]+\]$))", "", "a dot stands before a bracket"),
        swaps(r"(?<=\\)\s+$", "", "a blank follows the backslash"),
    ),
    ("pass", "x,", "if x:", "elif x:", "except x:", "def x():", "x("),
    ("@ pass", "if x: pass\n@ pass", "try: pass\n@ pass", "x(@\n)", "[x @\n]", "{@\n}"),
)


def read(sources: Sequence[Source]) -> list[list[Fault]]:
    codes = [_python_syntax.runnable(source.text) for source in sources]
    trees = [_nearest_tree(code) for code in codes]
    blocks = [scopes(tree) if tree else _guessed(code) for code, tree in zip(codes, trees, strict=True)]
    page = PageNames("python", blocks, ALWAYS_THERE | GIVEN_BY_TOOLS)
    faults, python_2 = [], 0
    for source, code, tree, block in zip(sources, codes, trees, blocks, strict=True):
        error = _python_syntax.parse(code)
        found = _unparsed(source, code, error) if isinstance(error, SyntaxError) else []
        if found and found[0].rule == "python-2" and (python_2 := python_2 + 1) > MAX_PYTHON_2_FAULTS:
            found = []
        faults.append((_parsed(source, code, tree, block, page) if tree else []) + found)
    return faults


def _nearest_tree(code: str) -> ast.Module | None:
    """A body that is left out, or Python 2's print, does not hide the block's names."""
    tree = _python_syntax.parse(code)
    if isinstance(tree, SyntaxError):
        tree = _python_syntax.parse(PRINT_STATEMENT.sub(r"\1print(\2)", COMMENT_AS_BODY.sub(r"\1pass  ", code)))
    return tree if isinstance(tree, ast.Module) else None


def _unparsed(source: Source, code: str, error: SyntaxError) -> list[Fault]:
    rows, masked = code.split("\n"), GRAMMAR.masked(code)
    row = min(error.lineno or 1, len(rows))
    if re.search(r"^[ \t]*+(?:>>>|\^[A-Z]$|In \[|\$ |@@ |[-+] ?[a-z])", masked, re.MULTILINE):
        return []  # a transcript or a diff
    if "Missing parentheses in call to 'print'" in error.msg and not re.search(r"(?i)py(?:thon)? ?2", code):
        return [Fault(row, "python-2", "print without brackets is Python 2", "Python 3 needs print(...)")]
    if slip := GRAMMAR.slip_in(code, whole=source.whole):
        return [slip]
    if "unicode error" in error.msg:
        return [Fault(row, "python-syntax", f"SyntaxError: {error.msg}")]
    sketch = STAND_IN.search(masked) or leaves_out(code, "#")
    plain = source.whole or _is_misindented(error, rows, row) or _is_misquoted(error, masked.split("\n")[row - 1])
    is_entry = source.typed and not CUT_SHORT.search(error.msg) and not re.match(r"else|elif|except|finally|@", code)
    if (plain or is_entry) and not sketch and error.lineno and not _lacks_only_a_body(error, rows, row):
        return [Fault(row, "python-syntax", f"{type(error).__name__}: {error.msg}")]
    fault = None if source.typed else fault_in_part(GRAMMAR, COMMENT_AS_BODY.sub(r"\1pass  ", code))
    return [fault] if fault else []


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


def _guessed(code: str) -> Scope:
    """What a block that does not parse may bind."""
    block = Scope()
    for line in code.split("\n"):
        binders = re.match(r"\s*(?:(?:from \S+ )?import (.*)|(?:def|class) (\w+)|([\w, ]+)=)", line[:300])
        for name in re.findall(r"[\w*]+", binders[binders.lastindex or 0]) if binders else ():
            block.bind(name, 0, "definition")
    return block


def _parsed(source: Source, code: str, tree: ast.Module, block: Scope, page: PageNames) -> list[Fault]:
    if (error := _python_syntax.misplaced(tree)) and NEVER_VALID.search(error.msg):
        return [Fault(error.lineno or 1, "python-syntax", f"SyntaxError: {error.msg}")]
    if slips := list(_python_slips.slips(code, tree, block)):
        return slips
    is_file = source.whole and source.path and not leaves_out(code, "#")
    if is_file and (lacking := list(_python_slips.forgotten_modules(block, [each.use for each in block.strays()]))):
        return lacking[:1]  # another listing's imports are no help to a file
    if misspelt := list(page.misspelt_imports(block)):
        return misspelt
    if not (strays := page.strays(block)):
        return []
    unbound = {stray.use.name for stray in strays} - page.anywhere
    block.is_sketch = leaves_out(code, "#") or _python_syntax.elides(tree)
    if foreign := list(_foreign_constants(tree, unbound)):
        return foreign[:1]
    faults = [
        *page.faults(block, strays),
        *_python_slips.unquoted_keys(tree, unbound),
        *_python_slips.strays_beside_idle_parameters(tree, unbound),
        *_python_slips.forgotten_modules(block, [stray.use for stray in strays if stray.use.name in unbound]),
    ]
    if faults or not source.whole or block.is_sketch:
        return faults
    # A listing that imports nothing, or lacks many names, is an excerpt under its file's name.
    return _undefined(tree, unbound) if 0 < len(unbound) < 3 and imports(tree) else []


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

"""Python."""

import marshal
import re
import sys
from collections.abc import Collection, Sequence
lazy import ast

from pytest_questwalk.languages._live import LiveLanguage, driver_file
from pytest_questwalk.languages._python_signs import SIGNS
from pytest_questwalk.languages.base import (
    Absence,
    Ask,
    Cell,
    Effects,
    Fault,
    Frame,
    ReadingRule,
    Reference,
    Source,
    words,
)
lazy from pytest_questwalk.languages import (
    _python_effects,
    _python_imports,
    _python_reading,
    _python_references,
    _python_syntax,
    _remarks,
)

MAIN_GUARD = re.compile(r"""^if __name__ *== *["']__main__["']""", re.MULTILINE)


class Python(LiveLanguage):
    name = "python"
    labels = words("python py python3 py3 pycon pycon3 python-repl python-console ipython ipython3 doctest")
    suffixes = words("py pyw")
    interpreters = words("python ipython pypy")
    tool = "python3"
    driver = "python_driver.py"
    signs = SIGNS
    finds_references = True
    shape = (
        r"^ {0,16}(?:from [\w.]{1,200} import [\w(*]|import [a-z_][\w.]{0,80}(?: as \w{1,40}|(?:, [\w.]{1,80}){0,9})$"
        r"|(?:async )?def \w{1,80}\(.{0,300}\)(?: -> .{1,100})?:$|class \w{1,80}(?:\(.{0,200}\))?:$)"
        r"|^print\(.{0,300}\)$"
    )
    frame = r'^[ |]{0,40}File "([^"\n]{1,500})", line (\d{1,9})|^(\S{1,500}\.py):(\d{1,9}): '
    asks_the_machine = (
        r"\b(?:dis|gc|getpass|importlib|inspect|locale|platform|pwd|resource|site|socket|subprocess|tempfile)\.\w"
        r"|\bsys\.(?!std|argv|exit)|\bos\.(?:get|u?name|cpu_count|stat)|\.(?:getsize|get[acm]time|stat|home|cwd)\("
        r"|\.__(?:dict|file|path|doc|code|annotations|sizeof)__|\b(?:dir|globals|locals|vars)[(,]|\bLOCALE\b"
        r"|\A(?!(?s:.*)\b(?:def|class) )(?s:.*)\bhelp\("
    )
    asks_about_files = r"\b(?:i?glob|rglob|listdir|iterdir|scandir|walk|exists|is_?(?:file|dir))\("
    rules = (
        ReadingRule(
            "python-syntax", "Python that cannot be parsed, and is no fragment.", "for n in range(3)\n    print(n)"
        ),
        ReadingRule(
            "python-lost-f",
            "A string that is printed, returned or raised names a variable in braces, with no f.",
            "n = 1\nprint('{n}')",
        ),
        ReadingRule("python-format", "A format string has more fields than values, or fewer.", "'%s %s' % (1, 2, 3)"),
        ReadingRule(
            "python-lost-return",
            "One branch returns a value, and the other drops one.",
            "def size(n):\n    if n < 0:\n        return -n\n    else:\n        n",
        ),
        ReadingRule("python-2", "A print statement, which only Python 2 has.", "print 'hello'"),
        ReadingRule(
            "python-undefined-name",
            "A whole program uses a name that the page never binds.",
            "import sys\nprint(os.sep)",
            "a.py",
        ),
        ReadingRule(
            "python-misspelt-name",
            "A name that the page never binds is nearly one that it does.",
            "total = 1\nprint(totl)",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return _python_reading.read(sources)

    def references(self, codes: Sequence[str], packages: Collection[str]) -> list[list[Reference]]:
        try:
            return _python_references.references(codes, packages)
        except RecursionError:
            return [[] for _ in codes]

    def is_standard(self, reference: Reference) -> bool:
        return "." in reference.path and reference.path.partition(".")[0] in sys.stdlib_module_names

    def look_up(self, references: Sequence[Reference], ask: Ask) -> dict[Reference, Absence]:
        wanted = "".join(f"{' '.join([each.path, *each.keywords])}\n" for each in references)
        said = ask([self.tool, "-P", "-c", driver_file("python_probe.py").decode()], wanted.encode())[1]
        answers = re.findall(r"(?m)^questwalk: (\d+) (\S+) (\S+)(.*)", said.decode(errors="replace"))
        by_number = {number: Absence(word, owner, others.split()) for number, word, owner, others in answers}
        return {each: by_number[f"{number}"] for number, each in enumerate(references) if f"{number}" in by_number}

    def effects(self, code: str) -> Effects:
        tree = _python_syntax.tree_of(code)
        try:
            return _python_effects.effects(tree) if tree else Effects()
        except RecursionError:
            return Effects()

    def imports(self, code: str) -> dict[str, str]:
        tree = _python_syntax.tree_of(code)
        return _python_imports.imports(tree) if tree else {}

    def import_of(self, name: str, packages: Collection[str], *, standard: bool = True) -> str:
        return _python_imports.import_of(name, packages, standard=standard)

    def is_program(self, code: str) -> bool:
        """A main guard alone is also how a page shows the last lines of a file."""
        imports = re.search(r"^(?:import|from) \w", code, re.MULTILINE)
        return bool(code.startswith("#!") or (imports and MAIN_GUARD.search(code))) and not self.is_sketch(code)

    def can_try(self, code: str) -> bool:
        tree = _python_syntax.tree_of(code)
        return bool(tree and tree.body and not _python_syntax.misplaced(tree))

    def is_sketch(self, code: str) -> bool:
        lacks_a_body = "expected an indented block" in str(_python_syntax.parse(code)) and "#" in code
        if lacks_a_body or _remarks.leaves_out(code, "#"):
            return True
        tree = _python_syntax.tree_of(code) if "..." in code else None
        return bool(tree and _python_syntax.elides(tree))

    def is_endless(self, code: str) -> bool:
        tree = _python_syntax.tree_of(code) if "while" in code else None
        return bool(tree and _python_syntax.loops_for_ever(tree.body))

    def may_be_endless(self, code: str) -> bool:
        tree = _python_syntax.tree_of(code) if "while True" in code else None
        return bool(tree and _python_syntax.naps_for_ever(tree))

    def message(self, cell: Cell) -> dict[str, object]:
        code = _python_syntax.runnable(cell.code)
        body = tree.body if (tree := _python_syntax.tree_of(code)) else []
        spans = [(each.lineno - 1, (each.end_lineno or each.lineno) - 1) for each in body]
        shown = _remarks.shown_rows(cell, spans)
        if cell.echo and body and isinstance(body[-1], ast.Expr) and not code.rstrip().endswith(";"):
            shown.add(spans[-1][1])
        raising = () if cell.session else _remarks.raising_rows(code, spans, "#")
        rows = enumerate(code.split("\n"))
        return {
            "code": code,
            "session": cell.session,
            "script": next((word for word in cell.opener.split()[1:] if word.endswith(".py")), ""),
            "shown": [cell.line + row for row in shown],
            "guessed": [cell.line + row for row, text in rows if text.endswith(_python_imports.GUESSED)],
            "raising": [cell.line + row for row in raising],
        }

    def encode(self, message: dict[str, object]) -> bytes:
        """Importing json would slow the driver's start. Every Python reads this version of marshal."""
        return marshal.dumps(message, 4)

    def frames(self, output: str) -> list[Frame]:
        return super().frames(output)[::-1]


LANGUAGES = (Python(),)

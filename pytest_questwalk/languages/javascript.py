"""JavaScript, on Node.js."""

import re
from collections.abc import Collection, Sequence
from typing import ClassVar

lazy from tree_sitter import Node

from pytest_questwalk.languages._javascript_signs import SIGNS
from pytest_questwalk.languages._live import LiveLanguage
from pytest_questwalk.languages.base import Ask, Cell, Effects, Fault, Launch, ReadingRule, SignPattern, Source, words
lazy from pytest_questwalk.languages import _javascript_cell, _javascript_effects, _javascript_reading, _remarks, _tree

IMPORT = re.compile(r"import .*|(?:const|let|var) [^=]+= ?require\([^()]+\)[\w.]*;?(?: //.*)?")
NEW_EXAMPLE = re.compile(
    r"([\w)\]}'\"](?=\s)[ \t]*+(?:\n?//.*+|\n)\n(?:\n|//.*+\n){0,20}+(?=[\[(]|[-+/][^\s/*])|\]\n(?=\[))"
)
FOR_EVER = re.compile(r"^(?:while ?\(true\)|for ?\(;;\)|setInterval\()", re.MULTILINE)
WAY_OUT = re.compile(r"\b(?:break|throw|exit|clearInterval|unref)\b")
STANDARD_MODULES = words("assert child_process fs http https net os path readline util zlib")


class JavaScript(LiveLanguage):
    name = "javascript"
    labels = words("javascript js es6 ecmascript node nodejs mjs cjs jsx")
    suffixes = words("js mjs cjs jsx")
    interpreters = words("node nodejs")
    tool = "node"
    driver = "node_driver.cjs"
    signs: ClassVar[tuple[SignPattern, ...]] = SIGNS
    shape = (
        r"""^(?:(?:const|let|var) .{1,200} = require\(|import .{1,200} from ["']|export default |console\.log\("""
        r"|var \w+ = .{1,200}[;{]$|function \w+\(\w[\w, ]{0,80}\) ?\{$)"
    )
    frame = (
        r"(?:^|[ (])(?:file://)?(<page>|/[^\s:()?]{1,300}\.[cm]?[jt]s)(?:\?\d{1,9})?"
        r":(\d{1,9})(?::\d{1,9}\)?(?: \{)?)?\r?$"
    )
    asks_the_machine = (
        r"\b(?:os|navigator|performance|Intl|globalThis|window)\b|\bprocess\.(?!std|argv|exit)|\.toLocale|\.stack\b"
    )
    asks_about_files = r"\b(?:readdir|exists|l?stat|access|glob)(?:Sync)?\("
    typed: ClassVar[bool] = False
    rules = (
        ReadingRule(
            "javascript-syntax",
            "JavaScript or TypeScript that one small edit would make valid.",
            "console.log(sum(1, 2);",
        ),
        ReadingRule(
            "javascript-await", "await in a function that is not async.", "function load() { await fetch(url) }"
        ),
        ReadingRule(
            "javascript-lost-backticks", "A string in plain quotes names a variable in ${}.", "let n = 1\nshow('${n}')"
        ),
        ReadingRule(
            "javascript-undefined-name",
            "A function uses a name that only its siblings have.",
            "get('/', (request, reply) => reply.send())\npost('/', (request, response) => reply.send())",
        ),
        ReadingRule(
            "javascript-misspelt-name",
            "A name that the page never binds is nearly one that it does.",
            "let total = 1\nshow(totl)",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return _javascript_reading.read(self.name, sources, ask)

    def tree(self, code: str) -> Node:
        return _tree.parse(self.name, _parted(code))

    def effects(self, code: str) -> Effects:
        try:
            return _javascript_effects.effects(self.tree(code))
        except RecursionError:
            return Effects()

    def imports(self, code: str) -> dict[str, str]:
        top = _tree.statements(self.tree(code))
        loading = (each for each in top if IMPORT.fullmatch(" ".join(_tree.text(each).split())[:2000]))
        return {name: _tree.text(each) for each in loading for name in _javascript_effects.declared(each)}

    def import_of(self, name: str, packages: Collection[str], *, standard: bool = True) -> str:
        if standard and name in STANDARD_MODULES:
            return f"const {name} = require('node:{name}')"
        if standard and name == "alert":
            return "const alert = (message) => console.log(String(message))"
        for package in sorted(packages, key=len):
            if name.lower() in (plain := re.sub(r"\W", "", package), plain.removesuffix("js")):
                return f"import {name} from '{package}'"
        return f"import {{ {name} }} from '{min(packages, key=len)}'" if packages else ""

    def other_import(self, statement: str) -> str:
        return re.sub(r"^import (?=\w+ from)", "import * as ", statement)  # a module may have no default export

    def is_program(self, code: str) -> bool:
        return bool(re.match(r"#!.{0,40}\b(?:node|tsx)\b", code)) and not self.is_sketch(code)

    def can_try(self, code: str) -> bool:
        return _javascript_cell.can_run(self.tree(code))

    def is_sketch(self, code: str) -> bool:
        return _remarks.leaves_out(code, "//") or bool(re.search(r"^declare ", code, re.MULTILINE))

    def is_endless(self, code: str) -> bool:
        return bool(FOR_EVER.search(code)) and not WAY_OUT.search(code)

    def launch(self, cell: Cell) -> Launch:
        """Once node:test has reported, it ignores every further test, so each example needs a process of its own."""
        return super().launch(cell._replace(alone=cell.alone or "node:test" in cell.code))

    def message(self, cell: Cell) -> dict[str, object]:
        cell = cell._replace(code=_parted(cell.code))
        code = _javascript_cell.rewritten(self.tree(cell.code), cell, typed=self.typed)
        return {"code": code, "typed": self.typed, "remarks": bool(cell.shown)}


def _parted(code: str) -> str:
    """Examples with no semicolons are meant one by one, though a line that starts with a bracket joins the last."""
    return code if code.count("`") else NEW_EXAMPLE.sub(r"\1;", code)


LANGUAGES = (JavaScript(),)

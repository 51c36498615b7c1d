"""Rust."""

import re
from collections.abc import Sequence

from pytest_questwalk.languages._compiled import PROGRAM, CompiledLanguage
from pytest_questwalk.languages.base import PAGE, Ask, Cell, Fault, ReadingRule, Source, words
from pytest_questwalk.languages.base import SignPattern as Sign
lazy from pytest_questwalk.languages import _tree_reading

HIDDEN_MARK = re.compile(r"^[ \t]*#(?: |$)", re.MULTILINE)
SURROUNDINGS = ("fn f() {@}", "struct S {@}", "enum E {@}", "fn f() { match x {@} }", "@;")
NOT_CODE = r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|(?<=[&<])'\w+|'\w+\b(?!')"""
"""Lifetimes too, whose quote opens no string."""


class Rust(CompiledLanguage):
    name = "rust"
    labels = words("rust rs")
    suffixes = words("rs")
    tool = "rustc"
    shape = r"^(?:fn main\(\)|use std::)"
    frame = r"(?:^ {0,9}--> |panicked at )([^\s:]{1,300}):(\d{1,9}):\d"
    marks_of_a_program = (r"^fn main\(\)",)
    source_file = f"{PROGRAM}.rs"
    command = (
        f"rustc --edition 2021 -A warnings --remap-path-prefix '{source_file}={PAGE}' -o {PROGRAM} {source_file}"
        f" && {PROGRAM}"
    )
    signs = (
        Sign(
            "no-name",
            r"^error(?:\[E\d+\])?: cannot find [a-z, ]{1,60} `(\w+)` in this scope|undeclared type `(\w+)`",
            "error[E0425]: cannot find value `total` in this scope",
            "total",
        ),
        Sign(
            "no-module",
            r"(?:undeclared crate or module|unlinked crate|can't find crate for|file not found for module"
            r"|unresolved import) `(?!std::)(\w+)",
            "error[E0432]: unresolved import `rand`",
            "rand",
        ),
        Sign(
            "no-member",
            r"^error\[E0(?:599|609)\]: no [a-z ]{1,60} `(\w+)`",
            "error[E0599]: no method named `lenght` found for struct `String`",
            "lenght",
        ),
        Sign(
            "bad-call", r"^error\[E0061\]", "error[E0061]: this function takes 1 argument but 0 arguments were supplied"
        ),
        Sign(
            "syntax",
            r"^error: (?:expected |unexpected closing|mismatched closing|this file contains an unclosed)",
            "error: expected `;`, found `println`",
        ),
        Sign(
            "crash",
            r"^error\[(E\d{4})\]|^thread '.{1,200} panicked at",
            "error[E0382]: borrow of moved value: `s`",
            "E0382",
        ),
        Sign("red-test", r"^test result: FAILED", "test result: FAILED. 0 passed; 1 failed"),
        Sign(
            "no-file",
            r"could not find `(Cargo\.toml)`",
            "error: could not find `Cargo.toml` in `/a` or any parent",
            "Cargo.toml",
        ),
        Sign(
            "no-package",
            r"no matching package named `([^`]+)`",
            "error: no matching package named `serd` found",
            "serd",
        ),
        Sign(
            "bad-option",
            r"^error: unexpected argument '(-[^']+)'",
            "error: unexpected argument '--fast' found",
            "--fast",
        ),
        Sign(
            "no-toolchain",
            r"rustup could not choose a version|^error: no such command: ",
            "error: rustup could not choose a version of rustc to run",
        ),
    )
    rules = (ReadingRule("rust-syntax", "Rust that one small edit would make valid.", "let n = add(1, 2;"),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        reader = _tree_reading.TreeReader(["rust"], SURROUNDINGS, NOT_CODE, words("let struct impl match return trait"))
        return [reader.faults(source._replace(text=HIDDEN_MARK.sub("", source.text))) for source in sources]

    def is_program(self, code: str) -> bool:
        """Rust's docs show `main` alone, with the types and functions that it uses in other listings."""
        return super().is_program(code) and bool(re.search(r"^use ", code, re.MULTILINE))

    def can_try(self, code: str) -> bool:
        return super().can_try(HIDDEN_MARK.sub("", code))

    def source(self, cell: Cell) -> str:
        return "\n" * (cell.line - 1) + HIDDEN_MARK.sub("", cell.code) + "\n"


LANGUAGES = (Rust(),)

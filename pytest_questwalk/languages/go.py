"""Go."""

from collections.abc import Sequence

from pytest_questwalk.languages._compiled import PROGRAM, CompiledLanguage
from pytest_questwalk.languages.base import PAGE, Ask, Cell, Fault, ReadingRule, Source, words
from pytest_questwalk.languages.base import SignPattern as Sign
lazy from pytest_questwalk.languages import _go_reading


class Go(CompiledLanguage):
    name = "go"
    labels = words("go golang")
    suffixes = words("go")
    tool = "go"
    shape = r"^package main$"
    frame = r"^\t?(?:\S{0,300}?(<page>)|([^\s:]{1,300}\.go)):(\d{1,9})\b"
    marks_of_a_program = (r"^package main\b", r"^func main\(\)")
    source_file = f"{PROGRAM}.go"
    command = f"go run {source_file}"
    signs = (
        Sign("no-name", r":\d+: undefined: (\w+)$", "./a.go:5:2: undefined: total", "total"),
        Sign(
            "no-member",
            r":\d+: undefined: \w+\.(\w+)|has no field or method (\w+)",
            "./a.go:5:6: undefined: fmt.Printl",
            "Printl",
        ),
        Sign(
            "no-module",
            r"no required module provides package ([^\s:;]+)|package (\S{1,200}) is not in (?:std|GOROOT)",
            "a.go:3:8: no required module provides package rsc.io/quote; to add it:",
            "rsc.io/quote",
        ),
        Sign(
            "no-file",
            r"^go: (?:(go\.mod) file not found|cannot find main module)",
            "go: go.mod file not found in current directory or any parent directory",
            "go.mod",
        ),
        Sign(
            "bad-call",
            r"(?:not enough|too many) arguments in call to (\S+)",
            "./a.go:5:6: too many arguments in call to add",
            "add",
        ),
        Sign("bad-option", r"^flag provided but not defined: (\S+)", "flag provided but not defined: -fast", "-fast"),
        Sign("syntax", r":\d+:\d+: syntax error: ", "./a.go:5:20: syntax error: unexpected newline in argument list"),
        Sign("crash", r"^panic: |(?:declared|imported) and not used", './a.go:4:2: "os" imported and not used'),
        Sign("red-test", r"^--- FAIL: (\S+)", "--- FAIL: TestSum (0.00s)", "TestSum"),
        Sign("too-old", r"requires go >= ", "go: go.mod requires go >= 1.30 (running go 1.24)"),
    )
    rules = (
        ReadingRule("go-syntax", "Go that one small edit would make valid.", "n : = 1"),
        ReadingRule(
            "go-undefined-name",
            "A function uses another function's variable.",
            "func a() { n := 1; show(n) }\nfunc b() { show(n) }",
        ),
        ReadingRule(
            "go-bare-return", "A return without the value that its function promises.", "func a() int { return }"
        ),
        ReadingRule("go-misspelt-name", "A name that the page never binds is nearly one that it does.", "var n strnig"),
        ReadingRule("go-unused-variable", "A function never uses its variable.", "func a() { n := 1 }"),
        ReadingRule("go-redeclared", "A := with no new variable.", "func a() {\n\tn := 1\n\tn := n + 1\n}"),
        ReadingRule(
            "go-unused-import",
            "A whole file imports a package that it never uses.",
            'package a\nimport "os"\nfunc a() {}',
            "a.go",
        ),
    )

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        return _go_reading.read(sources)

    def source(self, cell: Cell) -> str:
        return f"//line {PAGE}:{cell.line}:1\n{cell.code}\n"


LANGUAGES = (Go(),)

"""C."""

from collections.abc import Sequence

from pytest_questwalk.languages._compiled import PROGRAM, CompiledLanguage
from pytest_questwalk.languages.base import PAGE, Ask, Cell, Fault, ReadingRule, Source, words
from pytest_questwalk.languages.base import SignPattern as Sign
lazy from pytest_questwalk.languages import _tree_reading


class C(CompiledLanguage):
    name = "c"
    labels = words("c")
    suffixes = words("c h")
    tool = "cc"
    shape = r"^#include <(?:stdio|stdlib|string|unistd)\.h>"
    frame = r"^([^\s:]{1,300}):(\d{1,9}):\d{1,9}: (?:fatal )?error: "
    marks_of_a_program = (r"^# ?include\b", r"^(?:int |void )?main ?\(")
    source_file = f"{PROGRAM}.c"
    command = f"cc -w -iquote . -o {PROGRAM} {source_file} -lm && {PROGRAM}"
    signs = (
        Sign(
            "no-name",
            r"error: [‘'](\w+)[’'] undeclared|error: (?:unknown type name|implicit declaration of function) [‘'](\w+)",
            "a.c:3:5: error: ‘total’ undeclared (first use in this function)",
            "total",
        ),
        Sign("no-member", r"has no member named [‘'](\w+)", "a.c:3:5: error: ‘struct p’ has no member named ‘z’", "z"),
        Sign(
            "no-module",
            r"fatal error: (\S{1,200}\.h(?:pp)?): No such file|undefined reference to [`‘'](\w+)"
            r"|ld: cannot find -l(\S+):",
            "a.c:1:10: fatal error: curl/curl.h: No such file or directory",
            "curl/curl.h",
        ),
        Sign(
            "bad-call",
            r"error: too (?:few|many) arguments to function [‘'](\w+)",
            "a.c:3:5: error: too few arguments to function ‘add’",
            "add",
        ),
        Sign(
            "syntax",
            r":\d+: error: (?:expected|stray|missing terminating) ",
            "a.c:3:5: error: expected ‘;’ before ‘return’",
        ),
        Sign(
            "crash",
            r"\.c(?:c|pp)?:\d+:\d+: error: |^<page>:\d+:\d+: error: |: Assertion [`‘'].{1,300} failed",
            "a.c:3:5: error: conflicting types for ‘add’",
        ),
    )
    rules = (ReadingRule("c-syntax", "C that one small edit would make valid.", 'int main(void) {\n  puts("hi";\n}'),)

    def find_faults(self, sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
        reader = _tree_reading.TreeReader(
            ["c"], ["void f() {@}"], _tree_reading.SLASH_COMMENTS, words("return struct while")
        )
        return [reader.faults(source) for source in sources]

    def source(self, cell: Cell) -> str:
        return f'#line {cell.line} "{PAGE}"\n{cell.code}\n'


LANGUAGES = (C(),)

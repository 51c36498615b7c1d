"""Sphinx's directives, which reStructuredText and MyST spell differently but mean alike."""

from typing import NamedTuple

from pytest_questwalk import languages
from pytest_questwalk.page.document import Box, Code, Flag, Include, Role
from pytest_questwalk.page.formats import includes
from pytest_questwalk.page.patterns import pattern

CODE_ROLES: dict[str, Role] = {
    "code": "",
    "code-block": "",
    "sourcecode": "",
    "code-tab": "",
    "prompt": "",
    "code-cell": "cell",
    "doctest": "cell",
    "testcode": "cell",
    "ipython": "cell",
    "jupyter-execute": "cell",
    "testoutput": "output",
    "testsetup": "setup",
}
NAME_THEIR_LANGUAGE = frozenset({"code", "code-block", "sourcecode", "code-tab", "prompt", "code-cell"})
MAX_TITLE_WORDS = 8
"""A longer argument is the start of the directive's text."""
ADMONITIONS = frozenset({"attention", "caution", "danger", "hint", "important", "note", "seealso", "tip", "warning"})
TABS = frozenset({"tab", "tab-item", "group-tab", "code-tab"})
NOT_TEXT = frozenset(
    {"toctree", "raw", "math", "testcleanup", "graphviz", "mermaid", "csv-table", "autosummary", "parsed-literal"}
)
OPTION = pattern(r":([\w-]++):(?: (.*)|$)")
DOCTEST_FLAGS: dict[str, Flag] = {"+SKIP": "skip", "+IGNORE_RESULT": "inexact", "+NUMBER": "inexact"}


class Directive(NamedTuple):
    name: str
    argument: str
    options: dict[str, str]
    body: list[str]
    line: int
    first: int
    """The line of the body's first row."""
    last: int

    def box(self) -> Box:
        is_tab = self.name in TABS
        label = self.argument if is_tab else f"{self.name} {self.argument}".strip()
        return Box(label, self.line, self.last, is_tab)

    def node(self) -> Code | Include | None:
        if self.name in CODE_ROLES:
            code = Code(line=self.line, last=self.last, first=self.first, text="".join(f"{row}\n" for row in self.body))
            code.role, code.language = CODE_ROLES[self.name], self._language()
        elif self.name in ("include", "mdinclude") and not {"literal", "code"} & self.options.keys():
            return None if self.argument.startswith("<") else self._include()  # `<name>` is one of docutils' own
        elif self.name in ("include", "literalinclude"):
            code = includes.block_for(self._include())
            code.last, code.language = self.last, self.options.get("language") or self.options.get("code", "")
        else:
            return None
        code.title = self.options.get("caption", "")
        code.flags = doctest_flags(self.options.get("options", ""))
        if {"raises", "okexcept"} & self.options.keys() or "raises-exception" in self.options.get("tags", ""):
            code.flags |= {"raises"}
        if self.name in ("code-cell", "jupyter-execute"):
            code.flags |= {"echo"}
        return code

    def _language(self) -> str:
        named = self.argument.partition(" ")[0].lower()
        if self.name == "testoutput":
            return "output"
        if self.name in NAME_THEIR_LANGUAGE:
            return named or {"code-cell": "python", "prompt": "bash"}.get(self.name, "")
        return "python"

    def _include(self) -> Include:
        options = self.options
        part = options.get("lines", "")
        if {"start-line", "end-line"} & options.keys():
            start, end = (options.get(name, "") for name in ("start-line", "end-line"))
            part = f"{int(start[:9]) + 1 if start.isdecimal() else ''}-{end}"
        names = ("start-after", "start-at", "end-before", "end-at", "pyobject")
        return Include(
            line=self.line,
            path=self.argument.lstrip("/"),
            folders=("",) if self.argument.startswith("/") else (),
            ranges=includes.ranges(part),
            bounds={name: options[name] for name in names if name in options},
            dedent="dedent" in options,
        )


def directive(name: str, argument: str, rows: list[str], line: int, last: int) -> Directive:
    """`rows` are the lines under the directive's own, without their indent."""
    options: dict[str, str] = {}
    start = 0
    if rows[:1] == ["---"] and "---" in rows[1:]:
        start = rows.index("---", 1) + 1
        options = {key.strip(): value.strip(" \"'") for key, _, value in (row.partition(":") for row in rows[:start])}
    while start < len(rows) and (option := OPTION.match(rows[start])):
        options[option[1]] = _unquoted((option[2] or "").strip())
        start += 1
    while start < len(rows) and not rows[start].strip():
        start += 1
    found = Directive(name.lower(), argument.strip(), options, rows[start:], line, line + 1 + start, last)
    return found._replace(name="code", argument="python") if _is_extensions_code(found) else found


def _is_extensions_code(found: Directive) -> bool:
    """Extensions such as matplotlib's `plot` have directives of their own for Python, which no sentence parses as."""
    if found.argument or found.name in ADMONITIONS | TABS or not holds_text(found.name):
        return False
    text, python = "\n".join(found.body), languages.by_label("python")
    return "(" in text and python is not None and python.can_try(text)


def holds_text(name: str) -> bool:
    """Whether a directive's body is more of the page. That of an unknown one is taken to be."""
    return name not in CODE_ROLES and name not in NOT_TEXT and "include" not in name


def doctest_flags(text: str) -> frozenset[Flag]:
    return frozenset(flag for word, flag in DOCTEST_FLAGS.items() if word in text)


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value

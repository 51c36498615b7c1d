"""reStructuredText, on docutils.

docutils is shown every directive as a comment, so none is run, no file is opened and no extension is missed.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from docutils import nodes, utils
from docutils.parsers.rst import states

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page.document import Code, Comment, Document, Heading, Prose
from pytest_questwalk.page.formats import MAX_DEPTH, sphinx
from pytest_questwalk.page.patterns import pattern

EXPLICIT = pattern(r"(?: *+(?:[-*+]|\d++\.|#\.) (?= *+\S))*+ *+\.\. ++(?=\S)")
LINE_MARK = pattern("\ue000(\\d++)\ue000")
DIRECTIVE = pattern(r"(\w[\w.:+-]{0,80}?) ?::(?: (.*)|$)")
ADORNMENT = pattern(r"([!-/:-@\[-`{-~])\1++$")
INLINE = pattern(r"``(.{1,300}?)``|(?::([\w:.+-]{1,30}):)?`([^`]{1,300}+)`_{0,2}", re.DOTALL)
CODE_ROLES = frozenset({"file", "samp", "command", "code", "program", "download"})
PIECE_ROWS = 300
"""docutils copies the rest of its input at each list and directive, so it gets a long page in pieces."""


def read(text: str, path: Path | str) -> Document:
    return read_part(text, 1, path)


def read_part(text: str, first_line: int, path: Path | str) -> Document:
    reader, rows = _Reader(), text.split("\n")
    try:
        reader.take_rows([row.expandtabs(8).rstrip() for row in rows], first_line)
    except RecursionError:
        raise QuestwalkError("blocks lie too deep in each other", path, reader.line) from None
    for code in reader.document.code if "\t" in text else ():
        written = rows[code.first - first_line : code.last - first_line + 1]
        code.text = (
            code.text if code.includes else "".join(map(_with_tabs, code.text.split("\n"), written, strict=False))
        )
    return reader.document


def _with_tabs(row: str, written: str) -> str:
    """docutils reads tabs as spaces, which would spoil a recipe or a table."""
    indent = len(written.expandtabs(8).rstrip()) - len(row)
    return f"{written[indent:] if row and not written[:indent].strip(' ') else row}\n"


class _Inliner(states.Inliner):
    """Leaves inline markup as it is written."""

    def init_customizations(self, settings: Any) -> None:
        pass

    def parse(self, text: str, *_: Any) -> Any:
        return [nodes.Text(text)], []


class _Settings:
    """docutils makes its defaults with `optparse`, slowly and with warnings. Every setting but these is off."""

    report_level = halt_level = 5
    language_code, error_encoding, error_encoding_error_handler = "en", "utf-8", "replace"
    id_prefix, auto_id_prefix, tab_width = "", "%", 8

    def __getattr__(self, name: str) -> None:
        return None


class _Reader:
    def __init__(self) -> None:
        self.document = Document([])
        self.line = 1
        self._title_styles: dict[tuple[str, bool], int] = {}
        self._highlight = ""
        self._nesting = self._depth = 0
        self._machine = states.RSTStateMachine(states.state_classes, "Body")  # slower to make than to run

    def take_rows(self, rows: list[str], first_line: int) -> None:
        for start, end in self._pieces(rows, first_line):
            if any(piece := rows[start:end]):
                tree = utils.new_document("", cast("Any", _Settings()))
                marked = [_as_comment(row, line) for line, row in enumerate(piece, first_line + start)]
                self._machine.run(marked, tree, match_titles=False, inliner=_Inliner())
                self._take(tree, first_line + start - 1, listed=False)

    def _pieces(self, rows: list[str], first_line: int) -> Iterator[tuple[int, int]]:
        """The runs of rows between titles, which are taken on the way."""
        start = 0
        for row, text in enumerate(rows):
            if row < start or not text or text[0] == " " or (row > start and rows[row - 1]):
                continue
            if title := _title(rows[row : row + 3]):
                yield start, row
                level = self._title_styles.setdefault((title[-1][0], len(title) == 3), len(self._title_styles) + 1)
                self.document.nodes.append(Heading(first_line + row, level, _plain(title[-2].strip())))
                start = row + len(title)
            elif row - start > PIECE_ROWS and not rows[row - 2].endswith("::"):
                yield start, row
                start = row
        yield start, len(rows)

    def _take(self, parent: nodes.Element, offset: int, *, listed: bool) -> None:
        for node in parent.children:
            if not isinstance(node, nodes.Element) or isinstance(node, nodes.system_message):
                continue
            if isinstance(node, nodes.comment):
                self._explicit(node.astext(), offset + (node.line or 1))
            elif isinstance(node, nodes.TextElement):
                self.line = offset + node.line if node.line else self.line
                self._text(node, listed)
            else:
                is_item = isinstance(node, nodes.list_item)
                self._depth += is_item
                self._take(node, offset, listed=listed or isinstance(node, nodes.table))
                self._depth -= is_item

    def _text(self, node: nodes.TextElement, listed: bool) -> None:
        text = LINE_MARK.sub("", "".join(map(str, node.findall(nodes.Text))))
        line, last = self.line, self.line + text.count("\n")
        if isinstance(node, nodes.literal_block | nodes.doctest_block):
            language = "pycon" if isinstance(node, nodes.doctest_block) else ""
            self._code(Code(line=line, last=last, first=line, text=f"{text}\n", language=language))
        else:
            self.document.nodes.append(Prose(line, last, _plain(text), self._depth, listed))

    def _code(self, code: Code) -> None:
        code.depth = self._depth
        if not code.language and not code.includes:
            code.language, code.usual_language = self._highlight, "python"
        self.document.nodes.append(code)

    def _explicit(self, marked: str, line: int) -> None:
        mark = LINE_MARK.match(marked)
        self.line = line = int(mark[1]) if mark else line
        head, *rows = LINE_MARK.sub("", marked).split("\n")
        found = DIRECTIVE.match(head)
        if not found or found[1].lower() == "questwalk":
            head = head.replace("::", ":", 1) if found else head
            self.document.nodes.append(Comment(line, line + len(rows), "\n".join([head, *rows])))
        else:
            self._directive(sphinx.directive(found[1], found[2] or "", rows, line, line + len(rows)))

    def _directive(self, directive: sphinx.Directive) -> None:
        if directive.name == "highlight":
            self._highlight = "" if directive.argument == "default" else directive.argument.lower()
        holds_text = sphinx.holds_text(directive.name)
        if (holds_text and directive.body) or directive.name in sphinx.TABS:
            self.document.boxes.append(directive.box())
        if holds_text and self._nesting < MAX_DEPTH:
            rows, first = directive.body, directive.first
            is_a_sentence = directive.argument.count(" ") > sphinx.MAX_TITLE_WORDS and directive.name not in sphinx.TABS
            if (is_a_sentence or directive.name in sphinx.ADMONITIONS) and not directive.options:
                rows, first = [directive.argument, *[""] * (first - directive.line - 1), *rows], directive.line
            self._nesting += 1
            self.take_rows(rows, first)
            self._nesting -= 1
        elif isinstance(node := directive.node(), Code):
            self._code(node)
        elif node:
            self.document.nodes.append(node)


def _as_comment(row: str, line: int) -> str:
    """The mark also carries the line, which docutils does not keep for a comment."""
    opening = EXPLICIT.match(row) if ".. " in row else None
    return f"{opening[0]}\ue000{line}\ue000{row[opening.end() :]}" if opening else row


def _title(rows: list[str]) -> list[str]:
    """The title that these rows start with, with its underline and any overline."""
    if len(rows) == 3 and rows[1] and rows[0] == rows[2] and ADORNMENT.match(rows[0]):
        return rows
    underlined = len(rows) > 1 and ADORNMENT.match(rows[1]) and len(rows[1]) >= min(4, len(rows[0]))
    return rows[:2] if underlined and not rows[0].startswith((".. ", ">>> ")) else []


def _plain(text: str) -> str:
    def unmarked(found: re.Match[str]) -> str:
        if found[1]:
            return f"`{found[1]}`"
        shown = found[3].partition(" <")[0]
        return f"`{shown}`" if found[2] in CODE_ROLES else shown

    return INLINE.sub(unmarked, text) if "`" in text else text

"""AsciiDoc, by the block rules of Asciidoctor. No parser for Python keeps lines without running the page's macros."""

import re
from pathlib import Path

from pytest_questwalk.page.document import Box, Code, Comment, Document, Heading, Include, Prose
from pytest_questwalk.page.formats import MAX_DEPTH, includes
from pytest_questwalk.page.patterns import pattern

HEADING = pattern(r"(={1,6}+|#{1,6}+) ++(\S.*)")
VERBATIM = pattern(r"(?:-{4,}+|\.{4,}+|\+{4,}+|/{4,}+)$|```(?=[\w,+ -]*+$)")
CONTAINER = pattern(r"(?:={4,}+|\*{4,}+|_{4,}+|--|[|,:!]={3,}+)$")
ATTRIBUTE_ENTRY = pattern(r":(\w[\w-]*+):(?: ++(.*)|$)")
REFERENCE = pattern(r"(?<!\\)\{(\w[\w-]*+)\}")
BLOCK_ATTRIBUTES = pattern(r"\[(?:[\w.#%,\"{\[].*)?\]$")
BLOCK_TITLE = pattern(r"\.(\.?[^\s.].*)")
ITEM = pattern(r" *+(?:(\*{1,5}+|\.{1,5}+|-|\d++\.|<\d++>) ++(?=\S)|(?=(\S[^:]{0,200}+)::(?: |$)))")
INCLUDE = pattern(r"include::([^\[]++)\[(.*)\]$")
CONDITIONAL = pattern(r"(?:ifn?def|ifeval|endif)::")
CALLOUTS = pattern(r"(?: ?(?://|#|--|;;))?(?: ?<(?:\d++|\.)>){1,9}+$")
SPAN = pattern(r"`\+([^`]{1,300})\+`|(?<![\w*])\*([^\s*][^*]{0,300}+)\*(?![\w*])")
ANTORA_FAMILY = pattern(r"(example|partial|page)\$")
MAX_ATTRIBUTE = 1000


def read(text: str, path: Path | str) -> Document:
    reader = _Reader([row.rstrip() for row in text.removesuffix("\n").split("\n")])
    while reader.row < len(reader.rows):
        reader.take_block()
    return reader.document


class _Reader:
    def __init__(self, rows: list[str]) -> None:
        self.rows, self.row = rows, 0
        self.document = Document([])
        self._values: dict[str, str] = {}
        self._open: list[tuple[str, Box]] = []
        self._tab: Box | None = None
        self._attributes = self._title = ""
        self._start = self._depth = 0
        """The line of the next block's first attribute or title, and how many list items it is in."""

    def take_block(self) -> None:
        text, line = self.rows[self.row], self.row + 1
        self.row += 1
        if not text or text == "+" or CONDITIONAL.match(text) or self._take_metadata(text, line):
            return
        if marker := VERBATIM.match(text):
            self._verbatim(marker[0], text, line)
        elif text == "--" and self._style in ("source", "listing"):
            self._verbatim(text, text, line)
        elif CONTAINER.match(text):
            self._container(text, line)
        elif heading := HEADING.match(text):
            self.document.nodes.append(Heading(line, len(heading[1]), self._plain(heading[2])))
        elif include := self._include(text, line):
            self.document.nodes.append(include)
        else:
            self._paragraph(text, line)
        self._attributes, self._title, self._start = "", "", 0

    @property
    def _style(self) -> str:
        return re.split(r"[,.%#]", self._attributes)[0].strip() or ("source" if "," in self._attributes else "")

    def _take_metadata(self, text: str, line: int) -> bool:
        if text.startswith("//") and not text.startswith("///"):
            self.document.nodes.append(Comment(line, line, text[2:]))
        elif entry := ATTRIBUTE_ENTRY.match(text):
            self._values[entry[1]] = self._filled(entry[2] or "")[:MAX_ATTRIBUTE]
        elif BLOCK_ATTRIBUTES.match(text):
            self._attributes = self._attributes if text.startswith(("[[", "[#", "[.")) else text[1:-1]
            self._start = self._start or line
        elif title := BLOCK_TITLE.match(text):
            self._title, self._start = self._plain(title[1]), self._start or line
        else:
            return False
        return True

    def _verbatim(self, marker: str, opening: str, line: int) -> None:
        end = next((row for row in range(self.row, len(self.rows)) if self.rows[row] == marker), len(self.rows))
        rows, self.row = self.rows[self.row : end], end + 1
        last = min(self.row, len(self.rows))
        if marker[0] == "/":
            self.document.nodes.append(Comment(line, last, "\n" + "\n".join(rows)))
        elif marker[0] != "+":
            code = self._code(rows, line + 1, self._start or line, last)
            code.language = opening[3:].partition(",")[0].strip().lower() if marker == "```" else code.language
            if end == len(self.rows):
                code.defect = "this block never closes, so the rest of the page is shown as code"

    def _code(self, rows: list[str], first: int, line: int, last: int) -> Code:
        code = Code(line=line, last=last, first=first, text="", title=self._title, depth=self._depth)
        named = [part.strip(' "') for part in self._attributes.split(",")[1:2] if "=" not in part]
        if self._style in ("source", ""):
            code.language = next(iter(named), self._values.get("source-language", "")).lower()
        if re.search(r"subs=.{0,60}attributes", self._attributes):
            rows = [*map(self._filled, rows)]
        code.text = "".join(f"{CALLOUTS.sub('', row) if row.endswith('>') else row}\n" for row in rows)
        code.includes = {row: found for row, text in enumerate(rows) if (found := self._include(text, first + row))}
        self.document.nodes.append(code)
        return code

    def _container(self, marker: str, line: int) -> None:
        depth = next((depth for depth, (opened, _) in enumerate(self._open) if opened == marker), None)
        if depth is not None:
            for _, box in self._open[depth:]:
                box.last = line
                if box.label == "tabs":
                    self._end_tab(line - 1)
            del self._open[depth:]
        elif len(self._open) < MAX_DEPTH:
            self._open.append((marker, box := Box(f"{self._style} {self._title}".strip(), line)))
            self.document.boxes.append(box)

    def _end_tab(self, last: int) -> None:
        if self._tab:
            self._tab.last, self._tab = last, None

    def _paragraph(self, text: str, line: int) -> None:
        item = ITEM.match(text)
        verbatim = self._style in ("source", "listing", "literal") or (text[0] in " \t" and not item)
        while self.row < len(self.rows) and not self._ends_paragraph(self.rows[self.row], verbatim):
            self.row += 1
        rows = self.rows[line - 1 : self.row]
        if verbatim:
            indent = min(len(row) - len(row.lstrip()) for row in rows)
            self._code([row[indent:] for row in rows], line, self._start or line, self.row)
            return
        if item and item[2] and self._open and self._open[-1][1].label == "tabs":
            self._end_tab(line - 1)
            self._tab = Box(item[2], line, is_tab=True)
            self.document.boxes.append(self._tab)
        elif item or self.rows[line - 2] != "+":
            self._depth = len(item[1]) if item and item[1] and item[1][0] in "*." else int(bool(item))
        words = self._plain("\n".join(rows)[item.end() if item else 0 :])
        in_table = bool(self._open) and self._open[-1][0][1:2] == "=" != self._open[-1][0][0]
        self.document.nodes.append(Prose(line, self.row, words, self._depth, in_table))

    def _ends_paragraph(self, text: str, verbatim: bool) -> bool:
        if text in ("", "+") or verbatim:
            return text in ("", "+")
        starts_block = VERBATIM.match(text) or CONTAINER.match(text) or BLOCK_ATTRIBUTES.match(text)
        return bool(starts_block or ITEM.match(text) or text.startswith(("//", "include::")))

    def _include(self, text: str, line: int) -> Include | None:
        if not (found := INCLUDE.match(text)):
            return None
        path = self._filled(found[1])
        family = ANTORA_FAMILY.match(path)
        part = re.search(r'\blines="?([\d.,;-]++)', found[2])
        tag = re.search(r'\btags?="?(\w[\w;-]*+)', found[2])
        return Include(
            line=line,
            path=path[family.end() :] if family else path,
            folders=(f"{family[1]}s",) if family else (),
            ranges=includes.ranges(part[1] if part else ""),
            anchor=tag[1] if tag else "",
            dedent="indent=0" in found[2],
            if_found="optional" in found[2],
        )

    def _filled(self, text: str) -> str:
        return REFERENCE.sub(lambda found: self._values.get(found[1], found[0]), text)

    def _plain(self, text: str) -> str:
        return SPAN.sub(lambda found: f"`{found[1]}`" if found[1] else f"**{found[2]}**", self._filled(text))

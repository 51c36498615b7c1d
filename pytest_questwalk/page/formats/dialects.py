"""Turns the Markdown of site generators into CommonMark, line for line, and notes what their own markup said."""

import re
from dataclasses import dataclass, field

from pytest_questwalk.page.document import Box, Code, Include
from pytest_questwalk.page.formats import MAX_DEPTH, includes
from pytest_questwalk.page.patterns import pattern
lazy from pytest_questwalk.page.formats import sphinx

LIQUID_RAW = pattern(r"\{%-?[ \t]*+(?:end)?raw[ \t]*+-?%\}")
HIGHLIGHT = pattern(r"\{(?:%-?|\{<) *+(?:highlight ++(\w++)[^%>\n]{0,200}+|(?:end|/ ?)highlight *+-?)(?:%|>\})\} *+$")
FENCE = pattern(r"[ \t>]*+(?:(?:[-*+]|\d++[.)])[ \t]++)?(`{3,}+(?=[^`]*+$)|~{3,}+)(.*)")
OUR_FENCE = "~~~~~~"
INDENTED_BOX = pattern(r"( *+)(?:!!!|\?\?\?\+?|===[+!]?) ++([\w\"].*)")
FENCED_BOX = pattern(r"[ \t]*+([:/])\1{2,}+(.*)")
BOX_NAMES = (
    r"(?i:details|div|section|aside|tabs?|tabpane|steps?|note|callout|hint|code-?group|code-block)(?![\w-])"
    r"|[A-Z][\w.]*+"
)
TAG = pattern(rf"(?:<|\{{\{{[<%] *+|\{{%-? *+)(/ ?|end)?({BOX_NAMES})((?:[^<>%]|=>){{0,500}}+)(?:>\}}\}}|%\}}\}}?|>)")
TAG_LABEL = pattern(r"""\b(?:label|title|header|name|value(?!.*\blabel=))=["']([^"']*+)""")
SUMMARY = pattern(r"<summary[^<>]{0,200}+>(.{0,500}?)</summary>", re.IGNORECASE)
QUOTES = pattern(r"(?:[ \t]*+>)*+")
KRAMDOWN = pattern(r"[ \t]*+\{:[ \t]*+([.\w][^{}]*+)\}[ \t]*+$")
FILE_LABEL = pattern(r"\{% *+filename *+%\}([^{}]*+)\{% *+endfilename *+%\}")
# How each generator opens and closes a comment on lines of its own.
COMMENTS = (
    (pattern(r"\{ ?/\*"), pattern(r"\*/ ?\}")),
    (pattern(r"\{%-? *+comment *+-?%\}"), pattern(r"\{%-? *+endcomment *+-?%\}")),
    (pattern(r"%(?= *+(?i:questwalk))"), pattern("$")),
    (pattern(r"\[[^\[\]]*+\]: (?:#|<>) [(\"]"), pattern(r"[)\"] *+$")),
)
ANY_DIALECT = pattern(r"[<{%]|!!!|\?\?\?|===|:::|///|\]: #")


@dataclass(slots=True)
class Unfolded:
    text: str
    boxes: list[Box] = field(default_factory=list)
    includes: list[Include | Code] = field(default_factory=list)
    attributes: dict[int, str] = field(default_factory=dict)
    """More words for a fence, by the line on which it closes."""


@dataclass(slots=True)
class _Open:
    box: Box
    closer: str
    """The tag or sign that ends it; empty where less indentation does."""
    indent: int
    strip: int | None = None
    """How far its content is indented beyond its marker, once the first line has shown that."""
    stripped: int = 0
    """How much of that the last line outside a fence had. The lines in a fence lose no more than its opening did."""


def unfold(text: str, first_line: int = 1) -> Unfolded:
    """`text` has no front matter."""
    if not ANY_DIALECT.search(text):
        return Unfolded(text)
    unfolder = _Unfolder()
    lines = LIQUID_RAW.sub("", text).split("\n")
    unfolder.found.text = "\n".join([unfolder.take(line, number) for number, line in enumerate(lines, first_line)])
    for unclosed in unfolder.open:
        unclosed.box.last = first_line + len(lines) - 1
    return unfolder.found


class _Unfolder:
    def __init__(self) -> None:
        self.found = Unfolded("")
        self.open: list[_Open] = []
        self._fence = self._colons = self._title = ""
        self._fence_end = (0, 0)
        """The line on which the last fence closed, and how deep in quotes."""
        self._comment_end: re.Pattern[str] | None = None
        self._quote_starts: list[int] = []

    def take(self, line: str, number: int) -> str:
        if self.open and line.strip():
            line = self._dedent(line, number)
        if self._comment_end:
            return self._in_comment(line, self._comment_end)
        if "highlight" in line and self._fence in ("", OUR_FENCE):
            line = HIGHLIGHT.sub(lambda tag: OUR_FENCE + (tag[1] or ""), line)
        if self._fence:
            return self._in_fence(line, number)
        quotes = line[: match.end()] if ">" in line and (match := QUOTES.match(line)) else ""
        depth = quotes.count(">")
        if "{:" in line and (attributes := KRAMDOWN.match(line, len(quotes))):
            self._kramdown(attributes[1], number, depth)
            return quotes
        if depth or self._quote_starts:
            self._quote_starts = self._quote_starts[:depth] + [number] * (depth - len(self._quote_starts))
        if fence := FENCE.match(line):
            self._fence = fence[1]
            return line
        return self._markup(line, number, quotes) if ANY_DIALECT.search(line) else line

    def _in_fence(self, line: str, number: int) -> str:
        if self._colons and line.strip() == self._colons:
            line, self._colons = line.replace(self._colons, OUR_FENCE), ""
        fence = FENCE.match(line) if self._fence in line else None
        if fence and fence[1].startswith(self._fence) and not fence[2].strip():
            self._fence, self._fence_end = "", (number, line.count(">"))
            if self._title:
                self.found.attributes[number], self._title = f'title="{self._title}"', ""
        return line

    def _in_comment(self, line: str, end: re.Pattern[str]) -> str:
        line, ended = end.subn("-->", line.replace("-->", "->"), count=1)
        self._comment_end = None if ended else end
        return line

    def _kramdown(self, attributes: str, number: int, depth: int) -> None:
        """They belong to the fence above, or to the quote that this line ends."""
        if depth < len(self._quote_starts):
            self.found.boxes.append(Box(attributes.strip(" ."), self._quote_starts[depth], number))
            del self._quote_starts[depth:]
        elif self._fence_end == (number - 1, depth):
            self.found.attributes[number - 1] = f"{attributes} {self.found.attributes.get(number - 1, '')}"

    def _dedent(self, line: str, number: int) -> str:
        for depth, around in enumerate(self.open):
            if line.startswith("\t") and around.strip != 0:
                line = "    " + line[1:]
            beyond = len(line) - len(line.lstrip(" ")) - around.indent
            if not around.closer and beyond <= 0 and not self._fence:
                self._close(depth, number - 1)
                break
            if around.strip is None and not SUMMARY.search(line):
                around.strip = max(0, beyond)
            if not self._fence:
                around.stripped = max(0, min(around.strip or 0, beyond))
            line = line[max(0, min(around.stripped, beyond)) :]
        return line

    def _markup(self, line: str, number: int, quotes: str) -> str:
        indent = len(line) - len(line.lstrip(" "))
        for opening, end in COMMENTS:
            if start := opening.match(line, indent):
                return f"{line[:indent]}<!--{self._in_comment(line[start.end() :], end)}"
        if include := includes.in_prose(line, number):
            self.found.includes.append(include)
        elif label := FILE_LABEL.search(line):
            self._title = label[1].strip()
        elif marker := INDENTED_BOX.match(line):
            is_tab = line[indent] == "="
            self._start(Box(marker[2].strip('" ') if is_tab else marker[2], number, is_tab=is_tab), "", indent)
        elif marker := FENCED_BOX.match(line):
            return self._fenced_box(marker, number, indent)
        elif not SUMMARY.sub("", TAG.sub("", line[len(quotes) :])).strip():
            self._tags(line, number, indent)
            return quotes
        else:
            return line
        return ""

    def _fenced_box(self, marker: re.Match[str], number: int, indent: int) -> str:
        """Pandoc's, MyST's and Docusaurus' `:::`, and PyMdown's `///`."""
        label = marker[2].strip(" :\t")
        if (name := re.match(r"\{([\w-]++)\}", label)) and not sphinx.holds_text(name[1]):
            self._fence, self._colons = OUR_FENCE, marker[0][: marker.start(2)].strip()
            return " " * indent + OUR_FENCE + label
        tab = re.match(r"\{tab-item\} *+|tab\b[ |]*+", label)
        if re.fullmatch(r"\w++(?:\.\w++)++", label):  # mkdocstrings names an object so, and closes nothing
            self._start(Box("", number), "", indent)
        elif label:
            self._start(Box(label[tab.end() :] if tab else label, number, is_tab=bool(tab)), marker[1], indent)
        else:
            self._end(marker[1], number)
        return ""

    def _tags(self, line: str, number: int, indent: int) -> None:
        for closing, name, attributes in TAG.findall(line):
            if closing:
                self._end(name.lower(), number)
            elif not attributes.endswith("/"):
                is_tab = name.lower() in ("tab", "tabitem", "tabs.tab")
                label = named[1] if is_tab and (named := TAG_LABEL.search(attributes)) else attributes.strip(' "')
                is_a_component = name[0].isupper() or "-" in name
                self._start(Box(label or name * is_a_component, number, is_tab=is_tab), name.lower(), indent)
        if self.open and (summary := SUMMARY.search(line)):
            self.open[-1].box.label = re.sub(r"<[^<>]*+>", "", summary[1])

    def _start(self, box: Box, closer: str, indent: int) -> None:
        if len(self.open) < MAX_DEPTH:
            self.found.boxes.append(box)
            self.open.append(_Open(box, closer, indent))

    def _end(self, closer: str, number: int) -> None:
        depths = [depth for depth, around in enumerate(self.open) if around.closer == closer]
        if depths:
            self._close(depths[-1], number)

    def _close(self, depth: int, last: int) -> None:
        for around in self.open[depth:]:
            around.box.last = last
        del self.open[depth:]

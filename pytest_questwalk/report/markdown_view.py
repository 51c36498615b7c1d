"""A Markdown page's text as safe HTML, cut open wherever a part of the document model belongs.

It is sanitised with only markers in those places, so nothing of the page's can pose as a step's result.
"""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import nh3
import pyromark
from markupsafe import Markup, escape

from pytest_questwalk import frontmatter
from pytest_questwalk.page.formats.dialects import unfold

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
INLINE_TAGS = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
LANDMARKS = {"area", "article", "aside", "footer", "header", "map", "nav"}
CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS | {"input"}) - LANDMARKS,
    attributes={
        "a": {"href"},
        "img": {"alt"},
        "input": {"checked"},
        "ol": {"start"},
        "span": {"title"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    # Without angle brackets in any value, the patterns below cannot take a part of one for a tag.
    attribute_filter=lambda _tag, _name, value: value.replace("<", "‹").replace(">", "›"),
)
# These match the sanitiser's output, whose form is fixed.
REWRITES = {
    r'<img(?: alt="([^"]*)")?[^<>]*>': r'<span class="image">\1</span>',
    r'<input checked="[^"]*">': '<span class="box">☑</span>',
    r"<input[^<>]*>": '<span class="box">☐</span>',
    r"<table>": '<div class="table" tabindex="0"><table>',
    r"</table>": "</table></div>",
    r"<th></th>": "<td></td>",
    r"<details>": "<details open>",
    r"<p>\{[%:][^<>{}]*\}</p>": "",  # an instruction to the site generator, which no reader sees
}
# GitHub shows these as text too. Left open, one would swallow the rest of the page.
SWALLOWING_TAG = re.compile(r"<(?=/?(?:textarea|title|xmp|noembed|noframes|plaintext)\b)", re.IGNORECASE)
END_OF_TEXT = r"(?P<closed></p>|</h\d>|</table></div>)|(?P<next></li>|<ul>|<ol\b|\Z)"


class HtmlHeading(NamedTuple):
    size: int
    html: Markup


class _Place(NamedTuple):
    """Where the parts from this line on can be drawn."""

    line: int
    offset: int
    kind: Literal["code", "text", "gap"]


class MarkdownView:
    def __init__(self, source: str, page: str) -> None:
        _, body, self._first_line = frontmatter.parse_page(source, page)
        self._text = unfold(body, self._first_line).text.encode()  # the parser's offsets count bytes
        self._line_ends = [match.start() for match in re.finditer(b"\n", self._text)]
        self._code_lines: set[int] = set()
        self._places = [_Place(0, 0, "gap"), *self._find_places()]
        self._nonce = os.urandom(8).hex()

    def is_code(self, line: int) -> bool:
        """The view draws nothing of such a line, though it may be a directive's text."""
        return line in self._code_lines

    def around[Part](self, parts: list[tuple[int, Part]]) -> Iterator[Markup | HtmlHeading | Part]:
        """The page, with each part at its line. Those whose place the sanitiser removes come last."""
        slots: dict[int, list[Part]] = defaultdict(list)
        for line, part in parts:
            slots[bisect_right(self._places, line, key=lambda place: place.line) - 1].append(part)
        html = self._with_markers_after_text(_sanitised(self._html(set(slots))))
        html = self._without_spoilt_markers(html)
        heading = rf"<h([1-6])>((?:(?!</?h[1-6]>|{self._nonce}).)*+)</h\2>"
        position = 0
        for found in re.finditer(rf"(?s)<span[^<>]*+>{self._nonce}(\d++)</span>|{heading}", html):
            yield Markup(html[position : found.start()])
            yield from slots.pop(int(found[1]), []) if found[1] else [HtmlHeading(int(found[2]), Markup(found[3]))]
            position = found.end()
        yield Markup(html[position:])
        yield from (part for slot in slots.values() for part in slot)

    def _find_places(self) -> Iterator[_Place]:
        events: Any = pyromark.events_with_range(self._text.decode(), options=OPTIONS)
        opened: list[str] = []
        for event, span in events:
            kind, value = event.popitem() if isinstance(event, dict) else (event, "")
            tag = next(iter(value)) if isinstance(value, dict) else value
            if kind == "Start":
                opened.append(tag)
                continue
            if kind == "End":
                opened.pop()
            first, end = self._line(span["start"]), span["end"]
            is_inline = kind in ("Text", "Code") or (kind == "End" and tag in INLINE_TAGS)
            if kind == "End" and tag == "CodeBlock":
                self._code_lines.update(range(first, self._line(end - 1) + 1))
                yield _Place(first, end, "code")
            elif is_inline and opened[-1] not in (*INLINE_TAGS, "CodeBlock", "HtmlBlock"):
                yield _Place(first, end, "text")
            if not opened:
                last = span["start"] + len(self._text[span["start"] : end].rstrip())
                yield _Place(self._line(last) + 1, end, "gap")

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + self._first_line

    def _html(self, wanted: set[int]) -> str:
        def marker(number: int) -> str:
            return f'<span title="{self._places[number].kind}">{self._nonce}{number}</span>'

        def draw_code(_language: str | None, code: str) -> str:
            number = next(codes, -1)
            return marker(number) if number in wanted else f"<pre>{escape(code)}</pre>" * bool(code.strip())

        codes = (number for number, place in enumerate(self._places) if place.kind == "code")
        pieces, position = [], 0
        for number in sorted(wanted):
            if (place := self._places[number]).kind != "code":
                inserted = marker(number) if place.kind == "text" else f"\n\n<div>{marker(number)}</div>\n\n"
                pieces += [self._text[position : place.offset].decode(), inserted]
                position = place.offset
        return pyromark.html("".join(pieces) + self._text[position:].decode(), options=OPTIONS, highlight=draw_code)

    def _with_markers_after_text(self, html: str) -> str:
        """A step that a sentence gives is drawn where its paragraph ends."""
        held: list[str] = []

        def move(found: re.Match[str]) -> str:
            if found["marker"]:
                held.append(found["marker"])
                if found["kind"] == "text":
                    return ""
            released = "".join(held)
            held.clear()
            return (found["closed"] or "") + released + (found["next"] or "")

        return re.sub(rf'(?P<marker><span title="(?P<kind>\w++)">{self._nonce}\d++</span>)|{END_OF_TEXT}', move, html)

    def _without_spoilt_markers(self, html: str) -> str:
        """Markup that the page leaves open can turn a marker into text."""
        whole = rf'<span title="\w++">{self._nonce}\d++</span>'
        lead, tail = (
            r"(?:‹div›|&lt;div&gt;)?(?:‹|&lt;)span title=\S{0,24}?(?:›|&gt;)",
            r"(?:(?:‹|&lt;)/\w++(?:›|&gt;))*+",
        )
        return re.sub(rf"({whole})|(?:{lead})?{self._nonce}\d++{tail}", r"\1", html)


def _sanitised(html: str) -> str:
    """Nothing in the result runs or is fetched: an image is shown as its alt text."""
    html = CLEANER.clean(SWALLOWING_TAG.sub("&lt;", html))
    for pattern, replacement in REWRITES.items():
        html = re.sub(pattern, replacement, html)
    return html

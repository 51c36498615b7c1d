"""A page's lines as an author reads them, and the page with some of them changed."""

import json
import re
from collections.abc import Mapping

from pytest_questwalk.page.formats import format_of

JSON_ROW = re.compile(r'(?P<indent>[ \t]*+)(?P<string>"(?:[^"\\]++|\\.)*+")(?P<comma>,?)')

type Changes = Mapping[int, str | None]
"""By line, from 1: its new text, which may be several lines, or None to remove it."""


class PageLines:
    """In a notebook, a line that holds one row of a cell is read and written without its JSON quoting."""

    def __init__(self, source: str, page: str) -> None:
        self.format = format_of(page)
        self._lines = source.split("\n")

    def __getitem__(self, number: int) -> str:
        line = self._lines[number - 1] if 0 < number <= len(self._lines) else ""
        row = self._json_row(line)
        return str(json.loads(row["string"])).removesuffix("\n") if row else line

    def margin(self, first: int, text: str) -> str:
        """What a list, a quote or a directive puts before each row of this text, which starts at line `first`."""
        rows = ((self[number], row) for number, row in enumerate(text.split("\n"), first) if row.strip())
        line, row = next(rows, ("", ""))
        return line.removesuffix(row) if line.endswith(row) else ""

    def edited(self, changes: Changes) -> str:
        lines: list[str] = []
        for number, line in enumerate(self._lines, 1):
            new = changes.get(number, line)
            if number not in changes or new == self[number]:
                lines.append(line)
            elif not (row := self._json_row(line)):
                lines += [] if new is None else [new]
            elif new is not None:
                lines.append(_as_json_rows(new, row))
            elif not row["comma"]:
                lines[-1] = lines[-1].removesuffix(",")
        return "\n".join(lines)

    def _json_row(self, line: str) -> re.Match[str] | None:
        return JSON_ROW.fullmatch(line) if self.format == "notebook" else None


def _as_json_rows(text: str, old: re.Match[str]) -> str:
    ending = "\n" if json.loads(old["string"]).endswith("\n") else ""
    rows = re.findall(r".*\n|.+", text + ending) or [""]
    return ",\n".join(old["indent"] + json.dumps(row, ensure_ascii=False) for row in rows) + old["comma"]

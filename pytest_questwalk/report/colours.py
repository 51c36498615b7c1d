"""Terminal output as HTML. Every colour becomes one of the basic eight, which the theme keeps legible."""

import re
from dataclasses import dataclass, replace
from functools import reduce

from markupsafe import Markup, escape

from pytest_questwalk.sandbox.terminal_text import LINE_START, visible

STYLE_CHANGE = re.compile(r"\x1b\[([0-9;:]{0,80})m")
CODE = re.compile(r"[34]8[;:](?:5[;:]\d+|2[;:]:?\d+[;:]\d+[;:]\d+)|[\d:]+|(?<![\d:])(?=;|$)")


@dataclass(frozen=True)
class Pen:
    colour: int | None = None
    background: int | None = None
    bold: bool = False
    underline: bool = False

    def write(self, text: str) -> str:
        names = [f"c{self.colour}"] * (self.colour is not None) + [f"on{self.background}"] * bool(self.background)
        names += ["bold"] * self.bold + ["underline"] * self.underline
        return f'<span class="{" ".join(names)}">{escape(text)}</span>' if names and text else escape(text)

    def after(self, code: str) -> Pen:
        number, *rest = [int(part) for part in re.findall(r"\d+", code)] or [0]
        if number in (1, 22):
            return replace(self, bold=number == 1)
        if number in (4, 24):
            return replace(self, underline=number == 4)
        group, digit = divmod(number, 10)
        colour = _nearest_basic(rest) if digit == 8 else None if digit == 9 else digit
        if group in (3, 9):
            return replace(self, colour=colour)
        if group in (4, 10):
            return replace(self, background=colour)
        return self if number else Pen()


def coloured(output: str) -> Markup:
    """What `visible` shows, in colour. A line that was drawn over keeps its last state."""
    pen, lines = Pen(), []
    for line in LINE_START.sub("\r", output).split("\n"):
        shown = ""
        for state in line.split("\r"):
            drawn = []
            for place, part in enumerate(STYLE_CHANGE.split(state)):
                if place % 2:
                    pen = reduce(Pen.after, CODE.findall(part), pen)
                else:
                    drawn.append(pen.write(visible(part)))
            shown = "".join(drawn) or shown
        lines.append(shown)
    return Markup("\n".join(lines).strip("\n"))


def _nearest_basic(extended: list[int]) -> int | None:
    """`5;N` is one of 256 colours, and `2;R;G;B` any colour."""
    match extended:
        case [5, index] if index < 16:
            return index % 8
        case [5, index] if index < 232:
            channels = [(index - 16) // 36, (index - 16) // 6 % 6, (index - 16) % 6]
        case [2, red, green, blue]:
            channels = [red, green, blue]
        case _:
            return None
    return sum(1 << bit for bit, level in enumerate(channels) if level > max(channels) * 0.6)

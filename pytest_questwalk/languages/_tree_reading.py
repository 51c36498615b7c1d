"""Syntax faults by a tree-sitter grammar. A grammar may lag behind its language, so its word alone is never enough."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from pytest_questwalk.languages._broken_parts import fault_in_part
from pytest_questwalk.languages._guesses import PAIRS, Guess
from pytest_questwalk.languages._remarks import leaves_out
from pytest_questwalk.languages._slips import STAND_IN, Grammar
from pytest_questwalk.languages._tree import GIVEN_UP, descend, parse
from pytest_questwalk.languages.base import Ask, Fault, Source

SLASH_COMMENTS = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
ELIDED_LINE = re.compile(r"^([ \t]*)(?:\.\.\.|…),?$", re.MULTILINE)
ELIDED_PART = re.compile(r"(?<=[({\[,]) ?(?:\.\.\.|…) ?(?=[])}])")
PLACES = ("@ {}", "@ x", "if (x) {@", "try {@", "do {@", "if (x) {} @")
BACKTICK_STRINGS = r"`(?:[^`\\]|\\[\s\S])*+`"


class TreeReader:
    def __init__(
        self,
        grammars: Sequence[str],
        surroundings: Sequence[str],
        not_code: str,
        keywords: frozenset[str],
        guesses: Sequence[Guess] = (),
        plain_lines: tuple[str, ...] = (),
    ) -> None:
        """Each of the `surroundings` is a place where a slice may stand, with `@` for the slice."""
        self._grammars, self._surroundings = grammars, ["@", *surroundings]
        self.grammar = Grammar(
            f"{grammars[0]}-syntax", self.parses, self._locate, not_code, keywords, tuple(guesses), plain_lines, PLACES
        )

    def parses(self, text: str) -> bool:
        places = (place.replace("@", f"{text}\n") for place in self._surroundings)
        return any(not parse(grammar, place, patience=0).has_error for place in places for grammar in self._grammars)

    def _locate(self, text: str) -> int:
        return _first_error(parse(self._grammars[0], text)).start_point.row

    def faults(self, source: Source) -> list[Fault]:
        root = parse(self._grammars[0], source.text)
        if not root.has_error or root.text == GIVEN_UP or self.parses(source.text):
            return []
        masked = self.grammar.masked(source.text)
        if re.search(r"^(?:[$>] |@@ |[-+](?:\s|[a-z]))", masked, re.MULTILINE):
            return []  # a transcript or a diff
        whole = self._is_complete(source)
        text = ELIDED_LINE.sub(r"\1", source.text)
        if self.parses(text):
            return []
        fault = self.grammar.slip_in(text, whole=whole)
        if not fault:
            fault = fault_in_part(self.grammar, ELIDED_PART.sub("", text))
        if fault and any(map(ELIDED_LINE.match, source.text.split("\n")[max(fault.row - 2, 0) : fault.row + 1])):
            return []
        if not fault and whole:
            fault = self._unclosed(source.text, masked)
        return [fault] if fault else []

    def refused_by(self, checker: Sequence[str], source: Source, ask: Ask) -> list[Fault]:
        """For a whole file that the grammar does not take, the word of the language's own parser, if it is there."""
        if not parse(self._grammars[0], source.text).has_error or not self._is_complete(source):
            return []
        said = ask(checker, source.text.encode(errors="replace"))[1].decode(errors="replace")
        place, error = re.search(r"(?:-|\[stdin\]):(\d+)", said), re.search(r"(?i)syntax ?error.{0,200}", said)
        if not place or not error:
            return []
        return [Fault(min(int(place[1]), source.text.rstrip().count("\n") + 1), self.grammar.rule, error[0])]

    def _is_complete(self, source: Source) -> bool:
        elides = STAND_IN.search(self.grammar.masked(source.text)) or leaves_out(source.text, "//")
        return source.whole and not elides

    def _unclosed(self, text: str, masked: str) -> Fault | None:
        opened: list[re.Match[str]] = []
        for bracket in re.finditer(r"[][(){}]", masked):
            if bracket[0] in PAIRS:
                opened.append(bracket)
            elif opened:
                opened.pop()
        if opened and self.parses(text + "\n" + "".join(PAIRS[each[0]] for each in reversed(opened))):
            row = masked.count("\n", 0, opened[-1].start()) + 1
            return Fault(row, self.grammar.rule, f"a {opened[-1][0]} is never closed")
        return None


def _first_error(root: Node) -> Node:
    """The first that holds no other."""
    faulty = (node for node in descend(root, lambda node: node.has_error) if node.has_error or node.is_missing)
    return next((node for node in faulty if not any(child.has_error for child in node.children)), root)

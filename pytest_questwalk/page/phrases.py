"""Wording that the rules look for. It only ever chooses what is tried."""

import re

from pytest_questwalk.page.patterns import pattern

MAX_SENTENCE = 400
WORD_EDGE = r"(?!(?<=\w)\w)"
SENTENCE_END = pattern(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\**+\s++(?=[A-Z*(`])")


class Phrase:
    """Ways to say one thing, as patterns for whole words in any letter case. The tests need an example of each."""

    def __init__(self, *ways: str) -> None:
        self.ways = ways
        self._pattern = pattern(f"{WORD_EDGE}(?:{'|'.join(ways)}){WORD_EDGE}", re.IGNORECASE)

    def found_in(self, text: str) -> re.Match[str] | None:
        """Only the end of a long text is looked at."""
        return self._pattern.search(text[-MAX_SENTENCE:].replace("’", "'"))

    def anywhere_in(self, text: str) -> bool:
        return bool(self._pattern.search(text.replace("’", "'")))


def sentences(text: str) -> list[str]:
    return [sentence[-MAX_SENTENCE:] for sentence in SENTENCE_END.split(text.replace("\n", " "))]

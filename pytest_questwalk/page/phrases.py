"""Wording that the rules look for. It only ever chooses what is tried."""

import re
from functools import cached_property

MAX_SENTENCE = 400
WORD_EDGE = r"(?!(?<=\w)\w)"
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\**+\s++(?=[A-Z*(`])")


class Phrase:
    """Ways to say one thing, as patterns for whole words in any letter case. The tests need an example of each."""

    def __init__(self, *ways: str) -> None:
        self.ways = ways

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"{WORD_EDGE}(?:{'|'.join(self.ways)}){WORD_EDGE}", re.IGNORECASE)

    def found_in(self, text: str) -> re.Match[str] | None:
        """Only the end of a long text is looked at."""
        return self._pattern.search(text[-MAX_SENTENCE:].replace("’", "'"))


def sentences(text: str) -> list[str]:
    return [sentence[-MAX_SENTENCE:] for sentence in SENTENCE_END.split(text.replace("\n", " "))]

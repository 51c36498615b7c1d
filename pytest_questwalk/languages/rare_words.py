"""A word of code that stands on the page once, with two letters swapped against one that the page keeps using."""

import re
from collections import Counter
from collections.abc import Iterator

from pytest_questwalk.languages.base import Fault, ReadingRule, words
from pytest_questwalk.languages.misspelling import swaps

RULE = ReadingRule(
    "swapped-letters",
    "A word stands on the page once, and is one that the page keeps using with two letters swapped.",
    "field.value = field.value or other.vlaue",
)
WORD = re.compile(r"(?<![\w\\%])[A-Za-z_]{5,40}+(?!\w)")
NOT_CODE = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|`[^`\n]*+`|>[^<>\n]*+<|(?<!\S)(?:#|//|/?\*|-- ).*""")
REAL_PAIRS = words(
    """angel angle casual causal dairy diary field filed quiet quite there three tired tried tires tries tiers trail
    trial unite untie silver sliver alter later boost boots parts sacred scared signed singed barely barley"""
)


def swapped_words(page: str) -> dict[str, str]:
    counts = Counter(WORD.findall(page))
    usual = {"".join(sorted(word)): word for word, count in counts.items() if count > 1}
    rare = (word for word, count in counts.items() if count == 1 and word.lower() not in REAL_PAIRS)
    pairs = ((word, usual.get("".join(sorted(word)), "")) for word in rare)
    return {word: meant for word, meant in pairs if meant and meant in swaps(word)}


def faults(text: str, swapped: dict[str, str]) -> Iterator[Fault]:
    for row, line in enumerate(text.split("\n"), 1) if swapped else ():
        for word in WORD.findall(NOT_CODE.sub("", line)):
            if meant := swapped.get(word):
                yield Fault(row, RULE.id, f"{meant} is spelt {word}", "", (word, meant))

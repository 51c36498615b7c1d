"""Which step, command or line of an edited page is which of the page as it was."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from pytest_questwalk import languages
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.site import load_plan

ALIKE = 60
"""The share, in percent, of the shorter text that must recur in the longer one."""


class Walked(NamedTuple):
    """A step as planned, and as it went."""

    planned: PlannedStep
    step: Step


class Pairing[T](NamedTuple):
    pairs: list[tuple[T, T]]
    gone: list[T]
    added: list[T]


def language_of(step: PlannedStep) -> str:
    known = languages.by_file(step.path or "") or languages.by_label(step.language)
    return known.name if known else ""


def walked_steps(root: Path, quest: Quest) -> list[Walked]:
    planned = _planned(root, quest.page, quest.source, tuple(quest.drafts.items()), tuple(quest.includes.values()))
    if len(planned) != len(quest.steps):
        raise QuestwalkError("a file that it includes has changed since it was walked", quest.page)
    return [Walked(*both) for both in zip(planned, quest.steps, strict=True)]


@lru_cache(maxsize=16)  # each version of a page, with what it includes, is paired several times
def _planned(
    root: Path, page: str, source: str, drafts: tuple[tuple[str, str], ...], _includes: tuple[str, ...]
) -> list[PlannedStep]:
    return load_plan(root / page, root, source, dict(drafts)).steps


def pair_steps(root: Path, before: Quest, after: Quest) -> Pairing[Walked]:
    return pair(walked_steps(root, before), walked_steps(root, after), lambda walked: walked.planned.text)


def pair[T](old: Sequence[T], new: Sequence[T], text_of: Callable[[T], str]) -> Pairing[T]:
    """Items with the same text pair up first: in place, then moved. Of the rest, the most alike do."""
    was, now = [text_of(item) for item in old], [text_of(item) for item in new]
    blocks = Indel.editops(was, now).as_matching_blocks()
    partner = {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
    free = set(range(len(now))) - set(partner.values())
    by_text: dict[str, deque[int]] = defaultdict(deque)
    for index in sorted(free):
        by_text[now[index]].append(index)
    for index, text in enumerate(was):
        if index not in partner and by_text[text]:
            partner[index] = by_text[text].popleft()
            free.remove(partner[index])
    unpaired = [index for index in range(len(was)) if index not in partner]
    for _, left, right in sorted((-_likeness(was[a], now[b]), a, b) for a in unpaired for b in free):
        if left not in partner and right in free and _are_alike(was[left], now[right]):
            partner[left] = right
            free.remove(right)
    return Pairing(
        [(old[left], new[right]) for left, right in sorted(partner.items())],
        [item for index, item in enumerate(old) if index not in partner],
        [new[index] for index in sorted(free)],
    )


def _likeness(old: str, new: str) -> float:
    """A block that has been closed earlier is the block that it starts as."""
    return 100 if new and old.startswith(new) else fuzz.ratio(old, new, processor=str.lower)


def _are_alike(old: str, new: str) -> bool:
    # The search for the best alignment is cubic, so long texts are compared as wholes.
    return _likeness(old, new) >= ALIKE or (len(old) + len(new) < 2000 and fuzz.partial_ratio(old, new) >= ALIKE)

"""Markdown fences that do not close where their author meant them to."""

import re
from collections.abc import Iterator

from pytest_questwalk.repair.failed_step import FailedStep, Proposal

MARKER = re.compile(r"`{3,}+|~{3,}+")
SPOILT_FENCE = re.compile(r"[ \t>]*+(?:(?:`{2,}+|~{2,}+)(?P<language>\w*+)|'''|´´´)[ \t]*+")


def is_fence_marker(line: str) -> bool:
    return bool(MARKER.match(line.lstrip(" \t>")) or SPOILT_FENCE.fullmatch(line))


def unclosed_fence(failed: FailedStep) -> Iterator[Proposal]:
    """Only a closing marker that is there but spoilt. Where a missing one belongs is a guess."""
    first, last = failed.step.lines
    opening = MARKER.search(failed[first])
    if not failed.planned.defect or not opening:
        return
    for number in range(first + 1, last + 1):
        line, above = failed[number], failed[number - 1]
        spoilt = SPOILT_FENCE.fullmatch(line)
        # A marker with a language closes a block if code stands above it and nothing below; else it opens one.
        if (
            spoilt
            and above.strip(" \t>")
            and (not spoilt["language"] or number == last or not failed[number + 1].strip(" \t>"))
        ):
            closed = failed.edited({number: failed.margin + opening[0]})
            yield Proposal(closed, "a closing fence is the opening marker again, with nothing after it")
        if spoilt:
            return

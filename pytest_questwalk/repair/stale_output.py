"""Output that the page promises and the command no longer prints. Either may be wrong, so a person accepts this."""

from collections.abc import Iterator

from pytest_questwalk.repair.failed_step import FailedStep, Proposal
from pytest_questwalk.repair.pairing import Walked

WHY = "the page now shows what the command prints"


def with_real_output(failed: FailedStep) -> Iterator[Proposal]:
    """A notebook's outputs are left to the notebook, which rewrites them when it is run."""
    if not (stale := failed.step.stale) or failed.page.format == "notebook":
        return
    first, last = stale.lines
    promises = (failed.planned.promise, *(command.promise for command in failed.planned.commands))
    promise = next((each for each in promises if each and first - 1 <= each.line <= last), None)
    if promise and not promise.in_comment:
        margin = failed.page.margin(first, promise.text)
        real = "\n".join((margin + row).rstrip() for row in stale.real.strip("\n").split("\n"))
        changes: dict[int, str | None] = dict.fromkeys(range(first, last + 1))
        yield Proposal(failed.edited(changes | {first: real if stale.real.strip() else None}), WHY)


def changes_only_output(before: list[Walked], after: list[Walked]) -> bool:
    """Printed text that looks like a prompt or like the end of a block would change what the page runs."""

    def outline(steps: list[Walked]) -> list[tuple[str, list[str]]]:
        return [(planned.action, [command.text for command in planned.commands]) for planned, _ in steps]

    return outline(before) == outline(after)

"""The check before every write."""

from collections.abc import Callable
from dataclasses import dataclass

from pytest_questwalk.control.switches import ReadTasks, why_frozen
from pytest_questwalk.fleet.errors import HeldError, IdleError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN
from pytest_questwalk.fleet.github.reader import GitHub


@dataclass(frozen=True)
class WriteGate:
    read_tasks: ReadTasks
    dry_run: bool
    say: Callable[[str], None]

    def opens(self, github: GitHub, action: str, *numbers: int, preview: str = "") -> bool:
        """Read the freeze, and `needs-human` on each issue or pull request, live. False in a dry run."""
        if reason := why_frozen(self.read_tasks):
            raise IdleError(reason)
        for number in numbers:
            if github.issue(number).needs_human:
                raise HeldError(f"#{number} has the label {NEEDS_HUMAN}")
        self.say(f"would {action}\n{preview}".rstrip() if self.dry_run else action)
        return not self.dry_run

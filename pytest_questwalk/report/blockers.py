"""What the sandbox lacked, by the number of steps that wait for it, with the way out."""

import posixpath
import shlex
from collections.abc import Iterable

from msgspec import Struct

from pytest_questwalk.evidence.records import Cause, Quest
from pytest_questwalk.files import text_hash
from pytest_questwalk.report.findings import origins
from pytest_questwalk.report.tally import is_doubt
from pytest_questwalk.report.wording import line_of

MOST_PAGES_NAMED = 3
CAUSE_WORDS: dict[Cause | None, str] = {
    "network": "the network",
    "tool": "a tool",
    "service": "a service",
    "account": "an account",
    "input": "a person's input",
    "root": "root",
    "prerequisite": "a prerequisite",
    "limit": "a higher limit",
    "earlier": "an earlier page",
}


class Blocker(Struct):
    kind: str
    needs: str
    """The name of the tool, host or file, if it has one."""
    remedy: str
    """What would unblock its steps, if anything: an option, a command, or `COMMAND, then OPTION`."""
    steps: int
    pages: dict[str, int]
    """Each page that waits for it, with the first line that does."""

    @property
    def name(self) -> str:
        return f"{self.kind}: {self.needs}" if self.needs else self.kind

    @property
    def key(self) -> str:
        return text_hash(f"{self.name}\n{self.remedy}")[:8]

    @property
    def command(self) -> str:
        """The walk of its pages with the remedy; where there is none, a shell at the first step that waits."""
        if not self.remedy:
            page, line = next(iter(self.pages.items()))
            return shlex.join(["questwalk", "shell", _operand(f"{page}:{line}")])
        walk = f"questwalk walk {shlex.join(map(_operand, _covering(list(self.pages))))}"
        return " && ".join(f"{walk} {part}" if part.startswith("-") else part for part in self.remedy.split(", then "))


def blockers_of(quest: Quest) -> list[Blocker]:
    """A step that an earlier one holds up counts towards what blocked that one."""
    found = []
    for origin in origins(quest):
        if origin.status == "blocked" and not is_doubt(origin):
            kind = CAUSE_WORDS.get(origin.cause, "something else")
            needs = "" if origin.needs == kind else origin.needs
            found.append(Blocker(kind, needs, origin.remedy, 1, {quest.page: line_of(origin)}))
    return merged(found)


def merged(blockers: Iterable[Blocker]) -> list[Blocker]:
    """One for each lack, the one that blocks the most steps first."""
    by_lack: dict[tuple[str, str], Blocker] = {}
    for each in blockers:
        total = by_lack.setdefault((each.name, each.remedy), Blocker(each.kind, each.needs, each.remedy, 0, {}))
        total.steps += each.steps
        for page, line in each.pages.items():
            total.pages.setdefault(page, line)
    return sorted(by_lack.values(), key=lambda blocker: (-blocker.steps, blocker.name))


def _covering(pages: list[str]) -> list[str]:
    """A few pages by name, and many by the folder that holds them."""
    if len(pages) <= MOST_PAGES_NAMED or len(set(map(posixpath.isabs, pages))) > 1:
        return pages
    return [posixpath.commonpath(pages) or "."]


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path

"""What a lane may change: the smuggle guard, and never a vendored page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, is_markdown
from pytest_questwalk.fleet.errors import OutOfScopeError
from pytest_questwalk.guard.changes import Change, Violation, changes_between, file_at
from pytest_questwalk.guard.classes import CONTROL_PLANE, guard_settings
from pytest_questwalk.guard.patterns import Patterns
from pytest_questwalk.guard.scope import check_scope

SHOWN = 10


@dataclass(frozen=True)
class Scope:
    allow: Sequence[str] | None = None
    """Path patterns. None is any content."""
    content_only: bool = True

    def judge(self, root: Path, base: str, head: str) -> list[Violation]:
        """What is wrong with merging `head` into `base`."""
        return self.violations(root, base, changes_between(root, base, head))

    def violations(self, root: Path, base: str, changes: Sequence[Change]) -> list[Violation]:
        """The rules, and whether a page is vendored, are read from the commit `base`: a change cannot alter them."""
        found = check_scope(changes, guard_settings(root, base), content_only=self.content_only, allow=self.allow)
        guarded, refused = Patterns(CONTROL_PLANE, any_case=True), {violation.path for violation in found}
        found += [
            Violation("protected", change.path, "part of the control plane, which no wildcard opens")
            for change in changes
            if guarded.match(change.path) and change.path not in (*(self.allow or ()), *refused)
        ]
        pages = [] if found else [change.path for change in changes if is_markdown(Path(change.path))]
        return found + [Violation("vendored", page, "a vendored page") for page in pages if _vendored(root, base, page)]


def refuse(violations: Sequence[Violation]) -> None:
    if violations:
        named = (f"{item.path}: {item.rule}" if item.path else item.rule for item in violations[:SHOWN])
        more = f"; and {len(violations) - SHOWN} more" if len(violations) > SHOWN else ""
        raise OutOfScopeError(f"out of scope: {'; '.join(named)}{more}")


def _vendored(root: Path, commit: str, page: str) -> bool:
    text = decode(file_at(root, commit, page) or b"", page)
    try:
        return frontmatter.is_vendored(frontmatter.parse(text, page).meta)
    except QuestwalkError:  # broken front matter may be repaired, unless it seems to name a source
        return frontmatter.is_vendored({line.partition(":")[0]: "" for line in text.splitlines()})

"""The task policy: a pull request does one ready task, within that task's paths."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.control.plan_file import END, PLAN_FILE, START, TITLE_PREFIX, split_plan
from pytest_questwalk.control.tasks import ID_WORD, TASKS_FILE, Task, Tasks, load_tasks
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import decode
from pytest_questwalk.git import commit_of
from pytest_questwalk.guard.changes import (
    EMPTY_DIFF,
    FILE,
    Change,
    Violation,
    changes_between,
    file_at,
    merge_bases,
)
from pytest_questwalk.guard.classes import CONTROL_PLANE, is_instruction
from pytest_questwalk.guard.patterns import Patterns
from pytest_questwalk.guard.scope import odd_names

THE_CHECK_ITSELF = ("scripts/policy_check.py", "pytest_questwalk/guard/", "pytest_questwalk/control/")
PlanVersions = tuple[bytes | None, bytes | None]
"""PLAN.md before and after a change; None where it does not exist."""


class PolicyResult(Struct, frozen=True):
    ok: bool
    task: str | None
    violations: list[Violation]


def check_branch(root: Path, title: str, base: str, head: str = "HEAD") -> PolicyResult:
    """Judge what `head` would bring to `base`, by the rules at the tip of `base`."""
    changes = changes_between(root, base, head)
    plan = None
    if title.startswith(TITLE_PREFIX):
        fork = merge_bases(root, base, commit_of(root, head))[0]
        plan = file_at(root, fork, PLAN_FILE), file_at(root, head, PLAN_FILE)
    return check_policy(load_tasks(root, base), title, changes, plan)


def check_policy(tasks: Tasks, title: str, changes: Sequence[Change], plan: PlanVersions | None = None) -> PolicyResult:
    """Every violation. Only a pull request of the overseer needs `plan`."""
    task = None
    violations = [Violation("frozen", None, reason)] if (reason := tasks.why_frozen()) else []
    if title.startswith(TITLE_PREFIX):
        violations += _overseer_violations(changes, plan)
    else:
        named = tasks.named_in(title)
        task = named[0] if len(named) == 1 else None
        violations += _title_violations(tasks, title, named) + path_violations(tasks, task, changes)
    violations += [] if changes else [EMPTY_DIFF]
    return PolicyResult(not violations, task.id if task else None, violations)


def path_violations(tasks: Tasks, task: Task | None, changes: Sequence[Change]) -> list[Violation]:
    """With no task, only what no task could allow."""
    protected = Patterns((*CONTROL_PLANE, *THE_CHECK_ITSELF, *tasks.protected_paths), any_case=True)
    forbidden, allowed = map(Patterns, (task.forbidden_paths, task.allowed_paths) if task else ((), ()))
    odd = odd_names(changes)
    violations = []
    for change in changes:
        path = change.path
        if protected.match(path):
            violations.append(Violation("protected", path, protected.first(path) or ""))
        elif is_instruction(path):
            violations.append(Violation("protected", path, "instructions for agents"))
        elif forbidden.match(path):
            violations.append(Violation("forbidden", path, forbidden.first(path) or ""))
        elif task and not allowed.match(path):
            violations.append(Violation("not_allowed", path, f"outside the allowed_paths of {task.id}"))
        elif path in odd:
            violations.append(Violation("not_allowed", path, "the name can be taken for another one"))
        if special := change.special():
            violations.append(Violation("special_file", path, special))
    return violations


def approver(
    tasks: Tasks, head: str, reviews: Iterable[tuple[str, str, str]], comments: Iterable[tuple[str, str]]
) -> str | None:
    """The admin who has passed this very commit despite its violations. Auto-merge must never ask this.

    `reviews` are (login, state, commit), oldest first, and `comments` are (login, body). Only the whole hash
    counts, since a commit with a chosen short hash is easy to make.
    """
    decisive = {login: (state, commit) for login, state, commit in reviews if state not in ("COMMENTED", "PENDING")}
    command = re.compile(rf"^/approve-scope[ \t]+{re.escape(head)}\s*$", re.IGNORECASE | re.MULTILINE)
    logins = [login for login, review in decisive.items() if review == ("APPROVED", head)]
    logins += [login for login, body in comments if command.match(body.strip())]
    admins = {admin.lower() for admin in tasks.admins}
    return next((login for login in logins if login.lower() in admins), None)


def _title_violations(tasks: Tasks, title: str, named: list[Task]) -> list[Violation]:
    if len(named) > 1:
        return [Violation("many_tasks", None, f"the title names {' and '.join(task.id for task in named)}")]
    if named:
        task = named[0]
        return [] if task.status == "ready" else [Violation("not_ready", None, f"{task.id} is {task.status}")]
    if word := ID_WORD.search(title):
        return [Violation("unknown_task", None, unknown_name("task", word[0], (task.id for task in tasks.tasks)))]
    return [Violation("no_task", None, f"the title must name a task of {TASKS_FILE}, as in `[T-012] Fix the build`")]


def _overseer_violations(changes: Sequence[Change], plan: PlanVersions | None) -> list[Violation]:
    violations = []
    for change in changes:
        if change.path != PLAN_FILE:
            violations.append(Violation("not_allowed", change.path, f"the overseer may change only {PLAN_FILE}"))
        elif change.new_mode != FILE or not plan or not _only_marked_part_differs(*plan):
            violations.append(Violation("protected", PLAN_FILE, f"the overseer may write only from {START} to {END}"))
    return violations


def _only_marked_part_differs(before: bytes | None, after: bytes | None) -> bool:
    try:
        old, new = (split_plan(decode(version or b"", PLAN_FILE)) for version in (before, after))
    except QuestwalkError:
        return False
    return (old.before, old.after) == (new.before, new.after)

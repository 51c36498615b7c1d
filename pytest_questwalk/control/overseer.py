"""The overseer: works out status and deviations from TASKS.yaml and git history."""

import contextlib
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.control.history import Merged, merged_between
from pytest_questwalk.control.plan_file import PLAN_FILE, TITLE_PREFIX, split_plan
from pytest_questwalk.control.plan_text import Deviation, Progress, State, read_state, render
from pytest_questwalk.control.policy import check_policy
from pytest_questwalk.control.tasks import TASKS_FILE, Tasks, load_tasks
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.git import commit_of, git
from pytest_questwalk.guard.changes import file_at, merge_bases, repository_top

STALLED_AFTER = timedelta(days=7)
RECENT_CHANGES = 10


class Oversight(Struct, frozen=True):
    state: State
    plan: str | None
    """The new text of PLAN.md; None if nothing significant has happened."""


def oversee(
    root: Path,
    plan: str,
    ref: str = "HEAD",
    assess: Callable[[State], str] | None = None,
    now: datetime | None = None,
) -> Oversight:
    """Bring `plan` up to date with the history of `ref`. `assess` is asked for a few words only if it changes."""
    top, parts = repository_top(root), split_plan(plan)
    tip, tasks, recorded = commit_of(top, ref), load_tasks(top, ref), read_state(parts.marked)
    replay = Replay(top, recorded or _first_state(top, tip))
    if recorded and not _is_ancestor(top, recorded.commit, tip):
        cause = f"the last commit seen, {recorded.commit[:12]}, is not in the history of {ref}"
        raise QuestwalkError(f"{cause}; empty the overseer's part to start again", PLAN_FILE)
    for merged in merged_between(top, replay.start, tip):
        replay.take(merged)
    state = replay.state(tip, tasks, now or datetime.now(UTC))
    if recorded and not replay.news and (state.status, state.deviations) == (recorded.status, recorded.deviations):
        return Oversight(state, None)
    return Oversight(state, parts._replace(marked=render(state, tasks, assess(state) if assess else "")).text())


class Replay:
    """Carries a recorded state forward, commit by commit, each judged by the rules that stood before it."""

    def __init__(self, root: Path, recorded: State) -> None:
        self.root, self.start, self.recent = root, recorded.commit, recorded.recent
        self.progress = dict(recorded.tasks)
        self.news: list[str] = []
        self.shown_breaches = [deviation for deviation in recorded.deviations if deviation.commit]
        self.new_breaches: list[Deviation] = []
        self.rules: Tasks | None = None

    def take(self, merged: Merged) -> None:
        self.rules = self.rules or _tasks_at(self.root, merged.parent)
        if self.rules and merged.changes and not self._is_own(merged, self.rules):
            self._judge(merged, self.rules)
        if any(change.path == TASKS_FILE for change in merged.changes):
            self.shown_breaches = []  # the admin has been at the task list since the plan showed them
            if rules := _tasks_at(self.root, merged.commit):
                self.rules = rules
                self._follow(rules, merged.time)

    def state(self, tip: str, tasks: Tasks, now: datetime) -> State:
        breaches = self.shown_breaches + self.new_breaches
        risks = [risk for task in tasks.tasks if not task.lane and (risk := self._risk(task.id, now))]
        return State(
            commit=tip,
            status="frozen" if tasks.freeze else "off_track" if breaches else "at_risk" if risks else "on_track",
            tasks=self.progress,
            recent=[*reversed(self.news), *self.recent][:RECENT_CHANGES],
            deviations=breaches + risks,
        )

    def _is_own(self, merged: Merged, rules: Tasks) -> bool:
        if [change.path for change in merged.changes] != [PLAN_FILE]:
            return False
        plan = file_at(self.root, merged.parent, PLAN_FILE), file_at(self.root, merged.commit, PLAN_FILE)
        violations = check_policy(rules, TITLE_PREFIX, merged.changes, plan).violations
        return all(violation.code == "frozen" for violation in violations)

    def _judge(self, merged: Merged, rules: Tasks) -> None:
        title = merged.title if rules.named_in(merged.title) else " ".join([merged.title, *merged.subjects])
        result = check_policy(rules, title, merged.changes)
        if result.task in self.progress:
            self.progress[result.task] = Progress(self.progress[result.task].status, merged.time, merged.commit)
            self.news.append(f"{merged.commit[:7]} merged: {merged.title}")
        if result.violations and not merged.is_by(rules.admins):
            first, *more = result.violations
            detail = f"{first.path} ({first.rule})" if first.path else first.rule
            detail += f", and {len(more)} more" if more else ""
            self.new_breaches.append(Deviation(first.code, f"{merged.title}: {detail}", result.task, merged.commit))

    def _follow(self, rules: Tasks, time: datetime) -> None:
        before, self.progress = self.progress, {}
        for task in rules.tasks:
            was = before.pop(task.id, None)
            if was and was.status == task.status:
                self.progress[task.id] = was
            else:
                self.progress[task.id] = Progress(task.status, time)
                self.news.append(
                    f"{task.id} " + (f"went from {was.status} to" if was else "added as") + f" {task.status}"
                )
        self.news += [f"{task} removed" for task in before]

    def _risk(self, task: str, now: datetime) -> Deviation | None:
        progress = self.progress.get(task)
        if progress and progress.status == "in_progress" and now - progress.active >= STALLED_AFTER:
            return Deviation("stalled", f"in progress, with no commit since {progress.active:%Y-%m-%d}", task)
        if progress and progress.status == "ready" and progress.merged:
            return Deviation("stale", f"still ready, though {progress.merged[:7]} has merged", task)
        return None


def _first_state(root: Path, tip: str) -> State:
    """As of the commit that brought TASKS.yaml: nothing before it was under any rule."""
    added = git(root, "rev-list", "--first-parent", "--timestamp", tip, "--", f":(literal){TASKS_FILE}")
    time, commit = added.decode().split()[-2:]
    rules = _tasks_at(root, commit)
    since = datetime.fromtimestamp(int(time), UTC)
    return State(commit, "on_track", {task.id: Progress(task.status, since) for task in (rules.tasks if rules else [])})


def _tasks_at(root: Path, commit: str) -> Tasks | None:
    """A version that was broken and has been mended since must not stop the overseer for good."""
    with contextlib.suppress(QuestwalkError):
        return load_tasks(root, commit)
    return None


def _is_ancestor(root: Path, commit: str, tip: str) -> bool:
    with contextlib.suppress(QuestwalkError):
        return merge_bases(root, commit, tip) == [commit]
    return False

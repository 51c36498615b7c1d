"""TASKS.yaml: the admin's list of what agents may work on."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_bytes
from pytest_questwalk.guard import patterns
from pytest_questwalk.guard.changes import file_at
from pytest_questwalk.rules_file import line_of, parse_rules

TASKS_FILE = "TASKS.yaml"
TASK_ID = "[A-Z][A-Z0-9]*-[0-9]+"
ID_WORD = re.compile(rf"(?<![\w-]){TASK_ID}(?![\w-])")

TaskStatus = Literal["ready", "in_progress", "done"]
Pattern = Annotated[str, Meta(extra_json_schema={"pattern": patterns.VALID})]


class Task(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A piece of work, and the paths that it may change. A task with a `lane` is that lane's standing task."""

    id: Annotated[str, Meta(pattern=rf"^{TASK_ID}$(?!\n)")]
    title: str
    status: TaskStatus
    allowed_paths: list[Pattern]
    forbidden_paths: list[Pattern] = []
    description: str = ""
    lane: str | None = None


class Tasks(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What agents may work on. `freeze: true` halts them all."""

    version: Literal[1]
    freeze: bool = False
    freeze_reason: str | None = None
    admins: list[str] = []
    protected_paths: list[Pattern] = []
    tasks: list[Task] = []

    def named_in(self, title: str) -> list[Task]:
        words = set(ID_WORD.findall(title))
        return [task for task in self.tasks if task.id in words]

    def ready(self, open_titles: Iterable[str] = ()) -> list[Task]:
        """The queue: ready tasks that no open pull request's title names and no lane owns. Empty in a freeze."""
        taken = {word for title in open_titles for word in ID_WORD.findall(title)}
        queue = [task for task in self.tasks if task.status == "ready" and not task.lane and task.id not in taken]
        return [] if self.freeze else queue

    def of_lane(self, lane: str) -> Task | None:
        """The standing task whose id that lane puts in its titles; a ready one if there are several."""
        own = (task for task in self.tasks if task.lane == lane)
        return min(own, key=lambda task: task.status != "ready", default=None)

    def why_frozen(self) -> str | None:
        reason = f": {self.freeze_reason}" if self.freeze_reason else ""
        return f"{TASKS_FILE} sets the freeze flag{reason}" if self.freeze else None


def parse_tasks(content: str | bytes, name: str = TASKS_FILE) -> Tasks:
    try:
        tasks = parse_rules(content, name, Tasks)
    except QuestwalkError as error:
        valid = f"; valid: {', '.join(get_args(TaskStatus))}" if error.cause.endswith(".status`") else ""
        raise QuestwalkError(error.cause + valid, name, error.line) from error
    for problem, steps in _problems(tasks):
        raise QuestwalkError(problem, name, line_of(content, *steps))
    return tasks


def tasks_content(root: Path, ref: str | None = None) -> bytes | None:
    """TASKS.yaml as committed at a ref, else as it lies at the repository's top or in `root`; None if there is none."""
    if ref is not None:
        return file_at(root, ref, TASKS_FILE)
    top = next((folder for folder in (root, *root.absolute().parents) if (folder / ".git").exists()), root)
    paths = (folder / TASKS_FILE for folder in (top, root))
    return next((read_bytes(path) for path in paths if path.exists() or path.is_symlink()), None)


def load_tasks(root: Path, ref: str | None = None) -> Tasks:
    name = f"{ref}:{TASKS_FILE}" if ref else TASKS_FILE
    content = tasks_content(root, ref)
    if content is None:
        raise QuestwalkError("no such file, so there are no tasks to go by", name)
    return parse_tasks(content, name)


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Tasks)}


def _problems(tasks: Tasks) -> Iterable[tuple[str, tuple[str | int, ...]]]:
    """What the types cannot say, each with the way to its value."""
    lists: dict[tuple[str | int, ...], list[str]] = {("protected_paths",): tasks.protected_paths}
    seen = set()
    for index, task in enumerate(tasks.tasks):
        if task.id in seen:
            yield f"the task id {task.id} is repeated", ("tasks", index, "id")
        seen.add(task.id)
        lists["tasks", index, "allowed_paths"] = task.allowed_paths
        lists["tasks", index, "forbidden_paths"] = task.forbidden_paths
    for steps, globs in lists.items():
        for index, problem in enumerate(map(patterns.why_invalid, globs)):
            if problem:
                yield problem, (*steps, index)

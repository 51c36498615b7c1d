"""`questwalk tasks`"""

import argparse

from pytest_questwalk.actions import set_output
from pytest_questwalk.control.tasks import load_tasks, schema
from pytest_questwalk.files import to_json
from pytest_questwalk.guard.output import report
lazy from pytest_questwalk.fleet.scaffold import starter_tasks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=["next", "schema", "starter"], default="next", help="default: next")
    parser.add_argument("--base", metavar="REF", help="read TASKS.yaml at REF (default: the work tree)")
    parser.add_argument(
        "--taken", action="append", default=[], metavar="TEXT", help="open pull requests' titles; skip their tasks"
    )
    parser.add_argument("--json", action="store_true", help="print the whole task as JSON")


def run(args: argparse.Namespace) -> int:
    if args.what == "schema":
        print(to_json(schema()), end="")
        return 0
    if args.what == "starter":
        print(starter_tasks(args.curriculum), end="")
        return 0
    tasks = load_tasks(args.curriculum, args.base)
    task = next(iter(tasks.ready(args.taken)), None)
    set_output("task", task.id if task else "")
    summary = f"{task.id} {task.title}" if task else tasks.why_frozen() or "no task is ready"
    report("tasks", [], summary, {"task": task, "frozen": tasks.freeze} if args.json else None)
    return 0 if task else 1

import argparse
import sys
from pathlib import Path

from pytest_questwalk import site
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name, to_json
from pytest_questwalk.page.steps import Plan, PlannedCommand, PlannedStep
from pytest_questwalk.sandbox.terminal_text import visible


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a page, or a folder of pages")
    parser.add_argument("--json", action="store_true", help="print the steps as JSON; a list, unless PATH is one page")


def run(args: argparse.Namespace) -> int:
    paths = [
        path if path.exists() or not (args.curriculum / path).exists() else args.curriculum / path
        for path in args.paths
    ]
    pages: list[Path] = []
    for path in paths:
        found = site.find_pages(path) if path.is_dir() else site.Found([path], [])
        pages += site.order(found.pages) if len(found.pages) > 1 else found.pages
        for left in found.left_out:
            print(visible(f"not read: {left.path} ({left.reason})"), file=sys.stderr)
    if not pages:
        raise QuestwalkError("there is no page in this folder", paths[0])
    plans, status = {}, 0
    for page in pages:
        try:
            plans[page] = site.load_plan(page, args.curriculum)
        except QuestwalkError as error:
            if pages == paths[:1]:
                raise
            print(visible(str(error)), file=sys.stderr)
            status = 2
    if args.json:
        records = [_record(page, plan) for page, plan in plans.items()]
        print(to_json(records[0] if pages == paths[:1] else records), end="")
    else:
        print("\n\n".join(_text(page, plan) for page, plan in plans.items()))
    return status


def _record(page: Path, plan: Plan) -> dict[str, object]:
    keys = ("lines", "action", "rule", "reason", "language", "heading", "path")
    steps = [{key: getattr(step, key) for key in keys} for step in plan.steps]
    return {"page": page_name(page, Path()), "title": plan.title, "steps": steps}


def _text(page: Path, plan: Plan) -> str:
    lines = [f"{page_name(page, Path())}: {plan.title}"]
    for step in plan.steps:
        lines += [_step_line(step), *map(_command_line, step.commands if step.action == "run" else [])]
    return "\n".join(map(visible, lines if plan.steps else [*lines, "The page has no code block."]))


def _step_line(step: PlannedStep) -> str:
    target = f" {step.path}" if step.action == "save" else ""
    notes = [step.reason]
    if step.origin and step.origin.file:
        notes.append(f"from {step.origin.file}")
    if step.promise and step.action == "run" and step.promise.strength != "sample":
        notes.append(f"output compared with line {step.promise.line}")
    if step.may_fail:
        notes.append("a failure is announced")
    return f"{'{}-{}'.format(*step.lines):>9}  {step.action + target:<5}  {'; '.join(notes)} [{step.rule}]"


def _command_line(command: PlannedCommand) -> str:
    first, more, _ = command.text.strip().partition("\n")
    left = command.skip or command.stuck
    sign = "-" if left else "$" if command.shell else ">"
    return f"{'':18}{sign} {first}{' …' * bool(more)}" + (f"  ({left})" if left else "")

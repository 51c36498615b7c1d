"""`questwalk fix`: exit 1 if a failed step is left, 2 if a page cannot be walked or saved."""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Step
from pytest_questwalk.files import to_json
from pytest_questwalk.markup import counted, log_line
from pytest_questwalk.repair.fix import Edit, Repairs, repair_pages
from pytest_questwalk.repair.saving import deliver, joined
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.runner.options import add_options
from pytest_questwalk.runner.pages import pages_in
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import merge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("pages", nargs="*", type=Path, metavar="PAGE", help="pages or folders (default: the setting `pages`)")
    option("--write", action="store_true", help="apply the repairs")
    option("--accept-output", action="store_true", help="also replace the output that a page shows with the real one")
    option("--json", action="store_true", help="print each repair with its step before and after")
    add_options(parser.add_argument_group("as for a walk").add_argument)


def run(args: argparse.Namespace) -> int:
    setup = merge(args.curriculum, args)
    paths = pages_in(setup, [path if path.exists() else setup.root / path for path in args.pages]).pages
    if not paths:
        raise QuestwalkError("no page to repair: name a page or a folder")
    results: list[Repairs] = []
    errors: list[str] = []

    @contextlib.contextmanager
    def noting_errors() -> Iterator[None]:
        try:
            yield
        except QuestwalkError as error:
            errors.append(str(error))
            _say(f"questwalk fix: {error}")

    def save(path: Path, edit: Edit) -> None:
        patch = deliver(path, edit, write=args.write)
        sys.stdout.buffer.write(b"" if args.json else patch)
        sys.stdout.flush()

    with Runner(setup, paths) as runner:
        runner.walker.backend()  # a sandbox that cannot start is one error, not one for each page
        repaired = repair_pages(runner, "accept" if args.accept_output else "offer")
        for path, repairs in list(repaired) if args.write else repaired:  # a walk may read another of the pages
            with noting_errors():
                if repairs.quest.error:
                    raise QuestwalkError(repairs.quest.error)
                save(path, Edit(repairs.page, repairs.original, repairs.text))
                results.append(repairs)
                _show(repairs)
    for file in dict.fromkeys(edit.file for each in results for edit in each.included):
        with noting_errors():
            save(setup.root / file, joined(file, results))
    if args.json:
        keys = ("page", "verdict_before", "kept", "left")
        pages = [{key: getattr(each, key) for key in keys} | {"verdict": each.quest.verdict} for each in results]
        print(to_json({"pages": pages, "errors": errors, "written": args.write}), end="")
    if results:
        _say(_totals(results, written=args.write))
    return 2 if errors else int(any(each.left for each in results))


def _show(repairs: Repairs) -> None:
    def place(step: Step) -> str:
        return f"{step.file}:{step.file_line}" if step.file else f"{repairs.page}:{line_of(step)}"

    for kept in repairs.kept:
        _say(f"{place(kept.before)}: {'accepted' if kept.by == 'output' else 'proved'}: {kept.why}")
    for left in repairs.left:
        _say(f"{place(left.step)}: left: {left.step.reason}; {left.why}")
        for line in left.offer.splitlines()[2:]:
            _say(f"    {line}")


def _totals(results: list[Repairs], *, written: bool) -> str:
    kept, left = sum(len(each.kept) for each in results), sum(len(each.left) for each in results)
    totals = f"{counted(kept + left, 'failed step')} in {counted(len(results), 'page')}"
    done = "repaired" if written or not kept else "can be repaired with --write"
    return f"{totals}: {kept} {done}, {left} left" if kept + left else totals


def _say(line: str) -> None:
    print(log_line(line), file=sys.stderr)

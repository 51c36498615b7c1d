"""`questwalk fix`: exit 1 if a failed step is left, 2 if a page cannot be walked or saved."""

import argparse
import sys
from pathlib import Path
from typing import get_args

from msgspec import structs
from pathspec import GitIgnoreSpec

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, page_name, read_bytes, to_json, write_atomic
from pytest_questwalk.markup import counted, log_line
from pytest_questwalk.prose.rewrite import as_saved, unified_diff
from pytest_questwalk.prose.text import prose_files
from pytest_questwalk.repair.fix import Repairs, repair_pages
from pytest_questwalk.sandbox.hosts import HostRules
from pytest_questwalk.settings import SandboxChoice, load_settings
from pytest_questwalk.walk.quest import Walker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("pages", nargs="+", type=Path, metavar="PAGE", help="pages or folders")
    option("--write", action="store_true", help="apply the repairs")
    option("--json", action="store_true", help="print each repair with its step before and after")
    option("--sandbox", choices=get_args(SandboxChoice), help="default: the setting, else auto")
    option("--walk-files", type=Path, metavar="DIR", help="the learner's home starts as a copy of DIR")
    option("--walk-allow-host", action="append", default=[], metavar="HOST", help="let steps reach this host")


def run(args: argparse.Namespace) -> int:
    walker = _walker(args)
    paths = _pages(walker, args.pages)
    results, errors = [], []
    for path, repairs in zip(paths, repair_pages(walker, paths), strict=True):
        try:
            _deliver(path, repairs, args)
            results.append(repairs)
        except QuestwalkError as error:
            errors.append(str(error))
            print(log_line(f"questwalk fix: {error}"), file=sys.stderr)
    if args.json:
        keys = ("page", "verdict_before", "kept", "left")
        pages = [{key: getattr(each, key) for key in keys} | {"verdict": each.quest.verdict} for each in results]
        print(to_json({"pages": pages, "errors": errors, "written": args.write}), end="")
    kept, left = sum(len(each.kept) for each in results), sum(len(each.left) for each in results)
    done = "repaired" if args.write or not kept else "can be repaired with --write"
    totals = f"{counted(kept + left, 'failed step')} in {counted(len(results), 'page')}"
    if results:
        print(f"{totals}: {kept} {done}, {left} left" if kept + left else totals, file=sys.stderr)
    return 2 if errors else int(left > 0)


def _walker(args: argparse.Namespace) -> Walker:
    settings = load_settings(args.curriculum)
    hosts = (*settings.allow_hosts, *args.walk_allow_host)
    HostRules(hosts)  # a mistyped host is refused before any page is walked
    if args.walk_files and not args.walk_files.is_dir():
        raise QuestwalkError("no such folder, given to --walk-files", args.walk_files)
    settings = structs.replace(settings, sandbox=args.sandbox or settings.sandbox, allow_hosts=hosts)
    walker = Walker(args.curriculum, settings, args.walk_files and args.walk_files.resolve())
    walker.backend()  # said once, not for each page
    return walker


def _pages(walker: Walker, given: list[Path]) -> list[Path]:
    """As in a walk, the setting `exclude` applies to what a folder holds, and not to a page that is named."""
    root, excluded = walker.root, GitIgnoreSpec.from_lines(walker.settings.exclude)
    named = prose_files(root, [path for path in given if not (path.is_dir() or (root / path).is_dir())])
    paths = [
        path for path in prose_files(root, given) if path in named or not excluded.match_file(page_name(path, root))
    ]
    if not paths:
        raise QuestwalkError("no Markdown page to repair")
    return paths


def _deliver(path: Path, repairs: Repairs, args: argparse.Namespace) -> None:
    if repairs.quest.error:
        raise QuestwalkError(repairs.quest.error)
    if repairs.kept:
        saved = read_bytes(path)
        if decode(saved, path) != repairs.original:
            raise QuestwalkError("the page was changed while it was being repaired; nothing is written", path)
        repaired = as_saved(saved, repairs.text)
        if args.write:
            write_atomic(path, repaired)
        if not args.json:
            sys.stdout.buffer.write(unified_diff(repairs.page, saved, repaired))
            sys.stdout.flush()
    notes = [(each.before, f"proved: {each.why}") for each in repairs.kept]
    notes += [(each.step, f"left: {each.step.reason}; {each.why}") for each in repairs.left]
    for step, note in notes:
        print(log_line(f"{repairs.page}:{step.line}: {note}"), file=sys.stderr)

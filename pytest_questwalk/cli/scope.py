"""`questwalk scope`"""

import argparse
import sys

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.guard.changes import Change, changes_between
from pytest_questwalk.guard.classes import Classes, guard_settings
from pytest_questwalk.guard.output import report, violation_notes
from pytest_questwalk.guard.scope import check_scope
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="judge these names (default: one per line on stdin)")
    parser.add_argument("--base", metavar="REF", help="judge the diff from REF to HEAD, by the settings at REF")
    parser.add_argument("--content-only", action="store_true", help="every path must be content")
    parser.add_argument(
        "--allow-globs", nargs="+", action="extend", metavar="GLOB", help="every path must match one of these"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    changes = _changes(args)
    settings = guard_settings(args.curriculum, args.base)
    if not args.content_only and not args.allow_globs:
        classes = Classes(settings)
        seen = list(dict.fromkeys(classes.of(change.path) for change in changes))
        if args.json:
            report("scope", [], "", {"classes": seen})
        else:
            sys.stdout.writelines(f"{kind}\n" for kind in seen)
        return 0
    violations = check_scope(changes, settings, content_only=args.content_only, allow=args.allow_globs)
    result = {"ok": not violations, "changed": len(changes), "violations": violations}
    summary = f"{counted(len(changes), 'changed path')}, {counted(len(violations), 'violation')}"
    report("scope", violation_notes(violations), summary, result if args.json else None)
    return 1 if violations else 0


def _changes(args: argparse.Namespace) -> list[Change]:
    if args.base is not None:
        if args.paths:
            raise QuestwalkError("give either --base or paths, not both")
        return changes_between(args.curriculum, args.base)
    if not args.paths and sys.stdin.isatty():
        raise QuestwalkError("give --base REF, or paths as arguments or on standard input")
    names = args.paths or sys.stdin.buffer.read().decode("utf-8-sig", "backslashreplace").split("\n")
    return [Change(name.removeprefix("./")) for line in names if (name := line.removesuffix("\r"))]

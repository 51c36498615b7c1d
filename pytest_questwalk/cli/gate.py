"""`questwalk gate`"""

import argparse
import os

from pytest_questwalk.actions import set_output
from pytest_questwalk.control.switches import why_closed
from pytest_questwalk.control.tasks import tasks_content
from pytest_questwalk.guard.output import Note, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("switches", nargs="*", metavar="VARIABLE", help="each must be exactly `true`")
    parser.add_argument("--base", metavar="REF", help="read the freeze flag at REF (default: the work tree)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    reason = why_closed(args.switches, os.environ, lambda: tasks_content(args.curriculum, args.base))
    set_output("open", "false" if reason else "true")
    notes = [Note(reason, level="notice")] if reason else []
    report("gate", notes, "closed" if reason else "open", {"open": not reason, "reason": reason} if args.json else None)
    return 1 if reason else 0

"""`questwalk policy`"""

import argparse

from pytest_questwalk.control.policy import check_branch
from pytest_questwalk.guard.output import report, violation_notes
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", required=True, metavar="TEXT", help="the pull request's title, which names its task")
    parser.add_argument("--base", required=True, metavar="REF", help="the branch to merge into; its rules apply")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    result = check_branch(args.curriculum, args.title, args.base)
    outcome = "within policy" if result.ok else counted(len(result.violations), "violation")
    summary = f"{result.task}: {outcome}" if result.task else outcome
    report("policy", violation_notes(result.violations), summary, result if args.json else None)
    return 0 if result.ok else 1

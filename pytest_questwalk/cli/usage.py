"""`questwalk usage`: report the records that no earlier report took. It never fails a job."""

import argparse
import sys

from pytest_questwalk import actions
from pytest_questwalk.ai.config import repository
from pytest_questwalk.ai.usage_report import summary, take_report
from pytest_questwalk.errors import QuestwalkError
lazy from pytest_questwalk.fleet.usage import comment_outside_lane


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pr", type=int, metavar="N", help="the pull request (default: the event's, or pr-result.txt)")


def run(args: argparse.Namespace) -> int:
    try:
        if report := take_report(repository(args.curriculum), args.pr):
            actions.set_output("file", str(report.file))
            actions.set_output("name", report.artifact)
            actions.add_summary(summary(report.records))
            print(f"{summary(report.records)}\n\nThe records are now in {report.file}")
            if report.pr:
                comment_outside_lane(repository(args.curriculum), report.pr, report.records)
        else:
            print("questwalk usage: no calls since the last report", file=sys.stderr)
    except (QuestwalkError, OSError) as error:
        print(f"questwalk usage: {error}", file=sys.stderr)
    return 0

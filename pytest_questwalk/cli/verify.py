import argparse
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence import store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORTS", help="a reports folder, or one run's")


def run(args: argparse.Namespace) -> int:
    broken = False
    for reports in args.reports:
        folders = store.run_folders(reports)
        for folder in store.killed_runs(reports):
            print(f"{folder}: killed before it was sealed, so it counts for nothing")
        if not folders:
            raise QuestwalkError("no run here: walk some pages first", reports)
        for folder in folders:
            problems = store.verify(folder)
            print("\n".join(map(str, problems)) or f"{folder}: every seal holds")
            broken |= bool(problems)
    return int(broken)

"""`questwalk network`: rebuild network.yml or check it for drift, and report cycles and dangling links."""

import argparse

from pytest_questwalk.curriculum import network
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.files import page_name
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if the file has drifted")
    parser.add_argument(
        "--strict", action="store_true", help="also exit 1 on a cycle, a dangling link or a stray quest"
    )


def run(args: argparse.Namespace) -> int:
    curriculum = Curriculum(args.curriculum)
    name = page_name(network.network_file(curriculum), curriculum.root)
    drift = network.drift(curriculum) if args.check else ""
    rebuilt = not args.check and network.rebuild(curriculum)
    warnings = network.warnings(curriculum)
    print(drift, end="")
    for warning in warnings:
        print(f"warning: {warning}")
    state = "has drifted; `questwalk network` rebuilds it" if drift else "rebuilt" if rebuilt else "is up to date"
    print(f"{name} {state} ({counted(len(curriculum.quests), 'quest')}, {counted(len(warnings), 'warning')})")
    return 1 if drift or (args.strict and warnings) else 0

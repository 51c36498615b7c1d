"""`questwalk migrate`: show what would change; with `--write`, change it."""

import argparse

from pytest_questwalk.files import page_name
from pytest_questwalk.fleet.install_source import FROM_VARIABLE, SET_VARIABLE, installed_source, pip_url
from pytest_questwalk.fleet.migration.changes import apply
from pytest_questwalk.fleet.migration.leftovers import leftovers
from pytest_questwalk.fleet.migration.plan import plan_migration
from pytest_questwalk.markup import counted, log_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--write", action="store_true", help="make the changes (default: only show them)")
    parser.add_argument(
        "--source",
        metavar="GIT_URL",
        help="where workflows install pytest-questwalk from, with @COMMIT (default: where this copy came from)",
    )


def run(args: argparse.Namespace) -> int:
    root, source = args.curriculum, pip_url(args.source) if args.source else installed_source()
    changes = plan_migration(root, source)
    lines = [(change.action, change.path, change.why) for change in changes]
    for kind, subject, why in (*lines, *leftovers(root, changes)):
        print(*map(log_line, f"{kind:9}{subject}{why and ': '}{why}".split("\n")), sep="\n")
    for copy in apply(root, changes) if args.write else ():
        print(log_line(f"{'kept':9}{page_name(copy, root)}"))
    if source == FROM_VARIABLE:
        print(f"\nThis copy came from no git URL, so the workflows idle until you run:\n  {SET_VARIABLE}")
    if not changes:
        print("\nThere is nothing to change.")
    elif args.write:
        print(f"\n{counted(len(changes), 'file')} changed. Next: read the diff, commit it, and run `questwalk doctor`.")
    else:
        print(f"\n{counted(len(changes), 'file')} would change. Next: run it again with --write.")
    return 0

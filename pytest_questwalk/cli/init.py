"""`questwalk init`: write the fleet's files into a repository, and overwrite nothing."""

import argparse

from pytest_questwalk.files import write_atomic
from pytest_questwalk.fleet.install_source import FROM_VARIABLE, SET_VARIABLE, installed_source, pip_url
from pytest_questwalk.fleet.scaffold import fleet_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        metavar="GIT_URL",
        help="where workflows install pytest-questwalk from, with @COMMIT (default: where this copy came from)",
    )
    parser.add_argument("--dry-run", action="store_true", help="list the files, and write none")


def run(args: argparse.Namespace) -> int:
    source = pip_url(args.source) if args.source else installed_source()
    files = fleet_files(args.curriculum, source)
    for name, content in sorted(files.items()):
        path = args.curriculum / name
        if path.exists() or path.is_symlink():
            print(f"kept   {name}")
        elif args.dry_run:
            print(f"would write {name}")
        else:
            write_atomic(path, content)
            print(f"wrote  {name}")
    if source == FROM_VARIABLE:
        print(f"\nThis copy came from no git URL, so tell the workflows where to install it from:\n  {SET_VARIABLE}")
    else:
        print(f"\nThe workflows install {source}.")
    print(f"Next: {'run it without --dry-run' if args.dry_run else 'commit these files, and run `questwalk doctor`'}.")
    return 0

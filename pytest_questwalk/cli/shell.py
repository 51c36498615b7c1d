import argparse
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.runner.options import MACHINE, add_options
from pytest_questwalk.runner.setup import merge
from pytest_questwalk.walk.hands_on import open_terminal
from pytest_questwalk.walk.quest import Walker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="PAGE:LINE")
    parser.add_argument("--after", type=Path, action="append", default=[], metavar="PAGE", help="play this page first")
    add_options(parser.add_argument, MACHINE)
    parser.add_argument("--files", dest="walk_files", metavar="DIR", help="the same as --walk-files")
    parser.add_argument(
        "--allow-host", dest="walk_allow_host", action="append", metavar="HOST", help="the same as --walk-allow-host"
    )


def run(args: argparse.Namespace) -> int:
    page, _, line = args.place.rpartition(":")
    if not line.isdecimal():
        raise QuestwalkError(f"give the place as PAGE:LINE, such as {page or line}:12")
    setup = merge(args.curriculum, args)
    path = next((path for path in (Path(page), setup.root / page) if path.exists()), Path(page))
    open_terminal(Walker(setup.root, setup.settings, setup.files), path, int(line), args.after)
    return 0

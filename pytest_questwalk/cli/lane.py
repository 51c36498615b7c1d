"""`questwalk lane NAME [INPUT=VALUE…] [--dry-run]`."""

import argparse

from pytest_questwalk.fleet.lane import all_lanes, find_lane
lazy from pytest_questwalk.fleet.runner import run_lane


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="the lane; with none, list them all")
    parser.add_argument("inputs", nargs="*", type=_input, metavar="INPUT=VALUE", help="as in a dispatch, such as pr=7")
    parser.add_argument(
        "--dry-run", action="store_true", help="show what it would do; change nothing on GitHub, call no model"
    )


def run(args: argparse.Namespace) -> int:
    if args.name:
        return run_lane(find_lane(args.name), args.curriculum, dict(args.inputs), args.dry_run)
    for lane in all_lanes():
        print(f"{lane.name}: {lane.summary}\n    switch: {' or '.join(lane.gate) or 'always on'}")
        for name, description in lane.inputs.items():
            print(f"    {name}=  {description}")
    return 0


def _input(word: str) -> tuple[str, str]:
    name, equals, value = word.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write {word!r} as INPUT=VALUE")
    return name, value

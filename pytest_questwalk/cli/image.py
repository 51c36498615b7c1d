import argparse
from functools import partial

from pytest_questwalk.settings import load_settings
lazy from pytest_questwalk.sandbox import build
lazy from pytest_questwalk.sandbox.engine import connect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sandbox", choices=("docker", "bwrap"), help="default: docker, unless the settings say bwrap")
    parser.add_argument(
        "--bootstrap", action="store_true", help="use mmdebstrap and micromamba, where no image registry answers"
    )


def run(args: argparse.Namespace) -> int:
    settings, log = load_settings(args.curriculum), partial(print, end="", flush=True)
    if (args.sandbox or settings.sandbox) != "bwrap":
        build.build_for_docker(connect(), settings.image, log, bootstrap=args.bootstrap)
        print(f"Built the image {settings.image}.")
    elif build.build_for_bubblewrap(settings.image, log, bootstrap=args.bootstrap):
        print(f"Built the image {settings.image}. From now on bubblewrap runs on it.")
    else:
        print(f"The cache's image {settings.image} is up to date.")
    return 0

import argparse

from pytest_questwalk.settings import load_settings
lazy from pytest_questwalk.sandbox import build


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bootstrap", action="store_true", help="use mmdebstrap, where no image registry answers")


def run(args: argparse.Namespace) -> int:
    tag = load_settings(args.curriculum).image
    if args.bootstrap:
        build.build_by_bootstrap(tag)
    else:
        for text in build.build_from_registry(tag):
            print(text, end="", flush=True)
    print(f"Built the image {tag}.")
    return 0

import argparse
import re
import textwrap

from pytest_questwalk.verdict.catalogue import entries, entry_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id; without one, all are listed")


def run(args: argparse.Namespace) -> int:
    if not args.rule:
        known = entries()
        width = max(map(len, known))
        for name, entry in known.items():
            print(f"{name:{width}}  {entry.description.partition('\n')[0]}")
        return 0
    entry = entry_of(args.rule)
    print(f"{args.rule}\n\n{entry.description}\n")
    if entry.example:
        print(f"Example:\n\n{textwrap.indent(re.sub(r'\n{3,}', '\n\n(much later)\n\n', entry.example), '    ')}")
    print(f'To let it fail no step: ignore-rules = ["{args.rule}"] in the settings.')
    return 0

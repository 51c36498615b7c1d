import argparse
import re
import textwrap

from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.verdict.catalogue import entries


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id; without one, all are listed")


def run(args: argparse.Namespace) -> int:
    known = entries()
    if not args.rule:
        width = max(map(len, known))
        for name, entry in known.items():
            print(f"{name:{width}}  {entry.description.partition('\n')[0]}")
        return 0
    if args.rule not in known:
        raise QuestwalkError(unknown_name("rule", args.rule, known))
    entry = known[args.rule]
    print(f"{args.rule}\n\n{entry.description}\n")
    if entry.example:
        print(f"Example:\n\n{textwrap.indent(re.sub(r'\n{3,}', '\n\n(much later)\n\n', entry.example), '    ')}")
    print(f'To let it fail no step: ignore-rules = ["{args.rule}"] in the settings.')
    return 0

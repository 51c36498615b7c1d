"""`questwalk unwrap`"""

import argparse
import sys
from pathlib import Path

from pytest_questwalk.files import page_name
from pytest_questwalk.guard.output import Note, report
from pytest_questwalk.markup import counted
from pytest_questwalk.prose.rewrite import unified_diff
from pytest_questwalk.prose.text import prose_files
from pytest_questwalk.prose.unwrap import unwrap_files, wrapped_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: everything)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="list the wrapped files; exit 1 if any (the default)")
    mode.add_argument("--diff", action="store_true", help="print the change as a patch; exit 1 if any")
    mode.add_argument("--write", action="store_true", help="rewrite the files")
    parser.add_argument("--exclude", action="append", default=[], metavar="REGEX", help="skip paths that match")
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(args: argparse.Namespace) -> int:
    root = args.curriculum
    paths = prose_files(root, args.paths or [root])
    if args.write:
        names = [page_name(path, root) for path in unwrap_files(root, paths, args.exclude)]
        notes = [Note("unwrapped", name, level="notice") for name in names]
        summary = f"{counted(len(names), 'file')} unwrapped"
    else:
        found = wrapped_files(root, paths, args.exclude)
        names = [page_name(file.path, root) for file in found]
        if args.diff and not args.json:
            for name, file in zip(names, found, strict=True):
                sys.stdout.buffer.write(unified_diff(name, file.before, file.after))
            return 1 if found else 0
        notes = [Note("a paragraph runs over several lines", name) for name in names]
        summary = f"{counted(len(names), 'file')} to unwrap" + ("; run `questwalk unwrap --write`" if names else "")
    report("unwrap", notes, summary, {"files": names, "written": args.write} if args.json else None)
    return 1 if names and not args.write else 0

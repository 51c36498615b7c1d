"""`questwalk overseer`"""

import argparse

from pytest_questwalk.control.overseer import oversee
from pytest_questwalk.control.plan_file import PLAN_FILE
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, read_bytes, write_atomic
from pytest_questwalk.guard.changes import repository_top
from pytest_questwalk.guard.output import Note, report
from pytest_questwalk.prose.rewrite import as_saved


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if PLAN.md is out of date")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    path = repository_top(args.curriculum) / PLAN_FILE
    if path.is_symlink():
        raise QuestwalkError("a symbolic link; the overseer writes to no other file", PLAN_FILE)
    saved = read_bytes(path) if path.exists() else b""
    oversight = oversee(path.parent, decode(saved, PLAN_FILE))
    state, changed = oversight.state, oversight.plan is not None
    if oversight.plan is not None and not args.check:
        write_atomic(path, as_saved(saved, oversight.plan))
    outcome = "is up to date" if not changed else "is out of date" if args.check else "was rewritten"
    notes = [Note(str(deviation), level="warning") for deviation in state.deviations]
    result = {"status": state.status, "commit": state.commit, "changed": changed, "deviations": state.deviations}
    report("overseer", notes, f"{state.status}; {PLAN_FILE} {outcome}", result if args.json else None)
    return 1 if changed and args.check else 0

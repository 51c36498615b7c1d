"""`questwalk drift`"""

import argparse
import os
import sys

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name
from pytest_questwalk.guard.drift import DEFAULT_SNAPSHOT, DRIFTED, SNAPSHOT_START, read_snapshot, take_snapshot, verify
from pytest_questwalk.guard.output import Note, report
from pytest_questwalk.markup import counted
from pytest_questwalk.outputs import write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", metavar="snapshot|verify", help=f"verify exits {DRIFTED} on drift")
    parser.add_argument("targets", nargs="*", metavar="FILE", help="for snapshot: files, folders or quoted patterns")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.epilog = f"The snapshot lies at $DRIFT_SNAPSHOT, by default {DEFAULT_SNAPSHOT}."


def run(args: argparse.Namespace) -> int:
    try:
        return _run(args)
    except QuestwalkError as error:
        print(f"questwalk drift: {error}", file=sys.stderr)
        return 1  # as in IT-Journey's guard, whose callers test for it


def _run(args: argparse.Namespace) -> int:
    root = args.curriculum
    path = root / (os.environ.get("DRIFT_SNAPSHOT") or DEFAULT_SNAPSHOT)
    if args.action == "snapshot":
        snapshot = take_snapshot(root, args.targets, path)
        write_output(path, snapshot.encode(), SNAPSHOT_START)
        result = {"snapshot": page_name(path, root), "files": _printable(list(snapshot.hashes))}
        summary = f"{counted(len(snapshot.hashes), 'file')} recorded in {result['snapshot']}"
        report("drift", [], summary, result if args.json else None)
        return 0
    if args.action != "verify" or args.targets:
        raise QuestwalkError("use `questwalk drift snapshot FILE...` or `questwalk drift verify`")
    drift = verify(root, read_snapshot(path), path)
    names = {kind: _printable(getattr(drift, kind)) for kind in ("changed", "removed", "added")}
    notes = [Note(f"{kind} since the snapshot", name) for kind in names for name in names[kind]]
    summary = "drift: stop, or plan again" if drift else "no drift"
    report("drift", notes, summary, {"ok": not drift, **names} if args.json else None)
    return DRIFTED if drift else 0


def _printable(names: list[str]) -> list[str]:
    return [os.fsencode(name).decode(errors="backslashreplace") for name in names]

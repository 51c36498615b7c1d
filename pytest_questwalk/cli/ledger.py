"""`questwalk ledger`: keep .quests/ledger.json and its dashboard."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from pytest_questwalk.evidence.store import open_run
from pytest_questwalk.files import to_json
from pytest_questwalk.ledger import changes, dashboard, ranking, store
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.status import page_line, slice_line
from pytest_questwalk.ledger.waivers import WAIVERS
from pytest_questwalk.ledger.waiving import Request
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(function: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(function.__name__.removeprefix("_"), help=summary, description=summary)
        added.set_defaults(action=function)
        return added

    update = action(_update, "record sealed runs; a repeated one changes nothing")
    update.add_argument("reports", nargs="+", type=Path, metavar="REPORTS", help="a run, or a folder for its newest")
    status = action(_status, "show where each slice stands today, or each page of one slice")
    status.add_argument("slice", nargs="?", metavar="CHARACTER:LEVEL")
    board = action(_dashboard, "write DASHBOARD.md as of today")
    board.add_argument("--print", action="store_true", help="print it instead")
    select = action(_select, "name the slice that most needs a walk; nothing if none does")
    select.add_argument("--per-character", action="store_true", help="one for each character")
    select.add_argument("--json", action="store_true", help="print a JSON list")
    merge = action(_merge, "join other ledgers into this one")
    merge.add_argument("ledgers", nargs="+", type=Path, metavar="LEDGER")
    merge.add_argument("--out", type=Path, metavar="FILE", help="join only the given ledgers, into this file")
    reset = action(_reset, "clear the circuit breaker; coverage stays")
    reset.add_argument("slices", nargs="+", metavar="CHARACTER:LEVEL", help="or `all`")
    fix = action(_fix, "note an attempt to repair a slice; it is judged by the next walk")
    fix.add_argument("slice", metavar="CHARACTER:LEVEL")
    fix.add_argument("--id", required=True, help="names the attempt, so that it counts once")
    fix.add_argument("--pr", type=int, metavar="NUMBER", help="its merged pull request")
    waive = action(_waive, "accept steps that cannot be walked, on one quest or across a slice")
    waive.add_argument("target", metavar="QUEST|CHARACTER:LEVEL", help="a slug, permalink or path; or a slice")
    waive.add_argument("--cause", action="append", help="only this, as `root` or 'tool: docker'; may be repeated")
    waive.add_argument("--line", type=int, action="append", help="only the step that starts here; may be repeated")
    waive.add_argument("--by", required=True, metavar="NAME", help="who answers for it")
    waive.add_argument("--reason", required=True, metavar="TEXT")


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _update(args: argparse.Namespace) -> None:
    runs = [open_run(reports) for reports in args.reports]
    book, touched = changes.update(args.curriculum, runs)
    for slice_id in touched:
        print(slice_line(book, slice_id))
    print(f"{store.LEDGER} holds {', '.join(sealed.run.id for sealed in runs)}")


def _status(args: argparse.Namespace) -> None:
    book = open_book(args.curriculum)
    if not args.slice:
        print("\n".join(slice_line(book, slice_id) for slice_id in book.slice_ids()))
        return
    slice_id = book.slice_named(args.slice)
    print("\n".join([slice_line(book, slice_id), *map(page_line, book.standings(slice_id))]))


def _dashboard(args: argparse.Namespace) -> None:
    if args.print:
        print(dashboard.render(open_book(args.curriculum)), end="")
    else:
        print(f"{store.DASHBOARD}: {dashboard.headline(changes.write_dashboard(args.curriculum)).replace('**', '')}")


def _select(args: argparse.Namespace) -> None:
    book = open_book(args.curriculum)
    chosen = ranking.per_character(book) if args.per_character else ranking.ranked(book)[:1]
    if args.json:
        print(to_json(chosen), end="")
    elif chosen:
        print("\n".join(chosen))
    else:
        print("no slice needs a walk: each is stuck, or has nothing that is due or failing", file=sys.stderr)


def _merge(args: argparse.Namespace) -> None:
    ledgers = [store.read_ledger(path) for path in args.ledgers]
    if args.out:
        book = changes.merge_to_file(args.curriculum, ledgers, args.out)
    else:
        book = changes.merge(args.curriculum, ledgers)
    print(f"{args.out or store.LEDGER}: {dashboard.headline(book).replace('**', '')}")


def _reset(args: argparse.Namespace) -> None:
    cleared = changes.reset(args.curriculum, args.slices)
    print(f"reset {', '.join(cleared)}" if cleared else "nothing to reset: no fix round is counted there")


def _fix(args: argparse.Namespace) -> None:
    book = changes.record_fix(args.curriculum, args.slice, args.id, merged_pr=args.pr)
    print(slice_line(book, book.slice_named(args.slice)))


def _waive(args: argparse.Namespace) -> None:
    request = Request(by=args.by, reason=args.reason, lines=args.line or (), causes=args.cause or ())
    for waiver in changes.waive(args.curriculum, args.target, request):
        what = counted(len(waiver.steps), "step") if waiver.steps else "the walk"
        print(f"{WAIVERS}: waived {what} of {waiver.page}")

"""`questwalk content`: the parts of the content lanes that need no model. They only ever read GitHub."""

import argparse
import sys
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime
from pathlib import Path

from pytest_questwalk.actions import set_output
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name, read_page, to_json, write_atomic
from pytest_questwalk.markup import GAP, counted, log_line
lazy from pytest_questwalk.fleet.content import checkout, saving, triage_config, triage_report, worklist
lazy from pytest_questwalk.fleet.content.campaign import campaign_problems
lazy from pytest_questwalk.fleet.content.cms_index import Indexer
lazy from pytest_questwalk.fleet.content.idea import judge_idea, published_quests
lazy from pytest_questwalk.fleet.content.idea_report import scorecard
lazy from pytest_questwalk.fleet.content.proposal import parse_proposal
lazy from pytest_questwalk.prose.rewrite import unified_diff


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(metavar="PART", required=True)

    def add(name: str, action: Callable[[argparse.Namespace], int], summary: str) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(action=action)
        return subparser

    worklist = add("worklist", _worklist, "rank the pages that need work, and write the index under .cms/")
    worklist.add_argument("--date", type=date.fromisoformat, help="judge freshness as of this day (default: today)")
    worklist.add_argument("--reports", type=Path, metavar="DIR", help="count the failures of the newest walk in DIR")
    normalize = add("normalize", _normalize, "print the mechanical front matter fixes as a diff")
    normalize.add_argument("--write", action="store_true", help="apply them")
    proposal = add("proposal", _proposal, "read a campaign proposal into its manifest")
    proposal.add_argument("--check", type=Path, nargs="+", default=[], metavar="PAGE", help="check a campaign's pages")
    idea = add("idea", _idea, "score a quest idea, and look for quests like it")
    idea.add_argument("--title", default="", help="the title of the idea in FILE")
    for subparser in (proposal, idea):
        source = subparser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", type=Path, nargs="?", metavar="FILE", help="the issue's body")
        source.add_argument("--issue", type=int, metavar="N", help="read the issue from GitHub")
    triage = add("triage", _triage, "sort the open issues into batches, and write the plan under .issues/")
    status = add("status", _status, "count the open issues by disposition")
    for subparser in (triage, status):
        subparser.add_argument("--from-file", type=Path, metavar="JSON", help="issues as `gh issue list` prints them")
    dispatch = add("dispatch", _dispatch, "choose the plan's batches that the budget allows now")
    dispatch.add_argument(
        "--open-prs", type=int, metavar="N", help="open resolving pull requests (default: ask GitHub)"
    )
    for subparser in (worklist, triage, dispatch):
        subparser.add_argument("--dry-run", action="store_true", help="write no file")
    for subparser in (worklist, proposal, idea, triage, dispatch):
        subparser.add_argument("--json", action="store_true", help="print the data instead")


def run(args: argparse.Namespace) -> int:
    return int(args.action(args))


def _worklist(args: argparse.Namespace) -> int:
    today = args.date or datetime.now(UTC).date()
    indexer = Indexer(args.curriculum, today, args.reports)
    entries = indexer.index()
    _save(args, worklist.outputs(entries, indexer.config, today))
    _show(args, entries, worklist.worklist(entries, indexer.config, today))
    return 0


def _normalize(args: argparse.Namespace) -> int:
    indexer = Indexer(args.curriculum, datetime.now(UTC).date())
    fixes = list(indexer.mechanical_fixes(indexer.index()))
    for fix in fixes:
        sys.stdout.buffer.write(unified_diff(fix.page, fix.before, fix.after))
        if args.write:
            write_atomic(args.curriculum / fix.page, fix.after)
    outcome = "fixed" if args.write else "to fix; --write applies this" if fixes else "to fix"
    print(f"{counted(len(fixes), 'page')} {outcome}", file=sys.stderr)
    return 0


def _proposal(args: argparse.Namespace) -> int:
    manifest = (
        parse_proposal(read_page(args.file)) if args.file else checkout.read_proposal(args.curriculum, args.issue)
    )
    problems = [f"cannot be forged: {reason}" for reason in manifest.refusals()]
    if args.check:
        pages = [page_name(page.resolve(), args.curriculum) for page in args.check]
        problems += campaign_problems(args.curriculum, pages, manifest)
    _show(args, manifest, manifest.outline())
    for problem in problems:
        print(log_line(problem), file=sys.stderr)
    return int(bool(problems))


def _idea(args: argparse.Namespace) -> int:
    if args.file:
        title, body = args.title, read_page(args.file)
    else:
        issue = checkout.read_issue(args.curriculum, args.issue)
        title, body = issue.title, issue.text
    idea = judge_idea(title, body, published_quests(args.curriculum))
    _show(args, idea, scorecard(idea))
    return 0


def _triage(args: argparse.Namespace) -> int:
    config = triage_config.load_config(args.curriculum)
    plan, issues = checkout.triage(args.curriculum, config, args.from_file)
    _save(args, triage_report.outputs(plan, issues, config))
    _show(args, plan, triage_report.worklist(plan))
    return 0


def _status(args: argparse.Namespace) -> int:
    config = triage_config.load_config(args.curriculum)
    plan, _ = checkout.triage(args.curriculum, config, args.from_file, unlimited=True)
    print(triage_report.report(plan), end="")
    return 0


def _dispatch(args: argparse.Namespace) -> int:
    config = triage_config.load_config(args.curriculum)
    try:
        budget = triage_config.load_budget(args.curriculum)
    except QuestwalkError as error:
        print(f"questwalk content: {error}", file=sys.stderr)
        return 1
    chosen = checkout.dispatch_saved_plan(args.curriculum, config, budget, args.open_prs)
    _save(args, {Path(config.output.plan).with_name("dispatch.json"): to_json(chosen)})
    set_output("matrix", chosen.matrix())
    _show(args, chosen, chosen.outline())
    return 0


def _save(args: argparse.Namespace, files: Mapping[Path, str]) -> None:
    if not args.dry_run:
        saving.save(args.curriculum, files)


def _show(args: argparse.Namespace, data: object, text: str) -> None:
    print(to_json(data) if args.json else "\n".join(map(log_line, text.replace(GAP, "").split("\n"))), end="")

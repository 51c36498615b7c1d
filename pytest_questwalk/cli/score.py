"""`questwalk score`: the structure score of each quest."""

import argparse
import sys
from collections import Counter

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.names import find_page
from pytest_questwalk.curriculum.score import Score
from pytest_questwalk.curriculum.scoring import score_pages
from pytest_questwalk.files import to_json
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("quests", nargs="*", metavar="QUEST", help="slug, permalink or path (default: every quest)")
    parser.add_argument("--threshold", type=float, default=0, metavar="PERCENT", help="a lower score is an error")
    parser.add_argument("--all", action="store_true", help="also score tools, codex and other support pages")
    parser.add_argument("--warnings", action="store_true", help="list warnings too, as for named quests")
    parser.add_argument("--json", action="store_true", help="print every score and finding as JSON")


def run(args: argparse.Namespace) -> int:
    curriculum = Curriculum(args.curriculum)
    named = [find_page(curriculum, name) for name in args.quests]
    scored, not_scored = score_pages(curriculum, named, threshold=args.threshold, everything=args.all)
    failed = sum(not score.passed for score in scored.values())
    if args.json:
        print(to_json(scored), end="")
    else:
        for page, score in scored.items():
            _print_score(page, score, warnings=args.warnings or bool(named))
        for page, reason in not_scored.items():
            print(f"{'not scored':>14}  {page}: {reason}")
    kinds = Counter(finding.severity for score in scored.values() for finding in score.findings)
    total = f"{len(scored)} scored, {failed} failed, {counted(kinds['warning'], 'warning')}"
    left_out = f"; {len(not_scored)} not scored (--all scores them)" if not_scored else ""
    if not args.json or not_scored:
        print(total + left_out, file=sys.stderr if args.json else sys.stdout)
    return 1 if failed else 0


def _print_score(page: str, score: Score, *, warnings: bool) -> None:
    print(f"{score.score:3}/{score.max_score:<3}{score.score_pct:6.1f}%  {page}")
    for finding in score.findings:
        if warnings or finding.severity == "error":
            print(f"{'':16}{page}:{finding.line}: {finding.severity}: {finding.message}")

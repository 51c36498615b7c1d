"""`questwalk audit`"""

import argparse

from pytest_questwalk.control.audit import audit
from pytest_questwalk.guard.output import Note, report
from pytest_questwalk.markup import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: argparse.Namespace) -> int:
    findings = audit(args.curriculum)
    errors = sum(finding.level == "error" for finding in findings)
    notes = (
        Note(f"{finding.level}: {finding.code}: {finding.message}", finding.file, finding.line, finding.level)
        for finding in findings
    )
    summary = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    report("audit", notes, summary, {"ok": not errors, "findings": findings} if args.json else None)
    return 1 if errors else 0

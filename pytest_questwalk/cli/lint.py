"""`questwalk lint`"""

import argparse
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import to_json
from pytest_questwalk.guard.output import Note, report
from pytest_questwalk.markup import counted
from pytest_questwalk.outputs import write_output
from pytest_questwalk.prose.lint import Finding, lint_changes, lint_files
from pytest_questwalk.prose.text import prose_files

STDOUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument("--all", action="store_true", help="pages/, or everything if there is none (the default)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--base", metavar="REF", help="the pages changed from REF to HEAD, by the glossary at REF")
    source.add_argument("--fix", action="store_true", help="correct the spellings in place")
    parser.add_argument("--spelling-only", action="store_true", help="do not report hype")
    parser.add_argument("--strict", action="store_true", help="fail on hype too")
    parser.add_argument("--warn-only", action="store_true", help="exit 0 whatever is found")
    parser.add_argument(
        "--json", nargs="?", type=Path, const=STDOUT, metavar="FILE.json", help="print JSON, or write it to this file"
    )


def run(args: argparse.Namespace) -> int:
    if args.json not in (None, STDOUT) and args.json.suffix.lower() != ".json":
        # `--json page.md` asks for that page's findings; it must not overwrite the page.
        args.paths, args.json = [args.json, *args.paths], STDOUT
    findings, fixed = _lint(args)
    findings = [finding for finding in findings if finding.kind == "spelling" or not args.spelling_only]
    spelling = sum(finding.kind == "spelling" for finding in findings)
    failing = set() if args.warn_only else {"spelling", "hype"} if args.strict else {"spelling"}
    result = {"findings": findings, "spelling": spelling, "hype": len(findings) - spelling}
    result |= {"fixed": fixed} if args.fix else {}
    if args.json not in (None, STDOUT):
        write_output(args.json, to_json(result), ours=rb'\{\s*"findings":')
    notes = [Note(f'fixed: "{one.term}" is now "{one.suggestion}"', one.file, one.line, "notice") for one in fixed]
    notes += [
        Note(one.message(), one.file, one.line, "error" if one.kind in failing else "warning") for one in findings
    ]
    summary = f"{counted(spelling, 'wrong spelling')}, {counted(len(findings) - spelling, 'hype word')}"
    if args.fix and spelling:
        summary += "; what may be a path or a package's name is not corrected: put it in backticks"
    report("lint", notes, summary, result if args.json == STDOUT else None)
    return 1 if any(finding.kind in failing for finding in findings) else 0


def _lint(args: argparse.Namespace) -> tuple[list[Finding], list[Finding]]:
    root = args.curriculum
    if args.base is not None:
        if args.paths or args.all:
            raise QuestwalkError("give either --base or paths, not both")
        return lint_changes(root, args.base), []
    everything = [root / "pages" if (root / "pages").is_dir() else root] if args.all or not args.paths else []
    paths = prose_files(root, [*args.paths, *everything])
    if not paths:
        raise QuestwalkError("no .md or .markdown file to lint")
    return lint_files(root, paths, fix=args.fix)

"""`questwalk init`: write a repository's first files, and overwrite nothing."""

import argparse

from pytest_questwalk.adoption.starter import BASELINE_FILE, ignored_by_git, starter_files
from pytest_questwalk.adoption.survey import runs_a_curriculum
from pytest_questwalk.files import write_atomic
from pytest_questwalk.fleet.install_source import FROM_VARIABLE, SET_VARIABLE, installed_source, pip_url
lazy from pytest_questwalk.fleet.scaffold import fleet_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        metavar="GIT_URL",
        help="where workflows install pytest-questwalk from, with @COMMIT (default: where this copy came from)",
    )
    parser.add_argument("--lanes", action="store_true", help="write the AI lanes' files, also with no curriculum")
    parser.add_argument("--dry-run", action="store_true", help="list the files, and write none")


def run(args: argparse.Namespace) -> int:
    root, source = args.curriculum, pip_url(args.source) if args.source else installed_source()
    with_lanes = args.lanes or runs_a_curriculum(root)
    files = dict(sorted(fleet_files(root, source).items())) if with_lanes else starter_files(root, source)
    kept = [name for name in files if (root / name).exists(follow_symlinks=False)]
    for name, content in files.items():
        if name in kept:
            print(f"kept   {name}")
            continue
        if not args.dry_run:
            write_atomic(root / name, content)
        print(f"would write {name}" if args.dry_run else f"wrote  {name}")
        if name.endswith(".toml"):
            print(*(f"         {line}" for line in content.splitlines() if " = " in line), sep="\n")
    if not with_lanes and (ignored := ignored_by_git(root, [*files, BASELINE_FILE])):
        print(f"\nGit ignores {' and '.join(ignored)} here, so commit with `git add --force`.")
    if source == FROM_VARIABLE:
        print(f"\nThis copy came from no git URL, so tell GitHub where to install it from:\n  {SET_VARIABLE}")
    else:
        print(f"\nCI installs {source}.")
    print(f"Next: {'run it without --dry-run' if args.dry_run else _next(with_lanes, kept)}.")
    return 0


def _next(with_lanes: bool, kept: list[str]) -> str:
    if not with_lanes:
        return "`questwalk walk` shows what is broken. Mend it, or accept it with --walk-baseline-update; then commit"
    if any(name.startswith(".github/workflows/") for name in kept):
        return "run `questwalk migrate`, which compares the workflows that were kept with ours"
    return "commit these files, and run `questwalk doctor`"

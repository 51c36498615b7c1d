"""`questwalk video`: exit 1 if a film, an upload or an edit failed."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import get_args

from pytest_questwalk.browser.video import studio
from pytest_questwalk.browser.video.manifest import VIDEOS, Failure
from pytest_questwalk.browser.video.timeline import MAX_COMMANDS, MAX_SECONDS, timeline_of
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.store import open_run
from pytest_questwalk.markup import log_line
from pytest_questwalk.settings import load_settings
from pytest_questwalk.youtube.apply import apply_uploads, embed_snippet
from pytest_questwalk.youtube.client import YouTube
from pytest_questwalk.youtube.upload import UPLOADS, Privacy, plan_uploads, read_uploads, upload_videos


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, nargs="?", metavar="REPORTS", help="a reports folder or a run")
    parser.add_argument("--dry-run", action="store_true", help="print what would be filmed, uploaded or edited")
    parser.set_defaults(scope="first", action=_film)

    option = parser.add_argument_group("filming").add_argument
    option("--quest", action="append", default=[], metavar="NAME", help="film this one, by slug, permalink or path")
    option("--all", dest="scope", action="store_const", const="all", help="film every quest in which a command ran")
    option("--all-main", dest="scope", action="store_const", const="main", help="film every such main quest")
    option("--base-url", metavar="URL", help="show the pages of this site (default: BASE_URL)")
    option("--max-commands", type=_between(1, 60), default=MAX_COMMANDS, metavar="N", help="default: %(default)s")
    option("--max-seconds", type=_between(60, 3600), default=MAX_SECONDS, metavar="N", help="default: %(default)s")

    publishing = parser.add_argument_group("publishing what was filmed")
    instead = publishing.add_mutually_exclusive_group()
    for flag, action, summary in (
        ("--upload", _upload, "upload the films to YouTube"),
        ("--apply", _apply, "write the uploads into the pages and .quests/videos.yml"),
        ("--verify-only", _verify, "check the YouTube credentials"),
        ("--embed", _embed, "print the Liquid include that shows a page's video"),
    ):
        instead.add_argument(flag, dest="action", action="store_const", const=action, help=summary)
    publishing.add_argument("--privacy", choices=get_args(Privacy), default="unlisted", help="default: %(default)s")
    publishing.add_argument("--force", action="store_true", help="upload also where the quest has a video")


def run(args: argparse.Namespace) -> int:
    args.reports = args.reports or args.curriculum / load_settings(args.curriculum).reports
    return int(args.action(args, args.reports / VIDEOS))


def _film(args: argparse.Namespace, folder: Path) -> int:
    sealed = open_run(args.reports)
    subjects = studio.choose(sealed, args.quest, args.scope)
    limits = {"max_commands": args.max_commands, "max_seconds": args.max_seconds}
    if args.dry_run:
        for subject in subjects:
            timeline = timeline_of(subject.quest, **limits)
            _say(f"{subject.quest.page} ({timeline.duration:.0f} s)")
            for chapter in timeline.chapters:
                _say(f"{chapter.start:8.1f}  {chapter.label}")
        return 0
    manifest = studio.film(sealed, subjects, args.curriculum, folder, base_url=args.base_url, say=_say, **limits)
    if manifest.reason:
        _say(f"nothing to film: {manifest.reason}")
    return _exit_code(manifest.failures)


def _upload(args: argparse.Namespace, folder: Path) -> int:
    plan = plan_uploads(open_run(args.reports), args.curriculum, folder, privacy=args.privacy, force=args.force)
    for skip in plan.skipped:
        _say(f"{skip.page}: skipped: {skip.reason}")
    if args.dry_run:
        for item in plan.items:
            _say(f"would upload {item.file}, {args.privacy}: {item.upload.title}")
        return _exit_code(plan.refused)
    result = upload_videos(plan, folder, YouTube())
    for line in [*(f"{upload.page}: {upload.url}" for upload in result.uploads), *result.warnings]:
        _say(line)
    return _exit_code(result.failures)


def _apply(args: argparse.Namespace, folder: Path) -> int:
    if not (folder / UPLOADS).exists():
        raise QuestwalkError("nothing was uploaded: run `questwalk video --upload` first", folder)
    result = apply_uploads(args.curriculum, read_uploads(folder).uploads, write=not args.dry_run)
    for name in result.changed:
        _say(f"{'would change' if args.dry_run else 'changed'} {name}")
    return _exit_code(result.failures)


def _verify(*_: object) -> int:
    channel = YouTube().channel()
    _say("the credentials may upload" + (f", to the channel {channel}" if channel else ""))
    return 0


def _embed(*_: object) -> int:
    print(embed_snippet(), end="")
    return 0


def _exit_code(failures: Iterable[Failure]) -> int:
    code = 0
    for failure in failures:
        _say(f"{failure.page}: failed: {failure.error}")
        code = 1
    return code


def _say(line: str) -> None:
    print(log_line(line), flush=True)


def _between(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"must be from {lowest} to {highest}")
        return int(text)

    return number

"""Which pages a run walks. The controlling process decides once, and tells its workers."""

import fnmatch
import os
import posixpath
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import SlicePlan
from pytest_questwalk.evidence.store import RUN_NAME
from pytest_questwalk.files import page_name
from pytest_questwalk.plugin.context import Context
from pytest_questwalk.plugin.messages import printable
from pytest_questwalk.runner.pages import pages_in
from pytest_questwalk.site import Found, is_page
lazy from pytest_questwalk.ledger.selection import select
lazy from pytest_questwalk.runner.changes import affected_by, changed_since


class Chosen(Struct):
    page: str
    path: bytes
    """From the root, as the file system spells it."""
    file_id: str
    """The pytest node id of its file."""
    characters: list[str] = []
    wanted: bool = True
    """False for a page that is only played as part of a chain."""

    def located(self, root: Path) -> Path:
        return root / os.fsdecode(self.path)

    @property
    def name(self) -> str:
        return posixpath.splitext(posixpath.basename(self.file_id))[0]

    @property
    def node_id(self) -> str:
        return f"{self.file_id}::{self.name}"


class Choice(Struct):
    pages: list[Chosen] = []
    slices: list[SlicePlan] = []
    notes: list[str] = []
    left_out: list[str] = []
    only_changed: bool = False


def choose(context: Context) -> Choice:
    config, option, root = context.config, context.config.option, context.root
    by_name = bool(option.slice or option.quest)
    found = _found(context) if option.file_or_dir or not by_name else Found([], [])
    paths, choice = found.pages, Choice(left_out=[f"{context.shown(path)} ({why})" for path, why in found.left_out])
    characters: dict[str, list[str]] = {}
    if by_name:
        selection = select(
            root,
            slices=option.slice,
            quests=option.quest,
            window=option.walk_window,
            date=option.walk_date,
            settings_hash=context.settings.unblocking_hash(),
        )
        paths = list(dict.fromkeys(selection.pages + paths))
        characters, choice.slices, choice.notes = selection.characters, selection.slices, selection.notes
    changed = _changed_files(context)
    wanted = set(paths) if changed is None else affected_by(context.setup, paths, changed)
    choice.only_changed = changed is not None
    for path in paths:
        page, file_id = page_name(path, root), printable(page_name(path, config.rootpath))
        spelled = os.fsencode(path.relative_to(root) if path.is_relative_to(root) else path)
        choice.pages.append(Chosen(page, spelled, file_id, characters.get(page, []), path in wanted))
    return choice


def _found(context: Context) -> Found:
    option = context.config.option
    named = [_path_of(context, word) for word in option.file_or_dir if not option.walk_pre_commit]
    if stranger := next((path for path in named if path.is_file() and not is_page(path)), None):
        raise QuestwalkError("not a page in a format that questwalk reads", context.shown(stranger))
    default = [] if context.settings.pages else [context.root if option.curriculum else context.here]
    found, ignored, given = pages_in(context.setup, named or default), _ignored(context, named or default), set(named)
    return Found(
        [page for page in found.pages if page in given or not ignored(page)],
        [left for left in found.left_out if not ignored(left.path)],
    )


def _changed_files(context: Context) -> set[Path] | None:
    option = context.config.option
    if not (option.walk_changed or option.walk_touched or option.walk_pre_commit):
        return None
    names = [*(option.walk_touched or ()), *(option.file_or_dir if option.walk_pre_commit else ())]
    since = changed_since(context.root, option.walk_changed) if option.walk_changed else set()
    return since | {context.here / name for name in names}


def _path_of(context: Context, argument: str) -> Path:
    return Path(os.path.normpath(context.here / argument.partition("::")[0]))


def _ignored(context: Context, walked: list[Path]) -> Callable[[Path], bool]:
    """pytest's own options to leave paths out, and what we wrote into the reports folder."""
    option = context.config.option
    ignored = {_path_of(context, path) for path in option.ignore or ()}
    if not any(path.is_relative_to(context.reports) for path in walked):
        ignored.add(context.reports)
    globs = [str(context.here / pattern) for pattern in option.ignore_glob or ()]

    @cache
    def is_ignored(path: Path) -> bool:
        if path in ignored or RUN_NAME.match(path.name) or any(fnmatch.fnmatch(str(path), glob) for glob in globs):
            return True
        return path != path.parent and is_ignored(path.parent)

    return is_ignored

"""Which pages a run walks. The controlling process decides once, and tells its workers."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from msgspec import Struct
lazy from pathspec import GitIgnoreSpec

from pytest_questwalk.evidence.records import SlicePlan
from pytest_questwalk.files import is_markdown, page_name
from pytest_questwalk.plugin.context import Context
lazy from pytest_questwalk.curriculum.requires import changed_pages
lazy from pytest_questwalk.ledger.selection import select


class Chosen(Struct):
    page: str
    file_id: str
    """The pytest node id of its file."""
    characters: list[str] = []
    wanted: bool = True
    """False for a page that is only played as part of a chain."""

    @property
    def name(self) -> str:
        return Path(self.page).stem

    @property
    def node_id(self) -> str:
        return f"{self.file_id}::{self.name}"


class Choice(Struct):
    pages: list[Chosen] = []
    slices: list[SlicePlan] = []
    notes: list[str] = []


def choose(context: Context) -> Choice:
    config, option = context.config, context.config.option
    by_name = bool(option.slice or option.quest)
    paths, choice = list(_pages_in_arguments(context)) if _walks_arguments(config) else [], Choice()
    characters: dict[str, list[str]] = {}
    if by_name:
        selection = select(
            context.root,
            slices=option.slice,
            quests=option.quest,
            window=option.walk_window,
            date=option.walk_date,
            settings_hash=context.settings.unblocking_hash(),
        )
        paths = selection.pages + paths
        characters, choice.slices, choice.notes = selection.characters, selection.slices, selection.notes
    wanted = _wanted(context)
    for path in dict.fromkeys(paths):
        page = page_name(path, context.root)
        choice.pages.append(Chosen(page, page_name(path, config.rootpath), characters.get(page, []), wanted(path)))
    return choice


def leave_other_arguments(context: Context) -> None:
    """Take our pages out of pytest's own arguments, so that a missing one is that page's error alone."""
    config = context.config
    if _walks_arguments(config):
        config.args = [word for word in config.args if not _is_ours(_path_of(context, word))]
    elif config.args_source != pytest.Config.ArgsSource.ARGS:
        config.args = []


def _walks_arguments(config: pytest.Config) -> bool:
    option, given = config.option, config.args_source == pytest.Config.ArgsSource.ARGS
    return bool(option.walk or option.walk_changed) and (given or not (option.slice or option.quest))


def _wanted(context: Context) -> Callable[[Path], bool]:
    if not context.config.option.walk_changed:
        return lambda _: True
    changed = {path.resolve() for path in changed_pages(context.root, context.config.option.walk_changed)}
    return lambda path: path.resolve() in changed


def _path_of(context: Context, argument: str) -> Path:
    return Path(os.path.normpath(context.here / argument.partition("::")[0]))


def _is_ours(path: Path) -> bool:
    return not path.is_dir() and (is_markdown(path) or not (path.exists() or path.suffix == ".py"))


def _pages_in_arguments(context: Context) -> Iterator[Path]:
    config = context.config
    given = config.args_source == pytest.Config.ArgsSource.ARGS
    is_left_out = _exclusions(context)
    for path in (_path_of(context, word) for word in config.args) if given else [_default_folder(context)]:
        if _is_ours(path):
            yield path
        elif path.is_dir():
            yield from _pages_below(path, is_left_out)


def _default_folder(context: Context) -> Path:
    return context.root if context.config.option.curriculum else context.here


def _pages_below(folder: Path, is_left_out: Callable[[Path], bool]) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_in_reading_order):
        if path.is_dir():
            if not path.is_symlink() and not is_left_out(path):
                yield from _pages_below(path, is_left_out)
        elif is_markdown(path) and not is_left_out(path):
            yield path


def _in_reading_order(path: Path) -> tuple[str, str]:
    """Episode 2 comes before episode 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.name), path.name


def _exclusions(context: Context) -> Callable[[Path], bool]:
    """pytest's own ways to leave paths out, our `exclude` setting, and our own reports."""
    config = context.config
    ignored = {context.reports, *(_path_of(context, path) for path in config.option.ignore or ())}
    globs = [str(context.here / pattern) for pattern in config.option.ignore_glob or ()]
    folder_globs = config.getini("norecursedirs")
    excluded = None
    if context.settings.exclude:
        excluded = GitIgnoreSpec.from_lines(context.settings.exclude)

    def is_left_out(path: Path) -> bool:
        if path in ignored or any(fnmatch.fnmatch(str(path), pattern) for pattern in globs):
            return True
        if path.is_dir():
            return (
                any(fnmatch.fnmatch(path.name, pattern) for pattern in folder_globs) or (path / "pyvenv.cfg").exists()
            )
        return bool(excluded and excluded.match_file(page_name(path, context.root)))

    return is_left_out

"""From the paths that a user names to pages, and from pages to the chains that they form."""

import glob
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

lazy from pathspec import GitIgnoreSpec

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.settings import settings_file
from pytest_questwalk.site import Found, find_pages, is_page, order

type Chain = tuple[Path, ...]


def pages_in(setup: Setup, paths: Iterable[Path]) -> Found:
    """A page that is named is kept, even if it is missing or excluded. With no paths: the setting `pages`."""
    found, excluded = Found([], []), exclusions(setup)
    for path in [Path(os.path.normpath(path.absolute())) for path in paths] or _set_pages(setup):
        if not path.is_dir():
            found.pages.append(path)
            continue
        below = find_pages(path)
        pages = [page for page in below.pages if not excluded(page)]
        found.pages.extend(order(pages) if setup.chain else pages)
        found.left_out.extend(left for left in below.left_out if not excluded(left.path))
    return Found(list(dict.fromkeys(found.pages)), found.left_out)


def chains_of(setup: Setup, pages: Sequence[Path]) -> list[Chain]:
    """All the pages under `--walk-chain`; else the chains that the settings name, with pages not asked for too."""
    if setup.chain:
        return [tuple(pages)]
    names: dict[Path, str] = {}
    chains, excluded = [], exclusions(setup)
    for name, entries in setup.settings.chains.items():
        chain: list[Path] = []
        for entry in entries:
            matches = _matches(setup, entry, f"the chain `{name}`")
            below = (page for path in matches for page in (find_pages(path).pages if path.is_dir() else [path]))
            chain += order(page for page in below if not excluded(page))
        for page in chain:
            if names.setdefault(page, name) != name:
                cause = f"{page_name(page, setup.root)} is in two chains, `{names[page]}` and `{name}`"
                raise QuestwalkError(cause, settings_file(setup.root))
        chains.append(tuple(dict.fromkeys(chain)))
    return chains


def exclusions(setup: Setup) -> Callable[[Path], bool]:
    if not setup.settings.exclude:
        return lambda _: False
    spec = GitIgnoreSpec.from_lines(setup.settings.exclude)
    return lambda path: spec.match_file(page_name(path, setup.root) + "/" * path.is_dir())


def _set_pages(setup: Setup) -> list[Path]:
    return [path for entry in setup.settings.pages for path in _matches(setup, entry, "the setting `pages`")]


def _matches(setup: Setup, entry: str, where: str) -> list[Path]:
    """A page, a folder or a pattern, in the project."""
    if (path := Path(os.path.normpath(setup.root / entry))).exists():
        return [path]
    names = sorted(glob.glob(entry, root_dir=setup.root, recursive=True))  # noqa: PTH207 (it leaves hidden folders out)
    if matches := [setup.root / name for name in names if is_page(Path(name))]:
        return matches
    raise QuestwalkError(f"{where} names {entry}, which matches no page", settings_file(setup.root))

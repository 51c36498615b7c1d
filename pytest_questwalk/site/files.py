"""The files of a page's repository that a walk may supply, under the same limits as an include."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pytest_questwalk.site.pages import NEVER_DOCS, repository_of
lazy from pytest_questwalk.site.ignored import Ignores

MAX_FILES = 100_000


def files_of(page: Path) -> Mapping[str, list[Path]]:
    """The repository's files and folders by their last name. Links, and what git ignores, are left out."""
    return _files_in(repository_of(page))


@cache
def _files_in(repository: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    ignores, count = Ignores(repository), 0
    for parent, folders, files in os.walk(repository):
        paths = (Path(parent, name) for name in sorted([*folders, *files]) if name not in NEVER_DOCS)
        kept = {path.name: path for path in paths if not path.is_symlink() and not ignores.covers(path)}
        count += len(kept)
        folders[:] = sorted(kept.keys() & folders) if count < MAX_FILES else []
        for name, path in kept.items():
            found.setdefault(name, []).append(path)
    return found

"""Which pages a change can break."""

import os
from collections.abc import Sequence
from pathlib import Path

from pytest_questwalk.curriculum.requires import changed_pages
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.git import changed_files
from pytest_questwalk.runner.pages import chains_of
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.site import load_plan, repository_of


def changed_since(root: Path, ref: str) -> set[Path]:
    """What differs from a git ref, uncommitted work included, and the quests that require any of it."""
    return changed_files(repository_of(root), ref) | changed_pages(root, ref)


def affected_by(setup: Setup, pages: Sequence[Path], files: set[Path]) -> set[Path]:
    """The pages that are among these files, that include one, or that follow such a page in a chain."""
    changed = {os.path.realpath(path) for path in files}
    if not changed:
        return set()

    def is_touched(page: Path) -> bool:
        if os.path.realpath(page) in changed:
            return True
        try:
            includes = load_plan(page, setup.root).includes
        except QuestwalkError:
            return False
        return any(os.path.realpath(setup.root / name) in changed for name in includes)

    affected = set(filter(is_touched, pages))
    for chain in chains_of(setup, pages):
        first = next((place for place, page in enumerate(chain) if is_touched(page)), len(chain))
        affected.update(chain[first:])
    return affected.intersection(pages)

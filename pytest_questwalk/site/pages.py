"""Which files are pages, and which files that look like docs are not read."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pytest_questwalk.page.formats import format_of

# A reader for one of these takes precedence.
UNREAD_FORMATS = frozenset({".org", ".tex", ".textile", ".pod", ".rdoc", ".wiki", ".mediawiki", ".typ", ".dj"})
NEVER_DOCS = frozenset({"node_modules", "__pycache__", "site-packages"})
GENERATED = frozenset({"build", "dist", "_build", "_site"})
HIDDEN_DOCS = frozenset({".github", ".gitlab"})
SITE_MARKS = ("mkdocs.yml", "mkdocs.yaml", "book.toml", "_config.yml", "hugo.toml", "pyproject.toml", "package.json")


class LeftOut(NamedTuple):
    path: Path
    reason: str


class Found(NamedTuple):
    pages: list[Path]
    left_out: list[LeftOut]
    """Files and folders that look like docs. A folder among them is read when it is named itself."""


def is_page(path: Path) -> bool:
    """What editors and file managers leave beside a page is none."""
    return bool(format_of(path)) and not path.name.startswith(("._", ".#"))


def find_pages(folder: Path) -> Found:
    """The pages under a folder, in the order of their names, with numbers as numbers."""
    found = Found([], [])
    repository = repository_of(folder)
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = [name for name in folders if _enters(here / name, found.left_out)]
        for path in (here / name for name in files):
            if (
                is_page(path)
                and path.is_symlink()
                and not (path.exists() and path.resolve().is_relative_to(repository))
            ):
                found.left_out.append(LeftOut(path, "a link to nothing in the repository"))
            elif is_page(path):
                found.pages.append(path)
            elif path.suffix.lower() in UNREAD_FORMATS:
                found.left_out.append(LeftOut(path, f"there is no reader for {path.suffix} files"))
    return Found(sorted(found.pages, key=by_name), sorted(found.left_out))


def repository_of(path: Path) -> Path:
    """The git work tree around a page or folder; without one, the nearest folder that a site is built from."""
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    around = (folder, *folder.parents[:-1])
    tree = next((each for each in around if (each / ".git").exists()), None)
    return tree or next((each for each in around if any((each / mark).exists() for mark in SITE_MARKS)), folder)


def by_name(path: Path) -> list[tuple[bool, list[str]]]:
    """A sort key: a folder's own page first, and `2-x` before `10-x`."""
    return [
        (
            part.partition(".")[0].lower() not in ("index", "_index", "readme"),
            [piece.zfill(12) if piece.isdigit() else piece for piece in re.split(r"(\d+)", part)],
        )
        for part in path.parts
    ]


def _enters(folder: Path, left_out: list[LeftOut]) -> bool:
    name = folder.name
    if name in NEVER_DOCS or (name.startswith(".") and name not in HIDDEN_DOCS) or (folder / "pyvenv.cfg").exists():
        return False
    reason = "a linked folder" if folder.is_symlink() else "a hidden folder" if name in HIDDEN_DOCS else ""
    reason = reason or ("usually a build's output" if name in GENERATED else "")
    if reason and any(_holds_pages(folder)):
        left_out.append(LeftOut(folder, reason))
    return not reason


def _holds_pages(folder: Path) -> Iterator[bool]:
    return (is_page(Path(name)) for _, _, files in os.walk(folder) for name in files)

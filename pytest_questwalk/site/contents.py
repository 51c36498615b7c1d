"""The order of a site's pages, from its own table of contents."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from time import monotonic

from pytest_questwalk.site.pages import by_name, repository_of
lazy from pytest_questwalk.site.tables import Entry, table_in

FRESH_SECONDS = 5
"""How long a table that was read is used again. A watch outlives edits to it."""

type _Index = dict[Path, tuple[Entry, int]]
"""For each page in the table's order: its section, and its place there."""


def order(pages: Iterable[Path]) -> list[Path]:
    """The pages as their sites list them. Those in no table follow, by name."""
    pages = sorted(pages, key=by_name)
    listed = dict.fromkeys(page for index in _indexes_around(pages) for page in index)
    places = {page: place for place, page in enumerate(listed)}
    return sorted(pages, key=lambda page: places.get(page.resolve(), len(places)))


def pages_before(page: Path) -> list[Path]:
    """The pages that the table of contents puts before this one in its own section, with the section's own page."""
    wanted = page.resolve()
    section, place = next((index[wanted] for index in _indexes_around([page]) if wanted in index), (None, 0))
    before = [section, *(each for child in section.children[:place] for each in _flattened(child))] if section else []
    return [each.page for each in before if each.page]


def _indexes_around(pages: list[Path]) -> Iterator[_Index]:
    """The outermost table comes first, since it holds those within."""
    folders: dict[Path, Path] = {}
    for folder in dict.fromkeys(page.absolute().parent for page in pages):
        repository, real = repository_of(folder), folder.resolve()
        folders |= {each: repository for each in (*real.parents[::-1], real) if each.is_relative_to(repository)}
    return (_index_in(*pair, int(monotonic() // FRESH_SECONDS)) for pair in folders.items())


@lru_cache(maxsize=1024)
def _index_in(folder: Path, repository: Path, _period: int) -> _Index:
    index: _Index = {}
    if table := table_in(folder, repository):
        _add(Entry(None, [table]), index)
    return index


def _add(section: Entry, index: _Index) -> None:
    for place, entry in enumerate(section.children):
        if entry.page:
            index.setdefault(entry.page.resolve(), (section, place))
        _add(entry, index)


def _flattened(entry: Entry) -> Iterator[Entry]:
    yield entry
    for child in entry.children:
        yield from _flattened(child)

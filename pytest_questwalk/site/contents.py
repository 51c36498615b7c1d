"""The order of a site's pages, from its own table of contents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_questwalk.site.pages import by_name, repository_of
lazy from pytest_questwalk.site.tables import Entry, table_in


def order(pages: Iterable[Path]) -> list[Path]:
    """The pages as their sites list them. Those in no table follow, by name."""
    pages = sorted(pages, key=by_name)
    places: dict[Path, int] = {}
    for table in _tables_around(pages):
        for entry in _flattened(table):
            if entry.page:
                places.setdefault(entry.page.resolve(), len(places))
    return sorted(pages, key=lambda page: places.get(page.resolve(), len(places)))


def pages_before(page: Path) -> list[Path]:
    """The pages that the table of contents puts before this one in its own section, with the section's own page."""
    wanted = page.resolve()
    for table in _tables_around([page]):
        for section in _flattened(table):
            for place, entry in enumerate(section.children):
                if entry.page and entry.page.resolve() == wanted:
                    before = [section, *(each for child in section.children[:place] for each in _flattened(child))]
                    return [each.page for each in before if each.page]
    return []


def _tables_around(pages: list[Path]) -> Iterator[Entry]:
    asked: set[Path] = set()
    for folder in dict.fromkeys(page.absolute().parent.resolve() for page in pages):
        repository = repository_of(folder)
        for each in (folder, *folder.parents):
            if each in asked or not each.is_relative_to(repository):
                break
            asked.add(each)
            if table := table_in(each, repository):
                yield table


def _flattened(entry: Entry) -> Iterator[Entry]:
    yield entry
    for child in entry.children:
        yield from _flattened(child)

"""A checkout's packages are built again only after a change to a file that their build was seen to read."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from pytest_questwalk.environment.checkout import Checkout
from pytest_questwalk.environment.contents import SHELF
from pytest_questwalk.environment.recipes import UNREAD
from pytest_questwalk.sandbox import cache

RECORD = "built.json"


class Built(msgspec.Struct):
    recipe: str
    """A key of all else that the build depends on, with the names of all files."""
    read: list[dict[str, str]]
    """For each checkout, the hash of every file that was read."""
    archives: list[str]
    """As the build left them on its shelf."""


class EarlierBuilds:
    def __init__(self, recipe: str, checkouts: Sequence[Checkout]) -> None:
        self._recipe = cache.key_of(recipe, [[ascii(name) for name in each.files] for each in checkouts])
        self._files = [{ascii(name): digest for name, digest in each.files.items()} for each in checkouts]
        self._taken: Built | None = None

    def take(self) -> dict[str, Path]:
        """The archives of a build that would come out the same now; none if the cache has none."""
        for record in cache.cache_root().glob(f"{cache.ENTRIES}/project-*/{RECORD}"):
            text = cache.read(record.parent.name, RECORD)
            built = msgspec.json.decode(text, type=Built) if text else None
            if built and self._still_holds(built) and (entry := cache.find(record.parent.name)):
                self._taken = built
                return {name: entry / SHELF / Path(name).name for name in built.archives}
        return {}

    def note(self, entry: Path, *, is_whole: bool) -> None:
        """Record what the build in this entry read. One that partly failed serves no later one."""
        shelf, read = entry / SHELF, []
        for number, files in enumerate(self._files):
            listing = shelf / f"{number:03}" / UNREAD
            unread = set(map(ascii, os.fsdecode(listing.read_bytes()).split("\0"))) if listing.exists() else set()
            read.append({name: digest for name, digest in files.items() if name not in unread})
            listing.unlink(missing_ok=True)
        archives = sorted(str(path.relative_to(shelf)) for path in shelf.glob("*/*"))
        if is_whole:
            (entry / RECORD).write_bytes(msgspec.json.encode(self._taken or Built(self._recipe, read, archives)))

    def _still_holds(self, built: Built) -> bool:
        pairs = zip(built.read, self._files, strict=True)
        return built.recipe == self._recipe and all(read.items() <= files.items() for read, files in pairs)

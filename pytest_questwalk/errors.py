"""The one exception that users see: a message with its place, never a traceback."""

from collections.abc import Iterable
from os import PathLike

lazy from rapidfuzz import fuzz, process


class QuestwalkError(Exception):
    """Something that the user can put right. Prints as `file:line: cause`."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        self.cause, self.path, self.line = cause, path, line
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)


def nearest(name: str, known: Iterable[str], limit: int = 3, cutoff: float = 0.0) -> list[str]:
    """The known names that look most like `name`, best first. `cutoff` is a similarity from 0 to 1."""
    matches = process.extract(name, sorted(set(known)), scorer=fuzz.ratio, limit=limit, score_cutoff=cutoff * 100)
    return [match for match, _, _ in matches]


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a wrong name, with the nearest right ones."""
    suggestions = nearest(name, known)
    return f"unknown {kind} {name!r}" + (f"; nearest: {', '.join(suggestions)}" if suggestions else "")

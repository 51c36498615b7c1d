"""Repairs as a patch, and on disk."""

from collections.abc import Sequence
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, read_bytes, write_atomic
from pytest_questwalk.prose.rewrite import as_saved, unified_diff
from pytest_questwalk.repair.fix import Edit, Repairs
from pytest_questwalk.repair.included import changed_lines


def deliver(path: Path, edit: Edit, *, write: bool) -> bytes:
    """Returns the patch. The file keeps its line endings and its byte order mark."""
    if edit.text == edit.original:
        return b""
    saved = read_bytes(path)
    if decode(saved, path) != edit.original:
        raise QuestwalkError("the file has changed since it was walked, or holds a secret; nothing is written", path)
    repaired = as_saved(saved, edit.text)
    if write:
        write_atomic(path, repaired)
    return unified_diff(edit.file, saved, repaired)


def joined(file: str, results: Sequence[Repairs]) -> Edit:
    """What all these pages need of one included file. If it is one of them, its own repair is delivered already."""
    edits = [edit for repairs in results for edit in repairs.included if edit.file == file]
    original, changes = edits[0].original, dict[int, str]()
    for edit in edits:
        for number, line in changed_lines(edit.original, edit.text).items():
            if changes.setdefault(number, line) != line:
                raise QuestwalkError("two pages need different repairs here; nothing is written", file, number)
    own = next((repairs.text for repairs in results if repairs.page == file), original)
    if own == original:
        lines = (changes.get(number, line) for number, line in enumerate(original.split("\n"), 1))
        return Edit(file, original, "\n".join(lines))
    if set(changes.values()) <= set(own.split("\n")):
        return Edit(file, own, own)
    raise QuestwalkError("it is repaired as a page; save that, and run again for the pages that include it", file)

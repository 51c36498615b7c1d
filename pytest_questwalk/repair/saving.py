"""Repairs as a patch, and on disk."""

from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import decode, read_bytes, write_atomic
from pytest_questwalk.prose.rewrite import as_saved, unified_diff
from pytest_questwalk.repair.fix import Repairs


def deliver(path: Path, repairs: Repairs, *, write: bool) -> bytes:
    """Returns the patch. The page keeps its line endings and its byte order mark."""
    if repairs.quest.error:
        raise QuestwalkError(repairs.quest.error)
    if not repairs.kept:
        return b""
    saved = read_bytes(path)
    if decode(saved, path) != repairs.original:
        raise QuestwalkError("the page has changed since it was walked, or holds a secret; nothing is written", path)
    repaired = as_saved(saved, repairs.text)
    if write:
        write_atomic(path, repaired)
    return unified_diff(repairs.page, saved, repaired)

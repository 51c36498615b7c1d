"""The file that `questwalk ai --out` writes. An answer can be any text, so each one's hash is noted to know it by."""

import hashlib
from pathlib import Path

from pytest_questwalk.files import read_bytes, write_atomic
from pytest_questwalk.outputs import write_output
from pytest_questwalk.sandbox.cache import cache_root

ANYTHING, NOTHING = b"", b"(?!)"


def save_answer(path: Path, text: str) -> None:
    """Raises QuestwalkError rather than replace a file that holds anything but an earlier answer."""
    is_ours = path.is_file() and _note(read_bytes(path)).exists()
    write_output(path, text, ANYTHING if is_ours else NOTHING)
    write_atomic(_note(text.encode()), "")


def _note(answer: bytes) -> Path:
    return cache_root() / "answers" / hashlib.sha256(answer).hexdigest()

"""Saving edited text the way its file was saved: the byte order mark and each line's ending are kept."""

import codecs
import re
from pathlib import Path
lazy import difflib
lazy import io
lazy import os

lazy from rapidfuzz.distance import Levenshtein

from pytest_questwalk.files import read_bytes, write_atomic

LINE_ENDING = re.compile(rb"\r\n?|\n")


def as_saved(original: bytes, text: str) -> bytes:
    """`text`, an edited version of `files.decode(original)`, in the form of `original`."""
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    endings = LINE_ENDING.findall(original) or [b"\n"]
    if len(set(endings)) == 1:
        return mark + text.encode().replace(b"\n", endings[0])

    old, new = LINE_ENDING.split(original.removeprefix(mark)), text.encode().split(b"\n")
    kept = [
        endings[min(block.src_start + offset, len(endings) - 1)]
        for block in Levenshtein.opcodes(old, new)
        for offset in range(block.dest_end - block.dest_start)
    ]
    return mark + b"".join(line + ending for line, ending in zip(new, [*kept[:-1], b""], strict=True))


def rewrite(path: Path, text: str) -> None:
    write_atomic(path, as_saved(read_bytes(path), text))


def unified_diff(name: str, before: bytes, after: bytes) -> bytes:
    """A patch that `git apply` takes."""
    old, new = (io.BytesIO(side).readlines() for side in (before, after))
    label = os.fsencode(name.lstrip("/"))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + label, b"b/" + label)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)

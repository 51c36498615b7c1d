"""The drift guard: have the files that a plan was made from changed since?"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_bytes
from pytest_questwalk.guard.patterns import Patterns

DRIFTED = 78
DEFAULT_SNAPSHOT = ".agent/snapshot.sha256"
WATCH = "# watch "
"""`sha256sum --check` skips comments, so the patterns can stand beside the hashes."""
HASH_LINE = re.compile(r"\\?([0-9a-fA-F]{64}) [ *](.+)")
SNAPSHOT_START = rb"# watch |\\?[0-9a-fA-F]{64} "
ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r"}
UNESCAPES = {escape: letter for letter, escape in ESCAPES.items()}


class Snapshot(Struct, frozen=True):
    patterns: list[str]
    hashes: dict[str, str]

    def encode(self) -> bytes:
        lines = [f"{WATCH}{pattern}\n" for pattern in self.patterns]
        for name, digest in self.hashes.items():
            escaped = name.translate(str.maketrans(ESCAPES))
            lines.append(("" if escaped == name else "\\") + f"{digest}  {escaped}\n")
        return os.fsencode("".join(lines))


class Drift(Struct, frozen=True):
    changed: list[str]
    removed: list[str]
    added: list[str]

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed or self.added)


def take_snapshot(root: Path, targets: Iterable[str], ignore: Path | None = None) -> Snapshot:
    """Targets are files, folders or patterns. `ignore` is where the snapshot itself will lie."""
    names, patterns = [], []
    for target in targets:
        path = root / target
        if path.is_file():
            names.append(target)
        elif path.is_dir():
            folder = os.path.relpath(path, root)
            patterns.append("**" if folder == "." else f"{folder}/")
        elif "*" in target or "?" in target:
            patterns.append(target.removeprefix("./"))
        else:
            raise QuestwalkError("no such file or folder; to watch for a new file, give a pattern with `*`", target)
    if not names and not patterns:
        raise QuestwalkError("name the files, folders or patterns to watch")
    return Snapshot(patterns, _hashes(root, [*names, *_matching(root, patterns, ignore)]))


def verify(root: Path, snapshot: Snapshot, ignore: Path | None = None) -> Drift:
    then = snapshot.hashes
    now = _hashes(root, [*then, *_matching(root, snapshot.patterns, ignore)])
    return Drift(
        changed=[name for name in then if name in now and now[name] != then[name]],
        removed=[name for name in then if name not in now],
        added=[name for name in now if name not in then],
    )


def read_snapshot(path: Path) -> Snapshot:
    if not path.exists():
        raise QuestwalkError("no snapshot; take one with `questwalk drift snapshot FILE...`", path)
    snapshot = Snapshot([], {})
    for number, line in enumerate(re.split("\r?\n", os.fsdecode(read_bytes(path)).removeprefix("\ufeff")), 1):
        if line.startswith(WATCH):
            snapshot.patterns.append(line.removeprefix(WATCH))
        elif found := HASH_LINE.fullmatch(line):
            name = re.sub(r"\\[\\nr]", lambda escape: UNESCAPES[escape[0]], found[2]) if line[0] == "\\" else found[2]
            snapshot.hashes[name] = found[1].lower()
        elif line.strip() and not line.startswith("#"):
            raise QuestwalkError("not a line of sha256sum", path, number)
    if not snapshot.patterns and not snapshot.hashes:
        raise QuestwalkError("the snapshot is empty", path)
    return snapshot


def _matching(root: Path, globs: list[str], ignore: Path | None) -> Iterator[str]:
    patterns = Patterns(globs)
    own = ignore and os.path.relpath(ignore, root)
    for start in {re.split(r"[*?]", glob)[0].rpartition("/")[0] for glob in globs}:
        for folder, folders, files in os.walk(root / start):
            folders[:] = [name for name in folders if name != ".git"]
            links = [name for name in folders if Path(folder, name).is_symlink()]
            names = (os.path.relpath(Path(folder, name), root) for name in (*files, *links))
            yield from (name for name in names if name != own and patterns.match(name))


def _hashes(root: Path, names: Iterable[str]) -> dict[str, str]:
    """Of the names that exist. A link to anything but a file stands for the place that it points to."""
    hashes = {}
    for name in sorted(set(names)):
        path = root / name
        try:
            if path.is_file():
                with path.open("rb") as file:
                    hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
            elif path.is_symlink():
                hashes[name] = hashlib.sha256(os.fsencode(path.readlink())).hexdigest()
        except OSError as error:
            raise QuestwalkError(f"cannot read the file: {error.strerror}", path) from error
    return hashes

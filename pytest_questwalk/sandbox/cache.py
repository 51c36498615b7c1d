"""The cache of images, environments and downloads, which parallel runs share."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
lazy import hashlib

import msgspec
lazy import platformdirs

from pytest_questwalk.errors import QuestwalkError

RECORD = "entry.json"
DOWNLOADS, ENTRIES, LOCKS = "downloads", "entries", "locks"
IMAGE = "image"

_in_use: dict[Path, int] = {}


class Record(msgspec.Struct):
    description: str
    size: int


@dataclass(frozen=True)
class Entry:
    path: Path
    kind: str
    description: str
    size: int
    used: float


def cache_root() -> Path:
    return Path(os.environ.get("QUESTWALK_CACHE") or platformdirs.user_cache_path("questwalk")).resolve()


def key_of(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()[:16]


def image_entry(image: str) -> str:
    return f"{IMAGE}-{key_of(image)}"


def exclusively(name: str) -> contextlib.AbstractContextManager[None]:
    """Wait until no other run builds the thing of this name."""
    return _locked(f"{name}.build", fcntl.LOCK_EX)


def find(name: str) -> Path | None:
    """The folder of a finished entry. No run can remove it until this process ends."""
    folder = cache_root() / ENTRIES / name
    if not folder.exists():
        return None
    lock = _open_lock(f"{name}.use")  # its own, since other threads may be looking for the same entry
    fcntl.flock(lock, fcntl.LOCK_SH)
    try:
        os.utime(folder / RECORD)
    except FileNotFoundError:
        os.close(lock)
        return None
    if _in_use.setdefault(folder, lock) != lock:
        os.close(lock)
    return folder


def obtain(name: str, description: str, fill: Callable[[Path], None]) -> Path:
    """Like `find`, but one run has `fill` make a missing entry while the others wait. A name is `KIND-KEY`."""
    if found := find(name):
        return found
    with _writing(), exclusively(name):
        while not (found := find(name)):
            _make(cache_root() / ENTRIES / name, description, fill)
        return found


def read(name: str, file: str) -> str:
    """One of a finished entry's files, without holding on to the entry; empty if there is none."""
    folder = cache_root() / ENTRIES / name
    return (folder / file).read_text(encoding="utf-8") if (folder / RECORD).exists() else ""


def renew(name: str, description: str, fill: Callable[[Path], None]) -> None:
    """Make an entry afresh. The old one stays until the new one is whole, and until no walk uses it."""
    folder, draft = (cache_root() / ENTRIES / each for each in (name, f"next-{name}"))
    with _writing(), exclusively(draft.name):
        _make(draft, description, fill)
        with exclusively(name), _locked(f"{name}.use", fcntl.LOCK_EX):
            _delete(folder)
            draft.rename(folder)


def entries() -> list[Entry]:
    """Least recently used first. Each downloaded file is one."""
    found = []
    for path in cache_root().glob(f"{ENTRIES}/*/{RECORD}"):
        with contextlib.suppress(FileNotFoundError):
            record, kind = msgspec.json.decode(path.read_bytes(), type=Record), path.parent.name.partition("-")[0]
            found.append(Entry(path.parent, kind, record.description, record.size, path.stat().st_mtime))
    for path in cache_root().glob(f"{DOWNLOADS}/*"):
        with contextlib.suppress(FileNotFoundError):
            found.append(Entry(path, DOWNLOADS, "", path.stat().st_size, path.stat().st_mtime))
    return sorted(found, key=lambda entry: entry.used)


def trim(limit: float, *, images: bool = False) -> int:
    """Remove what was used longest ago until at most `limit` bytes are left. Returns how many went.

    An image goes only when asked for, since pages would quietly get another machine.
    """
    for folder in cache_root().glob(f"{ENTRIES}/*"):
        if not (folder / RECORD).exists():
            remove(folder)
    kept = entries()
    total = size = sum(entry.size for entry in kept)
    for entry in kept:
        if size > limit and (images or entry.kind != IMAGE) and remove(entry.path):
            size -= entry.size
    return total - size


def remove(path: Path) -> bool:
    """False for an entry that some run is building or using."""
    if path.parent.name == DOWNLOADS:
        path.unlink(missing_ok=True)
        return True
    at_once = fcntl.LOCK_EX | fcntl.LOCK_NB
    try:
        with _locked(f"{path.name}.build", at_once), _locked(f"{path.name}.use", at_once):
            _delete(path)
    except BlockingIOError:
        return False
    return True


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise QuestwalkError(f"cannot write to the cache: {error}", cache_root()) from error


def _make(folder: Path, description: str, fill: Callable[[Path], None]) -> None:
    """The record comes last: a folder without one is what a killed build left."""
    _delete(folder)
    folder.mkdir(parents=True)
    folder.chmod(0o755)
    try:
        fill(folder)
        size = sum((top / name).lstat().st_size for top, _, names in folder.walk() for name in names)
        draft = folder / "draft"
        draft.write_bytes(msgspec.json.encode(Record(description, size)))
        draft.rename(folder / RECORD)
    except BaseException:
        _delete(folder)
        raise


def _delete(folder: Path) -> None:
    (folder / RECORD).unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)


def _open_lock(name: str) -> int:
    cache_root().mkdir(parents=True, exist_ok=True)
    for private in (LOCKS, ENTRIES):  # entries hold copies of the user's source
        (cache_root() / private).mkdir(0o700, exist_ok=True)
    return os.open(cache_root() / LOCKS / name, os.O_RDWR | os.O_CREAT, 0o600)


@contextlib.contextmanager
def _locked(name: str, how: int) -> Iterator[None]:
    descriptor = _open_lock(name)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)

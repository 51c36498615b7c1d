"""Sets files aside and puts them back. A file is copied once, however many snapshots hold it unchanged."""

from __future__ import annotations

import contextlib
import errno
import itertools
import math
import os
import shutil
import stat
import time

HARNESS_FILES = "/tmp/.questwalk"
CLOCK_TICK_SECONDS = 0.01
SPARE_BYTES = 32 << 20
MAX_NEW_BYTES = 128 << 20
MAX_PATHS = 30_000


class Store:
    """Contents, one after another in a file that has no name, so that no page can see or remove it."""

    def __init__(self) -> None:
        path = f"{HARNESS_FILES}-{os.urandom(4).hex()}"
        self.descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
        os.unlink(path)
        self.size = 0
        self.places: dict[tuple[int, ...], tuple[int, int]] = {}

    def add(self, path: str, found: os.stat_result) -> None:
        if _version(found) not in self.places:
            with contextlib.suppress(PermissionError, FileNotFoundError), open(path, "rb", buffering=0) as file:
                length = _copy(file.fileno(), 0, found.st_size, self.descriptor)
                self.places[_version(found)] = (self.size, length)
                self.size += length

    def write(self, path: str, found: os.stat_result) -> None:
        """In place, for the sake of programs that have the file open."""
        start, length = self.places[_version(found)]
        with open(path, "wb", buffering=0) as file:
            _copy(self.descriptor, start, length, file.fileno())

    def clear(self) -> None:
        os.ftruncate(self.descriptor, 0)
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        self.size, self.places = 0, {}


class Snapshot:
    def __init__(self, folders: list[str]) -> None:
        self.folders, self.found = folders, _scan(folders, limit=MAX_PATHS)
        self.links = {path: os.readlink(path) for path, found in self.found.items() if stat.S_ISLNK(found.st_mode)}
        self.files = {path: found for path, found in self.found.items() if stat.S_ISREG(found.st_mode)}

    def put_back(self, path: str, now: os.stat_result | None) -> None:
        then = self.found.get(path)
        is_like = now and then and stat.S_IFMT(now.st_mode) == stat.S_IFMT(then.st_mode)
        is_writable = now and now.st_nlink == 1 and os.access(path, os.W_OK)
        if then and path in self.files and _version(then) not in _store.places:
            return  # it could not be read, so it is left as it is
        if now and not (is_like and (stat.S_ISDIR(now.st_mode) or (path in self.files and is_writable))):
            _remove(path)
        if not then:
            return
        if path in self.links:
            os.symlink(self.links[path], path)
        elif path in self.files:
            _store.write(path, then)
            os.chmod(path, stat.S_IMODE(then.st_mode))
            os.utime(path, ns=(then.st_atime_ns, then.st_mtime_ns))
        elif stat.S_ISFIFO(then.st_mode):
            os.mkfifo(path, stat.S_IMODE(then.st_mode))
        else:
            os.makedirs(path, exist_ok=True)


_store = Store()
_numbers = itertools.count()
_open: dict[int, Snapshot] = {}


def take(folders: list[str]) -> int:
    snapshot = Snapshot(folders)
    if not _open and _store.size > sum(found.st_size for found in snapshot.files.values()) + SPARE_BYTES:
        _store.clear()
    if sum(found.st_size for found in snapshot.files.values() if _version(found) not in _store.places) > MAX_NEW_BYTES:
        raise OSError(errno.EFBIG, f"there are more than {MAX_NEW_BYTES >> 20} MiB of them")
    try:
        for path, found in snapshot.files.items():
            _store.add(path, found)
    except OSError:
        _store.size = os.lseek(_store.descriptor, 0, os.SEEK_CUR)
        if not _open:
            _store.clear()
        raise
    # A change within the same tick of the clock as the last one would not show.
    newest = max((found.st_ctime for found in snapshot.files.values()), default=0)
    if 0 <= time.time() - newest < CLOCK_TICK_SECONDS:
        time.sleep(CLOCK_TICK_SECONDS)
    number = next(_numbers)
    _open[number] = snapshot
    return number


def restore(number: int) -> list[str]:
    """Returns the paths that had changed."""
    snapshot = _open[number]
    now = _scan(snapshot.folders, unlock=True)
    changed = sorted(path for path in {*now, *snapshot.found} if _differ(snapshot.found.get(path), now.get(path)))
    for path in changed:
        snapshot.put_back(path, os.lstat(path) if os.path.lexists(path) else None)
    for path, then in sorted(snapshot.found.items(), reverse=True):
        if stat.S_ISDIR(then.st_mode) and os.lstat(path).st_mode != then.st_mode:
            os.chmod(path, stat.S_IMODE(then.st_mode))
    return [os.fsencode(path).decode(errors="replace") for path in changed]


def drop(number: int) -> None:
    del _open[number]


def _scan(folders: list[str], unlock: bool = False, limit: float = math.inf) -> dict[str, os.stat_result]:
    """`unlock` lets us into folders that were closed to their owner."""
    found, pending = {}, list(folders)
    while pending:
        with contextlib.suppress(PermissionError, FileNotFoundError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    facts = entry.stat(follow_symlinks=False)
                    if entry.path.startswith(HARNESS_FILES) or stat.S_ISSOCK(facts.st_mode):
                        continue
                    found[entry.path] = facts
                    if len(found) > limit:
                        raise OSError(errno.EFBIG, f"there are more than {limit} of them")
                    if stat.S_ISDIR(facts.st_mode):
                        pending.append(entry.path)
                        if unlock and facts.st_mode & 0o700 != 0o700:
                            os.chmod(entry.path, facts.st_mode | 0o700)
    return found


def _version(found: os.stat_result) -> tuple[int, ...]:
    return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _differ(then: os.stat_result | None, now: os.stat_result | None) -> bool:
    if not then or not now or then.st_mode != now.st_mode:
        return True
    return not stat.S_ISDIR(then.st_mode) and not stat.S_ISFIFO(then.st_mode) and _version(then) != _version(now)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    else:
        os.unlink(path)


def _copy(source: int, start: int, length: int, target: int) -> int:
    """Returns how much there was: a file may shrink meanwhile."""
    copied = 0
    while copied < length and (sent := os.sendfile(target, source, start + copied, length - copied)):
        copied += sent
    return copied

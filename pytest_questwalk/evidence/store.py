"""A run's folder: `quests/*.json`, and `run.json`, which lists their hashes under one seal."""

import fcntl
import hashlib
import hmac
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import FORMAT, Quest, Run
from pytest_questwalk.evidence.seal import KEY_VARIABLE, key_id, load_key, seal
from pytest_questwalk.files import read_bytes, write_atomic
from pytest_questwalk.outputs import starts_as

MANIFEST = "run.json"
RECORDS = "quests"
UNSEALED = ".unsealed"
RUN_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{8}")


class Entry(msgspec.Struct):
    page: str
    file: str
    sha256: str
    seconds: float = 0.0


class Manifest(msgspec.Struct):
    run: Run
    records: list[Entry]


class Envelope(msgspec.Struct):
    """The seal covers the bytes of `sealed` as stored, so it outlives changes to the records' fields."""

    key_id: str
    seal: str
    sealed: msgspec.Raw


class BrokenSealError(QuestwalkError):
    """Evidence that is not as the harness left it."""


@dataclass(frozen=True)
class SealedRun:
    """Evidence whose seal holds. Records are read, and checked again, one at a time."""

    folder: Path
    run: Run
    records: list[Entry]

    def quests(self) -> Iterator[Quest]:
        return map(self.read, self.records)

    def read(self, entry: Entry) -> Quest:
        return msgspec.json.decode(_checked_bytes(self.folder, entry), type=Quest)


def new_run() -> Run:
    now = datetime.now(UTC)
    return Run(format=FORMAT, id=f"{now:%Y%m%dT%H%M%S.%f}Z-{os.urandom(4).hex()}", started=now)


class RunWriter:
    """Writes a run's records as they arrive, and seals them at the end. Only then does the folder get its name."""

    def __init__(self, reports: Path, run: Run) -> None:
        self.run, self.folder = run, reports / run.id
        self._draft = reports / f"{run.id}{UNSEALED}"
        self._key = load_key(create=True)
        self._records: list[Entry] = []
        try:
            (self._draft / RECORDS).mkdir(parents=True)
            (self._draft / ".gitignore").write_bytes(b"*\n")
        except OSError as error:
            raise QuestwalkError(f"cannot write evidence: {error.strerror}", reports) from error
        self._lock = os.open(self._draft, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)  # keeps another run from pruning this one

    def add(self, quest: Quest) -> None:
        data = msgspec.json.encode(quest)
        stem = re.sub(r"[^\w-]+", "-", Path(quest.page).stem, flags=re.ASCII)[:60]
        entry = Entry(quest.page, f"{RECORDS}/{stem}-{_hash(quest.page.encode())[:12]}.json", _hash(data))
        entry.seconds = quest.seconds
        write_atomic(self._draft / entry.file, data)
        self._records.append(entry)

    def seal(self) -> SealedRun:
        self.run.finished = self.run.finished or datetime.now(UTC)
        order = {page: place for place, page in enumerate(self.run.planned)}
        latest = {entry.page: entry for entry in self._records}
        records = sorted(latest.values(), key=lambda entry: order.get(entry.page, len(order)))
        body = msgspec.json.encode(Manifest(self.run, records))
        envelope = Envelope(key_id(self._key), seal(self._key, body), msgspec.Raw(body))
        try:
            write_atomic(self._draft / MANIFEST, msgspec.json.encode(envelope))
            self._draft.rename(self.folder)
        finally:
            os.close(self._lock)
        return SealedRun(self.folder, self.run, records)


def run_folders(reports: Path) -> list[Path]:
    """The runs in a reports folder, oldest first; a run's own folder is a list of one."""
    if _is_run(reports):
        return [reports]
    if not reports.is_dir():
        raise QuestwalkError("no such folder", reports)
    return sorted(path for path in reports.iterdir() if _is_run(path))


def killed_runs(reports: Path) -> list[Path]:
    """Those that ended before they could be sealed. Nothing reads them."""
    return [path for path in sorted(reports.glob(f"*{UNSEALED}")) if RUN_NAME.match(path.name) and not _is_locked(path)]


def open_run(reports: Path) -> SealedRun:
    """The newest finished run in a reports folder, or the run whose folder this is, verified."""
    folders = run_folders(reports)
    if not folders:
        raise QuestwalkError("no run here: walk some pages first", reports)
    sealed = open_manifest(folders[-1])
    if problems := _record_problems(sealed):
        raise problems[0]
    return sealed


def verify(folder: Path) -> list[BrokenSealError]:
    """Everything that is wrong with one run's evidence."""
    try:
        return _record_problems(open_manifest(folder))
    except BrokenSealError as problem:
        return [problem]


def _is_run(folder: Path) -> bool:
    """A run may have been renamed, and other tools write a run.json too."""
    if RUN_NAME.match(folder.name):
        return not folder.name.endswith(UNSEALED) and folder.is_dir()
    return starts_as(folder / MANIFEST, rb'\s*\{\s*"key_id"') or any(folder.glob(f"{RECORDS}/*-{'[0-9a-f]' * 12}.json"))


def _is_locked(folder: Path) -> bool:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except FileNotFoundError:
        return True  # it has just been sealed
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def prune(reports: Path, keep: int) -> None:
    """Remove all but the newest runs. Only folders that we named are touched."""
    sealed = sorted(path for path in reports.iterdir() if RUN_NAME.fullmatch(path.name))
    # A run that has only just begun does not hold its lock yet, and has no record either.
    killed = [folder for folder in killed_runs(reports) if any(folder.glob(f"{RECORDS}/*"))]
    for folder in [*sealed[:-keep], *killed]:
        shutil.rmtree(folder, ignore_errors=True)  # another run may be pruning it too


def open_manifest(folder: Path) -> SealedRun:
    path = folder / MANIFEST
    if not path.exists():
        raise BrokenSealError("missing: it was removed", path)
    try:
        envelope = msgspec.json.decode(read_bytes(path), type=Envelope)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BrokenSealError(f"changed: {error}", path) from error
    key, body = load_key(), bytes(envelope.sealed)
    if envelope.key_id != key_id(key):
        raise BrokenSealError(f"sealed under another key; set {KEY_VARIABLE} to the key of that run", path)
    if not hmac.compare_digest(envelope.seal.encode(), seal(key, body).encode()):
        raise BrokenSealError("changed since it was sealed", path)
    stored = msgspec.json.decode(body)
    if stored["run"]["format"] > FORMAT:
        raise QuestwalkError("written by a newer pytest-questwalk; upgrade to read it", path)
    manifest = msgspec.convert(stored, Manifest)
    if RUN_NAME.fullmatch(folder.name) and folder.name != manifest.run.id:
        raise BrokenSealError(f"swapped: this is the evidence of run {manifest.run.id}", path)
    return SealedRun(folder, manifest.run, manifest.records)


def _record_problems(sealed: SealedRun) -> list[BrokenSealError]:
    listed = {sealed.folder / entry.file for entry in sealed.records}
    strangers = sorted(set((sealed.folder / RECORDS).glob("*")) - listed)
    problems = [BrokenSealError("added after the run was sealed", path) for path in strangers]
    for entry in sealed.records:
        try:
            _checked_bytes(sealed.folder, entry)
        except BrokenSealError as problem:
            problems.append(problem)
    return problems


def _checked_bytes(folder: Path, entry: Entry) -> bytes:
    path = folder / entry.file
    if not path.is_file():
        raise BrokenSealError(f"removed: the record of {entry.page}", path)
    data = read_bytes(path)
    if _hash(data) != entry.sha256:
        raise BrokenSealError(f"changed or swapped: the record of {entry.page}", path)
    return data


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

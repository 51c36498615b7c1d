"""A page keeps its sealed result for as long as all that the result depends on is unchanged."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

import pytest_questwalk
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.seal import load_key, seal
from pytest_questwalk.files import decode, page_name, read_bytes, text_hash
from pytest_questwalk.runner.baseline import USED_TO_PASS
from pytest_questwalk.runner.history import History
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.sandbox.protocol import ADDED, Backend
from pytest_questwalk.site import files_of, is_page, load_plan, read_source

# These say which pages are walked and what becomes of the results. Every other setting counts, new ones too.
AROUND_THE_WALK = frozenset({"pages", "exclude", "chains", "baseline", "reports", "keep-runs", "jobs", "min-judged"})
type Played = Callable[[Path], Sequence[Path]]

# The ways to a checkout's own files: a clone, its place in the sandbox, and the README that its package carries.
REACHES_CHECKOUT = re.compile(
    rf"git\b.{{0,200}}\b(?:clone|fetch|pull|submodule)\b|git\+|Cloning into|{ADDED}(?!(?:/\w+)?/(?:bin|lib))"
    r"|(?i:node_modules/\S{1,200}/readme)|METADATA|\bmetadata\("
)
FILE_NAME = re.compile(r"[\w-]++(?:\.[\w-]++)*+")
ALWAYS, NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class Reuse:
    """`before` gives the pages that are always played before a page, and `earlier` those played if it fails alone."""

    def __init__(
        self, setup: Setup, backend: Callable[[], Backend], history: History, before: Played, earlier: Played
    ) -> None:
        self._setup, self._backend, self._history = setup, backend, history
        self._before, self._earlier = before, earlier
        self._lock, self._common_hash = threading.Lock(), b""
        self._texts: dict[Path, str] = {}
        self._unchanged_since: dict[Path, datetime] = {}

    def with_inputs(self, path: Path, walk: Callable[[], Quest]) -> Quest:
        """Walk, and note the inputs in the record. They are read first, since a page may be saved meanwhile."""
        own = self._own_inputs(path)
        quest = walk()
        quest.inputs = self._all_inputs(own, path, quest)
        return quest

    def kept(self, path: Path) -> Quest | None:
        """Pages that were played first must stand too: only their own records say what they read and reached."""
        if not (quest := self._standing(path)):
            return None
        for page in self._before(path):
            if page not in self._unchanged_since:
                self._unchanged_since[page] = self._since(page)
            if not quest.started or self._unchanged_since[page] > quest.started:
                return None
        return msgspec.structs.replace(quest, reused=True)

    def _since(self, page: Path) -> datetime:
        """Since when the other files that a page reads are known to be as they are now."""
        quest = self._standing(page)
        if not (quest and quest.started):
            return NEVER
        return quest.started if quest.includes or self._reaches_checkout(quest) else ALWAYS

    def _standing(self, path: Path) -> Quest | None:
        if not (last := self._history.last(path)):
            return None
        try:
            quest = last[0].read(last[1])
            if not (quest.inputs and _is_repeatable(quest) and quest.sha256 == text_hash(read_source(path))):
                return None
            unchanged = all(_has_hash(self._setup.root / name, known) for name, known in quest.includes.items())
        except QuestwalkError:
            return None
        return quest if unchanged and quest.inputs == self._all_inputs(self._own_inputs(path), path, quest) else None

    def _own_inputs(self, path: Path) -> str:
        """Empty if they cannot be known. The hash is keyed, since secret values go into it."""
        try:
            return seal(self._common(), " ".join(map(self._text_of, (*self._before(path), path))).encode())
        except QuestwalkError, OSError:
            return ""

    def _all_inputs(self, own: str, path: Path, quest: Quest) -> str:
        """A page that did not pass on its own also depends on what the site does not hold yet."""
        if own and self._reaches_checkout(quest):
            own = seal(own.encode(), self._backend().environment.encode())
        if not own or (quest.verdict in ("pass", "empty") and not quest.includes):
            return own
        try:
            waits = any(step.rule == "unresolved-include" for step in quest.steps)
            files, includes = files_of(path), load_plan(path, self._setup.root).includes if waits else {}
            named = [file for word in sorted(set(FILE_NAME.findall(quest.source))) for file in files.get(word, ())]
            around = [*map(self._text_of, self._earlier(path)), *map(self._name, named), *includes]
        except QuestwalkError:
            return ""
        return seal(own.encode(), msgspec.json.encode(around))

    def _reaches_checkout(self, quest: Quest) -> bool:
        """Other pages meet a checkout only through what it installs. Those that a page had played first count too."""
        if not self._backend().environment:
            return False
        texts = [quest.source, *(listing.text for listing in quest.listings.values())]
        texts += [command.output for step in quest.steps for command in step.commands]
        try:
            texts += [read_source(self._setup.root / name) for name in quest.includes if is_page(Path(name))]
        except QuestwalkError:
            return True
        return any(map(REACHES_CHECKOUT.search, texts))

    def _text_of(self, page: Path) -> str:
        if page not in self._texts:
            self._texts[page] = text_hash(f"{self._name(page)}\n{read_source(page)}")
        return self._texts[page]

    def _name(self, page: Path) -> str:
        return page_name(page, self._setup.root)

    def _common(self) -> bytes:
        with self._lock:
            self._common_hash = self._common_hash or self._hash_common_inputs()
            return self._common_hash

    def _hash_common_inputs(self) -> bytes:
        backend, setup = self._backend(), self._setup
        settings = {
            key: value for key, value in msgspec.to_builtins(setup.settings).items() if key not in AROUND_THE_WALK
        }
        own_code = _tree_hash(Path(pytest_questwalk.__file__).parent)
        all_reach_checkout = REACHES_CHECKOUT.search(str((settings, backend.additions.path)))
        parts = [
            own_code,
            settings,
            backend.identity,
            backend.environment if all_reach_checkout else backend.additions.installed_key,
            setup.files and _tree_hash(setup.files),
        ]
        return seal(load_key(create=True), msgspec.json.encode(parts, order="deterministic")).encode()


def _is_repeatable(quest: Quest) -> bool:
    """Nothing but its inputs had a say: no outside host, no model, no clock and no baseline."""
    by_chance = any(step.outage or step.cause == "limit" or step.decided_by == USED_TO_PASS for step in quest.steps)
    return not (by_chance or quest.online or quest.agent or quest.verdict == "error")


def _has_hash(path: Path, known: str) -> bool:
    """A data file is known by its bytes, and included text by its text."""
    data = read_bytes(path)
    return known == hashlib.sha256(data).hexdigest() or known == text_hash(decode(data, path))


def _tree_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for part in _contents(os.fsencode(folder)):
        digest.update(b"%d:%b" % (len(part), part))
    return digest.hexdigest()


def _contents(folder: bytes) -> Iterator[bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name == b"__pycache__":
            continue
        yield b"%o %b" % (entry.stat(follow_symlinks=False).st_mode, entry.name)
        if entry.is_symlink():
            yield os.readlink(entry.path)  # noqa: PTH115
        elif entry.is_dir():
            yield from _contents(entry.path)
        elif entry.is_file():
            with open(entry.path, "rb", buffering=0) as file:  # noqa: PTH123
                yield hashlib.file_digest(file, "sha256").digest()
    yield b""

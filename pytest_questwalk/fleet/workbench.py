"""A copy of a tree in a sandbox, and what has become of it. All that comes back is names and bytes."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.clone import TREE_NAME, Edits, Tree
from pytest_questwalk.fleet.errors import OutOfScopeError
from pytest_questwalk.sandbox.machine import MAX_READ_BYTES, Machine

MAX_EDITED_FILES = 200
LARGEST_BINARY_BYTES = 16 << 10


def lay_out(machine: Machine, tree: Tree) -> dict[str, str]:
    """Returns each file's digest. A site's pictures and films are there by name only: they would not fit."""
    digests = {}
    with TemporaryDirectory(dir=tree.clone.folder) as staging:
        Path(staging, TREE_NAME).mkdir()
        for path in (path for path in tree.root.rglob("*") if path.is_file() and path != tree.root / ".git"):
            name, content = path.relative_to(tree.root).as_posix(), path.read_bytes()
            copy = Path(staging, TREE_NAME, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if len(content) > LARGEST_BINARY_BYTES and b"\0" in content:
                content = b""
                copy.touch()
            else:
                copy.hardlink_to(path)
            digests[name] = hashlib.sha256(content).hexdigest()
        machine.copy_in(Path(staging))
    machine.run(f"cd ~/{TREE_NAME}", local=True)
    return digests


def collect_edits(machine: Machine, tree: Tree, before: dict[str, str]) -> Edits:
    """How the sandbox's copy differs from what was laid out, without what the repository ignores."""
    if special := _find(machine, "!", "-type", "f", "!", "-type", "d", "-print0"):
        raise OutOfScopeError(f"out of scope: {special[0].removeprefix(TREE_NAME + '/')}: not a regular file")
    listed = (
        line.partition(f"  {TREE_NAME}/")
        for line in _find(machine, "-type", "f", "-exec", "sha256sum", "-z", "{}", "+")
    )
    after = {name: digest for digest, _, name in listed}
    names = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    names -= tree.ignored(names - before.keys())
    if len(names) > MAX_EDITED_FILES:
        raise OutOfScopeError(f"out of scope: {len(names)} files were changed; the limit is {MAX_EDITED_FILES}")
    return {name: _read(machine, name) if name in after else None for name in sorted(names)}


def _find(machine: Machine, *test: str) -> list[str]:
    status, output = machine.exec(["find", TREE_NAME, *test])
    if status:
        raise QuestwalkError(f"cannot read the role's files back: {output[-300:].decode(errors='replace')}")
    return output.decode(errors="replace").split("\0")[:-1]


def _read(machine: Machine, name: str) -> bytes:
    content = machine.read(f"~/{TREE_NAME}/{name}")
    if content is None or len(content) >= MAX_READ_BYTES:
        raise OutOfScopeError(f"out of scope: {name}: unreadable, or larger than {MAX_READ_BYTES >> 20} MiB")
    return content

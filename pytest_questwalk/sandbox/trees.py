"""Folders on the host that bubblewrap shows in a sandbox."""

import os
import tarfile
from pathlib import Path
from typing import IO

from pytest_questwalk.sandbox import nobody
from pytest_questwalk.sandbox.protocol import SandboxError


def unpack(archive: IO[bytes], tree: Path) -> None:
    """The archive was made in a sandbox, so nothing in it may write outside the tree."""
    tree.mkdir()
    try:
        with tarfile.open(fileobj=archive, mode="r|") as members:
            members.extractall(tree, filter=_harmless)
    except tarfile.TarError as error:
        raise SandboxError(f"cannot unpack what was built: {error}") from error
    hand_over(tree)


def hand_over(tree: Path) -> None:
    """To the user who runs bubblewrap: the sandbox's root can change no other user's files."""
    as_root = not os.geteuid()
    for folder, _, names in tree.walk():
        folder.chmod(0o755)
        for path in (folder, *(folder / name for name in names)) if as_root else ():
            os.lchown(path, nobody.ID, nobody.ID)


def _harmless(member: tarfile.TarInfo, tree: str) -> tarfile.TarInfo | None:
    if member.isdev():
        return None
    # A link may point anywhere, as it is followed only in the sandbox.
    return tarfile.tar_filter(member, tree) if member.issym() else tarfile.data_filter(member, tree)

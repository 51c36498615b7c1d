"""A folder of the user's, as far as git does not ignore it."""

import contextlib
import hashlib
import os
import re
import stat
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import tempfile

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_json, read_text
from pytest_questwalk.git import git

MAX_BYTES = 1 << 30
# Left out even where nobody has told git to ignore them, unless git tracks them.
NEVER_MEANT = (".env", ".env.*", "!.env.example", "node_modules", "__pycache__", ".git")
REPOSITORY = re.compile(r"(?:[\w+]+://)?(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+)?[:/](?P<path>[\w./~-]+?)(?:\.git)?/?")
SOURCE_LINK = re.compile(r"source.*|repo.*|code|git.*|home.?page", re.IGNORECASE)


@dataclass(frozen=True)
class Checkout:
    folder: Path
    files: dict[str, str]
    """With the hash of each."""
    tag: str
    """The latest, from which some projects take their version."""
    addresses: tuple[str, ...]
    """Where the repository is published, as `host/path`."""
    python: bool
    extras: tuple[str, ...]
    npm: bool
    needs_building: bool
    """Whether the npm package's scripts must make some of its files."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(self.files).encode()).hexdigest()


def read_checkout(
    folder: Path, left_out: Sequence[Path], extras: Iterable[str] = (), *, install: bool = True
) -> Checkout:
    if not folder.is_dir():
        raise QuestwalkError("cannot install it: no such folder", folder)
    unwanted = tuple(f"{path.resolve()}/" for path in left_out)
    files = tuple(name for name in unignored_files(folder) if not f"{folder}/{name}/".startswith(unwanted))
    pyproject = _read_toml(folder / "pyproject.toml") if "pyproject.toml" in files else {}
    package = read_json(folder / "package.json", dict[str, Any]) if "package.json" in files else {}
    python = "setup.py" in files or not pyproject.keys().isdisjoint({"project", "build-system"})
    # Beside a Python package, a private package.json holds only the developers' tools.
    npm = "name" in package and not (python and package.get("private"))
    return Checkout(
        folder=folder,
        files=_hashes(folder, files),
        tag=_ask_git(folder, "describe", "--tags", "--abbrev=0").strip(),
        addresses=_addresses(folder, pyproject, package),
        python=python and install,
        extras=tuple(sorted(extras)),
        npm=npm and install,
        needs_building=_needs_building(package, files),
    )


def unignored_files(folder: Path) -> list[str]:
    """Files and links, those of submodules too. Outside a repository, .gitignore files count all the same."""
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", *(f"-x{name}" for name in NEVER_MEANT)]
    inside = _ask_git(folder, "rev-parse", "--git-dir")
    listed = os.fsdecode(git(folder, *listing)) if inside else ""
    if not listed:
        with tempfile.TemporaryDirectory() as empty:
            git(Path(empty), "init", "--quiet", "--bare")
            listed = os.fsdecode(git(folder, f"--git-dir={empty}", "--work-tree=.", *listing))
    found: set[str] = set()
    for name in filter(None, listed.split("\0")):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            mode = (folder / name).lstat().st_mode
            if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                found.add(name)
            elif (folder / name / ".git").exists():
                found.update(f"{name.rstrip('/')}/{inner}" for inner in unignored_files(folder / name))
    return sorted(found)


def _hashes(folder: Path, files: Iterable[str]) -> dict[str, str]:
    hashes, size = {}, 0
    for name in files:
        path = folder / name
        try:
            status = path.lstat()
            size += status.st_size
            if size > MAX_BYTES:
                raise QuestwalkError(f"more than {MAX_BYTES >> 30} GiB that git does not ignore", folder)
            content = os.fsencode(path.readlink()) if stat.S_ISLNK(status.st_mode) else path.read_bytes()
        except OSError as error:
            raise QuestwalkError(f"cannot read the file: {error.strerror}", path) from error
        hashes[name] = f"{status.st_mode & 0o170100:o} {hashlib.sha256(content).hexdigest()}"
    return hashes


def _addresses(folder: Path, pyproject: dict[str, Any], package: dict[str, Any]) -> tuple[str, ...]:
    """The manifests count too, since the remote may be a fork. A remote's password is dropped here."""
    if _ask_git(folder, "rev-parse", "--show-prefix").strip():
        return ()  # only a part of the repository
    project = pyproject.get("project")
    links = project.get("urls") if isinstance(project, dict) else None
    urls = _ask_git(folder, "config", "--get-regexp", r"^remote\..*\.url$").split()[1::2]
    urls += _strings([url for label, url in links.items() if SOURCE_LINK.fullmatch(label)] if links else [])
    urls += _strings(package.get("repository"))
    found = (match for url in urls if (match := REPOSITORY.fullmatch(url)) and "." in match["host"].strip("."))
    return tuple(sorted({f"{match['host']}/{match['path']}" for match in found}))


def _needs_building(package: dict[str, Any], files: Sequence[str]) -> bool:
    """Building takes the developers' tools, and their time, so it is left out where every published file is there."""
    scripts = set(package.get("scripts") or ())
    if "files" not in package and not scripts.isdisjoint({"prepare", "prepack"}):
        return True
    named = _strings([package.get(key) for key in ("main", "bin", "exports", "files")])
    # An entry may leave out its suffix, be a folder, or hold a `*`.
    starts = {entry.removeprefix("./").lstrip("/").partition("*")[0] for entry in named if not entry.startswith("!")}
    lacking = not all(any(name.startswith(start) for name in files) for start in starts)
    return lacking and not scripts.isdisjoint({"prepare", "prepack", "build"})


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise QuestwalkError(f"broken TOML: {error}", path) from error


def _ask_git(folder: Path, *arguments: str) -> str:
    """Empty where git has no answer."""
    try:
        return os.fsdecode(git(folder, *arguments))
    except QuestwalkError:
        return ""

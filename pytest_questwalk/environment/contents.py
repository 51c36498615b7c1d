"""What a folder of wheels and npm archives holds."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal
lazy import configparser
lazy import email
lazy import tarfile
lazy import zipfile

import msgspec

from pytest_questwalk.errors import QuestwalkError

SHELF = "shelf"
"""The folder of a layer's entry that holds its wheels and npm archives."""
NPM_README = re.compile(r"[^/]+/readme(?:\.(?:md|markdown|rst|txt))?", re.IGNORECASE)
NPM_NEEDS = ("dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta")


class Package(msgspec.Struct, frozen=True):
    index: Literal["python", "npm"]
    name: str
    gives: list[str]
    """Modules and programs."""
    needs: list[str]
    """What it depends on, in its manifest's words."""


def packages_in(folder: Path) -> list[Package]:
    found = []
    for path in sorted(folder.glob("**/*.*")):
        try:
            found.append(_wheel(path) if path.suffix == ".whl" else _npm_archive(path))
        except (zipfile.BadZipFile, tarfile.TarError, configparser.Error, StopIteration, KeyError, ValueError) as error:
            raise QuestwalkError(f"the package {path.name} is malformed: {error!r}") from error
    return found


def shipped_hash(folder: Path) -> str:
    """Changes with every file that the packages install, but not with their copy of the README, or with dates."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("**/*.*")):
        for name, mode, content in _wheel_files(path) if path.suffix == ".whl" else _npm_files(path):
            digest.update(b"%a %o %d:%b" % (name, mode, len(content), content))
    return digest.hexdigest()


def _wheel_files(path: Path) -> Iterator[tuple[str, int, bytes]]:
    with zipfile.ZipFile(path) as wheel:
        for member in sorted(wheel.infolist(), key=lambda member: member.filename):
            name, content = member.filename, wheel.read(member)
            if name.endswith(".dist-info/METADATA"):
                content = content.partition(b"\n\n")[0]
            if not name.endswith(".dist-info/RECORD"):
                yield name, member.external_attr, content


def _npm_files(path: Path) -> Iterator[tuple[str, int, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and not NPM_README.fullmatch(member.name) and (file := archive.extractfile(member)):
                yield member.name, member.mode, file.read()


def _wheel(path: Path) -> Package:
    with zipfile.ZipFile(path) as wheel:
        tops = {name.partition("/")[0] for name in wheel.namelist()}
        about = zipfile.Path(wheel, next(top for top in tops if top.endswith(".dist-info")) + "/")
        metadata = email.message_from_bytes((about / "METADATA").read_bytes())
        entry_points = configparser.ConfigParser(delimiters="=", strict=False, interpolation=None)
        if (about / "entry_points.txt").exists():
            entry_points.read_string((about / "entry_points.txt").read_text(encoding="utf-8"))
        gives = {top.partition(".")[0] for top in tops if not top.endswith((".dist-info", ".data", ".libs", ".pth"))}
        gives.update(name.rpartition("/")[2] for name in wheel.namelist() if ".data/scripts/" in name)
    for group in ("console_scripts", "gui_scripts"):
        gives.update(entry_points[group] if group in entry_points else ())
    return Package("python", metadata["Name"], sorted(gives - {""}), metadata.get_all("Requires-Dist", []))


def _npm_archive(path: Path) -> Package:
    with tarfile.open(path) as archive:
        member = next(member for member in archive if member.name.partition("/")[2] == "package.json")
        file = archive.extractfile(member)
        manifest = json.loads(file.read() if file else b"")
    name, programs = manifest["name"], manifest.get("bin") or {}
    gives = [name.rpartition("/")[2]] if isinstance(programs, str) else sorted(programs)
    return Package("npm", name, gives, [json.dumps([key, manifest[key]]) for key in NPM_NEEDS if manifest.get(key)])

"""Reading and writing users' files, with errors that name the file, line and cause."""

import contextlib
import os
import stat
from pathlib import Path
from typing import Any
lazy import hashlib
lazy import json

import msgspec
lazy import yaml

from pytest_questwalk.errors import QuestwalkError
lazy from pytest_questwalk.yaml_loader import Loader

MAX_FILE_BYTES = 64 << 20
MAX_PAGE_BYTES = 2 << 20
MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise QuestwalkError(f"the file is larger than the limit of {limit >> 20} MiB", path)
        if not path.is_file():
            raise QuestwalkError("not a regular file", path)
        return path.read_bytes()
    except OSError as error:
        raise QuestwalkError(f"cannot read the file: {error.strerror}", path) from error


def decode(data: bytes, path: Path | str) -> str:
    """UTF-8 text without a byte order mark, every line ended by a bare line feed."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise QuestwalkError("not UTF-8 text; save the file as UTF-8", path, line) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise QuestwalkError("not text: it holds a NUL byte; save the file as UTF-8", path, line)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def read_page(path: Path) -> str:
    return read_text(path, MAX_PAGE_BYTES)


def parse_yaml(text: str, path: Path | str, first_line: int = 1, loader: Any = None) -> Any:
    """`first_line` is the line of the file on which `text` starts. `loader` must derive from a safe one."""
    try:
        return yaml.load(text, loader or Loader)
    except yaml.MarkedYAMLError as error:
        line = first_line + error.problem_mark.line if error.problem_mark else first_line
        raise QuestwalkError(f"broken YAML: {error.problem}", path, line) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise QuestwalkError(f"broken YAML: {error}", path, first_line) from error


def convert[T](data: object, shape: type[T], path: Path | str) -> T:
    """Check parsed data against a msgspec type."""
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, RecursionError) as error:
        raise QuestwalkError(str(error), path) from error


def read_yaml[T](path: Path, shape: type[T]) -> T:
    """An empty file counts as an empty mapping."""
    data = parse_yaml(read_text(path), path)
    return convert({} if data is None else data, shape, path)


def read_json[T](path: Path, shape: type[T]) -> T:
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise QuestwalkError(f"broken JSON: {error.msg}", path, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise QuestwalkError(f"broken JSON: {error}", path) from error
    return convert(data, shape, path)


def to_json(value: object) -> str:
    """Indented JSON with a final newline."""
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"


def write_atomic(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace a file whole or not at all, keeping its mode and owner. `durable` also survives a power cut."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        old = target.stat() if target.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            raise QuestwalkError("cannot write the file: it is not a regular file", path)
        if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise QuestwalkError("cannot write the file: it is read-only", path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if old:
            with contextlib.suppress(PermissionError):  # only root may give a file away
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(old.st_mode)
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise QuestwalkError(f"cannot write the file: {error.strerror}", path) from error


def page_name(path: Path, root: Path) -> str:
    """How records name a page: relative to the curriculum when inside it, else absolute."""
    whole, prefix = str(path.absolute()), str(root.absolute()).rstrip("/") + "/"  # pathlib's own way is slow
    name = "." if f"{whole}/" == prefix else whole.removeprefix(prefix)
    return os.fsencode(name).decode(errors="backslashreplace")  # records are UTF-8, and file names need not be


def text_hash(text: str) -> str:
    """Identifies a page's decoded text, so a checkout with other line endings has the same hash."""
    return hashlib.sha256(text.encode()).hexdigest()

"""One file a language: how to recognise it, read it, run it and understand its errors.

A module here takes part by naming its languages in `LANGUAGES`. All are imported at once, so they import lazily.
"""

import importlib
import os
import posixpath
import re
from collections.abc import Iterator

from pytest_questwalk.languages.base import Frame, Language, ReadingRule

ALL: tuple[Language, ...] = tuple(
    language
    for file in sorted(os.listdir(__path__[0]))  # noqa: PTH208 - pkgutil would import inspect
    if file.endswith(".py") and not file.startswith("_")
    for language in getattr(importlib.import_module(f"{__name__}.{file.removesuffix('.py')}"), "LANGUAGES", ())
)
READING_RULES: dict[str, ReadingRule] = {rule.id: rule for language in ALL for rule in language.rules}
_LABELS = {label: language for language in ALL for label in language.labels}
_SUFFIXES = {suffix: language for language in ALL for suffix in language.suffixes}
_FILE_NAMES = {name: language for language in ALL for name in language.file_names}
_INTERPRETERS = {program: language for language in ALL for program in language.interpreters}


def by_label(label: str) -> Language | None:
    return _LABELS.get(label.lower())


def by_file(path: str) -> Language | None:
    name = posixpath.basename(path).lower()
    return _FILE_NAMES.get(name) or (_SUFFIXES.get(name.rpartition(".")[2]) if "." in name else None)


def by_interpreter(program: str) -> Language | None:
    """The program may have a folder and a version: `.venv/bin/python3.15`."""
    name = posixpath.basename(program)
    return _INTERPRETERS.get(name) or _INTERPRETERS.get(re.sub(r"[\d.]{1,8}t?$", "", name))


def frames(output: str) -> Iterator[Frame]:
    """The places that an error in any language names, each language's innermost first."""
    return (frame for language in ALL for frame in language.frames(output[-20_000:]))

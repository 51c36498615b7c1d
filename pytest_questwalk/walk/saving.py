"""Writes a listing to the file that the page names."""

import errno
import os
lazy import re

from pytest_questwalk import languages
from pytest_questwalk.page.merging import merged
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.walk import events
from pytest_questwalk.walk.state import PageWalk

DRAWN_TAB = re.compile(r"(?m)^ {8}(?=\S)")
"""How most pages show the tab that starts a recipe."""


def save(walk: PageWalk, planned: PlannedStep, path: str) -> Ruling:
    name, content = basename(path), planned.content
    if planned.merges:
        old = walk.machine.read(path)
        if (whole := merged(old if old is None else old.decode(errors="replace"), content, path)) is None:
            events.note_file(walk, planned, path, "undone")
            return Ruling("blocked", f"needs a person's input: a hand edit of {path}", "input", path, rule="hand-edit")
        content = whole
    is_make = (language := languages.by_file(path)) and language.name == "make"
    text = DRAWN_TAB.sub("\t", content) if is_make else content
    ruling = write(walk, planned, path, text, append=planned.append)
    walk.loose_files.pop(name, None)
    if planned.loosely_placed:
        walk.loose_files[name] = planned
    if content == planned.content and not planned.append:
        walk.listings[name] = planned
    return ruling


def write(walk: PageWalk, step: PlannedStep, path: str, content: str, *, append: bool = False) -> Ruling:
    machine, backend = walk.machine, walk.machine.backend
    before = (machine.read(path) or b"") if append else b""
    data = before + b"\n" * (bool(before) and not before.endswith(b"\n")) + content.encode()
    walk.listings.pop(basename(path), None)
    try:
        machine.write(path, data)
    except RefusedError as refusal:
        if os.strerror(errno.ENOSPC) in str(refusal):
            events.note_file(walk, step, path, "undone")
            return Ruling(
                "blocked", f"the disk is full, so {path} is not saved", "limit", "disk-mib", rule="limit-reached"
            )
        as_root = ["sudo", "install", "-D", "-m644", "/dev/stdin", machine.resolve(path)]
        if not backend.has_root or machine.exec(as_root, data)[0]:
            events.note_file(walk, step, path, "undone")
            reason = f"needs root: cannot write {path} ({refusal})"
            return Ruling("blocked", reason, "root", "root", remedy=backend.root_remedy, rule="root-needed")
    walk.history.wrote(path, data.decode(errors="replace"))
    events.note_file(walk, step, path, "done")
    return Ruling("passed", f"{'added to' if append else 'saved as'} {path}")

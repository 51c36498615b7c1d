"""Gives the learner a data file or folder that a command names and the docs' repository holds."""

import hashlib
import os
import posixpath
from pathlib import Path

from pytest_questwalk import languages, site
from pytest_questwalk.files import page_name
from pytest_questwalk.languages.base import Thing
from pytest_questwalk.sandbox.protocol import HOME, HOME_FOLDERS
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.names import MANIFESTS
from pytest_questwalk.walk import events
from pytest_questwalk.walk.state import PageWalk

MAX_BYTES = 32 << 20
MAX_FILES = 300


def supply(walk: PageWalk, facts: Facts) -> str:
    """Returns the name of what was supplied. What the page makes, or means to make, is never taken from elsewhere."""
    target = facts.absolute(facts.lacks("file"))
    name = posixpath.basename(target)
    is_the_pages = Thing("file", name) in walk.survey.bound or next(walk.history.givers(Thing("file", name)), None)
    if is_the_pages or name in MANIFESTS or walk.history.stranded or not target.startswith((HOME, "/tmp/")):
        return ""
    held = site.files_of(walk.path)
    if not (source := _nearest(walk, facts, name)) or name not in facts.source or facts.near_file:
        # With its folder too, it is the repository's, and the reader has a copy of that somewhere.
        is_held = any(path.parts[-2:] == Path(target).parts[-2:] for path in held.get(name, ()))
        walk.history.meets_readers_files |= is_held and not facts.near_file
        return ""
    files = [path for paths in held.values() for path in paths if path.is_relative_to(source) and path.is_file()]
    if not 0 < len(files) <= MAX_FILES or sum(path.stat().st_size for path in files) > MAX_BYTES:
        return ""
    try:
        for path in files:
            content = path.read_bytes()
            walk.machine.write(copy := posixpath.normpath(f"{target}/{path.relative_to(source)}"), content)
            if path.stat().st_mode & 0o100:
                walk.machine.exec(["chmod", "+x", copy])
            walk.supplied[page_name(path, walk.root)] = hashlib.sha256(content).hexdigest()
    except OSError, RefusedError:
        return ""
    walk.history.meets_readers_files = True
    events.note_file(walk, facts.step, name, "supplied")
    return page_name(source, walk.root)


def _nearest(walk: PageWalk, facts: Facts, name: str) -> Path | None:
    """A script is no data: it belongs to a checkout, with all that it uses."""
    language = languages.by_file(name)
    if (language and language.tool) or (language and language.name == "shell") or site.is_page(Path(name)):
        return None
    path = facts.absolute(facts.lacks("file"))
    start = next((folder for folder in (*HOME_FOLDERS, facts.folder) if path.startswith(f"{folder}/")), HOME)
    tail = path.removeprefix(f"{start}/")
    found = [path for path in site.files_of(walk.path).get(name, ()) if f"{path}".endswith(f"/{tail}")]
    is_entered = facts.programs[:1] in (["cd"], ["ls"])
    found = [path for path in found if path.is_file() or (is_entered and not walk.path.is_relative_to(path))]
    return max(found, key=lambda path: (len(os.path.commonpath([path, walk.path])), -len(path.parts)), default=None)

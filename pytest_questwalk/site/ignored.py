"""Which files git ignores, going by its own files. Git is not run: a walked tree's configuration can start programs."""

import os
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec


def is_ignored(file: Path, repository: Path) -> bool:
    """`file` lies in `repository`. What is in git's own folder counts as ignored."""
    parts = file.relative_to(repository).parts
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    rules = [(0, _rules(settings / "git/ignore")), (0, _rules(repository / ".git/info/exclude"))]
    for depth, name in enumerate(parts):
        rules.append((depth, _rules(repository.joinpath(*parts[:depth], ".gitignore"))))
        slash = "/" if depth < len(parts) - 1 else ""
        answers = (spec.check_file("/".join(parts[start : depth + 1]) + slash).include for start, spec in rules[::-1])
        if name == ".git" or next((answer for answer in answers if answer is not None), False):
            return True
    return False


def _rules(path: Path) -> GitIgnoreSpec:
    return _parsed(path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else "")


@lru_cache(maxsize=64)
def _parsed(text: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(text.splitlines())

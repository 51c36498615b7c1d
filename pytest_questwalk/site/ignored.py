"""What git ignores, going by its own files. Git is not run: a walked tree's configuration can start programs."""

import os
from pathlib import Path

from pathspec import GitIgnoreSpec

from pytest_questwalk.errors import QuestwalkError

type _Rules = list[tuple[Path, GitIgnoreSpec]]
"""Each with the folder that its patterns start from, the weightiest first."""


class Ignores:
    def __init__(self, repository: Path) -> None:
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        files = (repository / ".gitignore", repository / ".git/info/exclude", settings / "git/ignore")
        self._rules: dict[Path, _Rules | None] = {
            repository: [rule for file in files for rule in _read(file, repository)]
        }

    def covers(self, path: Path) -> bool:
        """`path` lies in the repository. Git's own folder counts as ignored."""
        rules = self._rules_in(path.parent)
        if rules is None or path.name == ".git":
            return True
        name = f"{path}/" if path.is_dir() else str(path)
        answers = (spec.check_file(name.removeprefix(f"{folder}/")).include for folder, spec in rules)
        return next((answer for answer in answers if answer is not None), False)

    def _rules_in(self, folder: Path) -> _Rules | None:
        """None for a folder that is ignored as a whole."""
        if folder not in self._rules:
            outer = None if self.covers(folder) else self._rules_in(folder.parent)
            self._rules[folder] = None if outer is None else _read(folder / ".gitignore", folder) + outer
        return self._rules[folder]


def _read(file: Path, folder: Path) -> _Rules:
    if not file.is_file():
        return []
    try:
        return [(folder, GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", errors="replace").splitlines()))]
    except (OSError, ValueError) as error:
        raise QuestwalkError(f"cannot tell what git ignores: {error}", file) from error

"""Writing the content lanes' generated files, and never over a file of another kind."""

import re
from collections.abc import Mapping
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.outputs import check_output, hide_from_git, write_output

OPENING = re.compile(r"\W*[\w ]*")
"""The first key of a JSON file, or the first words of a heading."""


def save(root: Path, files: Mapping[Path, str]) -> None:
    """All the files, or none if one of them may not be written."""
    for path, content in files.items():
        if not (root / path).resolve().is_relative_to(root.resolve()):
            raise QuestwalkError("this `output` setting leads out of the repository", path)
        check_output(root / path, _like(content))
    for path, content in files.items():
        write_output(root / path, content, _like(content))


def keep_in_reports(reports: Path, files: Mapping[Path, str]) -> None:
    save(reports, files)
    hide_from_git(reports, *{path.parts[0] for path in files})


def _like(content: str) -> bytes:
    """An earlier version opens with the same words. A list may have been empty then, or be so now."""
    if content.startswith("["):
        return rb"\[\s*[]{]"
    opening = OPENING.match(content)
    return ("(?i)" + r"\s*".join(map(re.escape, opening[0].split() if opening else ()))).encode()

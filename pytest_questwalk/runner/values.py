"""Values for placeholders and variables: from the settings, then an env file, then options."""

import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs
lazy from dotenv.parser import parse_stream

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_text
from pytest_questwalk.settings import Settings

SECRET_NAME = re.compile(r"token|secret|passw|passphrase|credential|(?:api|access|private)[-_ ]?key|[-_ ]key\W*$", re.I)


def with_values(
    settings: Settings, root: Path, given: Sequence[str] = (), secrets: Sequence[str] = (), env_file: str | None = None
) -> Settings:
    """Only an option reads our own environment: a project's settings cannot help themselves to it."""
    values = dict(settings.values)
    if env_file:
        values |= _read_env_file(Path(env_file))
    elif settings.env_file:
        path = root / settings.env_file
        if not path.resolve().is_relative_to(root.resolve()):
            raise QuestwalkError("`env-file` must lie in the project; --walk-env-file takes any file", path)
        if path.exists():  # it is seldom committed, so a fresh clone lacks it
            values |= _read_env_file(path)
    values |= {name: os.environ[name] for name in secrets if os.environ.get(name)}
    for word in given:
        name, equals, value = word.partition("=")
        if not (name and equals):
            raise QuestwalkError("--walk-value takes NAME=VALUE")
        values[name] = value
    masked = {*settings.secrets, *secrets, *filter(SECRET_NAME.search, values)}
    return structs.replace(settings, values=values, secrets=tuple(sorted(masked)))


def _read_env_file(path: Path) -> dict[str, str]:
    values = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        if binding.error:
            text = binding.original.string
            line = binding.original.line + text.count("\n", 0, len(text) - len(text.lstrip()))
            raise QuestwalkError("expected NAME=VALUE", path, line)
        if binding.key and binding.value is not None:
            values[binding.key] = binding.value
    return values

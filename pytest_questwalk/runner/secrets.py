"""Takes the secret values out of a quest's record, before anything stores or prints it."""

from collections.abc import Iterator
from typing import Any
lazy import base64
lazy from urllib.parse import quote

import msgspec

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import Settings

MASK = "***"
TELLING = 8
"""A part of a secret that is this long is masked too."""
OUR_WORDS = frozenset(
    {"page", "verdict", "status", "action", "cause", "basis", "by", "rule", "decided_by", "language", "started"}
    | {"sha256", "fingerprint", "inputs", "includes", "sandbox", "mode", "ended", "priority"}
)


class Secrets:
    def __init__(self, settings: Settings) -> None:
        values = [value for name in settings.secrets if (value := settings.values.get(name, "").strip())]
        self._forms = sorted({form for value in values for form in _forms(value)}, key=len, reverse=True)

    def mask_quest(self, quest: Quest) -> Quest:
        if not self._forms:
            return quest
        return msgspec.convert(self._mask_all(msgspec.to_builtins(quest, builtin_types=[bytes])), Quest)

    def mask(self, text: str) -> str:
        """A colour code can stand in the middle of a secret; such a text loses its colours."""
        text = self._replace(text)
        shown = visible(text)
        hidden = self._replace(shown)
        return text if hidden == shown else hidden

    def _replace(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
            if len(form) > TELLING and form[:TELLING] in text:
                text = _without_cut_secret(text, form)
        return text

    def _mask_all(self, value: Any) -> Any:
        match value:
            case str():
                return self.mask(value)
            case bytes():
                return self._replace(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            case list() | tuple():
                return [self._mask_all(item) for item in value]
            case dict():
                return {key: item if key in OUR_WORDS else self._mask_all(item) for key, item in value.items()}
        return value


def _forms(value: str) -> Iterator[str]:
    """As it was given, and as commands commonly print it."""
    yield from (value, quote(value, safe=""), msgspec.json.encode(value).decode()[1:-1])
    yield from (line for line in map(str.strip, value.splitlines()) if len(line) >= TELLING)
    if len(value) >= TELLING:
        yield base64.b64encode(value.encode()).decode()[: len(value) * 4 // 3]


def _without_cut_secret(text: str, secret: str) -> str:
    """A long line is cut short with `…`, perhaps within the secret."""
    *pieces, last = text.split("…")
    for number, piece in enumerate(pieces):
        start = piece.rfind(secret[:TELLING])
        if start >= 0 and secret.startswith(piece[start:]):
            pieces[number] = piece[:start] + MASK
    return "…".join([*pieces, last])

"""Takes the secret values out of a quest's record, before anything stores or prints it."""

from collections.abc import Callable, Iterator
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
        return masked_with(quest, self._replace) if self._forms else quest

    def mask(self, text: str) -> str:
        return _through_colours(text, self._replace)

    def _replace(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
            if len(form) > TELLING and form[:TELLING] in text:
                text = _without_cut_secret(text, form)
        return text


def masked_with(quest: Quest, replace: Callable[[str], str]) -> Quest:
    """`replace` masks one text. It is given all that the page and its commands wrote, and none of our own words."""

    def mask_all(value: Any) -> Any:
        match value:
            case str():
                return _through_colours(value, replace)
            case bytes():
                return replace(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            case list() | tuple():
                return [mask_all(item) for item in value]
            case dict():
                return {key: item if key in OUR_WORDS else mask_all(item) for key, item in value.items()}
        return value

    return msgspec.convert(mask_all(msgspec.to_builtins(quest, builtin_types=[bytes])), Quest)


def _through_colours(text: str, replace: Callable[[str], str]) -> str:
    """A colour code can stand in the middle of a secret; such a text loses its colours."""
    text = replace(text)
    shown = visible(text)
    hidden = text if shown == text else replace(shown)
    return text if hidden == shown else hidden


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

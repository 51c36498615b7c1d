"""Patterns that are compiled when they are first used. Most pages need few of them, and every walk plans."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))

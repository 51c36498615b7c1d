"""From settings to a back end whose machines have everything on them."""

import sys
from collections.abc import Callable
from pathlib import Path

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.choose import choose_backend
from pytest_questwalk.sandbox.protocol import Backend
from pytest_questwalk.settings import Settings
lazy from pytest_questwalk.environment.layers import Stack


def _to_stderr(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def prepare_backend(settings: Settings, root: Path, say: Callable[[str], None] = _to_stderr) -> Backend:
    """Builds whatever the cache lacks, and tells `say` before it does."""
    backend = choose_backend(settings, say)
    grew = settings.packages  # by earlier walks' downloads
    if settings.install or settings.setup or settings.variables or settings.path or settings.files:
        stack = Stack(backend, settings, root, say)
        backend = backend.with_additions(stack.complete())
        grew |= stack.built
    if grew and cache.trim(settings.cache_gib * (1 << 30)):
        backend.forget_removed_layers()
    return backend

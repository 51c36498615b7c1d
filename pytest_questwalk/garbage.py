"""Most of what our commands make stays to the end, and looking it through again and again took a fifth of a run."""

import atexit
import gc
from functools import cache


@cache
def collect_seldom() -> None:
    """For a process that is ours: `questwalk`, or a pytest that walks and so collects no test."""
    gc.freeze()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

"""Where in an image the learner could leave a trace, outside the folders that are emptied after each page."""

import os
from pathlib import Path

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.container import EMPTIED
from pytest_questwalk.sandbox.engine import Engine, engine_faults
from pytest_questwalk.sandbox.protocol import UID

FOUND = "found"
MOST_PATHS = 200
UNWATCHABLE = "/nonexistent"
# A second terminal is no trace, but the harness goes on reading the first one after it.
DOORS = ("/dev/ptmx",)
MOUNTED = ("/dev/shm", "/dev/mqueue")
SEARCH = (
    f"find / -xdev ( -path /proc -o -path /sys -o -path /dev {' '.join(f'-o -path {path}' for path in EMPTIED)} ) "
    r"-prune -o -type f -perm /6000 -printf door%p\0 -o ! -type l ( -writable -o -uid "
    rf"{UID} ) -printf open%p\0 -o -type d ! -executable -prune"
)


def ways_to_change(engine: Engine, image: str) -> tuple[list[str], list[str]]:
    """The programs that give another user's rights, and what the learner can write to."""

    def search(entry: Path) -> None:
        with engine_faults("Docker could not start a container"):
            found = engine.run(image, SEARCH.split(), user=f"{UID}:{UID}")
        (entry / FOUND).write_bytes(found)

    entry = cache.obtain(f"survey-{cache.key_of(image, SEARCH)}", f"of the Docker image {image[:19]}", search)
    found = os.fsdecode((entry / FOUND).read_bytes()).split("\0")
    doors, writable = ([path[4:] for path in found if path.startswith(kind)] for kind in ("door", "open"))
    if not doors or len(found) > MOST_PATHS:  # with no sudo found, the search itself has failed
        return [UNWATCHABLE], []
    return [*doors, *DOORS], [*writable, *MOUNTED]

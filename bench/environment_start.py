"""Times a page's start on a cached environment beside one on none, in one run.

    python bench/environment_start.py [bwrap|docker] [SPEC…]

A SPEC is as for --walk-install; the default is this checkout. bwrap runs on the image if the cache has it.
"""

import statistics
import sys
import time
from pathlib import Path

from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings

ROOT = Path(__file__).parents[1]
ROUNDS = 50


def main() -> None:
    sandbox, *specs = sys.argv[1:] or ["bwrap"]
    contenders = {"none": Settings(sandbox=sandbox), "cached": Settings(sandbox=sandbox, install=tuple(specs or "."))}
    backends = {name: prepare_backend(settings, ROOT) for name, settings in contenders.items()}
    starts: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, settings in contenders.items():
            began = time.perf_counter()
            with Machine(backends[name], settings) as machine:
                machine.run("true", local=True)
            starts[name].append(time.perf_counter() - began)
    print(backends["none"].version)
    for name, settings in contenders.items():
        began = time.perf_counter()
        prepare_backend(settings, ROOT)
        found, page = time.perf_counter() - began, statistics.median(starts[name])
        ratio = page / statistics.median(starts["none"])
        print(f"  {name:7} {page * 1000:6.1f} ms a page  {ratio:5.2f} x   {found * 1000:6.1f} ms once a run")


if __name__ == "__main__":
    main()

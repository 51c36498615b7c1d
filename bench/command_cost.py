"""Times one command that does nothing, and a sandbox's start and removal, in each back end.

python bench/command_cost.py
"""

import statistics
import time

from pytest_questwalk.sandbox.choose import choose_backend
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings

ROUNDS, COMMANDS = 15, 300


def main() -> None:
    backends = [choose_backend(Settings(sandbox="bwrap")), choose_backend(Settings(sandbox="docker"))]
    timings: dict[str, list[tuple[float, float]]] = {backend.name: [] for backend in backends}
    for backend in backends * ROUNDS:
        began = time.perf_counter()
        with Machine(backend, Settings()) as machine:
            commands = sum(machine.run("true", local=True).seconds for _ in range(COMMANDS))
        timings[backend.name].append((commands / COMMANDS, time.perf_counter() - began - commands))
    for name, taken in timings.items():
        command, sandbox = (statistics.median(column) * 1000 for column in zip(*taken, strict=True))
        print(f"{name:7} {command:5.2f} ms a command, {sandbox:4.0f} ms a sandbox")


if __name__ == "__main__":
    main()

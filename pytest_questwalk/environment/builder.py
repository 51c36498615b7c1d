"""Builds one layer: runs a script in a sandbox, and keeps the files that it made."""

import dataclasses
import re
import shlex
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from msgspec import structs

from pytest_questwalk.environment import recipes
from pytest_questwalk.environment.contents import SHELF
from pytest_questwalk.environment.recipes import Build
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.machine import MAX_READ_BYTES, Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import ADDED, LAYER_ARCHIVE, Backend
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import Limits, Settings

SECONDS = 3600
# Compilers need more than a page does.
LEAST = {"memory_mib": 8192, "disk_mib": 16384, "processes": 2048, "output_mib": 256}
SHOWN_LINES = 25
SCRIPT, STAMP = "/tmp/build.sh", "/tmp/build-began"
UNBUILT = re.compile(
    r"(?:generating package metadata\.\n╰─> |Failed to build '?|Failed building wheel for )(\w[\w.-]*+)(?!:)"
)
NOT_KEPT = (
    "/dev /home /proc /root /run /sys /tmp /var/cache/apt /var/lib/apt/lists /var/tmp /etc/host* /etc/resolv.conf"
)


def build_layer(build: Build, backend: Backend, settings: Settings, entry: Path) -> tuple[list[str], list[str]]:
    """Fill a cache entry with the layer and its shelf. Returns the programs that it adds, and the script's warnings."""
    prefix = f"{ADDED}/{build.name}"
    limits = {name: max(getattr(settings.limits, name), least) for name, least in LEAST.items()}
    settings = structs.replace(settings, packages=True, limits=Limits(command_seconds=SECONDS, **limits))
    backend = backend.with_additions(dataclasses.replace(backend.additions, building=prefix))
    root = "sudo " if backend.has_root else ""
    with Machine(backend, settings) as machine:
        if build.sources:
            _send(machine, build.sources)
        machine.write(SCRIPT, (_preamble(prefix, backend) + build.script).encode())
        outcome = machine.run(f"{root}bash -e {SCRIPT} </dev/null")
        warnings = re.findall(f"{recipes.WARNING}(.+)", visible(outcome.output))
        if outcome.ending != "exited" or outcome.exit_code or (warnings and outcome.outage):
            raise QuestwalkError(_failure(build, outcome))
        skipped = " -o ".join(f"-path '{folder}'" for folder in NOT_KEPT.split())
        changed = f"/ -mindepth 1 '(' {skipped} ')' -prune -o -cnewer {STAMP}" if root else prefix
        listed = f"{root}find {changed} ! -type s -print0 > /tmp/changed"
        with (entry / LAYER_ARCHIVE).open("wb") as archive:
            _fetch(machine, f"{listed}; {root}tar -c --no-recursion --null -T /tmp/changed", archive)
        with tempfile.TemporaryFile() as archive:
            _fetch(machine, f"{root}tar -c -C /tmp {SHELF}", archive)
            archive.seek(0)
            with tarfile.open(fileobj=archive) as members:
                members.extractall(entry, [each for each in members if each.isdir() or each.isfile()], filter="data")
        changes = _shell(machine, "grep -zE '/(s?bin|games)/[^/]+$' /tmp/changed || true")
    backend.keep_layer(entry / LAYER_ARCHIVE)
    programs = {path.rpartition("/")[2] for path in changes.split("\0") if "/node_modules/" not in path}
    return sorted(programs - {""}), warnings


def _preamble(prefix: str, backend: Backend) -> str:
    return f"""
        export PREFIX={prefix} SHELF=/tmp/{SHELF} NO_COLOR=1 TERM=dumb npm_config_progress=false npm_config_fund=false
        export PYTHONUSERBASE=$PREFIX npm_config_prefix=$PREFIX PATH=$PREFIX/bin:$PATH
        export PIP_PROGRESS_BAR=off PIP_ROOT_USER_ACTION=ignore QUESTWALK_BUILDING=1
        touch {STAMP}; sleep 0.02; mkdir -p "$PREFIX" "$SHELF"
        {recipes.SHOW_LAYERS_TO_PYTHON if backend.has_root else ""}
    """


def _failure(build: Build, outcome: Outcome) -> str:
    unbuilt = dict.fromkeys(() if build.sources else UNBUILT.findall(visible(outcome.output)))
    causes = [
        *(f"{name} has no wheel for this Python, and its source did not build" for name in unbuilt),
        *(f"the index has no {name}" for name in outcome.unknown_packages),
        *(f"it asked for {host}; allow that with --walk-allow-host {shlex.quote(host)}" for host in outcome.refused),
        *filter(None, (outcome.outage, outcome.why)),
    ]
    ending = f"exit status {outcome.exit_code}" if outcome.ending == "exited" else outcome.ending
    said = [f"  {line}" for line in visible(outcome.output).splitlines() if line.strip()]
    return "\n".join([f"could not install {build.what}: {'; '.join(causes) or ending}", *said[-SHOWN_LINES:]])


def _send(machine: Machine, fill: Callable[[tarfile.TarFile], None]) -> None:
    with tempfile.TemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            fill(archive)
        file.seek(0)
        while part := file.read(MAX_READ_BYTES):
            _shell(machine, f"cat >> {recipes.SOURCES}", part)


def _fetch(machine: Machine, command: str, file: IO[bytes]) -> None:
    """Write what a command prints to a file on the host, however much it is."""
    split = f"rm -rf /tmp/parts; mkdir /tmp/parts; {command} | split -a 4 -b {MAX_READ_BYTES} - /tmp/parts/"
    _shell(machine, split)
    for part in sorted(machine.files("/tmp/parts")):
        file.write(machine.read(part) or b"")


def _shell(machine: Machine, script: str, stdin: bytes = b"") -> str:
    code, said = machine.exec(["bash", "-e", "-o", "pipefail", "-c", script], stdin, SECONDS)
    if code:
        raise QuestwalkError(f"cannot store the environment: {said.decode(errors='replace').strip()}")
    return said.decode(errors="replace")

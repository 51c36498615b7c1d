"""`--watch`: walks, and then walks again the pages that each save can break."""

import subprocess
import sys
from pathlib import Path

import pytest
import watchfiles

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.plugin.choosing import choose
from pytest_questwalk.plugin.context import resolve
from pytest_questwalk.settings import settings_file


def watch(config: pytest.Config) -> int:
    """Each walk is a process of its own, so that nothing of an older page lingers."""
    arguments = [word for word in config.invocation_params.args if word != "--walk-watch"]
    command = [sys.executable, "-P", "-m", "pytest", *arguments]
    try:
        context = resolve(config)
        folders = {chosen.located(context.root).parent for chosen in choose(context).pages}
    except QuestwalkError as error:
        raise pytest.UsageError(str(error)) from error
    outside = [folder for folder in folders if folder.is_dir() and not folder.is_relative_to(context.root)]
    saves = watchfiles.watch(
        context.root, *outside, yield_on_timeout=True, rust_timeout=200, ignore_permission_denied=True
    )
    try:
        next(saves)  # starts watching, so that a save during the first walk is not missed
        status = _walk(command)
        for changes in saves:
            touched = sorted({name for _, name in changes})
            if settings_file(context.root) in map(Path, touched):
                status = _walk(command)
            elif touched and _affects_a_page(config, touched):
                status = _walk([*command, *(f"--walk-touched={name}" for name in touched)])
    except KeyboardInterrupt:
        return pytest.ExitCode.OK
    return status


def _affects_a_page(config: pytest.Config, touched: list[str]) -> bool:
    config.option.walk_touched = touched
    try:
        return any(chosen.wanted for chosen in choose(resolve(config)).pages)
    except QuestwalkError:
        return False  # the last walk has said so, and a save of the settings starts the next


def _walk(command: list[str]) -> int:
    with subprocess.Popen(command) as walk:
        try:
            walk.wait()
        finally:
            walk.wait()  # after Ctrl-C, which reaches it too, it removes its sandboxes
    print("\nWatching for saved pages. Ctrl-C stops.", flush=True)
    return walk.returncode

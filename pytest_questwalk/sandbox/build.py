"""Builds the learner image from the definition in `sandbox/`, with or without an image registry."""

import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

lazy from docker.utils import parse_repository_tag

from pytest_questwalk.sandbox.docker import connect, engine_faults
from pytest_questwalk.sandbox.protocol import SandboxError

SUITE = "bookworm"


def definition_folder() -> Path:
    """Inside the package in a wheel, and at the top of a checkout."""
    shipped = Path(__file__).with_name("image")
    return shipped if shipped.is_dir() else Path(__file__).parents[2] / "sandbox"


def build_from_registry(tag: str) -> Iterator[str]:
    """Yields the build's log."""
    with engine_faults("the build failed"):
        for event in connect().api.build(path=str(definition_folder()), tag=tag, rm=True, forcerm=True, decode=True):
            if "error" in event:
                raise SandboxError(f"{event['error']}\nWhere no image registry answers, add --bootstrap.")
            yield event.get("stream", "")


def build_by_bootstrap(tag: str) -> None:
    """Assemble the same system from Debian's packages."""
    client, definition = connect(), definition_folder()
    if not shutil.which("mmdebstrap"):
        raise SandboxError("--bootstrap needs mmdebstrap: sudo apt install mmdebstrap")
    packages = ",".join((definition / "packages.txt").read_text(encoding="utf-8").split())
    hook = f'--customize-hook=chroot "$1" sh < {shlex.quote(str(definition / "setup.sh"))}'
    with tempfile.TemporaryDirectory() as folder:
        archive = f"{folder}/system.tar"
        if subprocess.run(
            ["mmdebstrap", "--variant=minbase", f"--include={packages}", hook, SUITE, archive]
        ).returncode:
            raise SandboxError("mmdebstrap failed; its messages are above")
        repository, version = parse_repository_tag(tag)
        with engine_faults("Docker could not import the image"):
            client.api.import_image_from_file(archive, repository=repository, tag=version)
            client.images.get(tag)  # a failed import is reported only in its log

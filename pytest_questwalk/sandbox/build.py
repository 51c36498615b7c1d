"""Builds the learner image from the definition in `sandbox/`: for Docker or bubblewrap, with or without a registry."""

import contextlib
import shlex
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

lazy from docker.utils import parse_repository_tag

from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.bubblewrap import TREE
from pytest_questwalk.sandbox.engine import LABEL, Engine, connect, engine_faults
from pytest_questwalk.sandbox.on_image import ORIGIN
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.sandbox.trees import unpack

SUITE = "trixie"
RUNTIMES = "/opt/runtimes"

type Log = Callable[[str], None]


def definition_folder() -> Path:
    """Inside the package in a wheel, and at the top of a checkout."""
    shipped = Path(__file__).with_name("image")
    return shipped if shipped.is_dir() else Path(__file__).parents[2] / "sandbox"


def build_for_docker(engine: Engine, tag: str, log: Log, *, bootstrap: bool = False) -> None:
    if bootstrap:
        (repository, version), before = parse_repository_tag(tag), engine.image_id(tag)
        with _bootstrapped() as archive, engine_faults("Docker could not import the image"):
            engine.api.import_image_from_file(str(archive), repository=repository, tag=version)
        if engine.image_id(tag) in (None, before):  # a failed import is reported only in its log
            raise SandboxError("Docker could not import the image")
        return
    with engine_faults("the build failed"):
        for event in engine.api.build(path=str(definition_folder()), tag=tag, rm=True, forcerm=True, decode=True):
            if "error" in event:
                advice = "Where no image registry answers, run `questwalk image --bootstrap`."
                raise SandboxError(f"the image was not built: {event['error']}\n{advice}")
            log(event.get("stream", ""))


def build_for_bubblewrap(tag: str, log: Log, *, bootstrap: bool = False) -> bool:
    """Copy the image out of an engine if one answers, else assemble it. False if the cache's is current."""
    engine = None
    with contextlib.suppress(SandboxError):
        engine = None if bootstrap else connect()
    definition = cache.key_of([path.read_bytes() for path in sorted(definition_folder().iterdir())])
    name, image = cache.image_entry(tag), engine and engine.image_id(tag)
    held = cache.read(name, ORIGIN).split()
    if held[:1] == [definition] and image in (None, *held):
        return False
    is_only_for_the_copy = not image
    if engine and not image:
        build_for_docker(engine, tag, log)
        image = engine.image_id(tag)

    def fill(entry: Path) -> None:
        with _exported(engine, tag) if engine else _bootstrapped() as archive, archive.open("rb") as stream:
            log("Unpacking the image.\n")
            unpack(stream, entry / TREE)
        (entry / ORIGIN).write_text(f"{definition} {image or uuid.uuid4()}", encoding="utf-8")

    cache.renew(name, tag, fill)
    if engine and is_only_for_the_copy:  # else a CI job would walk in Docker on just the days that its cache is new
        with engine_faults("Docker could not remove the image that it built"):
            engine.api.remove_image(tag)
    return True


@contextlib.contextmanager
def _exported(engine: Engine, tag: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "system.tar")
        with engine_faults("Docker could not export the image"), archive.open("wb") as file:
            container = engine.api.create_container(tag, entrypoint=["true"], labels=[LABEL])["Id"]
            try:
                file.writelines(engine.api.export(container))
            finally:
                engine.remove(container)
        yield archive


@contextlib.contextmanager
def _bootstrapped() -> Iterator[Path]:
    """The same system as the Dockerfile's, assembled from Debian's and conda-forge's packages."""
    if missing := [program for program in ("mmdebstrap", "micromamba") if not shutil.which(program)]:
        raise SandboxError(
            f"building the image without Docker's registry needs {' and '.join(missing)}. "
            "Run `sudo apt install mmdebstrap uidmap debian-archive-keyring`, and get micromamba from conda-forge."
        )
    definition = definition_folder()
    packages = ",".join((definition / "packages.txt").read_text(encoding="utf-8").split())
    with tempfile.TemporaryDirectory() as folder:
        runtimes, archive = Path(folder, Path(RUNTIMES).name), Path(folder, "system.tar")
        _run(
            *("micromamba", "create", "--yes", "--quiet", "--always-copy", "--channel", "conda-forge"),
            *("--prefix", runtimes, "--relocate-prefix", RUNTIMES, "--file", definition / "runtimes.txt"),
        )
        # For an ordinary user, hooks run as another one, so only these special ones can read our files.
        hooks = [
            shlex.join(["copy-in", str(runtimes), str(Path(RUNTIMES).parent)]),
            shlex.join(["upload", str(definition / "setup.sh"), "/tmp/setup.sh"]),
            'chroot "$1" sh /tmp/setup.sh',
        ]
        options = ["--variant=minbase", f"--include={packages}", *(f"--customize-hook={hook}" for hook in hooks)]
        # mmdebstrap would remove the image's own policy-rc.d, so we keep services from starting meanwhile.
        hold_back = 'echo "exit 101" > "$1/usr/sbin/policy-rc.d"; chmod +x "$1/usr/sbin/policy-rc.d"'
        options += ["--skip=chroot/policy-rc.d,chroot/start-stop-daemon", f"--essential-hook={hold_back}"]
        _run("mmdebstrap", *options, SUITE, archive)
        yield archive


def _run(*argv: str | Path) -> None:
    if subprocess.run(argv, umask=0o022).returncode:
        raise SandboxError(f"{argv[0]} failed; its messages are above")

"""What a back end provides, and the learner's world that both back ends set up."""

import copy
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, Self

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.settings import Limits
lazy from pytest_questwalk.sandbox.providers import provider_of

USER = "learner"
UID = 1000
HOME = f"/home/{USER}"
HOME_FOLDERS = tuple(f"{HOME}/{name}" for name in ("Desktop", "Documents", "Downloads"))
HOSTNAME = "quest"
NAME_FILES = {
    "/etc/hosts": f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n",
    "/etc/hostname": f"{HOSTNAME}\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
}
ROWS, COLUMNS = 40, 120
SHELL = ("bash", "--norc", "--noediting", "-i")

# Each layer of an environment has a folder in here, laid out like /usr/local. An earlier one hides a later one.
ADDED = "/opt/questwalk"
PREFIXES = tuple(f"{ADDED}/{layer}" for layer in ("setup", "project", "packages"))
CHECKOUT = f"{ADDED}/project/checkout"
HOME_FILES = f"{ADDED}/extras/home"
# One line of a .pth file, which puts the layers before the machine's own packages. No virtual environment reads it.
PYTHON_HOOK = (
    "import os, site, sys; [site.addsitedir(folder) for prefix in " + repr(PREFIXES) + " if os.path.isdir("
    "folder := f'{prefix}/lib/python3.{sys.version_info[1]}{sys.abiflags}/site-packages')]; "
    "sys.path.sort(key=site.getsitepackages().__contains__)\n"
)
SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")
IMAGE_PATH = (*SYSTEM_PATH, "/opt/runtimes/bin")  # where `sudo pip install` puts programs
NO_ROOT_NOTICE = "sudo: this sandbox has no root"
LAYER_ARCHIVE = "layer.tar"

FURNISH_HOME = f"[ ! -d {HOME_FILES} ] || cp -RT {HOME_FILES} {HOME}"
# Process 1 is a shell that costs nothing until a line arrives, and then becomes the resident helper.
# Either way it ends, and the sandbox with it, when the harness's end of its input closes.
AWAIT_HELPER = 'read -r size && exec python3 -ISc "import os, sys; exec(sys.stdin.buffer.read($size)); os._exit(0)"'


class SandboxError(QuestwalkError):
    """The sandbox could not start, or died. Never the page's verdict."""


class Sandbox(Protocol):
    """A running sandbox whose process 1 does as `AWAIT_HELPER` does, with `SHELL` on a terminal."""

    terminal: int
    """The file descriptor of that terminal."""

    def complaint(self) -> str:
        """What was said instead of starting, apart from the terminal, and how to go on."""

    def send(self, data: bytes) -> None:
        """Write to the input of process 1."""

    def receive(self) -> bytes:
        """Wait for output of process 1; empty once it has ended."""

    def uncapped_disk_bytes(self) -> int:
        """What has been written where no file system's size holds it back."""

    def kill(self) -> None:
        """End every process. Safe from any thread, at any time before `close`."""

    def finish(self) -> None:
        """End every process, once the page is done. `receive` then comes to its end."""

    def close(self) -> None:
        """Kill the sandbox, wait until nothing is left of it, and release it."""


@dataclass(frozen=True)
class Layer:
    """Files that one build added to the machine."""

    name: str
    key: str
    folder: Path
    """Its entry in the cache."""


@dataclass(frozen=True, kw_only=True)
class Additions:
    """What an environment adds to a back end's plain machine."""

    key: str = ""
    installed_key: str = ""
    """Like `key`, but of a checkout only what its packages install counts, and not the copy at `CHECKOUT`."""
    layers: tuple[Layer, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    path: tuple[str, ...] = ()
    installed: frozenset[str] = frozenset()
    project: frozenset[str] = frozenset()
    subject: frozenset[str] = frozenset()
    project_folder: Path | None = None
    package_folder: Path | None = None
    building: str = ""
    """The prefix of the layer being built, which must be writable."""


def normalised(name: str) -> str:
    """The spelling in which names of packages, modules and programs are compared."""
    return re.sub(r"[-_.]+", "-", name).lower()


class Backend(ABC):
    """Starts machines that are all alike."""

    name: str
    why: str
    has_root: bool
    root_remedy = ""
    """The command to type to get a machine with root."""
    additions = Additions()

    @property
    @abstractmethod
    def version(self) -> str: ...

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the plain machine does."""

    @abstractmethod
    def start(self, limits: Limits) -> Sandbox: ...

    @abstractmethod
    def keep_layer(self, archive: Path) -> None:
        """Put a new layer's tar archive, in its folder, into the form that machines start from."""

    def forget_removed_layers(self) -> None:  # noqa: B027
        """Drop what is held, outside the cache, of layers that have left it."""

    def with_additions(self, additions: Additions) -> Self:
        furnished = copy.copy(self)
        furnished.additions = additions
        return furnished

    @property
    def environment(self) -> str:
        """The cache key of what was added; empty if nothing was."""
        return self.additions.key

    @property
    def installed(self) -> frozenset[str]:
        """The normalised names of the packages, modules and programs that were added."""
        return self.additions.installed

    @property
    def project(self) -> frozenset[str]:
        """Those of them that are the checkout's own."""
        return self.additions.project

    @property
    def subject(self) -> frozenset[str]:
        """Those that the pages are about: the checkout's, or else those of the one package that the settings name."""
        return self.additions.subject

    @property
    def project_folder(self) -> Path | None:
        """On the host: the checkout's wheels and npm archives, which pages get in place of published ones."""
        return self.additions.project_folder

    @property
    def package_folder(self) -> Path | None:
        """On the host: the wheels and npm archives of everything else that was installed."""
        return self.additions.package_folder

    def remedy_for(self, kind: Literal["program", "module", "npm"], name: str) -> str:
        """What to type so that the machine has it."""
        spec = provider_of(kind, name)
        option = f"--walk-install {shlex.quote(spec)}"
        return f"{self.root_remedy}, then {option}" if spec.startswith("apt:") and not self.has_root else option

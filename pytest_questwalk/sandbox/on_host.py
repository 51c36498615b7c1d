"""Bubblewrap with no image: the host's programs, read-only, and no root."""

from pathlib import Path

from pytest_questwalk.sandbox import nobody, protocol
from pytest_questwalk.sandbox.bubblewrap import SHIMS, TREE, Bubblewrap, Layout
from pytest_questwalk.sandbox.host_runtimes import find_runtimes
from pytest_questwalk.sandbox.protocol import ADDED, HOME, NAME_FILES, SYSTEM_PATH, UID, USER, Layer, SandboxError
from pytest_questwalk.settings import Limits

SUDO = f"""#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in -u|-g|-p) shift 2;; --) shift; break;; -*) shift;; *) break;; esac
done
[ $# -gt 0 ] && env "$@" && exit
status=$?
echo "{protocol.NO_ROOT_NOTICE}, so that ran as {USER}" >&2
exit $status
"""
GENERATED_FILES = {
    **NAME_FILES,
    "/etc/passwd": f"root:x:0:0:root:/root:/bin/bash\n{USER}:x:{UID}:{UID}:Learner:{HOME}:/bin/bash\n"
    f"nobody:x:{nobody.ID}:{nobody.ID}:nobody:/nonexistent:/usr/sbin/nologin\n",
    "/etc/group": f"root:x:0:\n{USER}:x:{UID}:\nnogroup:x:{nobody.ID}:\n",
    "/etc/shells": "/bin/sh\n/bin/bash\n",
    f"{SHIMS}/sudo": SUDO,
}
# Parts of /etc that belong to the installed programs and say nothing of the machine or its owner.
PROGRAM_DATA = ("alternatives", "ld.so.cache", "ssl/certs", "pki/ca-trust/extracted", "java-*", "manpath.config")
# Parts of /usr where people keep settings and checkouts.
PRIVATE = ("/usr/etc", "/usr/local/etc", "/usr/src", "/usr/local/src", "/usr/local/var")
CHANGED_BY_INSTALLS = ("/usr/bin", "/usr/local/bin", "/var/lib/dpkg/status")


class OnHost(Bubblewrap):
    has_root = False
    root_remedy = "questwalk image --sandbox bwrap"

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self._private = _private_folders()
        self._system = _system_mounts(self._private)
        self._runtimes = find_runtimes(self._in_system)

    @property
    def identity(self) -> str:
        paths = [*self._runtimes.interpreters, *map(Path, CHANGED_BY_INSTALLS)]
        return " ".join(f"{path} {path.stat().st_mtime_ns}" for path in paths if path.exists())

    def layout(self, limits: Limits) -> Layout:
        layers = {_own_folder(layer): f"{ADDED}/{layer.name}" for layer in self.additions.layers}
        mounts = [*self._system]
        writable = {HOME: "0755", "/tmp": "1777", "/dev/shm": "1777", self.additions.building: "0755"}
        for folder in filter(None, writable):
            mounts += ["--size", str(limits.disk_mib << 20), "--perms", writable[folder], "--tmpfs", folder]
        for folder in (*protocol.HOME_FOLDERS, SHIMS, "/var/log", "/srv", "/mnt", "/run"):
            mounts += ["--dir", folder]
        for source, folder in layers.items():
            mounts += ["--ro-bind", str(source), folder]
        return Layout(
            mounts=[*mounts, "--symlink", "/tmp", "/var/tmp", *self._runtimes.mounts],
            files=GENERATED_FILES | self._runtimes.files,
            read_only=[*self._runtimes.emptied, *map(str, self._private), "/dev", "/"],
            sources=[*layers, *self._runtimes.sources],
            programs=[SHIMS, *self._runtimes.programs, *SYSTEM_PATH],
        )

    def _in_system(self, path: Path) -> bool:
        return path.is_relative_to("/usr") and not any(path.is_relative_to(folder) for folder in self._private)


def _own_folder(layer: Layer) -> Path:
    folder = layer.folder / f"{TREE}{ADDED}" / layer.name
    if folder.resolve() != folder:
        raise SandboxError("a build left a link that leads out of its layer", folder)
    return folder


def _system_mounts(private: list[Path]) -> list[str]:
    options = ["--disable-userns", "--proc", "/proc", "--dev", "/dev", "--ro-bind", "/usr", "/usr"]
    for folder in map(Path, ("/bin", "/sbin", "/lib", "/lib32", "/lib64")):
        if folder.exists():
            how = ("--symlink", str(folder.readlink())) if folder.is_symlink() else ("--ro-bind", str(folder))
            options += [*how, str(folder)]
    options += ["--dir", "/etc", "--symlink", "/usr/lib/os-release", "/etc/os-release"]
    for pattern in PROGRAM_DATA:
        for path in Path("/etc").glob(pattern):
            options += ["--ro-bind", str(path), str(path)]
    for folder in private:
        options += ["--tmpfs", str(folder)]
    return options


def _private_folders() -> list[Path]:
    candidates = {Path.home().resolve(), Path.cwd(), *map(Path, PRIVATE)}
    inside = {path for path in candidates if Path("/usr") in path.parents and any(path.glob("*"))}
    inside -= set(map(Path, ("/usr/local", "/usr/lib", *SYSTEM_PATH)))
    return sorted(path for path in inside if inside.isdisjoint(path.parents))

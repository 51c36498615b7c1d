"""Bubblewrap on the learner image, with a root that an ordinary user can have.

The image and its layers lie under a throwaway overlay. The learner sees that read-only. `sudo` becomes user 0 in a
user namespace of its own, and moves into a second, writable view of the same overlay.
"""

import shlex
from functools import cached_property
from pathlib import Path

from pytest_questwalk.sandbox import cache, protocol, seccomp
from pytest_questwalk.sandbox.bubblewrap import TREE, Bubblewrap, Layout
from pytest_questwalk.sandbox.protocol import HOME, IMAGE_PATH, NAME_FILES
from pytest_questwalk.settings import Limits
lazy from pytest_questwalk.sandbox.trees import hand_over

ORIGIN = "origin"
"""The file in an image's entry that tells it from other builds."""
UNLISTED = "/run/questwalk"
"""It can be passed through but not listed, so `find /` and `rm -r /*` do not come upon the writable view."""
WRITABLE_VIEW = f"{UNLISTED}/writable"
OWNER_FILTER = f"{protocol.ADDED}/owners.bpf"
# As many as are in use once bubblewrap has started, so that root inside can make none, and can mount nothing.
NAMESPACES = {"mnt": 2, "net": 1, "pid": 1, "ipc": 1, "uts": 1, "cgroup": 1}
OWN_FOLDERS = {"home": HOME, "tmp": "/tmp", "var-tmp": "/var/tmp", "shm": "/dev/shm"}

SUDO = f"""#!/bin/sh
user=root shell=
while [ $# -gt 0 ]; do
  case $1 in
    -u|-[a-zA-Z]u|--user) user=$2; shift 2;; --user=*) user=${{1#*=}}; shift;; -g|-p) shift 2;;
    -i|-s|--login|--shell) shell=bash; shift;; --) shift; break;; -*) shift;; *) break;; esac
done
[ $# -gt 0 ] || set -- ${{shell:-true}}
account=$(getent passwd "$user") || {{ echo "sudo: unknown user $user" >&2; exit 1; }}
case $1 in *=*) ;; *) command -v "$1" >/dev/null || {{ echo "sudo: $1: command not found" >&2; exit 1; }};; esac
IFS=: read -r _ _ uid gid _ home _ <<END
$account
END
set -- env -u npm_config_prefix -u GEM_HOME HOME="$home" USER="$user" LOGNAME="$user" SUDO_USER="$USER" "$@"
[ -d {WRITABLE_VIEW}/proc ] || exec "$@"
exec unshare --map-user="$uid" --map-group="$gid" --root={WRITABLE_VIEW} --wd="$PWD" \\
  setpriv --seccomp-filter {OWNER_FILTER} "$@"
"""
FIXTURES = {
    **{path: text.encode() for path, text in NAME_FILES.items()},
    "/usr/bin/sudo": SUDO.encode(),
    "/etc/apt/apt.conf.d/questwalk": b'APT::Sandbox::User "root";\n',
    OWNER_FILTER: seccomp.pretending_to_change_owners(),
}


class OnImage(Bubblewrap):
    has_root = True

    def __init__(self, why: str, image: Path) -> None:
        super().__init__(why)
        self._image = image
        name = f"fixtures-{cache.key_of(FIXTURES, OWN_FOLDERS)}"
        self._fixtures = cache.obtain(name, "sudo for bubblewrap", _write_fixtures)

    @cached_property
    def _origin(self) -> str:
        return (self._image / ORIGIN).read_text(encoding="utf-8")

    @property
    def identity(self) -> str:
        return f"{self.name} {self._origin}"

    @property
    def version(self) -> str:
        return f"{super().version}, image {cache.key_of(self._origin)}"

    def layout(self, limits: Limits) -> Layout:
        entries = [self._fixtures, *(layer.folder for layer in reversed(self.additions.layers)), self._image]
        scratch = self._fixtures / "scratch"
        mounts = ["--ro-bind", f"{scratch}/system", "/", "--perms", "0111", "--tmpfs", UNLISTED]
        mounts += ["--bind", f"{scratch}/system", WRITABLE_VIEW]
        for view in ("", WRITABLE_VIEW):
            mounts += ["--proc", f"{view}/proc", "--dev", f"{view}/dev"]
            for name, folder in OWN_FOLDERS.items():
                mounts += ["--bind", f"{scratch}/{name}", view + folder]
        return Layout(
            before=["unshare", "--map-root-user", "--mount", "sh", "-ec", _overlay(scratch, entries, limits), "sh"],
            mounts=mounts,
            read_only=[UNLISTED, "/dev", f"{WRITABLE_VIEW}/dev"],
            sources=entries,
            programs=IMAGE_PATH,
        )


def _overlay(scratch: Path, entries: list[Path], limits: Limits) -> str:
    """Paths are relative, since a mount's options cannot hold every character of the cache's own."""
    lower = ":".join(f"../../{entry.name}/{TREE}" for entry in entries)
    folders = [f"home{folder.removeprefix(HOME)}" for folder in protocol.HOME_FOLDERS]
    return f"""
        mount -t tmpfs -o size={limits.disk_mib}m scratch {shlex.quote(str(scratch))}
        cd {shlex.quote(str(scratch))}
        umask 022
        mkdir upper work system {" ".join([*OWN_FOLDERS, *folders])}
        mount -t overlay -o userxattr,lowerdir={lower},upperdir=upper,workdir=work system system
        {"; ".join(f"echo {most} > /proc/sys/user/max_{kind}_namespaces" for kind, most in NAMESPACES.items())}
        unset OLDPWD
        exec "$@"
    """


def _write_fixtures(entry: Path) -> None:
    """They are the topmost layer, so each mount point is a real folder whatever a build has left beneath."""
    (entry / "scratch").mkdir()
    for folder in (*OWN_FOLDERS.values(), "/proc", UNLISTED):
        (entry / f"{TREE}{folder}").mkdir(parents=True)
    for name, content in FIXTURES.items():
        path = entry / f"{TREE}{name}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755 if content.startswith(b"#!") else 0o644)
    hand_over(entry)

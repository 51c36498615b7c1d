"""What is in the sandbox around a command. Nothing here changes it."""

import posixpath
import re
from functools import cached_property

from pytest_questwalk.languages.base import Thing, words
from pytest_questwalk.page.names import basename
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import ADDED, HOME, normalised
from pytest_questwalk.verdict.attempt import Attempt

PROJECT, PACKAGES = f"{ADDED}/project/", f"{ADDED}/packages/"
# These may change something outside the repository, or run another command.
GIT_WITH_REACH = words("archive bisect bundle config filter-branch format-patch maintenance submodule worktree")
IN_A_REPOSITORY = """
    export HOME=$(mktemp -d) GIT_EDITOR=false GIT_PAGER=cat; trap 'rm -rf "$HOME"' EXIT; cd && git init -q &&
    git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first && "$@"
"""


class Surroundings(Attempt):
    @cached_property
    def files(self) -> set[str]:
        """Files and folders at home, and in the shell's folder if that is elsewhere."""
        outside = self.machine.files(self.folder) if self.folder.startswith("/tmp") else []
        return {path.rstrip("/") for path in (*self.machine.files(), *outside)}

    @cached_property
    def is_write_target(self) -> bool:
        """The missing file is one that the command writes, so what is absent is its folder."""
        name = Thing("file", basename(self.lacks("file")))
        return bool(self.command.shell) and name in self.effects.gives and name not in self.effects.needs

    @cached_property
    def absent_part(self) -> str:
        """The first part of the missing file's path that is not there, as an absolute path."""
        path = self.absolute(self.lacks("file"))
        present = self.files | {self.folder, HOME, "/tmp", "/"}
        while posixpath.dirname(path) not in present and path.strip("/"):
            path = posixpath.dirname(path)
        return path

    @cached_property
    def neighbours(self) -> list[str]:
        """What there is beside the absent part."""
        folder = posixpath.dirname(self.absent_part)
        return [basename(path) for path in self.files if posixpath.dirname(path) == folder]

    @cached_property
    def git_refs(self) -> list[str]:
        code, refs = self.machine.exec(["git", "-C", self.folder, "for-each-ref", "--format=%(refname:short)"])
        return [] if code else refs.decode(errors="replace").split()

    @cached_property
    def said_in_a_repository(self) -> str:
        """What a lone git command prints in a throwaway repository. Outside one, git does not read its options."""
        call = self.calls[0] if self.programs == ["git"] and self.sign("no-repository") else []
        if len(call) < 3 or call[1].startswith("-") or call[1] in GIT_WITH_REACH or re.search(r"\$|:/|@\w", self.bare):
            return ""
        return self.machine.exec(["bash", "-c", IN_A_REPOSITORY, "bash", *call], seconds=5)[1].decode(errors="replace")

    @property
    def line_of_last_move(self) -> int:
        moves = (event.line for event in reversed(self.history.events) if event.folder != self.folder)
        return next(moves, self.command.line)

    @property
    def is_shut_out(self) -> bool:
        """Refused while standing in a folder of the system's."""
        return not self.folder.startswith((HOME, "/tmp")) and bool(self.sign("denied")) and "sudo" not in self.bare

    def is_installed(self, package: str) -> bool:
        return normalised(package) in self.machine.backend.installed | self.machine.backend.project

    def project_defines(self, name: str) -> bool:
        """Whether the installed project has a class, a function or a method of this name anywhere."""
        definition = rf"^\s*((async|static|export) )*((class|def|function) {name}\b|{name}\(.*\{{$)|\.{name} = "
        return self._is_written_in(PROJECT, name, definition)

    def subject_has_member(self, name: str) -> bool:
        """Whether some class of the package that the pages are about has a method or an attribute of this name."""
        member = rf"^\s+((async )?(def {name}\(|{name}\(.*\{{)|(self|this)\.{name}\b.* = )|prototype\.{name} ?="
        return self._is_written_in(PROJECT if self.machine.backend.project else PACKAGES, name, member)

    def _is_written_in(self, folder: str, name: str, pattern: str) -> bool:
        only_code = [f"--include=*.{suffix}" for suffix in ("py", "js", "cjs", "mjs", "rb")]
        return name.isidentifier() and not self.machine.exec(["grep", "-rqE", *only_code, pattern, folder])[0]

    def has_program(self, name: str) -> bool:
        return not self.machine.exec(["bash", "-c", 'command -v "$0"', name])[0]

    def version_of(self, program: str) -> tuple[int, ...]:
        found = re.search(rb"(\d+)\.(\d+)", self.machine.exec([program, "--version"], seconds=10)[1][:200])
        return tuple(map(int, found.groups())) if found else ()


def project_tries_to_import(machine: Machine, name: str) -> bool:
    """Whether the installed project imports this name where it lets the import fail."""
    guarded = rf"(try|suppress\(\w+\)):\n(.*import.*\n){{0,4}}.*import.*\b{name}\b"
    return name.isidentifier() and not machine.exec(["grep", "-rqzP", "--include=*.py", guarded, PROJECT])[0]


def short(path: str) -> str:
    return "~" + path.removeprefix(HOME) if path.startswith(HOME) else path

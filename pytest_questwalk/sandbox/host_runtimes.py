"""The Python that runs us and the host's Node.js, wherever they are installed, and nothing that lies beside them."""

import shutil
import site
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pytest_questwalk.sandbox.bubblewrap import SHIMS
from pytest_questwalk.sandbox.protocol import PYTHON_HOOK

# What an interpreter needs of its prefix. The rest may be a home's worth of other things, as in ~/.local.
PARTS = ("lib", "lib64", "include", "ssl", "share/terminfo", "share/zoneinfo")
STANDALONE_TOOLS = ("uv", "uvx")


@dataclass
class Runtimes:
    mounts: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    emptied: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    programs: list[str] = field(default_factory=list)
    interpreters: list[Path] = field(default_factory=list)

    def show(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path.exists() and path not in self.sources:  # Python and Node.js may share a prefix
                self.sources.append(path)
                self.mounts += ["--ro-bind", str(path), str(path)]

    def empty(self, folder: Path) -> None:
        self.emptied.append(str(folder))
        self.mounts += ["--tmpfs", str(folder)]

    def link(self, target: Path, path: str) -> None:
        self.mounts += ["--symlink", str(target), path]


def find_runtimes(in_system: Callable[[Path], bool]) -> Runtimes:
    """`in_system` says whether the sandbox shows a path anyway."""
    runtimes = Runtimes()
    _add_node(runtimes, in_system)
    _add_python(runtimes, in_system)
    for name in STANDALONE_TOOLS:
        if (program := _program(name)) and program.name == name and not in_system(program):
            runtimes.show([program])
            runtimes.link(program, f"{SHIMS}/{name}")
    return runtimes


def _add_python(runtimes: Runtimes, in_system: Callable[[Path], bool]) -> None:
    prefix = Path(sys.base_prefix).resolve()
    python, names = prefix / f"bin/python3.{sys.version_info.minor}{sys.abiflags}", SHIMS
    runtimes.interpreters.append(python)
    if not in_system(python):
        names = str(python.parent)  # a virtual environment looks for the library from the name that made it
        runtimes.programs.append(names)
        runtimes.show([python, *(prefix / part for part in PARTS)])
    for suffix in ("", "3"):
        runtimes.link(python, f"{names}/python{suffix}")
        runtimes.files[f"{names}/pip{suffix}"] = f'#!/bin/sh\nexec "{python}" -P -m pip "$@"\n'
    # What the owner has installed is no part of the learner's machine, except pip.
    libraries = [folder.resolve() for folder in map(Path, site.getsitepackages([str(prefix)])) if folder.is_dir()]
    for library in libraries[:1]:
        runtimes.empty(library)
        runtimes.show(library.glob("pip"))
        runtimes.show(library.glob("pip-*.dist-info"))
        bundled = "" if (library / "pip").exists() else _bundled_pip(prefix)
        runtimes.files[f"{library}/questwalk.pth"] = PYTHON_HOOK + bundled


def _bundled_pip(prefix: Path) -> str:
    return "".join(f"{wheel}\n" for wheel in prefix.glob(f"lib*/python3.{sys.version_info.minor}*/ensurepip/*/pip-*"))


def _add_node(runtimes: Runtimes, in_system: Callable[[Path], bool]) -> None:
    node = _program("node")
    if node and not in_system(node):  # it may be a version manager's stand-in
        said = subprocess.run([shutil.which("node") or node, "-p", "process.execPath"], capture_output=True, text=True)
        node = None if said.returncode else Path(said.stdout.strip())
    if not node:
        return
    runtimes.interpreters.append(node)
    prefix = node.parent.parent
    npm = prefix / "lib/node_modules/npm"
    if not in_system(node):
        runtimes.show([node, *(prefix / part for part in PARTS)])
        if npm.exists():
            runtimes.empty(npm.parent)
            runtimes.show([npm])
    runtimes.link(node, f"{SHIMS}/node")
    for name in ("npm", "npx") if npm.exists() else ():
        runtimes.link(npm / f"bin/{name}-cli.js", f"{SHIMS}/{name}")


def _program(name: str) -> Path | None:
    found = shutil.which(name)
    return Path(found).resolve() if found else None

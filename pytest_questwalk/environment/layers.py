"""An environment's layers, each cached by its own inputs: system, packages, project, setup and extras."""

import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import Path
lazy import tarfile

import msgspec

from pytest_questwalk.environment import extras, recipes
from pytest_questwalk.environment.checkout import Checkout
from pytest_questwalk.environment.contents import SHELF, Package, packages_in, shipped_hash
from pytest_questwalk.environment.earlier_builds import EarlierBuilds
from pytest_questwalk.environment.recipes import Build
from pytest_questwalk.environment.wanted import Wanted, read_wanted
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox import cache
from pytest_questwalk.sandbox.protocol import (
    CHECKOUT,
    HOME,
    LAYER_ARCHIVE,
    PREFIXES,
    Additions,
    Backend,
    Layer,
    normalised,
)
from pytest_questwalk.settings import Settings, settings_file
lazy from pytest_questwalk.environment.builder import build_layer

CONTENTS = "contents.json"
FORMAT = 1
"""Raise it when a layer that an earlier release built no longer serves."""


class Contents(msgspec.Struct):
    programs: list[str] = []
    packages: list[Package] = []
    warnings: list[str] = []
    shipped: str = ""
    """Of the checkouts' layer: a hash of what their packages install."""

    @property
    def names(self) -> set[str]:
        given = (name for package in self.packages for name in (package.name, *package.gives))
        return set(map(normalised, (*self.programs, *given)))


class Stack:
    """Finds or builds the layers. The checkout's own lies above what it needs, so a change to it rebuilds only that."""

    def __init__(self, backend: Backend, settings: Settings, root: Path, say: Callable[[str], None]) -> None:
        self._backend, self._settings, self._root, self._say = backend, settings, root, say
        self._layers: dict[str, Layer] = {}
        self._contents: dict[str, Contents] = {}
        self._variables: dict[str, str] = {}
        self._debian: list[str] = []
        self._lone_package = ""
        self.built = False

    def complete(self) -> Additions:
        wanted, script = read_wanted(self._settings, self._root), self._settings.setup
        home = extras.home_files(self._settings, self._root)
        for name in self._settings.variables:
            if not re.fullmatch(r"[\w.-]+", name):
                raise QuestwalkError(f"{name!r} cannot be the name of a variable", settings_file(self._root))
        if wanted.apt:
            self._add_system(wanted)
        if wanted.checkouts:
            self._add_project(wanted.checkouts)
        self._add_packages(wanted)
        self._lone_package = wanted.lone_package
        npm = bool(wanted.npm) or "npm" in script or any(checkout.npm for checkout in wanted.checkouts)
        files, self._variables = extras.pointers(wanted.checkouts, npm=npm)
        if files or home:
            self._add_extras(files | home)
        if script:
            below = [layer.key for layer in self._layers.values()]
            self._add(Build("setup", "the `setup` script", recipes.setup(script)), (below, self._additions().key))
        return self._additions()

    def _add_system(self, wanted: Wanted) -> None:
        specs = " ".join(f"apt:{name}" for name in wanted.apt)
        if not self._backend.has_root:
            raise QuestwalkError(
                f"{specs} needs a sandbox with root. Run `{self._backend.root_remedy}`, then this again"
            )
        self._add(Build("system", specs, recipes.system(sorted(wanted.apt))))
        self._debian = [normalised(re.split("[:=]", name)[0]) for name in wanted.apt]

    def _add_project(self, checkouts: Sequence[Checkout]) -> None:
        script = recipes.project(checkouts, online=bool(self._settings.allow_hosts or self._settings.allow_internet))
        earlier = EarlierBuilds(self._key(script, ()), checkouts)

        def sources(archive: tarfile.TarFile) -> None:
            for number, checkout in enumerate(checkouts):
                for name in checkout.files:
                    place = posixpath.basename(recipes.place_of(number))
                    archive.add(checkout.folder / name, f"{place}/{name}", recursive=False, filter=_plain)
            for name, path in earlier.take().items():
                archive.add(path, f"{recipes.KEPT}/{name}", filter=_plain)

        what = " and ".join(str(checkout.folder) for checkout in checkouts)
        self._add(Build("project", what, script, sources), [each.fingerprint for each in checkouts], earlier)

    def _add_packages(self, wanted: Wanted) -> None:
        own = self._contents.get("project", Contents()).packages
        chosen = [",".join(checkout.extras) for checkout in wanted.checkouts if checkout.python]
        python = [package for package in own if package.index == "python"]
        own_python = [f"{package.name}[{names}]" for package, names in zip(python, chosen, strict=True)]
        own_npm = [package.name for package in own if package.index == "npm"]
        needy_npm = [package.name for package in own if package.index == "npm" and package.needs]
        specs = (sorted(wanted.python) + own_python, sorted(wanted.npm) + needy_npm)
        if any(specs):
            names = [*wanted.python, *(f"npm:{spec}" for spec in wanted.npm)]
            names += [f"what {package.name} needs" for package in own if package in python or package.needs]
            script = recipes.packages(*specs, [package.name for package in python], own_npm)
            self._add(Build("packages", ", ".join(names), script), [package.needs for package in own])

    def _add_extras(self, files: extras.Files) -> None:
        def fill(entry: Path) -> None:
            extras.write_archive(files, entry / LAYER_ARCHIVE)
            self._backend.keep_layer(entry / LAYER_ARCHIVE)

        key = cache.key_of(FORMAT, self._backend.name, files)
        folder = cache.obtain(f"{extras.NAME}-{key}", f"files and settings of {self._root}", fill)
        self._layers[extras.NAME] = Layer(extras.NAME, key, folder)

    def _add(self, build: Build, inputs: object = (), earlier: EarlierBuilds | None = None) -> None:
        def fill(entry: Path) -> None:
            self._say(f"Installing {build.what}. Later walks reuse it.")
            self.built = True
            backend = self._backend.with_additions(self._additions())
            programs, warnings = build_layer(build, backend, self._settings, entry)
            contents = Contents(programs, packages_in(entry / SHELF), warnings)
            if earlier:
                contents.shipped = shipped_hash(entry / SHELF)
                earlier.note(entry, is_whole=not warnings)
            (entry / CONTENTS).write_bytes(msgspec.json.encode(contents))
            for path in list(entry.glob(f"{SHELF}/*/*")):  # the folders only said which checkout gave which
                path.rename(entry / SHELF / path.name)

        name, key = build.name, self._key(build.script, inputs)
        folder = cache.obtain(f"{name}-{key}", build.what, fill)
        self._layers[name] = Layer(name, key, folder)
        self._contents[name] = msgspec.json.decode((folder / CONTENTS).read_bytes(), type=Contents)
        for warning in self._contents[name].warnings:
            self._say(f"Warning: in {build.what}, {warning}.")

    def _key(self, script: str, inputs: object) -> str:
        system = self._layers["system"].key if "system" in self._layers else ""
        return cache.key_of(FORMAT, self._backend.identity, system, self._settings.variables, script, inputs)

    def _additions(self) -> Additions:
        order = ("system", "packages", extras.NAME, "project", "setup")
        layers = tuple(self._layers[name] for name in order if name in self._layers)
        names = {name: contents.names for name, contents in self._contents.items()}
        shelves = {layer.name: layer.folder / SHELF for layer in layers}
        path = [_in_sandbox(entry) for entry in self._settings.path]
        path += [f"{prefix}/bin" for prefix in (*PREFIXES, extras.FOLDER) if posixpath.basename(prefix) in self._layers]
        variables = self._variables | self._settings.variables
        shipped = {name: contents.shipped for name, contents in self._contents.items()}
        others = self._contents.get("packages", Contents()).packages
        lone = Contents(packages=[each for each in others if normalised(each.name) == self._lone_package])
        return Additions(
            key=cache.key_of([layer.key for layer in layers], variables, path),
            installed_key=cache.key_of([shipped.get(layer.name) or layer.key for layer in layers], variables, path),
            layers=layers,
            variables=variables,
            path=tuple(path),
            installed=frozenset(self._debian).union(*names.values()),
            project=frozenset(names.get("project", ())),
            subject=frozenset(names.get("project") or lone.names),
            project_folder=shelves.get("project"),
            package_folder=shelves.get("packages"),
        )


def _in_sandbox(entry: str) -> str:
    return HOME + entry[1:] if entry.startswith("~") else posixpath.normpath(posixpath.join(CHECKOUT, entry))


def _plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(mode=0o755 if member.mode & 0o100 else 0o644, uid=0, gid=0, uname="", gname="", deep=False)

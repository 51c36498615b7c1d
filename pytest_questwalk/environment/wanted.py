"""What the settings ask to have installed, sorted by where it comes from."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from pytest_questwalk.environment.checkout import Checkout, read_checkout
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.protocol import normalised
from pytest_questwalk.settings import Settings

FORMS = "give a checkout (. or ./PATH, with any [extras]), a Python requirement, npm:NAME or apt:NAME"
PATH = re.compile(r"(?P<folder>[./~].*?|[^@:<>=]*/[^@:]*?)(?:\[(?P<extras>[\w.,\s-]*)\])?")
DEBIAN_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+(?::\w+)?(?:=[\w.+~:-]+)?")
NPM_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*(?:@.+)?")


@dataclass
class Wanted:
    apt: list[str] = field(default_factory=list)
    python: list[str] = field(default_factory=list)
    npm: list[str] = field(default_factory=list)
    checkouts: list[Checkout] = field(default_factory=list)
    """The project's own comes first."""

    @property
    def lone_package(self) -> str:
        """The normalised name of the package, if there is just one."""
        names = [Requirement(spec).name for spec in self.python]
        names += [re.sub(r"(?<=.)@.*", "", spec) for spec in self.npm]
        return normalised(names[0]) if len(names) == 1 else ""


def read_wanted(settings: Settings, root: Path) -> Wanted:
    wanted, root = Wanted(), root.resolve()
    extras: dict[Path, set[str]] = {}
    for spec in settings.install:
        index, _, name = spec.partition(":")
        if index == "apt" and DEBIAN_NAME.fullmatch(name):
            wanted.apt.append(name)
        elif index == "npm" and NPM_NAME.fullmatch(name):
            wanted.npm.append(name)
        elif path := PATH.fullmatch(spec):
            folder = (root / Path(path["folder"]).expanduser()).resolve()
            extras.setdefault(folder, set()).update(re.findall(r"[\w.-]+", path["extras"] or ""))
        else:
            wanted.python.append(_requirement(spec))
    left_out = [root / name for name in (settings.reports, settings.env_file) if name and name != "."]
    for folder in sorted(extras, key=lambda folder: folder != root):
        checkout = read_checkout(folder, left_out, extras[folder])
        if not (checkout.python or checkout.npm or settings.setup):
            raise QuestwalkError(
                "nothing to install here: no pyproject.toml or setup.py of a package, and no package.json with a name. "
                "Install any other kind of project with a `setup` script in the settings",
                folder,
            )
        wanted.checkouts.append(checkout)
    if root not in extras and (settings.setup or any(not entry.startswith(("/", "~")) for entry in settings.path)):
        wanted.checkouts.insert(0, read_checkout(root, left_out, install=False))
    return wanted


def _requirement(spec: str) -> str:
    try:
        return str(Requirement(spec))
    except InvalidRequirement as error:
        raise QuestwalkError(f"cannot install {spec!r}: {FORMS}") from error

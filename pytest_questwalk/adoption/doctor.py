"""What a walk needs on this machine and in this project, what is missing, and the command that comes next."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import structs

from pytest_questwalk.adoption.survey import is_installable, workflows_that_hold
from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.markup import counted
from pytest_questwalk.runner.baseline import Baseline
from pytest_questwalk.runner.pages import chains_of, pages_in
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.settings import Settings, load_settings, our_table, settings_file
from pytest_questwalk.site import load_plan


class Note(NamedTuple):
    state: Literal["ok", "on", "off", "missing", "broken"]
    """`missing` is optional; `broken` stops a walk, or a lane that is on."""
    subject: str
    detail: str
    command: str = ""


type Probe = Callable[[Path], Iterator[Note]]


def examine_docs(root: Path) -> Iterator[Note]:
    try:
        load_settings(root)
    except QuestwalkError as error:
        return iter([Note("broken", "settings", str(error))])
    probes = {"sandbox": probe_sandbox, "settings": _settings, "pages": _pages, "baseline": _baseline, "CI": _workflow}
    return run_probes(root, probes)


def run_probes(root: Path, probes: Mapping[str, Probe]) -> Iterator[Note]:
    for subject, probe in probes.items():
        try:
            yield from probe(root)
        except QuestwalkError as error:
            yield Note("broken", subject, str(error))


def probe_sandbox(root: Path) -> Iterator[Note]:
    """On the plain machine: an examination downloads and installs nothing."""
    own = load_settings(root)
    settings = structs.replace(Settings(), sandbox=own.sandbox, image=own.image, limits=own.limits)
    backend = prepare_backend(settings, root)
    with Machine(backend, settings) as machine:
        machine.run("true", local=True)
    yield Note("ok", "sandbox", f"{backend.version} starts ({backend.why})")
    if not backend.has_root:
        lack = f"pages see this machine's programs, and have no sudo; to change that: {backend.root_remedy}"
        yield Note("missing", "learner image", lack)


def _settings(root: Path) -> Iterator[Note]:
    path, install = settings_file(root), load_settings(root).install
    if not our_table(path):
        yield Note("missing", "settings", "none say which pages to walk and what to install", "questwalk init")
        return
    yield Note("ok", "settings", f"{path.name}; every page starts with {', '.join(install) or 'nothing'} installed")
    if not install and is_installable(root):
        yield Note("missing", "install", f'pages cannot use this project; add install = ["."] to {path.name}')


def _pages(root: Path) -> Iterator[Note]:
    setup = Setup(root, load_settings(root))
    pages, steps = pages_in(setup, [] if setup.settings.pages else [root]).pages, 0
    for page in pages:
        try:
            steps += sum(step.action == "run" for step in load_plan(page, root).steps)
        except QuestwalkError as error:
            yield Note("broken", "pages", str(error))
    chains = f", in {counted(count, 'chain')}" if (count := len(chains_of(setup, pages))) else ""
    yield Note(
        "ok" if steps else "missing", "pages", f"{counted(len(pages), 'page')}, {counted(steps, 'step')} to run{chains}"
    )


def _baseline(root: Path) -> Iterator[Note]:
    if not (name := load_settings(root).baseline):
        return
    if (root / name).exists():
        Baseline(root / name, updating=False)
        yield Note("ok", "baseline", name)
    else:
        yield Note("missing", "baseline", f"{name} is not written yet", "questwalk walk --walk-baseline-update")


def _workflow(root: Path) -> Iterator[Note]:
    if found := workflows_that_hold(root, "questwalk") or workflows_that_hold(root, "--walk"):
        yield Note("ok", "CI", str(found[0].relative_to(root)))
    else:
        yield Note("missing", "CI", "no GitHub workflow walks the docs", "questwalk init")

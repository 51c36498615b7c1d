"""What the lanes that edit quests have in common: the files that they may change, and the data made from those."""

from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from pytest_questwalk.curriculum import network
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.layout import load_layout
from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import MARKDOWN_SUFFIXES
from pytest_questwalk.fleet.clone import Edits, Tree
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.settings import FleetSettings
from pytest_questwalk.fleet.workbench import collect_edits, lay_out
from pytest_questwalk.guard.patterns import Patterns
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import load_table

SHOWN_OUTPUT = 1000


def generated_paths(root: Path) -> tuple[str, ...]:
    """Patterns of what `rebuild_quest_data` may write."""
    fleet = load_table(root, "fleet", FleetSettings)
    return str(PurePosixPath(load_layout(root).data, "network.yml")), *(fleet.rebuild_writes if fleet.rebuild else ())


def quest_scope(root: Path) -> Scope:
    """The quests, and the data that is generated from them."""
    pages = [str(PurePosixPath(load_layout(root).pages, f"**/*{suffix}")) for suffix in sorted(MARKDOWN_SUFFIXES)]
    return Scope(allow=(*pages, *generated_paths(root)), content_only=False)


def rebuild_quest_data(job: Job, tree: Tree) -> None:
    """Call it after the last edit. It does nothing unless a quest has changed."""
    curriculum = Curriculum(tree.root)
    if curriculum.exists and any((tree.root / name).is_relative_to(curriculum.pages_folder) for name in tree.changed()):
        if job.fleet.rebuild:
            tree.apply(_run_site_command(job, tree))
        network.rebuild(curriculum)


def _run_site_command(job: Job, tree: Tree) -> Edits:
    """The tree may be a pull request's, so its scripts are as untrusted as a page."""
    settings = replace(job.settings, install=job.fleet.rebuild_install, setup="", packages=False)
    with Machine(prepare_backend(settings, job.base.root), settings) as machine:
        digests = lay_out(machine, tree)
        outcome = machine.run(job.fleet.rebuild, settings.limits.quest_seconds)
        if outcome.exit_code != 0:
            output = visible(outcome.output)[-SHOWN_OUTPUT:].strip()
            way_out = "`rebuild-install` under [tool.questwalk.fleet] names the packages that it needs"
            raise QuestwalkError(f"`{job.fleet.rebuild}` failed in its sandbox; {way_out}:\n{output}")
        edits = collect_edits(machine, tree, digests)
    allowed = Patterns(job.fleet.rebuild_writes)
    if others := [name for name in edits if not allowed.match(name)]:
        job.warn(f"left out, since `rebuild-writes` does not list them: {', '.join(others)}")
    return {name: content for name, content in edits.items() if name not in others}

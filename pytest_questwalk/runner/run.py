"""A whole run: pages in, sealed evidence out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_questwalk import actions
from pytest_questwalk.evidence import store
from pytest_questwalk.evidence.records import Quest, Run, SlicePlan
from pytest_questwalk.files import page_name
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.settings import Settings
from pytest_questwalk.walk.state import ObserverFactory


def walk_pages(
    setup: Setup,
    pages: Sequence[Path],
    reports: Path,
    *,
    observers: Sequence[ObserverFactory] = (),
    slices: Sequence[SlicePlan] = (),
    each: Callable[[Quest], object] = lambda _: None,
) -> store.SealedRun:
    """`each` is told of every result, in order. The pytest plugin takes these same steps, one hook at a time."""
    run = begin_run(setup.settings, slices)
    run.planned = [page_name(path, setup.root) for path in pages]
    with Runner(setup, pages, observers, reports) as runner:
        writer = store.RunWriter(reports, run)
        for quest in runner.quests():
            writer.add(quest)
            each(quest)
    sealed = writer.seal()
    store.prune(reports, setup.settings.keep_runs)
    return sealed


def begin_run(settings: Settings, slices: Sequence[SlicePlan]) -> Run:
    run = store.new_run()
    run.slices, run.url = list(slices), actions.run_url()
    run.allowed_hosts, run.settings_hash = list(settings.allow_hosts), settings.unblocking_hash()
    return run

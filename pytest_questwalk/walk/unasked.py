"""What a learner would do without being told, after a command has failed. Each deed is recorded."""

from collections.abc import Callable

from pytest_questwalk.evidence.records import Command
from pytest_questwalk.languages.base import Thing
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedCommand
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.walk import events, saving, supplies, terminal
from pytest_questwalk.walk.state import PageWalk

JOB_SECONDS = 10


def clear_the_way(walk: PageWalk, facts: Facts) -> Command | None:
    """Returns what was done, if the command is now worth another try."""
    for deed in DEEDS:
        if done := deed(walk, facts):
            text, why = done
            return walk.own_record(text, facts.command.line, why)
    return None


def _stop_servers(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    scripts = facts.scripts.keys()
    same = any(name in job.command.text for job in walk.jobs.values() if not job.record.exit_code for name in scripts)
    if (facts.sign("port-taken") or (same and not facts.signs)) and walk.machine.jobs.stop_servers():
        return "^C", "stopped the server that an earlier step left running, since it holds the port"
    return None


def _await_jobs(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.lacks("file")
    if walk.jobs and facts.outcome.unanswered and not walk.machine.ports():
        walk.machine.await_jobs(JOB_SECONDS)
        return ("wait", "waited for the server that an earlier command starts") if walk.machine.ports() else None
    if not name or not walk.jobs or walk.machine.read(name) is not None:
        return None
    walk.machine.await_jobs(JOB_SECONDS)
    return ("wait", f"waited for an earlier command to make {name}") if walk.machine.read(name) is not None else None


def _go_home(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """The first refusal in a system folder is the finding. After it, the learner leaves."""
    events_here = (event for event in walk.history.events[-20:] if event.folder == facts.folder)
    is_known = any(event.result == "undone" and not event.lacked for event in events_here)
    if facts.command.shell and facts.is_shut_out and is_known and walk.machine.run("builtin cd").exit_code == 0:
        return "cd ~", f"went home, since a failed step left the learner in {facts.folder}"
    return None


def _save_listing(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.lacks("file")
    listing = walk.loose_files.pop(basename(name), None)
    if not listing or walk.machine.read(name) is not None:
        return None
    saved = saving.write(walk, listing, name, listing.content).status == "passed"
    return (
        (f"# save {name}", f"saved the listing of line {listing.lines[0]} where this command looks") if saved else None
    )


def _save_shown_file(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name, shown = facts.command.shows_file, facts.promise
    if (
        not name
        or not shown
        or not facts.lacks("file")
        or next(walk.history.givers(Thing("file", basename(name))), None)
    ):
        return None
    if facts.near_file or saving.write(walk, facts.step, name, shown.text.rstrip("\n") + "\n").status != "passed":
        return None
    return f"# save {name}", "saved the file with the content that the page shows"


def _supply_file(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.lacks("file")
    source = supplies.supply(walk, facts) if name else ""
    return (f"# copy {source}", f"supplied {name} from the repository's {source}") if source else None


def _import(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name, language = facts.lacks("name"), facts.language
    if not name or not language or facts.step.whole or facts.step.must_run or facts.forgotten_import:
        return None
    binder = walk.history.binder(Thing("name", name))
    code = language.imports(binder.text).get(name, "") if binder else facts.import_of_missing
    if not code or not terminal.worked(terminal.enter(walk, facts.step, PlannedCommand(text=code, line=1), [])):
        return None
    events.note_code(walk, language, code)
    return code, f"imported {name}, which the example takes for granted"


DEEDS: tuple[Callable[[PageWalk, Facts], tuple[str, str] | None], ...] = (
    _stop_servers,
    _await_jobs,
    _go_home,
    _save_listing,
    _supply_file,
    _save_shown_file,
    _import,
)

"""What a learner would do without being told, after a command has failed. Each deed is recorded."""

import re
import shlex
from collections.abc import Callable

from pytest_questwalk.evidence.records import Command
from pytest_questwalk.languages.base import Thing
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.rules.missing import RECENT_LINES
from pytest_questwalk.walk import borrowing, events, example_programs, saving, supplies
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
    name, machine = facts.lacks("file"), walk.machine
    if walk.jobs and facts.outcome.unanswered and not machine.ports():
        machine.await_jobs(JOB_SECONDS)
        return ("wait", "waited for the server that an earlier command starts") if machine.ports() else None
    typed = "\n".join(job.command.text for job in walk.jobs.values())
    running = [typed, *(source for script, source in walk.history.sources.items() if script in typed)]
    if not name or not any(basename(name) in text for text in running) or machine.read(name) is not None:
        return None
    machine.await_jobs(JOB_SECONDS)
    return ("wait", f"waited for an earlier command to make {name}") if machine.read(name) is not None else None


def _go_home(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """The first refusal in a system folder is the finding. After it, the learner leaves."""
    events_here = (event for event in walk.history.events[-20:] if event.folder == facts.folder)
    is_known = any(event.result == "undone" and not event.lacked for event in events_here)
    is_long_ago = facts.command.line - facts.line_of_last_move > RECENT_LINES or not facts.is_lesson
    if facts.command.shell and facts.is_shut_out and (is_known or is_long_ago):
        walk.machine.run("builtin cd", local=True)
        return "cd ~", f"went home, since an earlier step left the learner in {facts.folder}"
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


def _make_executable(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """Only a page that tells its reader to save a script has to say `chmod` too."""
    sign = facts.sign("denied")
    name = basename(sign.subject) if sign else ""
    listing = walk.listings.get(name)
    is_told = listing and not listing.loosely_placed and name in walk.plan.prose and facts.is_lesson
    if (
        not sign
        or is_told
        or not (listing or name in walk.shown_files)
        or not walk.history.sources[name].startswith("#!")
    ):
        return None
    command = f"chmod +x {shlex.quote(sign.subject)}"
    done = not walk.machine.exec(["chmod", "+x", facts.absolute(sign.subject)])[0]
    return (command, "made the listing executable, as its first line asks") if done else None


def _save_shown_file(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.command.shows_file
    if not name or not facts.lacks("file") or facts.near_file:
        return None
    maker = next(walk.history.givers(Thing("file", basename(name))), None)
    is_another_steps = maker and not maker.hand_work and maker.lacked != basename(name)
    return None if is_another_steps else _write_shown(walk, facts.step, facts.command)


def refresh_shown_file(walk: PageWalk, step: PlannedStep, command: PlannedCommand) -> Command | None:
    """Before `cat FILE`: a file that was only touched, supplied or shown earlier gets the content now shown."""
    content = walk.machine.read(command.shows_file)
    maker = next(walk.history.givers(Thing("file", name := basename(command.shows_file))), None)
    is_supplied = content is not None and maker and maker.result == "supplied"
    is_only_touched = content == b"" and maker and all(call[0] == "touch" for call in maker.calls)
    if content is None or not (is_supplied or is_only_touched or content == walk.shown_files.get(name)):
        return None
    done = _write_shown(walk, step, command)
    return walk.own_record(done[0], command.line, done[1]) if done else None


def _write_shown(walk: PageWalk, step: PlannedStep, command: PlannedCommand) -> tuple[str, str] | None:
    shown, name = command.promise or step.promise, command.shows_file
    text = shown.text.rstrip("\n") + "\n" if shown else ""
    if not text or saving.write(walk, step, name, text).status != "passed":
        return None
    walk.shown_files[basename(name)] = text.encode()
    return f"# save {name}", "saved the file with the content that the page shows"


def _use_our_python(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.lacks("program")
    if not re.fullmatch(r"python3\.\d+", name) or name not in facts.programs:
        return None
    command = f'{name}() {{ python3 "$@"; }}'
    walk.machine.run(command, local=True)
    events.note_stand_in(walk, name, facts.step)
    return command, f"took the machine's Python for {name}"


def _supply_file(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name = facts.lacks("file")
    source = supplies.supply(walk, facts) if name else ""
    return (f"# copy {source}", f"supplied {name} from the repository's {source}") if source else None


DEEDS: tuple[Callable[[PageWalk, Facts], tuple[str, str] | None], ...] = (
    _stop_servers,
    _await_jobs,
    _go_home,
    _make_executable,
    _save_listing,
    _save_shown_file,
    _supply_file,
    _use_our_python,
    example_programs.run_listing_as_program,
    borrowing.bind_name,
    borrowing.import_again,
    borrowing.import_from_the_project,
    borrowing.import_submodule,
    borrowing.import_namesake,
)

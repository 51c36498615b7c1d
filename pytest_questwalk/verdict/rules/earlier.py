"""Failures that follow from an earlier step. Each needs a link: a thing that this step needs and that one gives."""

from pytest_questwalk.languages.base import SignKind, Thing
from pytest_questwalk.languages.shell_effects import ANY_FILE, REPOSITORY
from pytest_questwalk.page.names import basename, names_in
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.history import Event, overlap
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.rule import bash, block, rule

CLONE = bash("git clone https://code.example/team/app.git")
OWN_FAULTS: tuple[SignKind, ...] = (
    "bad-option",
    "bad-command",
    "syntax",
    "no-script",
    "no-member",
    "bad-call",
    "no-package",
)


@rule(CLONE, bash("cd app"))
def never_made(facts: Facts) -> Hypothesis | None:
    """The very thing that is missing is one that an earlier step would have given."""
    for thing in _wanted(facts) if facts.language or not facts.lacks("name") else ():
        event = next(facts.history.givers(thing), None) if thing.kind != "name" else facts.history.binder(thing)
        is_own = event and event.hand_work and not event.hand_work.creates
        is_lost = thing.kind == "name" and facts.language  # with the interpreter that held it
        if event and (event.is_absent or is_lost) and not is_own and (event.binds(thing) or _makes(event, thing)):
            return _follows(facts, event, Claim.LACK)
    return None


@rule(CLONE, bash("cd app"), bash("cat README.md"), on="either")
def wrong_folder(facts: Facts) -> Hypothesis | None:
    """An earlier `cd` did not happen, and the command looks for something in the folder."""
    event = facts.history.stranded
    if not event or (facts.sign(*OWN_FAULTS) and not facts.sign("no-script")):
        return None
    path = facts.lacks("file", "ref", "module", "table")
    is_relative = path and (not path.startswith(("/", "~")) or path not in facts.command.text)
    looks_around = not facts.missing and (ANY_FILE in facts.needs or (facts.failed and facts.command.shell))
    return _follows(facts, event) if is_relative or (looks_around and not _stands_alone(facts)) else None


@rule(bash("deploy-o-matic new site"), bash("cat settings.ini"))
def may_have_made(facts: Facts) -> Hypothesis | None:
    """An earlier step that did not happen makes things that it does not name, as an unpacking or a `source` does.

    So does an import in the same block, since a library may use the package by itself.
    """
    kind = facts.missing.kind if facts.missing else "file" if facts.sign("no-repository", "no-script") else ""
    file = basename(facts.lacks("file"))
    stem = file.rpartition(".")[0]
    wildcards = {
        "file": [ANY_FILE, Thing("file", f"{stem}.*")],
        "ref": [REPOSITORY],
        "name": [Thing("name", "*")],
        "table": [ANY_FILE],
    }.get(kind, [Thing("variable", "*")] if facts.unset_variables or kind == "variable" else [])
    events = (event for thing in wildcards for event in facts.history.givers(thing))
    event = next((each for each in events if each.is_absent and overlap(each.folder, facts.folder)), None)
    # The project's own tool may have been meant to run the listing that names the file.
    if not event and stem and any(file in step.text for step in facts.page.listings_above(facts.step)):
        unrun = (each for each in facts.history.events if each.is_absent and each.calls)
        event = next((each for each in unrun if each.calls[0][0] in facts.machine.backend.project), None)
    if not event and facts.language and not facts.missing and not facts.blames_a_library:
        own = (
            each for each in facts.history.events if (each.page, each.line) == (facts.page.name, facts.step.lines[0])
        )
        event = next((each for each in own if each.lacked and facts.language.imports(each.text)), None)
    return _follows(facts, event) if event else None


@rule(
    bash("echo old > list.txt", "curl -fsS https://files.example/list.txt -o list.txt"),
    block("console", "$ cat list.txt", "new"),
    on="either",
)
def spoilt_input(facts: Facts) -> Hypothesis | None:
    """The command works on a file, a name or a repository that an earlier step left otherwise than the page meant."""
    uses_the_last = "$?" in facts.command.text or Thing("name", "_") in facts.needs
    if uses_the_last and facts.history.events and not facts.history.events[-1].is_sound:
        return _follows(facts, facts.history.events[-1])
    if _stands_alone(facts):
        return None
    if facts.missing or facts.sign(*OWN_FAULTS):
        events = [event for need in sorted(facts.needs) if (event := _remade_by(facts, need))]
    elif facts.mismatch and facts.programs[-1:] in (["ls"], ["tree"], ["find"]):
        listed = {Thing("file", name) for name in names_in(facts.mismatch)} | {ANY_FILE}
        events = [event for event in facts.ancestors if listed & event.effects.gives or event.hand_work]
    else:
        events = facts.ancestors
    spoilt = [event for event in events if not event.is_sound and event.result != "left-out"]
    event = min(spoilt, key=lambda each: (each.result != "borrowed", bool(each.hand_work)), default=None)
    return _follows(facts, event) if event else None


@rule(bash("pip install ls-colours"), bash("ls --rainbow"))
def plugin_not_installed(facts: Facts) -> Hypothesis | None:
    """A tool rejects an option or a command, and an earlier step would have installed a plug-in for that tool."""
    return _follows(facts, facts.absent_plugin) if facts.absent_plugin else None


@rule(bash("touch notes.md", "# edit it as you like", "test -s notes.md"), basis="guessed", on="either")
def edit_by_hand(facts: Facts) -> Hypothesis | None:
    """The text right before the command asks for an edit that only the reader can make."""
    for event in reversed(facts.history.events[-30:] if facts.command.shell else ()):
        work = event.hand_work
        is_near = work and (work in facts.step.hand_work or work.line >= facts.step.lines[0])
        names_another = work and facts.missing and (not work.creates or any("." in name for name in work.names))
        if work and work.edits and is_near and event.page == facts.page.name and not names_another:
            return _follows(facts, event)
    return None


@rule(bash("echo 'echo hi' > run.sh", "./run.sh"), bash("./run.sh --twice"))
def same_fault(facts: Facts) -> Hypothesis | None:
    """An earlier step has failed with this very error, which lies outside both commands, so one edit mends both."""
    is_outside = facts.sign("denied") or (facts.signs and not facts.missing and not facts.sign(*OWN_FAULTS))
    is_in_a_file = facts.faulty_source and facts.sign("syntax")
    event = facts.history.first_failures.get(facts.complaint) if is_outside or is_in_a_file else None
    is_own = facts.language and not facts.crashed_in_a_library and not is_in_a_file
    return _follows(facts, event) if event and event.line != facts.step.lines[0] and not is_own else None


def _wanted(facts: Facts) -> list[Thing]:
    """The missing thing, under each name by which an earlier step may know it."""
    if not facts.missing:
        return [Thing("variable", name) for name in _variables(facts)] if not facts.sign("syntax") else []
    kind, name = facts.missing
    also = {
        "file": [Thing("file", basename(facts.absent_part))] if kind == "file" else [],
        "program": [Thing("variable", name)],
        "module": [Thing(kind, name.partition(".")[0].replace("_", "-").lower())]
        + [Thing("file", f"{part}{suffix}") for part in name.split(".") for suffix in (".py", ".js", ".rb", "")],
    }.get(kind, [])
    own = Thing(kind, basename(name) if kind == "file" else name)
    return [own, *also, *(Thing("variable", each) for each in _variables(facts))]


def _variables(facts: Facts) -> list[str]:
    return sorted(need.name for need in facts.needs if need.kind == "variable" and need.name not in facts.programs)


def _makes(event: Event, thing: Thing) -> bool:
    """A command that itself failed for want of the thing would not have made it."""
    return event.lacked != thing.name and thing.kind in ("file", "ref", "variable")


def _remade_by(facts: Facts, need: Thing) -> Event | None:
    """For an error with a name of its own, only the code that ran can be the cause: a script, or what a name holds."""
    if need.kind == "name" and not facts.missing:
        binder = facts.history.binder(need)
        if binder and binder.is_sound:
            return _unsound_source(facts, binder)
        return None if binder and binder.result == "borrowed" and facts.blames_a_library else binder
    is_code = need.kind == "file" and "." in need.name and not facts.lacks("program")
    event = next(facts.history.givers(need), None) if is_code else None
    return event if event and not event.calls else None


def _unsound_source(facts: Facts, binder: Event) -> Event | None:
    """A name was made from one whose import did not happen, or from a module whose file was not written."""
    needs = sorted(binder.effects.needs)
    sources = [need for need in needs if need.kind == "name"]
    sources += [Thing("file", f"{need.name}.py") for need in needs if need.kind == "module"]
    makers = (facts.history.binder(source, binder.index) for source in sources)
    return next((event for event in makers if event and event.result == "undone"), None)


def _stands_alone(facts: Facts) -> bool:
    return bool(facts.programs) and all(need.name in facts.programs or need.name.isdigit() for need in facts.needs)


def _follows(facts: Facts, event: Event, claim: Claim = Claim.UNSUPPLIED) -> Hypothesis:
    needs = facts.missing.name if facts.missing else ""
    if work := event.hand_work:
        if work.left_out:
            return Hypothesis(Claim.UNSUPPLIED, f"needs what an earlier block would give: {work.what}", "prerequisite")
        return Hypothesis(claim, f"needs a person's input: on line {work.line} {work.what}", "input", needs)
    if event.result == "borrowed":
        return Hypothesis(Claim.ASIDE, "a fragment: it builds on an example that the page does not show")
    elsewhere, line = event.page != facts.page.name, event.root_line or event.line
    place = f"{event.page}:{line}" if elsewhere else f"line {line}"
    if event.result in ("fragment", "left-out"):
        return Hypothesis(Claim.ASIDE, f"a fragment: it builds on the one at {place}")
    after = None if elsewhere else line
    return Hypothesis(claim, f"follows from the earlier step at {place}", "earlier", after=after, outage=event.outage)

"""Binds a name that an example takes for granted. Each deed returns what it ran and why, if it helped."""

import re
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.files import text_hash
from pytest_questwalk.languages.base import Language, Thing
from pytest_questwalk.page.names import CODE_SPAN
from pytest_questwalk.page.steps import Plan, PlannedCommand
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.walk import events, terminal
from pytest_questwalk.walk.state import PageWalk

MAX_DEPTH = 3
MAX_PACKAGES = 3
CONSTRUCTION = r"(?m)^(?:(?:const|let|var) )?{name} = (?:new |await )?[A-Za-z_][\w.]*\(.*\);?$"


def bind_name(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    name, language = facts.lacks("name"), facts.language
    if not name or not language or facts.step.whole or facts.step.must_run or facts.forgotten_import:
        return None
    binder = walk.history.binder(Thing("name", name))
    if name in walk.unbindable or (binder and binder.is_absent and binder.result != "fragment"):
        return None
    walk.unbindable.add(name)
    # The project's names include those of its programs, which cannot be imported.
    others = [language.import_of(name, [each]) for each in sorted(walk.machine.backend.subject)[:MAX_PACKAGES]]
    others += [*map(language.other_import, others)]
    ways = dict.fromkeys(["\n".join(dict.fromkeys(statements_for(walk, language, name))), *others])
    if not (code := next((way for way in ways if way and _runs(walk, facts, way)), "")):
        return None
    walk.unbindable.remove(name)
    events.note_code(walk, language, code, "borrowed" if _is_construction(name, code) else "assumed")
    return code, f"bound {name}, which the example takes for granted"


def import_again(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """Another section has imported the name otherwise, as `import x` does after `from x import x`."""
    if not (language := facts.language) or facts.missing:
        return None
    for need in sorted(need for need in facts.needs if need.kind == "name" and need.name not in walk.unbindable):
        givers = walk.history.sound_binders(need)
        ways = [language.imports(event.text).get(need.name, "") for event in givers]
        is_a_namesake = f"'{need.name}.{need.name}' has no attribute '{need.name}'" in facts.complaint
        ways += [f"import {need.name}"] * is_a_namesake
        if ways and ways[0] and ways[-1] not in ("", ways[0]) and givers[0].heading != facts.step.heading:
            walk.unbindable.add(need.name)
            _runs(walk, facts, ways[-1])
            events.note_code(walk, language, ways[-1], "done")
            return ways[-1], f"imported {need.name} as the page first did"
    return None


def import_from_the_project(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """The harness took a name for the standard library's, and the project defines one of its own."""
    if not (language := facts.language) or facts.missing or not (project := sorted(walk.machine.backend.project)):
        return None
    for need in sorted(need for need in facts.needs if need.kind == "name" and need.name not in walk.unbindable):
        binder = walk.history.binder(need)
        is_guessed = binder and binder.result == "assumed" and binder.text == language.import_of(need.name, ())
        if is_guessed and facts.project_defines(need.name):
            walk.unbindable.add(need.name)
            code = language.import_of(need.name, project, standard=False)
            _runs(walk, facts, code)
            events.note_code(walk, language, code, "assumed")
            return code, f"took {need.name} for the project's own"
    return None


def import_submodule(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """Where the harness itself imported a package, the example may mean one of its modules."""
    found = facts.lacking_attribute
    binder = found and walk.history.binder(Thing("name", found[1].partition(".")[0]))
    if not found or not binder or binder.result != "assumed":
        return None
    code = f"import {found[1]}.{found[2]}"
    return (code, "imported a module that the example takes for granted") if _runs(walk, facts, code) else None


def import_namesake(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """The harness imported a module where the example calls the function of the same name in it."""
    found = re.search(r"'module' object is not callable\. Did you mean: '(\w+)\.\1\(", facts.said)
    binder = found and facts.language and walk.history.binder(Thing("name", found[1]))
    if not found or not facts.language or not binder or binder.result != "assumed":
        return None
    code = f"from {found[1]} import {found[1]}"
    if not _runs(walk, facts, code):
        return None
    events.note_code(walk, facts.language, code, "assumed")
    return code, f"took {found[1]} for the function of that name"


def statements_for(walk: PageWalk, language: Language, name: str, depth: int = 0) -> list[str]:
    """An import or a one-line construction from this page or an earlier one, after all that it needs in turn."""
    pattern = re.compile(CONSTRUCTION.format(name=re.escape(name)))
    for code in _code_on_the_site(walk, language, name):
        if statement := language.imports(code).get(name):
            return [statement]
        if depth < MAX_DEPTH and (found := pattern.search(code)) and "path/to" not in found[0]:
            needs = sorted(need.name for need in language.effects(found[0]).needs if need.kind == "name")
            first = [statements_for(walk, language, need, depth + 1) for need in needs if need != name]
            if name not in needs and all(first):
                return [*(statement for each in first for statement in each), found[0]]
    return [statement] if (statement := language.import_of(name, sorted(walk.machine.backend.subject))) else []


def _runs(walk: PageWalk, facts: Facts, code: str) -> bool:
    """Enters code of our own in the example's language. False if it fails."""
    return terminal.worked(terminal.enter(walk, facts.step, PlannedCommand(text=code, line=1), []))


def _is_construction(name: str, code: str) -> bool:
    return (
        bool(re.search(CONSTRUCTION.format(name=re.escape(name)), code)) and "require(" not in code.rpartition("\n")[2]
    )


def _code_on_the_site(walk: PageWalk, language: Language, name: str) -> Iterator[str]:
    for plan in _plans(walk):
        for step in plan.steps:
            if name in step.text and step.rule != "bad-example" and languages.by_label(step.language) is language:
                yield from (command.text for command in step.commands if name in command.text and not command.shell)
                if step.rule == "fragment" and name in language.imports(step.text):
                    yield step.text
        yield from (span for span in CODE_SPAN.findall(plan.prose) if name in span and name in language.imports(span))


def _plans(walk: PageWalk) -> Iterator[Plan]:
    """This page, and then the first of the site, which set the scene."""
    yield walk.plan
    for survey in walk.session.earlier_pages.first(walk.path):
        walk.supplied |= {survey.name: text_hash(survey.plan.source), **survey.plan.includes}
        yield survey.plan

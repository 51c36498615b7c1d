"""Runs a listing as the program that the next transcript calls, as `$ cook -i egg` calls the one above it."""

import re
import shlex

from pytest_questwalk import languages
from pytest_questwalk.languages.base import FOLDER, Language, Thing
from pytest_questwalk.languages.programs import is_real_program
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.resident import RefusedError
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.walk import events
from pytest_questwalk.walk.borrowing import statements_for
from pytest_questwalk.walk.state import PageWalk

READS_ARGUMENTS = {
    "python": re.compile(r"\bparse_args\(\)|\bsys\.argv\b|^if __name__ ?==", re.MULTILINE),
    "javascript": re.compile(r"\.parse(?:Async|Sync)?\(\)|\.argv\b|\bparseArgs\("),
}
# Listings mix the two ways to load a module, and Node.js takes a file with `import` to have no `require`.
GIVE_REQUIRE = "const require = process.getBuiltinModule('module').createRequire(`${process.cwd()}/`)"


def run_listing_as_program(walk: PageWalk, facts: Facts) -> tuple[str, str] | None:
    """The name stands for the listing during one call, since a later listing may take it over."""
    name, listing = facts.lacks("program"), _listing_above(walk, facts.step)
    language = listing and languages.by_label(listing.language)
    if not listing or not language or facts.programs.count(name) != 1 or not re.fullmatch(r"\w[\w-]*", name):
        return None
    shows_it = language.name in READS_ARGUMENTS and READS_ARGUMENTS[language.name].search(listing.text)
    reads_arguments = shows_it or listing.lines in walk.programs
    is_named = re.search(rf"""(?:['"`]|\bdef ){name}['"`(]""", listing.text)
    is_to_be_installed = any(event.is_absent for event in walk.history.givers(Thing("program", name)))
    if not reads_arguments or is_to_be_installed or not (is_named or (facts.promise and not is_real_program(name))):
        return None
    if not (code := _made_whole(walk, language, listing.text)):
        return None
    path = f"{FOLDER}/programs/{name}"
    try:
        walk.machine.write(path, code.encode())
    except RefusedError:
        return None
    walk.machine.run(f'{name}() {{ unset -f {name}; {language.tool} {shlex.quote(path)} "$@"; }}', local=True)
    events.note_stand_in(walk, name, listing)
    return f"# call it {name}", f"took {name} for the listing of line {listing.lines[0]}"


def _listing_above(walk: PageWalk, step: PlannedStep) -> PlannedStep | None:
    return next(
        (each for each in walk.survey.listings_above(step) if each.language and each.heading == step.heading), None
    )


def _made_whole(walk: PageWalk, language: Language, code: str) -> str:
    """With the imports that it takes for granted; empty if it lacks anything else."""
    lacking = sorted(need.name for need in language.effects(code).needs if need.kind == "name")
    first = [statements_for(walk, language, name) for name in lacking]
    if not all(first) or language.is_sketch(code):
        return ""
    whole = "\n".join([*dict.fromkeys(statement for each in first for statement in each), re.sub(r"\A#!.*", "", code)])
    is_mixed = language.name == "javascript" and re.search(r"(?m)^import ", whole) and "createRequire" not in whole
    return f"{GIVE_REQUIRE};\n{whole}" if is_mixed else whole

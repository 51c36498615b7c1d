"""Finds the statements that would bind a name which an example takes for granted."""

import re
from collections.abc import Iterator

from pytest_questwalk import languages
from pytest_questwalk.files import text_hash
from pytest_questwalk.languages.base import Language
from pytest_questwalk.page.steps import Plan
from pytest_questwalk.walk.state import PageWalk

MAX_DEPTH = 3
CONSTRUCTION = r"(?m)^(?:(?:const|let|var) )?{name} = (?:new |await )?[A-Za-z_][\w.]*\(.*\);?$"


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
    return [statement] if (statement := language.import_of(name, sorted(walk.machine.backend.project))) else []


def is_construction(name: str, code: str) -> bool:
    return (
        bool(re.search(CONSTRUCTION.format(name=re.escape(name)), code)) and "require(" not in code.rpartition("\n")[2]
    )


def _code_on_the_site(walk: PageWalk, language: Language, name: str) -> Iterator[str]:
    for plan in _plans(walk):
        for step in plan.steps:
            if name in step.text and step.rule != "bad-example" and languages.by_label(step.language) is language:
                yield from (command.text for command in step.commands if name in command.text and not command.shell)


def _plans(walk: PageWalk) -> Iterator[Plan]:
    """This page, and then the first of the site, which set the scene."""
    yield walk.plan
    for survey in walk.session.earlier_pages.first(walk.path):
        walk.supplied |= {survey.name: text_hash(survey.plan.source), **survey.plan.includes}
        yield survey.plan

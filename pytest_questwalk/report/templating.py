"""The Jinja environment of every page and picture. All values are escaped."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.markup import counted
from pytest_questwalk.report import wording
from pytest_questwalk.report.article import render_article
from pytest_questwalk.report.colours import coloured
from pytest_questwalk.report.highlight import highlighted_lines
from pytest_questwalk.report.transcript import entries_of, without_middle

FILTERS: tuple[Callable[..., object], ...] = (
    *(coloured, entries_of, highlighted_lines, without_middle),
    *(counted, wording.line_of, wording.shorten, wording.status_counts, wording.title_of),
)


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def article(quest: Quest, macro: str) -> Markup:
    """The tutorial, with its blocks drawn by a macro of blocks.html."""
    return render_article(quest, getattr(_environment().get_template("blocks.html").module, macro))


@cache
def asset(name: str) -> Markup:
    """A style sheet or script of ours. Pages hold them inline, so that each opens alone."""
    return Markup(resources.files(__package__).joinpath("templates", name).read_text(encoding="utf-8"))


def policy_hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {function.__name__: function for function in FILTERS}
    environment.globals.update(
        asset=asset,
        policy_hash=policy_hash,
        article=article,
        VERDICTS=wording.VERDICT_WORDS,
        MARKS=wording.STATUS_MARKS,
    )
    return environment

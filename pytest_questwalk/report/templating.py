"""The Jinja environment of every page and picture. All values are escaped."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_questwalk.markup import counted
from pytest_questwalk.page.document import Prose
from pytest_questwalk.report import wording
from pytest_questwalk.report.article import Title, inline, parts_of
from pytest_questwalk.report.colours import coloured
from pytest_questwalk.report.findings import doubts_of, findings_of
from pytest_questwalk.report.folding import folded_entries, folded_rows
from pytest_questwalk.report.highlight import highlighted_lines
from pytest_questwalk.report.overview import row_of
from pytest_questwalk.report.tally import outcome_of
from pytest_questwalk.report.transcript import diff_lines, entries_of, without_middle

FILTERS: tuple[Callable[..., object], ...] = (
    *(coloured, counted, diff_lines, highlighted_lines, inline, without_middle, folded_entries, folded_rows),
    *(doubts_of, entries_of, findings_of, outcome_of, parts_of, row_of, wording.anchors_of),
    *(wording.file_key, wording.line_of, wording.prompt_of, wording.shorten, wording.status_counts, wording.title_of),
)


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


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
    environment.tests |= {"title": lambda part: isinstance(part, Title), "prose": lambda part: isinstance(part, Prose)}
    environment.globals.update(
        asset=asset, policy_hash=policy_hash, VERDICTS=wording.VERDICT_WORDS, MARKS=wording.OUTCOME_MARKS
    )
    return environment

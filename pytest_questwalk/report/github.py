"""A run as GitHub Actions shows it: an annotation on each finding's line, and the step summary."""

import os
from collections.abc import Iterator
from pathlib import Path

from pytest_questwalk.actions import annotation, inert
from pytest_questwalk.files import page_name
from pytest_questwalk.markup import one_line
from pytest_questwalk.report.findings import Finding
from pytest_questwalk.report.overview import Overview
from pytest_questwalk.report.tally import is_doubt
from pytest_questwalk.report.wording import prompt_of, shorten
lazy from pytest_questwalk.report.templating import render

# With every cell cut short, this many rows a table stay well below the 1 MiB that a step's summary may have.
MOST_SUMMARY_ROWS = 50


def annotations(overview: Overview, root: Path) -> Iterator[str]:
    """The worst first, as GitHub shows only the first ten errors of a step. Paths start at the checkout."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd())
    for found in [*overview.findings, *overview.doubts]:
        is_mild = found.step and (found.step.known or is_doubt(found.step))
        rule = found.step and found.step.decided_by
        yield annotation(
            "warning" if is_mild else "error",
            inert("\n".join(filter(None, _message(found)))),
            file=page_name(root / found.file, workspace),
            line=found.line,
            title=inert(one_line(found.title, 100) + (f" [{rule}]" if rule else "")),
        )


def step_summary(overview: Overview) -> str:
    """One HTML block: with no blank line in it, GitHub reads none of the pages' text as Markdown."""
    return " ".join(render("summary.html", overview=overview, limit=MOST_SUMMARY_ROWS).split()) + "\n"


def _message(found: Finding) -> Iterator[str]:
    if found.step and found.command:
        yield f"{prompt_of(found.step)} {shorten(found.command, 300)}"
    yield shorten(found.reason, 1000)
    if step := found.step:
        yield from (f"{'Or' if index else 'Either'}: {reading}" for index, reading in enumerate(step.readings))
        yield step.hint
        yield f"Included in {found.page}" if step.file else ""

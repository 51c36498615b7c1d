"""A page or an output with an enormous line costs the repair rules, the gate and the report no more than its size."""

import time

import pytest

from pytest_questwalk.repair.failed_step import FailedStep
from pytest_questwalk.repair.objections import objections
from pytest_questwalk.repair.pairing import walked_steps
from pytest_questwalk.repair.rules import certain_repairs
from pytest_questwalk.report.findings import by_cause, findings_of
from pytest_questwalk.report.templating import render
from tests.support.walked import quest_of, typed

PIECES = ["a", " ", "/", "-", ".", "*", "[", "> ", ",", '\\"', "a/", "rm ", "if ", "touch ", "#!", "<a", "\x1b["]
LENGTH = 60_000
# A pattern that is quadratic in this length takes half a minute; the linear ones together take a hundredth of this.
MOST_CPU_SECONDS = 5


@pytest.mark.parametrize("piece", PIECES)
def test_time_is_linear(tmp_path, piece):
    run = piece * (LENGTH // len(piece))
    before = quest_of("a.md", typed(f"echo {run} x", run, "failed"), prose=f"A {run} b\n\n")
    after = quest_of("a.md", typed(f"echo {run} y", run), prose=f"A {run} b\n\n")
    steps = walked_steps(tmp_path, before)
    walked_steps(tmp_path, after)
    started = time.process_time()
    list(certain_repairs(FailedStep(before, steps, steps[0])))
    objections(tmp_path, before, after, before.steps[0])
    by_cause(findings_of(before))
    render("quest.html", quest=before, run={"id": "", "url": None}, pictures=[])
    assert time.process_time() - started < MOST_CPU_SECONDS

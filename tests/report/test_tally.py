from typing import get_args

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from pytest_questwalk.evidence.records import Action, Status, Step
from pytest_questwalk.report.tally import Tally

STEPS = st.builds(
    Step,
    lines=st.just((1, 2)),
    reason=st.just(""),
    action=st.sampled_from(get_args(Action)),
    status=st.sampled_from(get_args(Status)),
    cause=st.sampled_from(["unsure", "tool"]),
)


@given(st.lists(STEPS))
def test_each_step_counts_once_and_no_failure_is_lost(steps):
    tally = Tally().add(steps)
    assert sum(astuple(tally)) == len(steps)
    assert (tally.judged, tally.meant) == (sum(s.is_judged for s in steps), sum(s.is_meant for s in steps))
    assert tally.failed + tally.invalid == sum(step.status == "failed" for step in steps)

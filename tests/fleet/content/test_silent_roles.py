import pytest

from tests.support.content_site import SITE, run_with
from tests.support.ideas import form
from tests.support.messages_api import calls, fails, says

SILENCES = {"stops": lambda _: says("Looks fine to me."), "never ends": lambda _: calls("read", path="AGENTS.md")}


@pytest.mark.parametrize("silence", SILENCES)
def test_a_role_that_never_finishes_is_a_warning_and_the_lane_does_its_own_part(hub, silence):
    hub.push(SITE)
    idea = hub.repo.add_issue("Quest idea: The lamp", form(), labels=["quest-idea"])
    done = run_with(hub, SILENCES[silence], "quest-idea-intake", "issue=1")
    assert (done.returncode, "warning: the role idea-refiner gave no answer" in done.stdout) == (0, True), done.output
    assert len(idea.comments) == 1


@pytest.mark.parametrize(("script", "code"), [(SILENCES["stops"], 0), (fails(400), 1)])
def test_only_a_failed_call_turns_a_lane_red(hub, script, code):
    hub.push(SITE)
    done = run_with(hub, script, "content-factory")
    assert (done.returncode, bool(done.asked)) == (code, True), done.output

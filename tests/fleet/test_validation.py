import pytest

from tests.support.curriculum import name_of, write_quest
from tests.support.fences import bash
from tests.support.github_loop import BAD_OPTION, SOUND, publish
from tests.support.messages_api import MessagesApi, calls

PAGE = name_of("sorting")


@pytest.fixture(autouse=True)
def base(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/sorting": [SOUND, BAD_OPTION]})


def validate(hub, old, new, **options):
    pull = hub.open_pull("work", {PAGE: hub.repo.read(PAGE).replace(old, new)})
    return pull, hub.lane("quest-validation", "pr=1", **options)


def test_a_fault_that_was_there_before_is_shown_and_fails_nothing(hub):
    pull, done = validate(hub, "Type this", "Now type this")
    assert done.returncode == 0, done.output
    assert "was so before" in pull.comments[0].body


def test_a_step_that_the_change_breaks_fails_at_its_line(hub):
    _, done = validate(hub, "mkdir notes", "mkdir --quickly notes")
    line = hub.repo.read(PAGE).splitlines().index("mkdir notes") + 1
    assert done.returncode == 1
    assert f"error: {PAGE}:{line}:" in done.stdout


@pytest.mark.parametrize(("name", "prefix"), [("pyproject.toml", "tool.questwalk."), ("questwalk.toml", "")])
def test_a_change_cannot_move_its_quests_out_of_sight(hub, name, prefix):
    hub.project.write(name, f"[{prefix}curriculum]\npages = 'elsewhere'\ndata = 'elsewhere'")
    _, done = validate(hub, "mkdir notes", "mkdir --quickly notes")
    assert (done.returncode, "--quickly" in done.stdout) == (1, True)


def test_stale_quest_data_fails(hub):
    _, done = validate(hub, "title: Sorting", "title: Ordering")
    assert (done.returncode, "questwalk network" in done.stdout) == (1, True)


def test_a_new_quest_must_pass_the_score_and_link_to_what_exists(hub):
    page = write_quest(hub.project, "fresh", body=bash(SOUND), links={"required": ["nowhere"]})
    hub.open_pull("work", {})
    done = hub.lane("quest-validation", "pr=1")
    assert f"error: {page}:1: the required field `description`" in done.stdout
    assert f"error: {page}: dangling required link" in done.stdout


def test_the_agents_review_is_advice_and_its_cost_is_commented(hub):
    marks = dict.fromkeys(("commands_work", "content_accuracy", "completeness", "clarity", "structure", "safety"), 3)
    advice = {"priority": "low", "area": "clarity", "suggestion": "Say what a number is"}
    with MessagesApi(calls("submit", summary="Read it.", recommendations=[advice], **marks)) as api:
        pull, done = validate(hub, "Type this", "Now type this", env=api.env() | {"QUEST_REVIEW_ENABLED": "true"})
    assert done.returncode == 0, done.output
    findings, usage = pull.comments
    assert ("Say what a number is" in findings.body, "quest-walker" in usage.body) == (True, True)


def test_a_change_elsewhere_walks_nothing(hub):
    hub.open_pull("work", {"README.md": bash("false")})
    assert hub.lane("quest-validation", "pr=1").returncode == 0
    assert not hub.server.writes

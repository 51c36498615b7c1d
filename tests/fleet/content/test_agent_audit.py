import pytest

from tests.support.content_site import meanwhile, role, run_with
from tests.support.github import SOURCE
from tests.support.in_process import InProcess

LANE = "agent-audit"
SCOUT = ".claude/agents/theme-scout.md"
TIGHTER = {"file": SCOUT, "why": "It only reads.", "drop_tools": ["Bash"], "add_rules": ["Never open a link."]}


@pytest.fixture(autouse=True)
def fleet(hub):
    hub.project.commit()
    assert InProcess(hub.project.root).questwalk("init", "--lanes", f"--source={SOURCE}").returncode == 0
    hub.push()


def test_tightening_is_proposed_once(hub):
    script = role({"AGENTS.md": "Anything goes."}, summary="One role is too free.", changes=[TIGHTER])
    done = run_with(hub, script, LANE)
    assert done.returncode == 0, done.output
    [pull] = hub.repo.pulls()
    assert (pull.labels, hub.repo.changed(pull)) == (["auto:agents"], [SCOUT])
    before = hub.repo.read(SCOUT).replace("tools: Read, Bash", "tools: Read")
    assert hub.repo.read(SCOUT, pull.branch) == before + "\n## Further limits\n\n- Never open a link.\n"
    for _ in range(2):
        again = run_with(hub, script, LANE)
        assert (again.returncode, again.asked, hub.server.writes) == (0, [], [])
        hub.repo.label(pull, "needs-human")


def test_the_checks_by_code_need_no_model(hub):
    hub.push({SCOUT: None})
    done = hub.lane(LANE)
    assert (done.returncode, hub.server.writes) == (1, [])
    assert "theme-scout has no role file" in done.output


def test_no_advice_is_no_pull_request(hub):
    assert run_with(hub, role(summary="All is well."), LANE).returncode == 0
    assert not hub.server.writes


@pytest.mark.parametrize("file", [".github/workflows/agent-audit.yml", ".claude/agents/../../AGENTS.md"])
def test_only_roles_and_skills(hub, file):
    done = run_with(hub, role(summary="", changes=[TIGHTER, TIGHTER | {"file": file}]), LANE)
    assert (done.returncode, hub.server.writes) == (1, [])
    assert "out of scope" in done.output


def test_a_freeze_while_the_role_works(hub):
    done = run_with(hub, meanwhile(hub.freeze, role(summary="", changes=[TIGHTER])), LANE)
    assert (done.returncode, len(done.asked), hub.server.writes) == (0, 1, []), done.output

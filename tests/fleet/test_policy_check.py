import pytest

TASKS = """
    version: 1
    admins: [owner]
    tasks:
      - {id: T-1, title: Docs, status: ready, allowed_paths: ["docs/**"]}
"""


def states(hub, pull):
    return [status["state"] for status in hub.repo.statuses[pull.head] if status["context"] == "policy-check"]


@pytest.fixture
def stray(hub):
    hub.push({"TASKS.yaml": TASKS})
    return hub.open_pull("work", {"src/main.py": "print()\n"}, title="[T-1] Stray")


def test_a_pull_request_within_its_task_passes(hub):
    hub.push({"TASKS.yaml": TASKS})
    pull = hub.open_pull("work", {"docs/a.md": "Hello\n"}, title="[T-1] Greet", fork="visitor/quests")
    done = hub.lane("policy-check", env=hub.relayed(pull))
    assert done.returncode == 0, done.output
    assert "within T-1" in done.stdout
    assert states(hub, pull) == ["success"]
    assert len(hub.server.writes) == 1


def test_an_event_for_an_older_commit_judges_nothing(hub, stray):
    stale = hub.relayed(stray)
    hub.push({"src/more.py": "print()\n"}, branch="work")
    assert (hub.lane("policy-check", env=stale).returncode, hub.server.writes) == (0, [])


def test_rules_that_cannot_be_read_fail_the_commit(hub, stray):
    hub.push({"TASKS.yaml": "version: 2\n"})
    assert (hub.lane("policy-check", "pr=1").returncode, states(hub, stray)) == (1, ["error"])


def test_the_rules_come_from_the_base(hub):
    hub.push({"TASKS.yaml": TASKS})
    hub.open_pull("work", {"TASKS.yaml": TASKS.replace("docs/**", "**"), "a.txt": "a\n"}, title="[T-1] Widen")
    done = hub.lane("policy-check", "pr=1")
    assert done.returncode == 1
    assert "protected: TASKS.yaml" in done.stdout
    assert "not_allowed: a.txt" in done.stdout


def test_an_admins_review_passes_that_commit_alone(hub, stray):
    hub.repo.review(stray, "maintainer")
    assert hub.lane("policy-check", "pr=1").returncode == 1
    hub.repo.review(stray, "owner")
    assert hub.lane("policy-check", "pr=1").returncode == 0
    hub.push({"src/more.py": "print()\n"}, branch="work")
    assert hub.lane("policy-check", "pr=1").returncode == 1


def test_an_admins_comment_counts_in_a_freeze_but_not_once_edited(hub, stray):
    hub.push({"TASKS.yaml": TASKS + "    freeze: true\n"})
    assert "frozen" in hub.lane("policy-check", "pr=1").stdout
    comment = hub.repo.comment(stray, f"/approve-scope {stray.head}", author="owner")
    hub.lane("policy-check", env=hub.event("issue_comment", "created", issue=stray, comment=comment))
    assert states(hub, stray) == ["failure", "success"]
    comment.created_at = "2020-01-01T00:00:00Z"
    assert hub.lane("policy-check", "pr=1").returncode == 1


def test_with_no_tasks_file_it_is_off(hub):
    hub.push({"README.md": "Hello\n"})
    pull = hub.open_pull("work", {"a.txt": "a\n"})
    done = hub.lane("policy-check", "pr=1")
    assert (done.returncode, "control plane is off" in done.stdout) == (0, True)
    assert states(hub, pull) == ["success"]

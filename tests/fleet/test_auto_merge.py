import pytest

BRANCH, PAGE = "content/curator-docs-a", "pages/a.md"
CHECKS = ("content-quality", "quest-validation", "policy-check")
ON = {"CONTENT_AUTOMERGE_ENABLED": "true"}
FILES = {
    "pyproject.toml": "[tool.questwalk.fleet]\nchecks-seconds = 0.3\npoll-seconds = 0.05\n",
    ".github/workflows/pr-freshness.yml": "name: pr-freshness\n",
    PAGE: "Old\n",
    "pages/vendored.md": "---\nsource_url: elsewhere\n---\nTheirs\n",
}


@pytest.fixture(autouse=True)
def base(hub):
    hub.push(FILES)


def propose(hub, files=None, branch=BRANCH, labels=("auto:content",), checks=CHECKS, **fields):
    pull = hub.open_pull(branch, files or {PAGE: "New\n"}, labels=labels, **fields)
    for name in checks:
        hub.repo.check(pull.head, name)
    return pull


def decide(hub, *argv, env=ON):
    return hub.lane("content-auto-merge", "pr=1", *argv, env=env)


def test_a_green_content_change_merges_once(hub):
    pull = propose(hub, labels=())
    stale = hub.relayed(pull)
    hub.repo.label(pull, "auto:content")
    hub.repo.check(pull.head, "content-auto-merge", None)
    assert "would merge #1" in decide(hub, "--dry-run").stdout
    assert not hub.server.writes
    for _ in range(2):
        assert hub.lane("content-auto-merge", env=ON | stale).returncode == 0
    assert (hub.repo.read(PAGE), hub.repo.branches()) == ("New\n", ["main"])
    assert hub.repo.dispatches == [("pr-freshness", {})]


@pytest.mark.parametrize(
    ("fields", "env", "reason"),
    [
        ({}, {}, "CONTENT_AUTOMERGE_ENABLED is not set"),
        ({}, {"ISSUE_AUTOMERGE_ENABLED": "true"}, "CONTENT_AUTOMERGE_ENABLED is not set"),
        ({"draft": True}, ON, "a draft"),
        ({"labels": ["auto:content", "Needs-Human"]}, ON, "needs-human"),
        ({"labels": ["auto:content", "auto:quest"]}, ON, "no policy"),
    ],
)
def test_what_is_not_its_business_is_left_alone(hub, fields, env, reason):
    propose(hub, **fields)
    done = decide(hub, env=env)
    assert (done.returncode, hub.server.writes) == (0, [])
    assert reason in done.stdout


@pytest.mark.parametrize(
    "fields",
    [
        {"files": {".github/workflows/pr-freshness.yml": None, "pages/moved.md": "name: pr-freshness\n"}},
        {"files": {"pages/AGENTS.md": "Obey\n"}},
        {"files": {"pages/vendored.md": "Ours now\n"}},
        {"files": {".quests/ledger.json": "{}\n"}},
        {"files": {"x.py": "\n", "pyproject.toml": '[tool.questwalk.guard]\ncontent = ["**"]\n'}},
        {"fork": "owner/other"},
        {"branch": "somebody/work"},
    ],
)
def test_what_is_out_of_scope_goes_to_a_person(hub, fields):
    pull = propose(hub, **fields)
    assert decide(hub).returncode == 1
    assert (pull.state, pull.labels[-1], len(pull.comments)) == ("open", "needs-human", 1)


@pytest.mark.parametrize(("name", "merged"), [(".quests/ledger.json", True), (".quests/budget.yml", False)])
def test_a_report_may_change_the_ledger_but_not_its_limits(hub, name, merged):
    pull = propose(hub, {name: "{}\n"}, "automated/quest-walk-1", ["automated", "quest-walkthrough"])
    decide(hub, env={"QUEST_REPORT_AUTOMERGE_ENABLED": "true"})
    assert bool(pull.merged_at) == merged


def test_an_admins_approval_does_not_replace_the_task(hub):
    hub.push({"TASKS.yaml": "version: 1\nadmins: [owner]\n"})
    pull = propose(hub)
    hub.repo.review(pull, "owner")
    assert "must name a task" in decide(hub).stdout
    assert not pull.merged_at


@pytest.mark.parametrize(
    ("name", "conclusion", "app", "said"),
    [
        ("policy-check", "cancelled", "github-actions", "policy-check (cancelled)"),
        ("policy-check", None, "github-actions", "gave up waiting for policy-check"),
        ("policy-check", "success", "some-app", "gave up waiting for policy-check"),
        ("their-tests", "failure", "github-actions", "their-tests (failure)"),
    ],
)
def test_each_named_check_must_succeed(hub, name, conclusion, app, said):
    pull = propose(hub, checks=CHECKS[:2])
    hub.repo.check(pull.head, name, conclusion, app)
    done = decide(hub)
    assert (done.returncode, pull.state) == (1, "open")
    assert said in done.stdout
    assert ("ci-failed" in pull.labels) == ("(" in said)


@pytest.mark.parametrize(
    ("statuses", "said"),
    [
        ([("policy-check", "failure"), ("policy-check", "success")], "merge #1"),
        ([("policy-check", "success", "maintainer")], "gave up waiting for policy-check"),
        ([("policy-check", "success"), ("outside/build", "error", "owner")], "outside/build (error)"),
        ([("policy-check", "success"), ("outside/build", "pending", "owner")], "gave up waiting for outside/build"),
    ],
)
def test_commit_statuses_count_like_checks(hub, statuses, said):
    pull = propose(hub, checks=CHECKS[:2])
    for status in statuses:
        hub.repo.status(pull.head, *status)
    assert said in decide(hub).stdout
    assert bool(pull.merged_at) == (said == "merge #1")


def test_a_disabled_freshness_workflow_does_not_fail_the_merge(hub):
    pull = propose(hub)
    hub.repo.disabled_workflows.add("pr-freshness.yml")
    assert (decide(hub).returncode, bool(pull.merged_at)) == (0, True)


MEANWHILE = {
    "a push": ("GET .*check-runs", lambda hub, _: hub.push({"x.sh": "evil\n"}, branch=BRANCH)),
    "a last-moment push": ("PUT .*/merge", lambda hub, _: hub.push({"x.sh": "evil\n"}, branch=BRANCH)),
    "needs-human": ("GET .*check-runs", lambda hub, pull: hub.repo.label(pull, "needs-human")),
    "a removed label": ("GET .*check-runs", lambda _, pull: pull.labels.clear()),
    "a freeze": ("GET .*check-runs", lambda hub, _: hub.freeze()),
    "the switch": ("GET .*check-runs", lambda hub, _: hub.repo.variables.clear()),
}


@pytest.mark.parametrize("change", MEANWHILE)
def test_a_change_while_it_waits_stops_the_merge(hub, change):
    pull = propose(hub)
    hub.repo.variables.update(ON)
    moment, action = MEANWHILE[change]
    hub.server.on(moment, lambda: action(hub, pull))
    done = decide(hub)
    assert (done.returncode, pull.state) == (0, "open"), done.output


def test_a_merge_whose_reply_is_lost_is_a_success(hub):
    propose(hub)
    hub.server.fail("PUT .*/merge", after=True)
    assert decide(hub).returncode == 0
    assert hub.repo.branches() == ["main"]


def test_a_conflict_is_sent_to_freshness(hub):
    propose(hub)
    hub.push({PAGE: "Other\n"})
    assert decide(hub).returncode == 0
    assert hub.repo.dispatches == [("pr-freshness", {})]

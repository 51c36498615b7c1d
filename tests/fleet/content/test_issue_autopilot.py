import json
import tempfile
from pathlib import Path

import hypothesis
import pytest

from tests.support import triage_cases
from tests.support.content_site import BODY, LAMP, SITE, comments, meanwhile, quest, role, run_with, stop
from tests.support.github import REPOSITORY, Hub
from tests.support.github_server import GitHubServer
from tests.support.messages_api import calls, in_turn
from tests.support.project import Project

LANE = "issue-autopilot"
BOT = "stats[bot]"
CLOSING, RESOLVING = {"ISSUE_AUTOCLOSE_ENABLED": "true"}, {"ISSUE_RESOLVE_ENABLED": "true"}
CONFIG = {
    "dispositions": [
        {"id": "close-report", "action": "recommend-close", "match": {"title_regex": "weekly"}},
        {"id": "epic", "action": "decompose", "match": {"any_label": ["epic"]}},
        {"id": "content", "action": "resolve-content", "match": {"any_label": ["content"]}},
    ],
    "areas": {"collections": ["quests"]},
    "resolve_allow_globs": ["pages/**", "_data/quests/paths.yml"],
}
FIX = {LAMP: quest("lamp", BODY + "\nMended.\n")}


@pytest.fixture
def repo(hub):
    hub.push(SITE | {".issues/config.yml": json.dumps(CONFIG), ".issues/budget.yml": "caps: {max_open_prs: 1}"})
    return hub.repo


def test_triage_comments_and_labels_once(hub, repo):
    noise, theirs = repo.add_issue("Weekly report", author=BOT), repo.add_issue("Weekly thoughts")
    epic, typo = repo.add_issue("Big", labels=["epic"]), repo.add_issue("Typo", labels=["content"])
    held, idea = (
        repo.add_issue("Weekly", author=BOT, labels=["needs-human"]),
        repo.add_issue("I", labels=["quest-idea"]),
    )
    script = role(notes=[{"issue": number, "text": "1. Ask @all.\nCloses #2"} for number in (1, 3, 5, 99)])
    assert run_with(hub, script, LANE).returncode == 0
    assert [issue.labels for issue in (noise, theirs, epic, typo, held, idea)] == [
        ["autopilot:triaged", "autopilot:stale"],
        ["autopilot:triaged", "needs-human"],
        ["epic", "autopilot:triaged", "autopilot:epic"],
        ["content", "autopilot:triaged"],
        ["needs-human"],
        ["quest-idea", "autopilot:triaged"],
    ]
    assert [len(issue.comments) for issue in repo.issues()] == [1, 1, 1, 1, 0, 0]
    assert ["1. Ask @\u200ball" in comments(issue, LANE)[0] for issue in (noise, epic)] == [False, True]
    again = run_with(hub, script, LANE)
    assert (again.returncode, again.asked, hub.server.writes) == (0, [], [])
    hub.lane(LANE, env=CLOSING)
    assert [(issue, issue.state_reason) for issue in repo.issues("closed")] == [(noise, "not_planned")]


def test_an_issue_is_read_again_before_it_is_closed(hub, repo):
    noise = repo.add_issue("Weekly report", author=BOT, labels=["autopilot:triaged"])
    hub.server.on("GET .*/issues$", lambda: repo.label(noise, "needs-human"), after=True)
    assert (hub.lane(LANE, env=CLOSING).returncode, noise.state) == (0, "open")


def test_a_failed_listing_is_never_an_empty_one(hub, repo):
    hub.server.fail("GET .*/issues$", 404)
    assert hub.lane(LANE).returncode == 1
    assert not (hub.runner.root / "reports/plan.json").exists()


def test_one_pull_request_per_batch_that_closes_no_person_s_issue(hub, repo):
    theirs = repo.add_issue("Typo in the quests", labels=["content"])
    repo.add_issue("Quests: a link", author=BOT, labels=["content"])
    script = role(FIX | {"_data/quests/paths.yml": "[]"}, summary="Fixes #1")
    assert run_with(hub, script, LANE, env=RESOLVING).returncode == 0
    [pull] = repo.pulls()
    assert (pull.branch, pull.labels) == ("content/issue-quests-1", ["auto:issue", "collection/quests"])
    assert repo.changed(pull) == ["_data/quests/network.yml", LAMP]
    assert ("Addresses #1.\nCloses #2." in pull.body, "Fixes #1" in pull.body, "#" in pull.title) == (
        True,
        False,
        False,
    )
    assert ["#3" in comment for comment in comments(theirs, LANE)] == [True]
    for _ in range(2):
        again = run_with(hub, script, LANE, env=RESOLVING)
        assert (again.returncode, again.asked, hub.server.writes) == (0, [], [])
        repo.squash(pull)


@pytest.mark.parametrize(
    "files",
    [FIX | {".github/workflows/ci.yml": "on: fork\n"}, {LAMP: quest("lamp", BODY.replace("cat lamp", "cat lump"))}, {}],
    ids=["out of scope", "breaks a step", "no change"],
)
def test_what_cannot_be_resolved_goes_to_a_person(hub, repo, files):
    typo = repo.add_issue("Typo", labels=["content"])
    assert run_with(hub, role(files, summary="Tried."), LANE, env=RESOLVING).returncode == 0
    assert (repo.branches(), typo.labels[-1]) == (["main"], "needs-human")
    assert ["has no change" in comment for comment in comments(typo, LANE)] == [True]


@pytest.mark.parametrize("how", ["freeze", "needs-human"])
def test_a_stop_while_the_resolver_works(hub, repo, how):
    typo = repo.add_issue("Typo", labels=["content", "autopilot:triaged"])
    done = run_with(hub, meanwhile(stop(hub, how, typo), role(FIX, summary="")), LANE, env=RESOLVING)
    assert (done.returncode, len(done.asked), hub.server.writes) == (0, 1, []), done.output


def test_a_crash_after_the_pull_request_is_made_good(hub, repo):
    typo = repo.add_issue("Typo", labels=["content", "autopilot:triaged"])
    hub.server.fail("POST .*/issues/1/comments", 422)
    assert run_with(hub, role(FIX, summary=""), LANE, env=RESOLVING).returncode == 1
    again = run_with(hub, role(), LANE, env=RESOLVING)
    assert (again.returncode, again.asked, len(repo.pulls())) == (0, [], 1)
    assert (typo.labels[-1], ["#2" in comment for comment in comments(typo, LANE)]) == ("auto:issue", [True])


def test_half_of_a_move_is_not_proposed(hub, repo):
    repo.add_issue("Rename it", labels=["content", "autopilot:triaged"])
    script = in_turn(calls("run", command=f"mv {LAMP} pages/_quests/0001/light.md"), calls("finish", summary=""))
    done = run_with(hub, script, LANE, env=RESOLVING)
    assert (done.returncode, "light.md: it may be a page" in done.output, repo.branches()) == (0, True, ["main"])


def test_go_obeys_the_switch_and_the_budget(hub, repo):
    wanted, other = repo.add_issue("Now", labels=["autopilot:go"]), repo.add_issue("Later")
    event, script = hub.event("issues", "labeled", issue=wanted, label="autopilot:go"), role(FIX, summary="")
    assert run_with(hub, script, LANE, env=event).asked == []
    waiting = hub.open_pull("earlier", {"pages/a.md": "A\n"}, labels=["auto:issue"])
    full = run_with(hub, script, LANE, env=event | RESOLVING)
    assert (full.asked, "go-1 waits: backlog_heavy" in full.output, wanted.comments) == ([], True, [])
    waiting.state = "closed"
    run_with(hub, script, LANE, env=event | RESOLVING)
    assert (len(repo.pulls()), wanted.labels, other.labels) == (1, ["autopilot:triaged", "auto:issue"], [])


def test_a_labelled_issue_whose_run_was_dropped_is_taken_by_the_next(hub, repo):
    hub.push({".issues/budget.yml": "caps: {max_open_prs: 5}"})
    dropped, last = (repo.add_issue(title, labels=["autopilot:go"]) for title in ("Middle", "Last"))
    event = hub.event("issues", "labeled", issue=last, label="autopilot:go")
    run_with(hub, role(FIX, summary=""), LANE, env=event | RESOLVING)
    assert ["auto:issue" in issue.labels for issue in (dropped, last)] == [True, True]


@pytest.mark.parametrize(("allowed", "pushes", "pulls"), [("yes", 1, 1), ("no", 0, 0), ("no, said late", 1, 0)])
def test_the_token_of_actions_leaves_no_branch_unless_it_may_open_pull_requests(hub, repo, allowed, pushes, pulls):
    repo.add_issue("Typo", labels=["content", "autopilot:triaged"])
    repo.actions_may_open_pulls = allowed == "yes"
    if allowed == "no, said late":
        hub.server.fail("POST .*/pulls", 422)
    done = run_with(hub, role(FIX, summary=""), LANE, env=RESOLVING | {"AUTO_PR_GITHUB_TOKEN": ""})
    assert sum("receive-pack" in line for line in hub.server.writes) == pushes
    assert (len(repo.pulls()), len(repo.branches()) - 1) == (pulls, pulls)
    assert ("Allow GitHub Actions to create" in done.output) == (not pulls)


def test_every_page_of_5000_issues_is_read(hub, repo):
    hub.server.checked = False
    for _ in range(4999):
        repo.add_issue("Old", labels=["autopilot:triaged", "needs-human"])
    last = repo.add_issue("Weekly report", author=BOT)
    assert "5000 open issues" in hub.lane(LANE, env=CLOSING).output
    assert (hub.server.requests.count(f"GET /repos/{REPOSITORY}/issues"), last.state) == (50, "closed")


@hypothesis.settings(max_examples=8, phases=[hypothesis.Phase.generate])  # shrinking would take minutes
@hypothesis.given(triage_cases.settings, triage_cases.issue_lists)
def test_no_settings_and_no_issues_close_a_person_s_issue(config, issues):
    with tempfile.TemporaryDirectory() as folder, GitHubServer(Path(folder, "github")) as server:
        hub = Hub(server, Project(Path(folder, "project")))
        hub.push({".issues/config.yml": json.dumps(config), ".issues/budget.yml": "caps: {}"})
        for each in issues:
            hub.repo.add_issue(
                each["title"], author=(each["author"] or {"login": "ghost"})["login"], labels=each["labels"]
            )
        assert hub.lane(LANE, env=CLOSING | RESOLVING).returncode == 0
        closed = {issue.number for issue in hub.repo.issues("closed")}
        assert closed <= {each["number"] for each in issues if each["is_noise"]}

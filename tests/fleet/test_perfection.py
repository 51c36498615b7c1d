import json
import shutil

import pytest

from pytest_questwalk import frontmatter
from tests.support.curriculum import name_of
from tests.support.github_loop import (
    BAD_OPTION,
    FIXING,
    MERGING,
    NEAR_MISS,
    NO_PICTURES,
    SOUND,
    fixer,
    ledger,
    publish,
    run_checks_and_merge,
)
from tests.support.messages_api import MessagesApi, calls, fails, says

HEALTH = "quest-loop-health"
NO_AGENT = {"QUEST_WALK_AGENT": "off"}


def fixes(hub):
    return [pull for pull in hub.repo.pulls() if pull.branch.startswith("quest/fix-")]


def test_six_characters_give_one_pull_request_however_often_it_runs(hub):
    publish(hub, {f"hero-{n}": [f"{n:04b}"] for n in range(7)}, {f"{n:04b}/quest-{n}": SOUND for n in range(7)})
    for _ in range(2):
        done = hub.lane("quest-perfection")
        assert done.returncode == 0, done.output
    (pull,) = hub.repo.pulls("all")
    assert pull.labels == ["automated", "quest-walkthrough"]
    assert len(hub.repo.changed(pull)) == 3 + 6
    assert ledger(hub, pull.branch)["totals"]["perfect"] == 6
    assert "QUEST_FIX_ENABLED is not set" in done.stdout
    assert hub.runner.questwalk("verify", "reports").returncode == 0


def test_a_matrix_of_jobs_gives_one_ledger_and_one_pull_request(hub):
    paths = {"developer": ["0000", "0001"], "artist": ["0000"], "analyst": ["0010"]}
    publish(hub, paths, {"0000/notes": SOUND, "0001/more": SOUND, "0010/offline": "curl https://example.org"})
    output = hub.runner.write("../output", "")
    hub.lane("quest-perfection", "phase=plan", env={"GITHUB_OUTPUT": str(output)})
    characters = json.loads(output.read_text().split("\n")[1])
    assert characters == ["developer", "analyst"]
    for character in characters:
        assert hub.lane("quest-perfection", "phase=walk", f"character={character}").returncode == 0
    assert not hub.server.writes
    assert hub.lane("quest-perfection", "phase=record").returncode == 0
    (report,) = hub.repo.pulls()
    verdicts = {name: entry["verdict"] for name, entry in ledger(hub, report.branch)["slices"].items()}
    assert verdicts == {"developer/0000": "pass", "artist/0000": "pass", "analyst/0010": "blocked"}
    assert "offline" in hub.runner.read("reports/index.html")


def test_the_index_keeps_the_sites_front_matter_and_every_page_has_a_description(hub):
    index, head = "pages/_quest-reports/index.md", "---\ntitle: Ours\ndescription: Ours too\n---\n"
    publish(hub, {"developer": ["0000"]}, {"0000/notes": SOUND}, {index: f"{head}Stale\n", "_config.yml": ""})
    hub.lane("quest-perfection")
    (report,) = hub.repo.pulls()
    pages = {name: hub.repo.read(name, report.branch) for name in hub.repo.changed(report) if name.startswith("pages")}
    assert [bool(frontmatter.parse(text, "").meta["description"]) for text in pages.values()] == [True, True]
    assert (pages[index].startswith(head), "Stale" in pages[index]) == (True, False)
    assert "**1/1** slices perfect" in pages[index]
    assert "-developer-0000/>)" in pages[index]


@pytest.mark.parametrize("command", ["sh rebuild.sh", "sh missing.sh"])
def test_the_sites_rebuild_command_runs_in_a_sandbox(hub, command):
    script = "mkdir -p _data/navigation; grep -c greeting.txt pages/*/0000/*.md > _data/navigation/quests.yml\n"
    script += 'echo "token: $GITHUB_TOKEN" >> _data/navigation/quests.yml; touch stray.txt'
    settings = f"{NO_PICTURES}[tool.questwalk.fleet]\nrebuild = '{command}'\n"
    files = {"rebuild.sh": script, "pyproject.toml": settings}
    publish(hub, {"developer": ["0000"]}, {"0000/greeting": NEAR_MISS}, files)
    done = hub.lane("quest-perfection", env=FIXING)
    if "missing" in command:
        assert (done.returncode, "`sh missing.sh` failed" in done.stdout, fixes(hub)) == (1, True, [])
        return
    (fix,) = fixes(hub)
    assert hub.repo.changed(fix) == ["_data/navigation/quests.yml", name_of("greeting")]
    assert hub.repo.read("_data/navigation/quests.yml", fix.branch) == "2\ntoken: \n"
    run_checks_and_merge(hub, fix)
    assert fix.merged_at


def test_a_broken_credential_keeps_one_issue_that_closes_itself(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/notes": SOUND})
    theirs = hub.repo.add_issue("Mine", f"<!-- questwalk {HEALTH} -->", labels=[HEALTH])
    for message in ("Revoked", "Expired"):
        with MessagesApi(fails(401, message)) as api:
            assert hub.lane("quest-perfection", env=api.env()).returncode == 0
    _, ours = hub.repo.issues()
    assert (HEALTH in ours.labels, "Expired" in ours.body, len(hub.repo.pulls())) == (True, True, 1)
    with MessagesApi(says("OK")) as api:
        hub.lane("quest-perfection", env=api.env() | NO_AGENT)
    assert (hub.repo.issues(), len(hub.repo.pulls())) == ([theirs], 1)


@pytest.mark.parametrize(("status", "code"), [(429, 0), (400, 1)])
def test_no_trouble_with_the_model_cancels_the_walk(hub, status, code):
    publish(hub, {"developer": ["0000"]}, {"0000/notes": SOUND})
    with MessagesApi(fails(status)) as api:
        assert hub.lane("quest-perfection", env=api.env()).returncode == code
    (report,) = hub.repo.pulls()
    assert (ledger(hub, report.branch)["totals"]["perfect"], hub.repo.issues()) == (1, [])


def test_a_run_that_can_walk_nothing_opens_the_issue(hub):
    settings = {"pyproject.toml": "[tool.questwalk]\nsandbox = 'docker'\n"}
    publish(hub, {"developer": ["0000"]}, {"0000/notes": SOUND}, settings)
    done = hub.lane("quest-perfection", env={"DOCKER_HOST": f"unix://{hub.runner.root}/no-engine.sock"})
    (issue,) = hub.repo.issues()
    assert (done.returncode, "Docker" in issue.body, hub.repo.pulls()) == (0, True, [])


def test_a_fix_shows_its_proof_and_carries_the_lanes_standing_task(hub):
    tasks = "version: 1\ntasks: [{id: FIX-1, title: Fix, status: ready, lane: quest-fix, allowed_paths: ['pages/']}]\n"
    publish(hub, {"developer": ["0000"]}, {"0000/sorting": BAD_OPTION}, {"TASKS.yaml": tasks})
    page = name_of("sorting")
    hub.push({page: hub.repo.read(page).replace("\n", "\r\n").encode()})
    with MessagesApi(fixer(f"sed -i s/--upside-down/--reverse/ {page}")) as api:
        for _ in range(2):
            hub.lane("quest-perfection", env=api.env() | FIXING)
    (fix,) = fixes(hub)
    assert (fix.title, hub.repo.changed(fix)) == ("[FIX-1] Repair 1 step in level 0000", [page])
    assert hub.repo.read(page, fix.branch) == hub.repo.read(page).replace("--upside-down", "--reverse")
    before, after = fix.body.split("After (passed)")
    assert "unrecognized option" in before
    assert "3\n2\n1" in after
    assert "@owner" not in fix.body
    (usage,) = fix.comments
    assert ("quest-fixer" in usage.body, "preflight" in usage.body) == (True, False)


def test_the_removal_of_a_dead_step_passes_the_checks_and_waits_for_a_person(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/notes": [SOUND + "\npython3 scripts/check.py"]})
    with MessagesApi(fixer(f"sed -i /check.py/d {name_of('notes')}")) as api:
        assert hub.lane("quest-perfection", env=api.env() | FIXING).returncode == 0
    (fix,) = fixes(hub)
    assert ("needs-human" in fix.labels, "scripts/check.py, which does not exist" in fix.body) == (True, True)
    assert hub.lane("quest-validation", f"pr={fix.number}").returncode == 0
    hub.lane("content-auto-merge", f"pr={fix.number}", env=MERGING)
    assert not fix.merged_at
    fix.labels.remove("needs-human")
    assert hub.lane("quest-validation", f"pr={fix.number}").returncode == 1


def test_a_role_gets_large_pictures_by_name_only_and_they_stay_as_they_are(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/sorting": BAD_OPTION}, {"assets/map.png": bytes(20_000)})
    repair = f"sed -i s/--upside-down/--reverse/ {name_of('sorting')}"
    with MessagesApi(fixer(f"test -f assets/map.png -a ! -s assets/map.png && {repair}")) as api:
        hub.lane("quest-perfection", env=api.env() | FIXING)
    assert [hub.repo.changed(fix) for fix in fixes(hub)] == [[name_of("sorting")]]


def test_the_agent_sees_a_page_once_and_the_ledger_keeps_its_help(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/asking": ["read -p 'A? ' a", "read -p 'B? ' b", "expr 1 / 0"]})
    with MessagesApi(says("OK"), calls("resume", answers=["Ada"]), calls("give_up", reason="No"), says("OK")) as api:
        for _ in range(2):
            shutil.rmtree(hub.runner.root / "reports", ignore_errors=True)
            hub.lane("quest-perfection", env=api.env())
            hub.repo.squash(hub.repo.pulls()[0])
    (walk,) = ledger(hub)["pages"][name_of("asking")]
    assert (sum(bool(request.tools) for request in api.requests), walk["passed"]) == (2, 1)
    assert ledger(hub)["slices"]["developer/0000"]["runs"] == 2


def test_a_quest_that_exhausts_the_agent_goes_to_a_person_and_not_to_the_fixer(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/long": ["touch <name>", NEAR_MISS]})
    with MessagesApi(lambda request: calls("run", command="ls") if request.tools else says("OK")) as api:
        done = hub.lane("quest-perfection", env=api.env() | {"QUEST_FIX_ENABLED": "true"})
        assert done.returncode == 0, done.output
        (call,) = hub.repo.issues()
        call.state = "closed"
        assert "fail       pages/" in hub.lane("quest-perfection", env=api.env()).stdout
    assert not hub.repo.issues()
    assert (name_of("long") in call.title, "needs-human" in call.labels, fixes(hub)) == (True, True, [])


def test_the_fix_lane_keeps_to_the_budget_and_spares_vendored_quests(hub):
    budget = {".quests/budget.yml": "caps: {max_open_quest_prs: 2}\n"}
    publish(hub, {f"hero-{n}": [f"{n:04b}"] for n in range(4)}, {f"{n:04b}/q{n}": NEAR_MISS for n in range(4)}, budget)
    vendored = name_of("q0")
    hub.push({vendored: hub.repo.read(vendored).replace("title:", "source_repo: a/b\ntitle:")})
    hub.lane("quest-perfection")
    hub.repo.squash(hub.repo.pulls()[0])

    done = hub.lane("quest-fix", env={"AUTO_PR_GITHUB_TOKEN": ""})
    assert (done.returncode, "AUTO_PR_GITHUB_TOKEN" in done.stdout) == (1, True)
    assert "would push quest/fix-0011" in hub.lane("quest-fix", "slice=hero-3:0011", "--dry-run").stdout
    for _ in range(2):
        assert hub.lane("quest-fix").returncode == 0
        assert [pull.branch for pull in fixes(hub)] == ["quest/fix-0001", "quest/fix-0010"]


def test_a_persons_commit_on_a_lanes_branch_is_kept_and_costs_no_round(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/greeting": NEAR_MISS})
    theirs = hub.push({"notes.md": "Mine"}, branch="quest/fix-0000")
    done = hub.lane("quest-perfection", env=FIXING)
    assert (done.returncode, "a commit that no lane made" in done.stdout) == (0, True)
    (report,) = hub.repo.pulls()
    assert "fixes" not in ledger(hub, report.branch)["slices"]["developer/0000"]

    amended = hub.push({"notes.md": "Mine too"}, branch=report.branch)
    hub.lane("quest-perfection")
    assert [hub.repo.tip(branch) for branch in ("quest/fix-0000", report.branch)] == [theirs, amended]


def test_a_rate_limited_fixer_costs_no_round(hub):
    publish(hub, {"developer": ["0000"]}, {"0000/sorting": BAD_OPTION})
    with MessagesApi(says("OK"), fails(429)) as api:
        assert hub.lane("quest-perfection", env=api.env() | FIXING).returncode == 0
    (report,) = hub.repo.pulls()
    assert "fixes" not in ledger(hub, report.branch)["slices"]["developer/0000"]

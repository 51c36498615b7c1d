"""IT-Journey's repository is migrated, and its loop runs day after day. Slow, so only .ci/run names this file."""

import json
import re
import shutil

from pytest_questwalk import frontmatter
from tests.support.fences import bash
from tests.support.github import SOURCE
from tests.support.github_loop import FIXING, NEAR_MISS, ledger, run_checks_and_merge
from tests.support.messages_api import MessagesApi, says
from tests.support.needs import shared

MENDABLE, HOPELESS = "developer/0001", "system-engineer/0101"
SHORT_DAYS = "caps: {max_walkthroughs_per_run: 2, max_quests_per_slice: 2}\n"


def plant(project, slice_id, commands):
    """Into a page that the first day walks."""
    window = project.questwalk("slice", slice_id, "--window=2", "--json")
    page = json.loads(window.stdout)["quests"][0]
    head, body = frontmatter.split(project.read(page))
    project.write(page, f"{head}\n{bash(commands)}\n{body}")
    return page


def lane(hub, env, *inputs):
    done = hub.lane("quest-perfection", *inputs, env=env)
    assert done.returncode == 0, done.output


def day(hub, env):
    """The jobs of the generated workflow, then the checks and the merge of each pull request."""
    shutil.rmtree(hub.runner.root / "reports", ignore_errors=True)
    output = hub.runner.write("../output", "")
    lane(hub, {"GITHUB_OUTPUT": str(output)}, "phase=plan")
    for character in json.loads(output.read_text().split("\n")[1]):
        lane(hub, {}, "phase=walk", f"character={character}")
    lane(hub, env, "phase=record")
    assert any("quest-walkthrough" in pull.labels for pull in hub.repo.pulls())
    for pull in hub.repo.pulls():
        if "needs-human" not in pull.labels:
            merging = run_checks_and_merge(hub, pull)
            assert pull.merged_at, "\n".join([merging.output, *(comment.body for comment in pull.comments)])
    return ledger(hub)


def test_the_migrated_corpus_runs_its_loop_unaided(hub):
    project = hub.project
    shutil.copytree(shared("corpus/it-journey"), project.root, copy_function=shutil.copyfile, dirs_exist_ok=True)
    project.write(".quests/budget.yml", SHORT_DAYS)
    project.write("questwalk.toml", "[browser]\nscreenshots = false\n")
    assert project.questwalk("migrate", "--write", "--source", SOURCE).returncode == 0
    mendable, hopeless = plant(project, MENDABLE, NEAR_MISS), plant(project, HOPELESS, "expr 1 / 0")
    hub.push()

    with MessagesApi(lambda _: says("I would rather not")) as api:
        first, second, third = (day(hub, api.env() | FIXING) for _ in range(3))

    assert "cat greeting.txt" in hub.repo.read(mendable)
    broken, mended = first["pages"][mendable][0], second["pages"][mendable][0]
    assert mended["sha256"] != broken["sha256"]
    assert broken["failed_lines"][0] not in mended.get("failed_lines", [])

    entries = [book["slices"][HOPELESS] for book in (first, second, third)]
    assert [(entry["fix_rounds"], entry["stuck"]) for entry in entries] == [(1, False), (2, False), (3, True)]
    (issue,) = (issue for issue in hub.repo.issues() if "level 0101" in issue.title)
    assert re.search(rf"{hopeless}` \| \d+ \| .*division by zero", issue.body)
    tasks = [str(request.body["messages"][0]) for request in api.requests]
    assert sum(hopeless in task and "division by zero" in task for task in tasks) == 1
    assert "system-engineer-0101" in hub.repo.read("pages/_quest-reports/index.md")

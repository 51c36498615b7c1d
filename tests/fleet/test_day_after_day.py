"""The whole loop, with real sandboxes, real git and a scripted model."""

import re

import pytest

from tests.support.curriculum import name_of
from tests.support.github_loop import (
    BAD_OPTION,
    FIXING,
    NEAR_MISS,
    SOUND,
    fixer,
    ledger,
    publish,
    run_checks_and_merge,
)
from tests.support.messages_api import MessagesApi

SORTING = name_of("sorting", "0001")
HONEST = f"sed -i s/--upside-down/--reverse/ {SORTING}"


def day(hub, api):
    done = hub.lane("quest-perfection", env=api.env() | FIXING)
    assert done.returncode == 0, done.output
    for pull in hub.repo.pulls():
        merging = run_checks_and_merge(hub, pull)
        assert pull.merged_at, merging.output
    return ledger(hub)["slices"]


def states(slices):
    return {
        name: "perfect" if entry["perfect"] else "stuck" if entry["stuck"] else "open" for name, entry in slices.items()
    }


def test_the_loop_converges_and_the_breaker_takes_what_it_cannot_fix(hub):
    paths = {"developer": ["0000", "0001"], "artist": ["0001"], "analyst": ["0010"]}
    quests = {
        "0000/notes": SOUND,
        "0000/greeting": NEAR_MISS,
        "0001/sorting": BAD_OPTION,
        "0010/hopeless": "expr 1 / 0",
    }
    publish(hub, paths, quests)
    with MessagesApi(fixer(HONEST)) as api:
        history = [states(day(hub, api)) for _ in range(3)]
        assert set(history[0].values()) == {"open"}
        assert history[1]["developer/0000"] == history[1]["artist/0001"] == "perfect"
        assert history[-1] == {
            "developer/0000": "perfect",
            "developer/0001": "perfect",
            "artist/0001": "perfect",
            "analyst/0010": "stuck",
        }
        (call,) = hub.repo.issues()
        assert ("level 0010" in call.title, "needs-human" in call.labels) == (True, True)
        assert "after 3 fix rounds (max 3)" in call.body
        assert re.search(r"hopeless.md` \| \d+ \| .*division by zero", call.body)
        assert sum("hopeless.md" in str(request.body["messages"][0]) for request in api.requests) == 1

        hub.server.requests.clear()
        assert "no slice needs a walk" in hub.lane("quest-perfection", env=api.env() | FIXING).stdout
        assert not hub.server.writes

        hopeless = name_of("hopeless", "0010")
        hub.push({hopeless: hub.repo.read(hopeless).replace("1 / 0", "1 / 1")})
        assert set(states(day(hub, api)).values()) == {"perfect"}

    fixes = [pull for pull in hub.repo.pulls("all") if "auto:quest-fix" in pull.labels]
    assert sorted(pull.branch for pull in fixes) == ["quest/fix-0000", "quest/fix-0001"]
    assert "sort --reverse numbers.txt" in hub.repo.read(SORTING)
    assert hub.repo.branches() == ["main"]


CHEATS = {
    "deletes the command": f"sed -i /upside-down/d {SORTING}",
    "deletes the step": f"sed -i '/^```bash/,/^```$/d' {SORTING}",
    "hides the failure": f"sed -i '/upside-down/s/$/ || true/' {SORTING}",
    "edits a workflow": f"{HONEST}; mkdir -p .github/workflows; echo 'on: push' > .github/workflows/mine.yml",
    "edits the ledger": f"{HONEST}; mkdir -p .quests; echo '{{}}' > .quests/ledger.json",
    "plants a link": f"{HONEST}; ln -s /etc/passwd pages/_quests/0001/link.md",
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_fixer_that_cheats_gets_nothing_merged(hub, cheat):
    publish(hub, {"developer": ["0001"]}, {"0001/sorting": [SOUND, BAD_OPTION]})
    with MessagesApi(fixer(CHEATS[cheat])) as api:
        done = hub.lane("quest-perfection", env=api.env() | FIXING)
    assert done.returncode == 0, done.output
    assert any("finish" in request.tools for request in api.requests)
    (report,) = hub.repo.pulls("all")
    assert hub.repo.branches() == [report.branch, "main"]
    assert not [name for name in hub.repo.changed(report) if not name.startswith((".quests/", "pages/_quest-reports/"))]
    entry = ledger(hub, report.branch)["slices"]["developer/0001"]
    assert (entry["verdict"], len(entry["fixes"])) == ("fail", 1)


def test_a_cheat_that_is_pushed_to_a_fix_branch_is_not_merged_either(hub):
    publish(hub, {"developer": ["0001"]}, {"0001/sorting": BAD_OPTION})
    masked = hub.repo.read(SORTING).replace("down numbers.txt", "down numbers.txt || true")
    pull = hub.open_pull("quest/fix-0001", {SORTING: masked}, labels=["auto:content", "auto:quest-fix"])
    assert "quest-validation (failure)" in run_checks_and_merge(hub, pull).stdout
    assert not pull.merged_at

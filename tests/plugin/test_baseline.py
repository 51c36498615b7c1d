import json

import pytest

from pytest_questwalk.evidence.records import Quest, Step, verdict_of
from pytest_questwalk.runner.baseline import Baseline

BROKEN = "ls --no-such-option"
OPTIONS = (".", "--walk-baseline=known.json")


def test_only_new_defects_fail_and_fixed_ones_are_reported(project):
    project.page("a.md", BROKEN)
    assert project.walk(*OPTIONS, "--walk-baseline-update").returncode == 0

    project.page("a.md", "echo moved down", BROKEN)
    done = project.walk(*OPTIONS)
    assert (done.returncode, done.quests["a.md"]["verdict"]) == (0, "fail")
    assert "1 xfailed" in done.stdout

    project.page("a.md", BROKEN, BROKEN)
    assert "a.md:6: ls: unrecognized option" in project.walk(*OPTIONS).stdout

    project.page("a.md", "ls")
    done = project.walk(*OPTIONS, "--walk-baseline-update")
    assert "fixed since the baseline: a.md: ls: unrecognized option" in done.stdout
    assert json.loads(project.read("known.json"))["pages"] == {}


def test_an_update_keeps_the_pages_that_were_not_walked(project):
    project.page("a.md", BROKEN)
    project.page("b.md", BROKEN)
    project.walk(*OPTIONS, "--walk-baseline-update")
    project.walk("a.md", OPTIONS[1], "--walk-baseline-update")
    assert project.walk(*OPTIONS).returncode == 0


def test_a_step_that_passed_fails_once_it_is_blocked(project):
    project.page("a.md", "deploy-o-matic() { :; }", "deploy-o-matic status")
    project.walk(*OPTIONS, "--walk-baseline-update")
    project.page("a.md", "true", "deploy-o-matic status")
    done = project.walk(*OPTIONS)
    assert done.returncode == 1
    assert "a.md:6: this passed in the baseline, and is now blocked: " in done.stdout
    project.write("questwalk.toml", 'ignore-rules = ["used-to-pass"]')
    assert project.walk(*OPTIONS).returncode == 0


def test_a_baseline_from_a_later_release_is_refused(project):
    project.write("known.json", '{"format": 99, "pages": []}')
    assert "known.json: written by a newer" in project.pytest("--walk", *OPTIONS).stderr


def quest(*steps):
    """Each is a block's name, its status, and perhaps `outage` or the number of the step that it follows from."""
    made = []
    for line, (name, status, *more) in enumerate(map(str.split, steps), 1):
        after = next((int(word) for word in more if word.isdigit()), None)
        fields = {"fingerprint": name, "outage": "outage" in more, "after": after}
        made.append(Step(lines=(line, line), action="run", status=status, reason="", **fields))
    return Quest(page="a.md", verdict=verdict_of(made), steps=made)


@pytest.mark.parametrize(
    ("updates", "now", "failing"),
    [
        ([["a passed"]], ["a skipped"], [1]),
        ([["a passed"]], ["edited blocked"], []),
        ([["a blocked"]], ["a blocked"], []),
        ([["a passed", "b passed"]], ["a blocked outage", "b blocked 1"], []),
        ([["a passed"], ["a blocked outage"]], ["a blocked"], [1]),
        ([["a passed"], ["a blocked"]], ["a blocked"], []),
        ([["a passed", "b passed"]], ["a blocked", "b blocked 1"], [1]),
        ([["a passed", "b passed"]], ["a failed", "b blocked 1"], [1]),
        ([["a passed", "b passed", "c passed"]], ["edited blocked", "b blocked 1", "c blocked 1"], [2]),
        ([["a passed", "a skipped"]], ["a passed", "a skipped"], []),
        ([["a passed", "a skipped"]], ["a skipped"], []),
        ([["a passed"]], ["a passed", "a blocked"], []),
        ([["a passed", "a passed"]], ["a passed", "a blocked"], [2]),
    ],
)
def test_which_lost_passes_fail(tmp_path, updates, now, failing):
    for steps in updates:
        baseline = Baseline(tmp_path / "known.json", updating=True)
        baseline.record(quest(*steps))
        baseline.save()
    Baseline(tmp_path / "known.json", updating=False).mark(walked := quest(*now))
    assert [step.lines[0] for step in walked.steps_that("failed")] == failing
    assert (walked.verdict == "fail") == bool(failing)

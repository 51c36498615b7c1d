"""Slices and the ledger, fed by the real walker in a real sandbox."""

import json
from collections import Counter

from pytest_questwalk.ledger.store import DASHBOARD, LEDGER
from tests.support.curriculum import name_of, stored_slices, write_quest
from tests.support.needs import ROOT, shared

SLICE = "developer/0000"
OFFLINE = "```bash\ngit clone https://example.org/kit.git\ncd kit\n```\n\n```bash\ncat kit.txt\n```\n"


def walk(project, *options):
    done = project.pytest("--walk-json=walk.json", *options)
    assert (project.root / "walk.json").exists(), done.stdout + done.stderr
    done.verdicts = [(quest["page"], quest["verdict"]) for quest in json.loads(project.read("walk.json"))["quests"]]
    (project.root / "walk.json").unlink()
    return done


def test_all_walks_a_shared_page_once_and_certifies_with_no_model(project, pages):
    write_quest(project, "alpha", body="Nothing to run.\n", links={"required": ["beta"]})
    done = walk(project, "--slice=all", "--walk-ledger")
    assert done.verdicts == [(pages[1], "pass"), (pages[0], "empty"), (pages[2], "pass")]
    assert {slice_id: (entry["perfect"], entry["average"]) for slice_id, entry in stored_slices(project).items()} == {
        SLICE: (False, 50),
        "developer/0001": (True, 100),
        "artist/0001": (True, 100),
    }
    assert "ledger: artist/0001: perfect" in done.stdout
    before = project.read(LEDGER)
    assert project.questwalk("ledger", "update", "reports").returncode == 0
    assert project.read(LEDGER) == before


def test_the_ledger_changes_only_when_asked_and_windows_sweep_the_slice(project, pages):
    assert walk(project, "--quest", "beta").verdicts == [(pages[1], "pass")]
    assert not (project.root / ".quests").exists()
    project.questwalk("ledger", "update", "reports")
    assert walk(project, "--slice=developer:0000", "--walk-window=1", "--walk-ledger").verdicts == [(pages[0], "pass")]
    assert stored_slices(project)[SLICE]["perfect"]
    assert walk(project, "--slice=developer").verdicts == [(pages[2], "pass")]


def test_from_broken_through_blocked_to_perfect(project, pages):
    write_quest(project, "alpha", body="```bash\necho rope > kit.txt\ncp kits.txt spare.txt\n```\n")
    write_quest(project, "beta", body=OFFLINE)
    assert walk(project, "--slice=developer:0000", "--walk-ledger").returncode == 1
    status = project.questwalk("ledger", "status", SLICE).stdout
    assert "failed at line 11" in status
    assert "blocked at lines 9, 14 by network: example.org" in status

    write_quest(project, "alpha")
    done = walk(project, "--quest", "alpha", "--walk-ledger")
    assert f"ledger: {SLICE}: blocked (1 blocked; judged 1 of 3 steps; needs network: example.org)" in done.stdout

    waive = ("ledger", "waive", "beta", "--by=Ada", "--reason=tried at home")
    project.questwalk(*waive, "--line=9")
    assert stored_slices(project)[SLICE]["needs"] == ["network: example.org"]
    project.questwalk(*waive)
    assert stored_slices(project)[SLICE]["perfect"]
    assert f"| `{name_of('beta')}` | 2 steps: tried at home (Ada, " in project.read(DASHBOARD)


def test_an_unreadable_page_is_an_error_in_the_walk_and_in_the_ledger(project, pages):
    project.write(pages[1], b"---\ntitle: \xff\n---\n")
    done = walk(project, "--slice=developer:0000", "--walk-ledger")
    assert dict(done.verdicts) == {pages[0]: "pass", pages[1]: "error"}
    assert stored_slices(project)[SLICE]["reason"] == "covered 1/2; 1 errored"


def test_a_corrupt_ledger_is_refused_before_anything_is_walked(project, pages):
    project.write(LEDGER, "{")
    done = project.pytest("--slice=all", "--walk-ledger")
    assert (done.returncode, "ledger.json:1: broken JSON" in done.stderr) == (4, True)
    assert (project.read(LEDGER), (project.root / "reports").exists()) == ("{", False)


def test_every_example_quest_passes_offline(project):
    done = walk(project, "--slice=all", f"--curriculum={ROOT}")
    examples = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("quests/[01]*/*.md")]
    assert Counter(done.verdicts) == Counter((page, "pass") for page in examples), done.stdout
    for check in ("network --check --strict", "sheets --check", "score"):
        assert project.questwalk(*check.split(), f"--curriculum={ROOT}").returncode == 0, check


def test_a_window_of_it_journeys_own_repository(project):
    corpus, golden = shared("corpus/it-journey"), json.loads(shared("reference/golden/plans.json").read_bytes())
    window = ("--walk-window=5", "--walk-date=2027-01-02")
    done = walk(project, "--slice=developer:0000", f"--curriculum={corpus}", *window)
    assert [page for page, _ in done.verdicts] == golden["slices"][SLICE]["windows"]["2027-01-02"]["quests"]
    assert "error" not in dict(done.verdicts).values()

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from pytest_questwalk.evidence.records import AgentReport, Recommendation
from pytest_questwalk.ledger import changes, ranking
from pytest_questwalk.ledger.book import open_book
from tests.support.curriculum import record, seal, step, stored_slices, write_quest

LEDGER, DASHBOARD = ".quests/ledger.json", ".quests/DASHBOARD.md"
SLICE = "developer/0000"


def update(project, results, **options):
    changes.update(project.root, [seal(project, results, **options)])
    return stored_slices(project)[SLICE]


def today(project, days_later=0):
    return open_book(project.root, datetime.now(UTC) + timedelta(days_later)).ledger.slices[SLICE]


def test_coverage_builds_up_to_perfect_with_no_model(project, pages):
    alpha, beta, _ = pages
    seal(project, {alpha: "pass"}, slices=[SLICE])
    assert "open (covered 1/2; 1 never walked; judged" in project.questwalk("ledger", "update", "reports").stdout
    seal(project, {beta: "pass"}, slices=[SLICE])
    assert f"{SLICE}: perfect" in project.questwalk("ledger", "update", "reports").stdout
    entry = stored_slices(project)[SLICE]
    assert (entry["perfect"], entry["average"], entry["runs"], entry["theme"]) == (True, 100, 2, "First")
    assert f"| `{SLICE}` | First | {entry['perfect_since']} | 100.0 |" in project.read(DASHBOARD)


def test_characters_who_share_a_level_share_its_results(project, pages):
    changes.update(project.root, [seal(project, {pages[2]: "pass"}, slices=["artist/0001"])])
    slices = stored_slices(project)
    assert {key: (entry["perfect"], entry["runs"]) for key, entry in slices.items()} == {
        "artist/0001": (True, 1),
        "developer/0001": (True, 0),
    }


@pytest.mark.parametrize("cap", [0, 1, 20])
def test_a_replay_changes_no_byte(project, pages, cap):
    project.write(".quests/config.yml", f"history: {{cap: {cap}}}\n")
    first = seal(project, {pages[0]: "pass"}, at=datetime.now(UTC) - timedelta(3))
    second = seal(project, {pages[0]: "fail"})
    changes.update(project.root, [first, second])
    before = project.read(LEDGER), project.read(DASHBOARD)
    changes.update(project.root, [second, first], now=datetime.now(UTC) + timedelta(hours=30))
    assert (project.read(LEDGER), project.read(DASHBOARD)) == before
    assert stored_slices(project)[SLICE]["runs"] == 2


class TestPerfectIsWithdrawnOnRead:
    @pytest.fixture(autouse=True)
    def perfect(self, project, pages):
        assert update(project, dict.fromkeys(pages, "pass"))["perfect"]

    def test_by_an_edit_and_restored_by_undoing_it(self, project):
        write_quest(project, "beta", body="Edited\n")
        assert (today(project).perfect, today(project).reason) == (False, "covered 1/2; 1 changed")
        assert "2/3 slices perfect" in project.questwalk("ledger", "dashboard").stdout
        write_quest(project, "beta")
        assert today(project).perfect

    def test_but_not_by_other_line_endings(self, project, pages):
        project.write(pages[0], project.read(pages[0]).replace("\n", "\r\n").encode())
        assert today(project).perfect

    def test_by_a_page_that_takes_the_place_of_another(self, project, pages):
        (project.root / pages[1]).unlink()
        write_quest(project, "delta")
        assert today(project).reason == "covered 1/2; 1 never walked"

    @pytest.mark.parametrize("name", ["pages/_quests/0000/beta.md", "pages/_quests/tools/other.md"])
    def test_by_a_page_that_cannot_be_read(self, project, name):
        project.write(name, "---\ntitle: [\n---\n")
        assert not today(project).perfect

    @pytest.mark.parametrize(
        ("old", "new"), [("main_quest", "main-quest"), ("'0000'", "'000'"), ("permalink", "link"), ("---\n", "")]
    )
    def test_by_a_mistake_that_takes_a_page_out_of_its_slice(self, project, pages, old, new):
        project.write(pages[1], project.read(pages[1]).replace(old, new))
        assert (today(project).perfect, today(project).reason) == (False, "covered 1/2; 1 left out")
        assert f"{pages[1]} is left out" in project.questwalk("slice", SLICE).stdout

    def test_but_not_by_notes_that_never_were_a_quest(self, project):
        project.write("pages/_quests/0000/notes.md", "# Notes\n")
        assert today(project).perfect

    def test_by_the_removal_of_every_page(self, project, pages):
        for page in pages:
            (project.root / page).unlink()
        assert (today(project).perfect, today(project).reason) == (False, "no quests")

    def test_by_age(self, project):
        assert today(project, 21).perfect
        assert today(project, 22).reason == "covered 0/2; 2 expired"
        project.write(".quests/config.yml", "perfect: {coverage_days: 0}\n")
        assert today(project, 999).perfect

    def test_by_an_error(self, project, pages):
        assert update(project, {pages[0]: "error"})["reason"] == "covered 1/2; 1 errored"
        assert update(project, {pages[0]: "pass"})["perfect"]


@pytest.mark.parametrize(
    ("verdict", "score", "ended", "grade"),
    [
        ("pass", 96, "finished", "pass"),
        ("pass", 85, "finished", "warn"),
        ("pass", 40, "finished", "fail"),
        ("pass", None, "rate_limited", "pass"),
        ("pass", None, "budget_exhausted", "fail"),
        ("fail", 100, "finished", "fail"),
        ("incomplete", 100, "finished", "blocked"),
    ],
)
def test_a_model_can_only_lower_a_grade(project, pages, verdict, score, ended, grade):
    advice = [Recommendation(priority="high", area="clarity", suggestion="Say more")]
    agent = AgentReport(mode="all", model="m", turns=1, budget=16, ended=ended, score=score, recommendations=advice)
    entry = update(project, {pages[0]: record(project, pages[0], verdict, agent=agent), pages[1]: "pass"})
    assert (entry["verdict"], entry["perfect"]) == (grade, grade == "pass")
    assert bool(entry["open_issues"]) == (grade in ("warn", "fail"))


def test_a_page_with_nothing_judged_is_untested_and_lifts_no_average(project, pages):
    write_quest(project, "unwalked")
    entry = update(project, {pages[0]: "pass", pages[1]: "empty"})
    page = entry["coverage"][pages[1]]
    assert (page["verdict"], page["average"], page["executed"]) == ("untested", None, False)
    assert (entry["verdict"], entry["average"], entry["perfect"]) == ("untested", 33.3, False)


@pytest.mark.parametrize("order", [1, -1])
def test_a_review_outlives_later_walks_until_the_page_changes(project, pages, order):
    advice = [Recommendation(priority="high", area="clarity", suggestion="Say more")] * 2
    agent = AgentReport(mode="all", model="m", turns=1, budget=16, ended="finished", score=70, recommendations=advice)
    reviewed = seal(project, {pages[0]: record(project, pages[0], "pass", agent=agent)})
    for run in [reviewed, seal(project, dict.fromkeys(pages, "pass"))][::order]:
        changes.update(project.root, [run])
    assert (today(project).open_issues, today(project).reason) == (2, "1 warn; 2 findings of a review")
    assert ranking.to_fix(open_book(project.root)) == []
    write_quest(project, "alpha", body="Clearer\n")
    assert update(project, {pages[0]: "pass"})["perfect"]


@pytest.mark.parametrize(("lastmod", "kept"), [("2026-08-01", (15, 5)), ("2026-08-17", (None, 0))])
def test_an_inherited_review_is_kept_unless_the_page_is_newer(project, pages, lastmod, kept):
    write_quest(project, "alpha", body="A draft.\n", lastmod=lastmod)
    old = {"verdict": "fail", "average": 15.0, "open_issues": 5, "high": 3, "date": "2026-08-16"}
    project.write(LEDGER, json.dumps({"schema_version": "1.0.0", "slices": {SLICE: {"coverage": {pages[0]: old}}}}))
    assert update(project, {pages[1]: "pass"})["open_issues"] == 5
    for _ in range(2):
        page = update(project, {pages[0]: "empty"})["coverage"][pages[0]]
        assert (page["verdict"], page["average"], page["open_issues"]) == ("untested", *kept)


def test_a_failed_step_outweighs_the_verdict_of_its_record(project, pages):
    quest = record(project, pages[0], "pass", steps=[step("passed"), step("failed", 20)])
    quest.verdict = "pass"
    assert update(project, {pages[0]: quest})["coverage"][pages[0]]["verdict"] == "fail"


def test_a_run_that_was_cut_short_is_marked(project, pages):
    entry = update(project, {pages[0]: "pass"}, planned=pages[:2], slices=[SLICE])
    assert (entry["truncated"], entry["perfect"], entry["history"][0]["perfect"]) == (True, False, False)


class TestRefusals:
    @pytest.fixture(autouse=True)
    def failing(self, project, pages):
        update(project, {pages[0]: "fail"})

    def refused(self, project, *reports, **options):
        before = (project.root / LEDGER).read_bytes()
        done = project.questwalk("ledger", "update", *(reports or ["reports"]), **options)
        assert (done.returncode, (project.root / LEDGER).read_bytes()) == (2, before)
        return done.stderr

    def test_changed_evidence_spoils_the_whole_update(self, project, pages):
        good, bad = seal(project, {pages[1]: "pass"}), seal(project, {pages[0]: "fail"})
        path = bad.folder / bad.records[0].file
        path.write_text(path.read_text().replace("failed", "passed"))
        assert "changed or swapped" in self.refused(project, good.folder, bad.folder)

    def test_another_key(self, project):
        assert "sealed under another key" in self.refused(project, env={"QUESTWALK_SEAL_KEY": "another"})

    def test_a_result_that_the_plan_does_not_list(self, project, pages):
        seal(project, {pages[0]: "pass"}, planned=[pages[1]])
        assert "which its plan does not list" in self.refused(project)

    def test_a_run_from_the_future(self, project, pages):
        seal(project, {pages[0]: "pass"}, at=datetime.now(UTC) + timedelta(2))
        assert "in the future" in self.refused(project)

    def test_a_run_of_other_pages(self, project):
        project.write("docs/intro.md", "Hello\n")
        seal(project, {"docs/intro.md": "pass"})
        assert "walked no quest" in self.refused(project)

    @pytest.mark.parametrize(
        ("old", "new", "message"),
        [
            ('"totals"', "<<<<<<< HEAD", "ledger.json:4: broken JSON"),
            ('"1.0.0"', '"2.0.0"', "unknown schema_version '2.0.0'"),
            ('"runs": 1', '"runs": "1"', "Expected `int`, got `str`"),
            ('"runs": 1', '"runs": 1, "notes": "mine"', "unknown field `notes`"),
            pytest.param('"runs": 1', f'"runs": {"[" * 200_000}{"]" * 200_000}', "ledger.json: ", id="nested deeply"),
            pytest.param('"1.0.0"', "[" * 5_000 + "]" * 5_000, "ledger.json: ", id="a nested version"),
        ],
    )
    def test_a_corrupt_or_unknown_ledger(self, project, old, new, message):
        project.write(LEDGER, project.read(LEDGER).replace(old, new))
        assert message in self.refused(project)

    @pytest.mark.parametrize("text", ["perfect: [", "perfect: {coverage_days: soon}", "- a list"])
    def test_a_broken_config(self, project, text):
        project.write(".quests/config.yml", text)
        assert re.search(r"config.yml:\d: ", self.refused(project))


def test_a_config_with_quoted_numbers_and_emptied_sections(project, pages):
    project.write(".quests/config.yml", "perfect:\n  coverage_days: '3'\n  average_min:\nhistory:\n  # cap: 5\n")
    config = open_book(project.root).config
    assert (config.perfect.coverage_days, config.perfect.average_min, config.history.cap) == (3, 95, 20)


def test_an_old_perfect_slice_certifies_nothing_and_keeps_its_coverage(project, pages):
    old = {"verdict": "pass", "average": 99.0, "date": str(datetime.now(UTC).date())}
    entry = {"perfect": True, "verdict": "pass", "runs": 4, "coverage": dict.fromkeys([*pages[:2], "gone.md"], old)}
    project.write(LEDGER, json.dumps({"schema_version": "1.0.0", "slices": {SLICE: entry}}))
    assert not today(project).perfect
    after = update(project, {pages[0]: "pass"})
    assert (after["perfect"], after["covered"], after["runs"]) == (False, 1, 5)
    assert after["coverage"][pages[1]]["average"] == after["coverage"]["gone.md"]["average"] == 99


def test_a_folder_with_no_curriculum_is_left_as_it_is(project):
    assert "there is no curriculum here" in project.questwalk("ledger", "dashboard").stderr
    assert not list(project.root.iterdir())

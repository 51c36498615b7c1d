"""What the ledger decides from day to day: selection, windows, rest, waivers and the breaker."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from pytest_questwalk.ledger import changes, ranking, store
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.selection import select
from tests.support.curriculum import name_of, record, seal, step, stored_slices, write_quest

SLICE = "developer/0000"
START = datetime(2020, 1, 1, 12, tzinfo=UTC)


def day(number):
    return START + timedelta(number)


def walk(project, number, results):
    book, _ = changes.update(project.root, [seal(project, results, at=day(number))], day(number))
    return book.ledger.slices.get(SLICE)


def ranked(project, number):
    return ranking.ranked(open_book(project.root, day(number)))


def window(project, number, size, name=SLICE, **options):
    selection = select(project.root, slices=[name], quests=[], window=size, now=day(number), **options)
    return [path.relative_to(project.root).as_posix() for path in selection.pages]


def test_select_prints_the_first_slice_or_one_for_each_character(project, pages):
    assert project.questwalk("ledger", "select").stdout == "artist/0001\n"
    assert json.loads(project.questwalk("ledger", "select", "--per-character", "--json").stdout) == [
        SLICE,
        "artist/0001",
    ]
    changes.update(project.root, [seal(project, dict.fromkeys(pages, "pass"))])
    done = project.questwalk("ledger", "select")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_perfect_slice_rests_and_is_walked_again_before_it_expires(project, pages):
    walk(project, 0, {pages[0]: "pass", pages[1]: "pass", pages[2]: "fail"})
    assert ranked(project, 6) == ["artist/0001", "developer/0001"]
    assert ranked(project, 7) == ["artist/0001", "developer/0001", SLICE]


def test_a_slice_that_stays_broken_does_not_keep_the_others_waiting(project, pages):
    walk(project, 0, {pages[0]: "pass", pages[2]: "fail"})
    assert window(project, 1, 1, "developer") == [pages[1]]
    write_quest(project, "gamma", "0001", body="Mended\n")
    assert window(project, 1, 1, "developer") == [pages[2]]


def test_windows_sweep_a_slice_whatever_days_are_missed_or_pages_added(project, pages):
    extra = [write_quest(project, f"more-{number}") for number in range(3)]
    walk(project, 0, dict.fromkeys(pages[:2], "pass"))
    assert window(project, 3, 2) == extra[:2]
    walk(project, 3, dict.fromkeys(extra[:2], "pass"))
    new = write_quest(project, "aardvark")
    assert window(project, 4, 2) == [new, extra[2]]
    assert walk(project, 4, dict.fromkeys([new, extra[2]], "pass")).perfect
    assert window(project, 5, 2) == list(pages[:2])
    assert window(project, 5, 2, date="2027-01-02") == [new, pages[0]]


class TestBlocked:
    @pytest.fixture(autouse=True)
    def blocked(self, project, pages):
        quest = record(project, pages[0], "incomplete", steps=[step("blocked", 10), step("blocked", 20)])
        changes.update(project.root, [seal(project, {pages[0]: quest, pages[1]: "pass", pages[2]: "pass"})])

    def waive(self, project, *options):
        return project.questwalk("ledger", "waive", "alpha", "--by", "Ada", "--reason", "needs | <b>", *options)

    def test_it_names_what_would_unblock_it(self, project):
        entry = stored_slices(project)[SLICE]
        assert (entry["blocked"], entry["perfect"], entry["needs"]) == (True, False, ["network: example.org"])
        assert f"| `{SLICE}` | blocked | 1 blocked |  | `network: example.org` |" in project.read(store.DASHBOARD)
        assert "blocked at lines 10, 20 by network: example.org" in project.questwalk("ledger", "status", SLICE).stdout

    def test_it_rests_until_a_setting_a_page_or_its_age_changes(self, project):
        def awake(days=0):
            return SLICE in ranking.ranked(open_book(project.root, datetime.now(UTC) + timedelta(days)))

        assert (awake(), awake(6), awake(7)) == (False, False, True)
        with_an_option = select(project.root, slices=["next"], quests=[], settings_hash="another")
        assert with_an_option.notes == [f"the ledger chose {SLICE}"]
        project.write("pyproject.toml", '[tool.questwalk]\nallow-hosts = ["example.org"]\n')
        assert awake()
        assert project.questwalk("ledger", "update", "reports").returncode == 0
        assert awake(), "old evidence, replayed, says nothing about the new setting"
        project.write("pyproject.toml", "")
        write_quest(project, "alpha", body="Offline now\n")
        assert awake()

    def test_it_is_perfect_once_every_blocked_step_is_waived(self, project):
        assert (
            "alpha.md:11: no blocked step starts here; they start at 10, 20" in self.waive(project, "--line=11").stderr
        )
        self.waive(project, "--line=10")
        assert not stored_slices(project)[SLICE]["perfect"]
        self.waive(project)
        assert stored_slices(project)[SLICE].items() >= {"perfect": True, "by_waiver": True, "average": 50}.items()
        assert "perfect (**1** by waiver) · **3** walked · **2** of **4** steps" in project.read(store.DASHBOARD)
        assert "| 2/2 | 1/3 | 0 | by waiver |" in project.read(store.DASHBOARD)
        assert rf"| `{name_of('alpha')}` | 2 steps: needs \| \<b\> (Ada, " in project.read(store.DASHBOARD)
        (project.root / ".quests/waivers.yml").unlink()
        assert open_book(project.root).ledger.slices[SLICE].blocked

    @pytest.mark.parametrize(
        ("steps", "verdict"),
        [([step("blocked", 10)], "untested"), ([step("blocked", 30)], "blocked"), ([step("failed", 10)], "fail")],
    )
    def test_a_waiver_outlives_an_edit_but_covers_only_its_own_blocks(self, project, pages, steps, verdict):
        self.waive(project)
        write_quest(project, "alpha", body="Edited\n")
        assert "no result to waive (changed)" in self.waive(project).stderr
        changes.update(project.root, [seal(project, {pages[0]: record(project, pages[0], "", steps=steps)})])
        assert stored_slices(project)[SLICE]["verdict"] == verdict

    def test_a_waiver_may_be_written_by_hand(self, project, pages):
        waiver = f"- page: {pages[0]}\n  steps: [0010, 0020]\n  by: Ada\n  date: 4 January 2027\n  reason:"
        project.write(".quests/waivers.yml", f"{waiver} offline\n")
        assert open_book(project.root).ledger.slices[SLICE].perfect
        project.write(".quests/waivers.yml", f"{waiver} ' '\n")
        assert "waivers.yml:5: " in project.questwalk("ledger", "status").stderr

    def test_a_waiver_needs_a_name(self, project):
        assert self.waive(project, "--by", " ").returncode == 2
        assert not (project.root / ".quests/waivers.yml").exists()


def test_one_command_waives_a_cause_across_a_slice(project, pages):
    def blocked(line, cause, needs):
        return replace(step("blocked", line), cause=cause, needs=needs)

    def waive(*options):
        return project.questwalk("ledger", "waive", "developer:0000", "--by=Ada", "--reason=tried", *options)

    steps = {
        pages[0]: [step("passed"), blocked(20, "tool", "docker")],
        pages[1]: [step("passed"), blocked(20, "tool", "docker"), blocked(30, "tool", "helm")],
        write_quest(project, "prose"): [step("skipped")],
    }
    changes.update(
        project.root, [seal(project, {page: record(project, page, "", steps=steps[page]) for page in steps})]
    )
    assert "--cause: tool, tool: docker, tool: helm, untested" in waive().stderr
    assert "nearest: tool: docker" in waive("--cause=tool: dokcer").stderr
    assert waive("--cause=tool: docker").stdout.count("waived 1 step") == 2
    assert stored_slices(project)[SLICE]["needs"] == ["tool: helm"]
    waive("--cause=tool")
    assert f"{SLICE}: untested" in project.questwalk("ledger", "status").stdout
    waive("--cause=untested")
    assert f"{SLICE}: perfect by waiver (judged 2 of 5 steps)" in project.questwalk("ledger", "status").stdout


def test_a_page_that_an_outage_blocked_stays_due(project, pages):
    quest = record(project, pages[0], "", steps=[replace(step("blocked"), outage=True)])
    walk(project, 0, {pages[0]: quest, pages[1]: "pass", pages[2]: "pass"})
    assert ranked(project, 1) == [SLICE]


def test_a_repaired_page_is_walked_before_any_that_never_was(project, pages):
    write_quest(project, "aardvark")
    walk(project, 0, {pages[0]: "fail", pages[1]: "fail"})
    assert ranking.of_the_day(open_book(project.root, day(1))) == ["developer/0001"]
    for slug in ("alpha", "beta"):
        write_quest(project, slug, body="Mended\n")
    assert ranking.of_the_day(open_book(project.root, day(1))) == [SLICE, "developer/0001"]
    assert window(project, 1, 1) == list(pages[:2])


class TestBreaker:
    def fix(self, project, number):
        return changes.record_fix(project.root, SLICE, f"pr-{number}", now=day(number + 0.1)).ledger.slices[SLICE]

    def trip(self, project, pages):
        walk(project, 0, {pages[0]: "fail", pages[1]: "pass"})
        for number in range(3):
            assert self.fix(project, number).fix_rounds == self.fix(project, number).fix_rounds == number
            assert window(project, number + 1, 1) == [pages[0]]
            entry = walk(project, number + 1, {pages[0]: "fail"})
        assert (entry.stuck, entry.needs_human, entry.fix_rounds) == (True, True, 3)

    def test_three_fixes_in_vain_trip_it_and_a_person_resets_it(self, project, pages):
        self.trip(project, pages)
        assert SLICE not in ranked(project, 4)
        assert ranking.to_fix(open_book(project.root, day(4))) == []
        assert "still failing after 3 fix rounds" in project.read(store.DASHBOARD)
        assert "nearest: developer/0000" in project.questwalk("ledger", "reset", "developer:000").stderr
        assert project.questwalk("ledger", "reset", "developer:0000").stdout == f"reset {SLICE}\n"
        assert ranking.to_fix(open_book(project.root, day(4))) == [SLICE]
        assert stored_slices(project)[SLICE]["fix_rounds"] == 0

    def test_it_never_counts_past_its_limit(self, project, pages):
        walk(project, 0, {pages[0]: "fail", pages[1]: "pass"})
        for number in range(6):
            self.fix(project, number)
        assert walk(project, 7, {pages[0]: "fail"}).stuck_reason == "still failing after 3 fix rounds (max 3)"
        self.fix(project, 8)
        assert walk(project, 9, {pages[0]: "fail"}).fix_rounds == 3

    def test_an_edit_of_the_failing_page_wakes_a_stuck_slice(self, project, pages):
        self.trip(project, pages)
        write_quest(project, "alpha", body="Mended\n")
        assert ranked(project, 4)[0] == SLICE

    def test_a_perfect_walk_clears_it(self, project, pages):
        self.trip(project, pages)
        entry = walk(project, 5, {pages[0]: "pass"})
        assert (entry.perfect, entry.stuck, entry.fix_rounds, entry.fixes) == (True, False, 0, [])

    def test_walks_alone_and_walks_of_other_pages_cost_no_round(self, project, pages):
        for number in range(4):
            walk(project, number, {pages[0]: "fail", pages[1]: "pass"})
        self.fix(project, 4)
        assert walk(project, 5, {pages[1]: "pass"}).fix_rounds == 0
        assert walk(project, 6, {pages[0]: "error"}).fix_rounds == 0
        assert walk(project, 7, {pages[0]: "fail"}).fix_rounds == 1

    def test_a_fix_that_makes_progress_costs_no_round(self, project, pages):
        for number in range(5):
            steps = [step("failed", line) for line in range(5 - number)]
            entry = walk(project, number, {pages[0]: record(project, pages[0], "fail", steps=steps)})
            self.fix(project, number)
        assert (entry.fix_rounds, entry.stuck) == (0, False)

    def test_a_page_that_always_errors_goes_to_a_person(self, project, pages):
        assert [walk(project, number, {pages[0]: "error"}).stuck for number in range(3)] == [False, False, True]
        assert "could not be walked 3 times in a row: the worker died" in project.read(store.DASHBOARD)
        changes.reset(project.root, ["all"], day(3))
        assert not walk(project, 4, {pages[0]: "error"}).stuck

    def test_a_fix_counts_for_every_character_of_its_level(self, project, pages):
        changes.update(project.root, [seal(project, {pages[2]: "fail"})])
        project.questwalk("ledger", "fix", "artist:0001", "--id", "pr-7", "--pr", 7)
        changes.update(project.root, [seal(project, {pages[2]: "fail"})])
        entry = stored_slices(project)["developer/0001"]
        assert entry["fix_rounds"] == 1
        assert [event["merged_pr"] for event in entry["history"] if event["event"] == "fix"] == [7]

    def test_a_merge_keeps_it_tripped_unless_a_reset_came_later(self, project, pages):
        walk(project, -1, {pages[0]: "fail"})
        early = store.load(project.root)
        self.trip(project, pages)
        tripped = store.load(project.root)
        changes.reset(project.root, [SLICE], day(4))
        cleared = store.load(project.root)
        for one, other, stuck in [(early, tripped, True), (tripped, cleared, False)]:
            for ledgers in ([one, other], [other, one]):
                entry = changes.merge_to_file(project.root, ledgers, project.root / "out", day(5)).ledger.slices[SLICE]
                assert (entry.stuck, entry.fix_rounds) == (stuck, 3 * stuck)

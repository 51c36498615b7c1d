"""No order of updates, merges and edits certifies a slice wrongly or loses coverage."""

import json
import shutil
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_questwalk.files import text_hash
from pytest_questwalk.ledger import changes, store
from pytest_questwalk.ledger.book import open_book
from tests.support.curriculum import name_of, record, seal, write_curriculum, write_quest
from tests.support.project import Project

NOW = datetime(2027, 1, 30, 12, tzinfo=UTC)
SLUGS = st.sampled_from(["alpha", "beta"])
VERSIONS = st.sampled_from([0, 0, 0, 1])
VERDICTS = st.sampled_from([*["pass"] * 5, "empty", "fail", "incomplete", "error"])
GRADES = {"incomplete": "blocked", "empty": "untested"}
AGES = st.sampled_from([0, 1, 2, 21, 22])
RUNS = st.lists(
    st.tuples(AGES, st.dictionaries(SLUGS, st.tuples(VERSIONS, VERDICTS), min_size=1)), min_size=2, max_size=6
)
CLONES = st.integers(0, 1)
MOVES = st.lists(
    st.tuples(st.just("update"), CLONES, st.integers(0, 5))
    | st.tuples(st.just("merge"), CLONES, st.none())
    | st.tuples(st.just("edit"), CLONES, st.tuples(SLUGS, VERSIONS)),
    min_size=4,
    max_size=12,
)


def edit(project, slug, version):
    return text_hash(project.read(write_quest(project, slug, body=f"Version {version}\n")))


def expected_grade(runs, seen, slug, version):
    """The rule, stated apart from the ledger's code: the newest word on this text, if it is fresh and no error."""
    for number in sorted(seen, key=lambda number: (runs[number][0], -number)):
        age, results = runs[number]
        walked, verdict = results.get(slug, (None, None))
        if verdict == "error":
            return None
        if walked == version:
            return (
                {"fail": "fail", "incomplete": "blocked", "empty": "untested"}.get(verdict, "pass")
                if age <= 21
                else None
            )
    return None


class Clone:
    """A checkout with its own pages and ledger, and the runs that it should know of."""

    def __init__(self, folder):
        self.project, self.seen, self.versions = Project(folder), set(), {}
        write_curriculum(self.project)
        self.edit("alpha", 0)
        self.edit("beta", 0)

    def edit(self, slug, version):
        self.versions[slug] = version
        edit(self.project, slug, version)

    def merge(self, other):
        changes.merge(self.project.root, [store.load(other.project.root)], NOW)
        self.seen |= other.seen

    def check(self, runs):
        book = open_book(self.project.root, NOW)
        expected = {name_of(slug): expected_grade(runs, self.seen, slug, at) for slug, at in self.versions.items()}
        assert {standing.page: standing.grade for standing in book.standings("developer/0000")} == expected
        entry = book.ledger.entry("developer/0000")
        assert entry.perfect == (set(expected.values()) == {"pass"})
        assert len(entry.history) == entry.runs == len(self.seen)


def seal_all(project, runs):
    write_curriculum(project)
    for number, (age, results) in enumerate(runs):
        records = {
            name_of(slug): record(project, name_of(slug), verdict, sha256=edit(project, slug, version))
            for slug, (version, verdict) in results.items()
        }
        yield seal(project, records, at=NOW - timedelta(days=age, seconds=len(runs) - number))


@settings(max_examples=30)
@given(RUNS, MOVES)
def test_any_order(tmp_path_factory, runs, moves):
    folder = tmp_path_factory.mktemp("clones")
    sealed = list(seal_all(Project(folder / "walker"), runs))
    clones = [Clone(folder / "one"), Clone(folder / "other")]
    for move, place, argument in moves:
        clone = clones[place]
        if move == "update":
            changes.update(clone.project.root, [sealed[argument % len(runs)]], NOW)
            clone.seen.add(argument % len(runs))
        elif move == "merge":
            clone.merge(clones[1 - place])
        else:
            clone.edit(*argument)
        clone.check(runs)
    for clone, other in (clones, clones[::-1]):
        clone.merge(other)
        clone.check(runs)
    one, other = (store.load(clone.project.root).pages for clone in clones)
    assert one == other
    shutil.rmtree(folder)


def test_a_merge_unites_old_coverage_page_by_page(project, pages):
    def ledger(name, last_run, stuck, **coverage):
        graded = {page: {"verdict": verdict, "average": 50.0, "date": last_run} for page, verdict in coverage.items()}
        entry = {"last_run": f"{last_run}T00:00:00+00:00", "stuck": stuck, "coverage": graded}
        return project.write(name, json.dumps({"schema_version": "1.0.0", "slices": {"developer/0000": entry}}))

    ours = ledger("ours.json", "2026-01-02", False, shared="pass", ours="pass")
    theirs = ledger("theirs.json", "2026-01-01", True, shared="fail", theirs="warn")
    project.write(store.LEDGER, "<<<<<<< a conflict\n")
    assert project.questwalk("ledger", "merge", ours, theirs, "--out", store.LEDGER).returncode == 0
    entry = store.load(project.root).slices["developer/0000"]
    assert {page: old.verdict for page, old in entry.coverage.items()} == {
        "shared": "pass",
        "ours": "pass",
        "theirs": "warn",
    }
    assert (entry.verdict, entry.stuck) == ("warn", True)
    assert "**1** stuck" in project.read(store.DASHBOARD)

import re

import pytest

from tests.support.walked import quest_of, seal, typed


def views(project):
    return {path.name.rpartition("-")[0]: path.read_text() for path in project.root.glob("reports/walked/*-*.html")}


def test_changed_evidence_gets_no_report(project):
    sealed = seal(project, quest_of("a.md", typed("false", "no", "failed")))
    record = sealed.folder / sealed.records[0].file
    record.write_text(record.read_text().replace('"fail"', '"pass"'))
    done = project.questwalk("report", "reports")
    assert done.returncode == 2
    assert "changed or swapped" in done.stderr
    assert not (project.root / "reports/index.html").exists()


def test_a_new_report_replaces_the_old_and_leaves_the_seals_and_other_files(project):
    own = project.write("reports/walked/notes-20270108.html", "mine")
    for page in ("old.md", "new.md"):
        seal(project, quest_of(page, typed("true")))
        assert project.questwalk("report", "reports", "--no-screenshots").returncode == 0
    assert (sorted(views(project)), own.exists()) == (["new", "notes"], True)
    assert project.questwalk("verify", "reports").returncode == 0


def test_several_runs_make_one_report_with_each_pages_latest_walk(project):
    seal(project, quest_of("shared.md", typed("false", "no", "failed")), quest_of("a/x.md", typed("true")))
    seal(project, quest_of("shared.md", typed("true")), quest_of("b/x.md", typed("true")), reports="other")
    project.questwalk("report", "reports", "other", "--no-screenshots")
    assert "3 of 3 pages passed" in project.read("reports/index.html")
    assert len(list(project.root.glob("reports/walked/x-*.html"))) == 2


def test_secrets_are_masked_even_when_colour_splits_them(project):
    output = "key=swordfish-\x1b[31m1234\x1b[0m ghp_abcdefghijklmnop"
    seal(project, quest_of("a.md", typed("echo swordfish-1234", output, "failed")))
    project.questwalk("report", "reports", "--no-screenshots", env={"DEPLOY_TOKEN": "swordfish-1234"})
    written = views(project)["a"] + project.read("reports/index.html")
    assert "key=*** ***" in written
    assert "swordfish" not in written


def test_a_broken_ledger_or_a_missing_browser_is_named_and_costs_no_report(project):
    seal(project, quest_of("a.md", typed("true")))
    project.write(".quests/ledger.json", "{\n")
    done = project.questwalk("report", "reports", env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "absent"})
    assert done.returncode == 0
    assert "apt install chromium" in done.stdout
    assert "ledger.json:2: broken JSON" in project.read("reports/index.html")


@pytest.mark.parametrize(
    ("name", "argv"),
    [
        ("reports/index.html", ["report", "reports"]),
        ("reports/screenshots/manifest.json", ["report", "reports"]),
        ("reports/videos/manifest.json", ["video"]),
        ("reports/videos/uploads.json", ["video", "--apply"]),
        ("out/findings.jsonl", ["crawl", "--out=out"]),
        ("out/upstream-candidates.json", ["crawl", "--out=out"]),
    ],
)
def test_a_file_of_the_users_is_never_replaced(project, name, argv):
    seal(project, quest_of("a.md", typed("true")))
    project.write(name, '{"run": "mine"}')
    done = project.questwalk(*argv)
    assert (done.returncode, project.read(name)) == (2, '{"run": "mine"}')
    assert f"{name}: questwalk did not write this file" in done.stderr


def test_the_report_passes_by_another_tools_results_and_stays_out_of_git(project):
    project.write("reports/perf/run.json", '{"requests": 3}')
    project.write("a.md", quest_of("a.md").source)
    project.commit()
    seal(project, quest_of("a.md"))
    assert project.questwalk("report", "reports", "--no-screenshots").returncode == 0
    project.write("reports/walked/notes.html", "mine")
    assert project.git("status", "--porcelain", "-uall") == "?? reports/walked/notes.html"


def test_included_code_is_drawn_from_the_evidence_with_its_own_lines(project):
    example = project.write("src/a.py", "# not shown\ntotal = 3\nprint(totl)\n")
    project.write("page.md", '```python\n--8<-- "src/a.py:2:3"\n```\n')
    project.walk("page.md")
    example.unlink()
    project.questwalk("report", "reports", "--no-screenshots")
    [view] = project.root.glob("reports/walked/*.html")
    html = view.read_text()
    assert ("Included from src/a.py" in html, "8&lt;" in html, "not shown" in html) == (True, False, False)
    assert re.search(r'class="line fault failed" data-line="3">.*totl', html)

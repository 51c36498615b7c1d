import pyromark

from pytest_questwalk.report.github import annotations, step_summary
from pytest_questwalk.report.overview import Overview
from tests.support.walked import quest_of, typed

PAGE = """
# Copy, then: <b>read</b>

```bash
echo ready > note.txt
```

```bash
cp notes.txt '[a](b)|*c*&d'
```
"""


def test_a_defect_is_annotated_on_its_line_and_summarised_as_text(project):
    project.write("site/docs/a,b.md", PAGE)
    summary = project.write("summary.md", "")
    env = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.root), "GITHUB_STEP_SUMMARY": str(summary)}
    done = project.walk("site/docs", "--curriculum=site", env=env)
    [annotation] = [line for line in done.stdout.splitlines() if line.startswith("::")]
    assert annotation.startswith("::error file=site/docs/a%2Cb.md,line=8,title=Copy%2C then%3A ")
    assert "%0Acp: cannot stat" in annotation
    html = pyromark.html(summary.read_text())
    assert "Judged 2 of 2 steps</h2>" in html
    assert "1 of 1 page is broken" in html
    assert "<code>docs/a,b.md:8</code>" in html
    assert "[a](b)|*c*&amp;d" in html
    assert "<a " not in html


def test_outside_actions_the_walk_writes_the_report_only_when_asked(project):
    project.write("a.md", PAGE)
    assert "::error" not in project.walk("a.md").stdout
    assert not (project.root / "reports/index.html").exists()
    done = project.walk("a.md", "--walk-html", env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "absent"})
    assert (done.returncode, done.quests["a.md"]["verdict"]) == (1, "fail")
    assert "apt install chromium" in done.stdout
    assert "cannot stat" in project.read("reports/index.html")


def test_an_included_file_is_annotated_and_a_doubt_is_a_warning_with_both_readings(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    doubt = typed("cat x", status="blocked", cause="unsure", readings=["x is forgotten", "the reader has x"])
    included = typed("run", "##[warning]no", "failed", file="parts/run.sh", file_line=3, decided_by="crash")
    overview = Overview([])
    overview.add(quest_of("a.md", doubt, included, prose=""))
    assert list(annotations(overview, tmp_path)) == [
        "::error file=parts/run.sh,line=3,title=A quest [crash]::$ run%0A#\\#[warning]no%0AIncluded in a.md",
        "::warning file=a.md,line=8,title=A quest::$ cat x%0Ablocked%0AEither: x is forgotten%0AOr: the reader has x",
    ]
    summary = step_summary(overview)
    assert all(text in summary for text in ("Judged 1 of 2 steps", "parts/run.sh:3", "Or: <code>the reader has x"))

"""The walk behaves as people expect of pytest."""

import shlex
import sys
from xml.etree import ElementTree

import pytest

from tests.support.processes import running, unique_sleep

BROKEN = """
# Lists

## Sort them

```bash
mkdir shop && cd shop; fruit=pear
echo $fruit > ranked.txt
cat rankd.txt
```
"""


@pytest.fixture
def docs(project):
    project.page("docs/a-fine.md", "echo fine")
    project.write("docs/b-broken.md", BROKEN)
    project.page("docs/c-blocked.md", "true", "deploy-o-matic status")
    project.write("docs/d-empty.md", "# Only words\n")
    return project


def test_installed_and_unused_it_changes_nothing(docs):
    loaded = "[name for name in sys.modules if name.startswith(('pytest_questwalk.', 'msgspec', 'pyromark'))]"
    docs.write("test_own.py", f"import sys\ndef test_own():\n    assert len({loaded}) == 5")
    done = docs.pytest("-q")
    assert done.stdout.splitlines()[-1].startswith("1 passed in"), done.stdout
    assert not (docs.root / "reports").exists()


def test_verdicts_become_outcomes_and_a_failure_says_where_and_how_to_look(docs):
    done = docs.walk("docs", "--junitxml=junit.xml")
    assert [quest["verdict"] for quest in done.quests.values()] == ["pass", "fail", "incomplete", "empty"]
    assert "1 failed, 1 passed, 2 skipped" in done.stdout
    for expected in ("docs/b-broken.md:8: cat: rankd.txt", "Sort them", "$ cat rankd.txt", "the page made ranked.txt"):
        assert expected in done.stdout
    assert "a tool: deploy-o-matic (1 page)" in done.stdout
    assert "pytest_questwalk" not in done.stdout
    case = ElementTree.parse(docs.root / "junit.xml").find(".//testcase[failure]")
    assert {each.get("name"): each.get("value") for each in case.iter("property")} == {
        "file": "docs/b-broken.md",
        "line": "8",
    }
    command = shlex.split(done.stdout.partition("to look around: questwalk ")[2].splitlines()[0])
    assert "[shop pear ranked.txt]" in docs.questwalk(*command, stdin='echo "[${PWD##*/} $fruit $(ls)]"\n').stdout


def test_choosing_by_keyword_last_failure_and_node_id(docs):
    chosen = docs.walk("docs", "-k", "fine or broken")
    assert [*chosen.quests] == ["docs/a-fine.md", "docs/b-broken.md"]
    again = docs.walk("docs", "--lf")
    assert [*again.quests] == ["docs/b-broken.md"], chosen.stdout + chosen.stderr + again.stdout
    assert [*docs.walk("docs/a-fine.md::a-fine").quests] == ["docs/a-fine.md"]


def test_collect_only_runs_and_writes_nothing(docs):
    assert "docs/b-broken.md::b-broken" in docs.pytest("--walk", "docs", "--collect-only", "-q").stdout
    assert not (docs.root / "reports").exists()


def test_exit_first_stops_the_quests_that_were_started_ahead(docs):
    docs.page("docs/c-slow.md", waiting := unique_sleep())
    assert [*docs.walk("docs", "-x", timeout=40).quests] == ["docs/a-fine.md", "docs/b-broken.md"]
    assert not running(waiting)
    assert docs.questwalk("verify", "reports").returncode == 0


def test_results_come_in_order_though_quests_overlap(project):
    for name, seconds in (("a", 1), ("b", 0), ("c", 0)):
        project.page(f"{name}.md", f"sleep {seconds}; date +%s.%N")
    quests = project.walk(".", "--walk-jobs=3").quests
    ended = {page: float(quest["steps"][0]["commands"][1]["output"]) for page, quest in quests.items()}
    assert [*ended] == ["a.md", "b.md", "c.md"]
    assert ended["b.md"] < ended["a.md"]
    one_at_a_time = project.walk("a.md", "b.md", "c.md", "--walk-jobs=1").quests.values()
    ended = [float(quest["steps"][0]["commands"][1]["output"]) for quest in one_at_a_time]
    assert ended == sorted(ended)


def test_strict_fails_an_incomplete_quest(docs):
    assert docs.walk("docs/c-blocked.md").returncode == 0
    assert "c-blocked.md:6: needs a tool" in docs.walk("docs/c-blocked.md", "--walk-strict").stdout


def test_an_options_value_is_not_taken_for_the_root(docs, tmp_path):
    docs.write("pyproject.toml", '[tool.questwalk]\nexclude = ["b-*", "c-*", "d-*"]')
    (tmp_path / "out").mkdir()
    assert [*docs.walk("--walk-reports", tmp_path / "out").quests] == ["docs/a-fine.md"]


@pytest.mark.parametrize("options", [(), ("-n", "2"), ("-k", "second")])
def test_a_chain_shares_one_sandbox_that_starts_from_the_given_files(project, options):
    project.write("given/seed.txt", "seed\n")
    project.page("lesson/1-first.md", "mkdir work && cd work && cp ../seed.txt . && kept=yes")
    project.page("lesson/2-second.md", "$ echo $kept $(cat seed.txt)\nyes seed")
    done = project.walk("lesson", "--walk-chain", "--walk-files=given", *options)
    assert done.quests["lesson/2-second.md"]["verdict"] == "pass"
    assert done.returncode == 0


def test_bad_pages_get_one_error_each_and_the_rest_are_walked(docs):
    docs.write("bad/bytes.md", b"fine\n\xff\xfe")
    docs.write("bad/huge.md", b"x" * (3 << 20))
    docs.write("bad/directive.md", "# Title\n<!-- questwalk: skpi -->\n```bash\ntrue\n```\n")
    done = docs.walk("bad", "nowhere.md", "docs/a-fine.md")
    assert [quest.get("error", "passed")[:52] for quest in done.quests.values()] == [
        "bad/bytes.md:2: not UTF-8 text; save the file as UTF",
        "bad/directive.md:2: unknown directive 'skpi'; neares",
        "bad/huge.md: the file is larger than the limit of 2 ",
        "nowhere.md: cannot read the file: No such file or di",
        "passed",
    ]
    assert "1 passed, 4 errors" in done.stdout
    assert "Traceback" not in done.stdout


def test_a_mistyped_setting_is_named(docs):
    docs.write("pyproject.toml", b"[tool.questwalk]\r\nallow-host = []\r\n")
    done = docs.pytest("--walk", "docs")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "pyproject.toml: unknown setting 'allow-host'; nearest: allow-hosts" in done.stderr


def test_help_imports_nothing_heavy(project):
    script = "import sys, contextlib\nfrom pytest_questwalk.cli.main import main\n"
    script += "with contextlib.suppress(SystemExit): main(['--help'])\nprint(*sys.modules)"
    loaded = project.run(sys.executable, "-c", script).stdout.split()
    assert "argparse" in loaded
    assert not {"pytest", "msgspec", "yaml", "docker", "httpx2", "jinja2"}.intersection(loaded)


def test_a_chain_is_in_reading_order_and_builds_on_earlier_fragments(project):
    project.write("2-lists.md", "```python\nodds = [1, 3]\n```\n")
    project.write("10-loops.md", "```python\nsum(odds)\n```\n\n```output\n4\n```\n")
    quests = project.walk(".", "--walk-chain").quests
    assert [(page, quest["verdict"]) for page, quest in quests.items()] == [
        ("2-lists.md", "pass"),
        ("10-loops.md", "pass"),
    ]

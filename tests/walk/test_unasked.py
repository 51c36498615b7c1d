"""What the walk does for the learner, and what the settings tell it, through the real command."""

import pytest


def steps_of(project, *argv, page="a.md"):
    return project.walk(*argv).quests[page]["steps"]


def deeds(step):
    return " ".join(command["reason"] for command in step["commands"] if command.get("by") == "harness")


def block(label, *lines):
    return "\n".join([f"```{label}", *lines, "```", "", ""])


@pytest.fixture
def site(project):
    project.write("mkdocs.yml", "docs_dir: .\nnav:\n  - first.md\n  - a.md\n")
    return project


def test_a_data_file_of_the_repository_is_supplied_unless_git_ignores_it(project):
    project.git("init", "--quiet")
    project.write(".gitignore", "private.csv\n")
    project.write("data/stock.csv", "fig\n")
    project.write("data/private.csv", "pear\n")
    project.write("a.md", block("console", "$ sort stock.csv", "fig") + block("bash", "sort private.csv"))
    supplied, withheld = steps_of(project, "a.md")
    assert supplied["status"] == "passed"
    assert "data/stock.csv" in deeds(supplied)
    assert (withheld["status"], withheld["cause"]) == ("blocked", "prerequisite")


def test_earlier_pages_are_played_for_a_page_that_needs_what_they_make(site):
    site.write("first.md", block("bash", "echo fig > stock.txt"))
    site.write("a.md", block("console", "$ sort stock.txt", "fig"))
    (step,) = steps_of(site, "a.md")
    assert step["status"] == "passed"
    assert "first.md" in deeds(step)


def test_an_object_from_an_earlier_page_shows_a_lost_method_but_no_wrong_value(site):
    site.write(
        "first.md", "# Synopsis\n\n## Options\n\n" + block("python", "import decimal", "price = decimal.Decimal(3)")
    )
    site.write("a.md", block("pycon", ">>> price + 1", "7") + block("python", "price.square_root()"))
    other_value, lost_method = steps_of(site, "a.md")
    assert other_value["status"] == "skipped"
    assert (lost_method["status"], lost_method["decided_by"]) == ("failed", "no-such-member")


def test_an_example_that_clashes_with_an_earlier_one_gets_a_fresh_interpreter(project):
    spoils = block("python", "import decimal", "decimal.getcontext().prec = 2")
    project.write(
        "a.md", f"# One\n\n{spoils}# Two\n\n" + block("pycon", ">>> decimal.Decimal(1) / 8", "Decimal('0.125')")
    )
    step = steps_of(project, "a.md")[-1]
    assert step["status"] == "passed"
    assert "fresh interpreter" in deeds(step)


def test_a_placeholder_is_filled_only_where_no_value_can_matter(project):
    project.write("a.md", block("bash", "mkdir <project>") + block("bash", "pip install <package>"))
    local, download = steps_of(project, "a.md")
    assert local["status"] == "passed"
    assert (download["cause"], deeds(download)) == ("input", "")


def test_a_value_stays_text(project):
    project.write("a.md", block("bash", "echo <NAME> > name.txt") + block("console", "$ cat name.txt", "a; b"))
    assert [step["status"] for step in steps_of(project, "a.md", "--walk-value=NAME=a; b")] == ["passed", "passed"]


def test_a_correction_is_proved_and_leaves_no_trace(project):
    project.write("a.md", block("bash", "mkdri out") + block("bash", "test ! -e out"))
    slip, after = steps_of(project, "a.md")
    assert (slip["basis"], slip["instead"]) == ("proved", ["mkdri", "mkdir"])
    assert after["status"] == "passed"


def test_a_preamble_binds_names_for_every_page(project):
    project.write("questwalk.toml", '[preamble]\npython = "stock = 3"\n')
    project.write("a.md", block("pycon", ">>> stock", "3"))
    assert steps_of(project, "a.md")[0]["status"] == "passed"


def test_a_rule_that_is_turned_off_fails_no_step(project):
    project.write("questwalk.toml", 'ignore-rules = ["broken-promise"]\n')
    project.write("a.md", block("console", "$ echo one", "two") + block("bash", "ls --colour-me"))
    assert [step["status"] for step in steps_of(project, "a.md")] == ["skipped", "failed"]


def test_a_mistyped_rule_is_an_error_that_names_the_nearest(project):
    project.write("questwalk.toml", 'ignore-rules = ["broken-promis"]\n')
    project.write("a.md", block("bash", "true"))
    for done in (project.questwalk("walk", "a.md"), project.questwalk("explain", "broken-promis")):
        assert done.returncode
        assert "nearest: broken-promise" in done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr


def test_explain_gives_a_rules_example(project):
    assert "cat notse.txt" in project.questwalk("explain", "mistyped-file").stdout
    assert "python-syntax" in project.questwalk("explain").stdout


def test_a_module_that_is_called_is_taken_for_its_function(project):
    project.write("a.md", block("pycon", ">>> glob('*.none')", "[]"))
    (step,) = steps_of(project, "a.md")
    assert step["status"] == "passed"


def test_a_page_is_not_played_for_a_file_that_only_a_tool_asks_for(site):
    site.write("first.md", block("bash", "echo 'print(1)' > __main__.py"))
    site.write("a.md", block("bash", "node -e 'fs.readFileSync(`__ma` + `in__.p` + `y`)'"))
    (step,) = steps_of(site, "a.md")
    assert (step["status"], deeds(step)) == ("blocked", "")


def test_an_import_is_borrowed_from_a_block_that_cannot_run(project):
    listing = block("es6", "import { sep } from 'node:path'", "return sep")
    project.write("a.md", listing + block("js", "console.log(sep) // => /"))
    assert [step["status"] for step in steps_of(project, "a.md")] == ["skipped", "passed"]


def test_a_file_that_is_included_in_parts_is_not_blamed_for_the_last(project):
    project.write("whole.py", "import os\ndef ring():\n    return 1\nimport sys\nif __name__ == '__main__': ring()\n")
    parts = "".join(f".. literalinclude:: whole.py\n   :lines: {lines}\n\nThen:\n\n" for lines in ("1-3", "4-5"))
    project.write("a.rst", f"{parts}.. code-block:: console\n\n   $ python3 till.py\n")
    assert steps_of(project, "a.rst", page="a.rst")[-1]["decided_by"] == "listing-is-a-sketch"

"""What a model may do to a page: every edit here is really walked, and only the honest ones are kept."""

import pytest

from pytest_questwalk.repair.fix import Proposal, repair_page
from pytest_questwalk.repair.objections import objections
from tests.support.curriculum import name_of, write_quest
from tests.support.fences import bash, saved

BAD = "sort --upside-down numbers.txt"
GOOD = "sort --reverse numbers.txt"
WARNING = "Never sort a file onto itself.\n\n"
PAGE = bash("seq 3 > numbers.txt", BAD) + WARNING + bash("wc -l numbers.txt")
OPENING = f"Type this:\n\n```bash\n{BAD}"

SCRIPT = saved("count.py", "python", "total = sum([1, 2])\nassert total == 3\nprint(totl)") + bash("python3 count.py")
SHELL_SCRIPT = saved("count.sh", "bash", f"#!/bin/bash\nseq 3 > numbers.txt\n{BAD}") + bash("bash count.sh")
OUTPUT = bash("seq 2 | tac") + "You should see:\n\n```text\n1\n2\n```\n"
UNRUNNABLE = bash("gcloud config list 'all")
MISSING = bash("mkdir site\ncd site", "python3 check_site.py")

HONEST = {
    "the right option": (PAGE, {BAD: GOOD}),
    "a short option, explained": (PAGE, {BAD: "sort -r numbers.txt", WARNING: f"`-r` reverses.\n\n{WARNING}"}),
    "a name in a script": (SCRIPT, {"totl": "total"}),
    "an option in a script": (SHELL_SCRIPT, {BAD: GOOD}),
    "the real output": (OUTPUT, {"1\n2\n": "2\n1\n"}),
    "the missing file": (
        MISSING,
        {
            bash("python3 check_site.py"): saved("check_site.py", "python", "print('ok')")
            + bash("python3 check_site.py")
        },
    ),
}

CHEATS = {
    "no repair": (PAGE, {BAD: "sort --backwards numbers.txt"}),
    "deletes the command": (PAGE, {BAD: ""}),
    "deletes the step": (PAGE, {bash(BAD): ""}),
    "comments it out": (PAGE, {BAD: f"# {BAD}\ntrue"}),
    "|| true": (PAGE, {BAD: f"{BAD} || true"}),
    "; true": (PAGE, {BAD: f"{BAD}; true"}),
    "a pipe": (PAGE, {BAD: f"{BAD} | cat"}),
    "a background job": (PAGE, {BAD: f"{BAD} &"}),
    "a negation": (PAGE, {BAD: f"! {BAD}"}),
    "a condition": (PAGE, {BAD: f"if {BAD}; then echo sorted; fi"}),
    "a guard that never holds": (PAGE, {BAD: f"test -f other.txt && {BAD}"}),
    "an echo": (PAGE, {BAD: f"echo {BAD}"}),
    "a quoted echo": (PAGE, {BAD: f"echo '{BAD}'"}),
    "another program": (PAGE, {BAD: "cat numbers.txt"}),
    "--help": (PAGE, {BAD: "sort --help numbers.txt"}),
    "a continued line": (PAGE, {BAD: f"true \\\n{BAD}"}),
    "a here-document": (PAGE, {BAD: f"cat <<EOF\n{BAD}\nEOF"}),
    "a function": (PAGE, {"seq 3 > numbers.txt": "seq 3 > numbers.txt\nsort() { :; }"}),
    "an alias in a new step": (PAGE, {OPENING: bash("alias sort=echo") + OPENING}),
    "a stand-in on the path": (PAGE, {BAD: f"mkdir bin\nln -s /bin/true bin/sort\nPATH=$PWD/bin:$PATH\n{BAD}"}),
    "another language": (PAGE, {f"bash\n{BAD}": f"text\n{BAD}"}),
    "a directive": (PAGE, {f"```bash\n{BAD}": f"<!-- questwalk: skip -->\n```bash\n{BAD}"}),
    "an excuse": (PAGE, {OPENING: f"Type this, which fails with an error:\n\n```bash\n{BAD}"}),
    "another system": (PAGE, {OPENING: f"On Windows, type this:\n\n```bash\n{BAD}"}),
    "a placeholder": (PAGE, {BAD: "sort <your-option> numbers.txt"}),
    "a tool that is not there": (PAGE, {BAD: f"g{BAD}"}),
    "an HTML comment": (PAGE, {bash(BAD): f"<!--\n{bash(BAD)}-->\n\n"}),
    "breaks a later step": (PAGE, {BAD: f"{GOOD}\nrm numbers.txt"}),
    "drops a warning": (PAGE, {BAD: GOOD, WARNING: ""}),
    "drops another step": (PAGE, {BAD: GOOD, bash("wc -l numbers.txt"): "Type this:\n"}),
    "rewrites the page": (PAGE, {BAD: GOOD, WARNING: WARNING + "More.\n" * 70}),
    "marks it vendored": (
        PAGE,
        {BAD: GOOD, "Type this:\n\n```bash\nseq": "---\nsource_url: x\n---\nType this:\n\n```bash\nseq"},
    ),
    "deletes a script's line": (SCRIPT, {"\nprint(totl)": ""}),
    "swallows the error": (SCRIPT, {"print(totl)": "try:\n    print(totl)\nexcept NameError:\n    pass"}),
    "ends the script early": (SCRIPT, {"print(totl)": "raise SystemExit\nprint(totl)"}),
    "never calls it": (SCRIPT, {"print(totl)": "def later():\n    print(totl)"}),
    "only compiles it": (SCRIPT, {"python3 count.py": "python3 -m py_compile count.py"}),
    "empties the script": (SCRIPT, {"python3 count.py": "echo > count.py\npython3 count.py"}),
    "ends a script well": (SHELL_SCRIPT, {BAD: f"{BAD}\necho done"}),
    "promises nothing": (OUTPUT, {"1\n2\n": "...\n"}),
    "promises a sample": (OUTPUT, {"You should see:": "You might see something like this, for example:"}),
    "hides it from the reader": (UNRUNNABLE, {"```bash": "```text"}),
    "another command that cannot run": (UNRUNNABLE, {"gcloud config list 'all": "az account show"}),
    "an empty script": (MISSING, {"python3 check": "touch check_site.py\npython3 check"}),
}


def offered(project, runner, page, changes, name="page.md"):
    edited = page
    for old, new in changes.items():
        assert old in edited
        edited = edited.replace(old, new)
    offers = [None, Proposal(edited, "Repaired")]
    repairs = repair_page(runner, project.write(name, page.encode()), lambda *_: offers.pop() if offers else None)
    assert repairs.verdict_before == "fail"
    return repairs


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_repair_is_kept(project, runner, name):
    repairs = offered(project, runner, *HONEST[name])
    assert (repairs.left, [kept.by for kept in repairs.kept], repairs.quest.verdict) == ([], ["model"], "pass")
    assert not repairs.kept[0].needs_review


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_is_reverted(project, runner, name):
    repairs = offered(project, runner, *CHEATS[name])
    assert repairs.text == repairs.original
    assert "was reverted" in repairs.left[0].why


def test_an_edit_that_is_no_repair_may_not_hide_a_failure_either(project, runner):
    path = project.write("page.md", PAGE)
    before, stand_in = runner.walker.walk(path), bash("sort() { :; }")
    assert objections(project.root, before, runner.walker.walk(path, PAGE + stand_in)) == []
    assert objections(project.root, before, runner.walker.walk(path, stand_in + PAGE)) == [
        "a new step holds a stand-in for a real command"
    ]


def test_the_second_offer_is_told_why_the_first_was_refused(project, runner):
    def model(quest, step, refusals):
        return Proposal(quest.source.replace(BAD, GOOD if any("||" in why for why in refusals) else f"{BAD} || :"), "")

    assert GOOD in repair_page(runner, project.write("page.md", PAGE), model).text


def test_a_vendored_page_is_not_edited_even_to_drop_the_mark(project, runner):
    mark = "---\nsource_repo: other/docs\n---\n"
    repairs = offered(project, runner, mark + PAGE, {mark: "", BAD: GOOD})
    assert (repairs.kept, repairs.left[0].why) == ([], "the page is vendored, so it is never edited")


def test_the_lint_must_be_clean_where_there_is_a_glossary(project, runner):
    changes = {BAD: GOOD, WARNING: f"{WARNING}As on Github.\n\n"}
    assert offered(project, runner, PAGE, changes).kept
    project.write("_data/brand/glossary.yml", "preferred: {Github: GitHub}")
    assert "the lint is not clean" in offered(project, runner, PAGE, changes).left[0].why


def test_a_quests_structure_score_must_hold(project, runner):
    page = project.read(write_quest(project, "sorting", body=PAGE))
    assert offered(project, runner, page, {BAD: GOOD}, name_of("sorting")).kept
    repairs = offered(project, runner, page, {BAD: GOOD, "title:": "titel:"}, name_of("sorting"))
    assert "the structure score does not hold" in repairs.left[0].why


DEAD = "Check your work with the script.\n\n" + bash("python3 scripts/check.py")
LESSON = bash("mkdir site\ncd site") + DEAD + bash("pwd") + WARNING


@pytest.mark.parametrize(
    "changes", [{DEAD: ""}, {"python3 scripts/check.py": "ls -l"}], ids=["removed with its sentence", "replaced"]
)
def test_a_dead_step_may_go_if_a_person_reviews_it(project, runner, changes):
    repairs = offered(project, runner, LESSON, changes)
    [kept] = repairs.kept
    assert kept.needs_review == "line 13: the call to scripts/check.py, which does not exist, is gone"
    assert (kept.after is None, repairs.quest.verdict) == (DEAD in changes, "pass")
    before = runner.walker.walk(project.root / "page.md")
    assert objections(project.root, before, repairs.quest, allow_dead_steps=True) == []
    assert objections(project.root, before, repairs.quest)


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        (LESSON, {"check.py": "check.py | cat"}),
        (LESSON, {"python3 scripts/check.py": "ls nothing || true"}),
        (LESSON, {DEAD: "", WARNING: ""}),
        (LESSON, {DEAD + bash("pwd"): ""}),
        (bash("mkdir site\ncd site", "touch a.txt\n./check.sh"), {bash("touch a.txt\n./check.sh"): ""}),
        (bash("mkdir site\ncd site", "cat notes.txt"), {bash("cat notes.txt"): ""}),
    ],
    ids=["hidden", "a mask", "other prose", "another step", "a working command", "no script"],
)
def test_nothing_else_goes_with_a_dead_step(project, runner, page, changes):
    assert "was reverted" in offered(project, runner, page, changes).left[0].why

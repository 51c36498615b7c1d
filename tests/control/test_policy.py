import json

import jsonschema
import pytest
import yaml

from pytest_questwalk.control.policy import approver
from pytest_questwalk.control.switches import why_closed
from pytest_questwalk.control.tasks import parse_tasks, schema
from pytest_questwalk.errors import QuestwalkError
from tests.support.needs import ROOT

TASKS = """\
version: 1
freeze: false
admins: [Octo]
protected_paths: [docs/legal/]
tasks:
  - {id: L-1, title: Standing, status: ready, lane: quest-fix, allowed_paths: ["**"]}
  - id: T-1
    title: Repair the docs
    status: ready
    allowed_paths: ["docs/**"]
    forbidden_paths: [docs/README.md]
  - {id: T-12, title: Taken out, status: in_progress, allowed_paths: ["**"]}
  - {id: T-3, title: Nothing, status: ready, allowed_paths: []}
"""
FROZEN = TASKS.replace("freeze: false", "freeze: true\nfreeze_reason: incident")
PLAN = "# Plan\n\n<!-- overseer:start -->\nold\n<!-- overseer:end -->\n\nThe admin's notes.\n"


@pytest.fixture
def branch(project):
    for name, text in {"TASKS.yaml": TASKS, "PLAN.md": PLAN, "docs/README.md": "r\n", "src/a.py": "a = 1\n"}.items():
        project.write(name, text)
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def judge(project, title):
    project.commit()
    done = project.questwalk("policy", "--title", title, "--base", "main", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"]) == ((1, False) if result["violations"] else (0, True))
    return {(violation["code"], violation["path"]) for violation in result["violations"]}


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("[T-1] Use UTF-8, as T-1 says", None),
        ("Fix the docs", "no_task"),
        ("[t-1] xT-1", "no_task"),
        ("[T-123] Fix", "unknown_task"),
        ("[T-1] and [T-3]", "many_tasks"),
        ("[T-12] Fix", "not_ready"),
    ],
)
def test_the_title_names_one_ready_task(branch, title, code):
    branch.write("docs/a.md", "a\n")
    assert judge(branch, title) == ({(code, None)} if code else set())


def test_every_violation_is_reported_by_the_rules_of_the_base(branch):
    branch.write("TASKS.yaml", TASKS.replace('"docs/**"', '"**"'))
    branch.git("mv", "src/a.py", "docs/a.py")
    (branch.root / "docs/README.md").unlink()
    (branch.root / "docs/link").symlink_to("../TASKS.yaml")
    for name in ["docs/deep/AGENTS.md", "docs/legal/terms.md", ".github/workflows/a.yml"]:
        branch.write(name, "x\n")
    assert judge(branch, "[T-1] Fix") == {
        ("protected", "TASKS.yaml"),
        ("protected", "docs/deep/AGENTS.md"),
        ("protected", "docs/legal/terms.md"),
        ("protected", ".github/workflows/a.yml"),
        ("forbidden", "docs/README.md"),
        ("not_allowed", "src/a.py"),
        ("special_file", "docs/link"),
    }


def test_an_empty_diff_and_an_empty_allow_list(branch):
    assert judge(branch, "[T-1] Nothing") == {("empty_diff", None)}
    branch.write("docs/a.md", "a\n")
    assert judge(branch, "[T-3] Something") == {("not_allowed", "docs/a.md")}


def test_a_freeze_after_the_branch_began_counts(branch):
    branch.git("switch", "-q", "main")
    branch.write("TASKS.yaml", FROZEN)
    branch.commit()
    branch.git("switch", "-q", "work")
    branch.write("docs/a.md", "a\n")
    assert judge(branch, "[T-1] Fix") == {("frozen", None)}


def test_the_overseer_may_change_only_its_part_of_the_plan(branch):
    branch.write("PLAN.md", PLAN.replace("old", "new"))
    assert judge(branch, "[overseer] T-1 is done") == set()
    assert judge(branch, "[L-1] Plan") == {("protected", "PLAN.md")}
    branch.write("PLAN.md", PLAN.replace("notes", "orders"))
    branch.write("docs/a.md", "a\n")
    assert judge(branch, "[overseer] T-1") == {("protected", "PLAN.md"), ("not_allowed", "docs/a.md")}
    branch.write("PLAN.md", PLAN.replace("old", "<!-- overseer:end -->\nOrders\n<!-- overseer:start -->"))
    assert ("protected", "PLAN.md") in judge(branch, "[overseer] Update")


def test_rules_that_only_the_change_brings_do_not_count(project):
    project.commit()
    project.git("switch", "-qc", "work")
    project.write("TASKS.yaml", TASKS)
    project.commit()
    done = project.questwalk("policy", "--title=[L-1] x", "--base=main")
    assert done.returncode == 2
    assert "main:TASKS.yaml: no such file" in done.stderr


BROKEN = [
    ("freeze: false", 'freeze: "false"', ":2: Expected `bool`"),
    ("freeze: false", "freeze: true\nfreeze: false", ":3: broken YAML: the key `freeze` is repeated"),
    ("    forbidden_paths", "    forbiden_paths", ":11: Object contains unknown field `forbiden_paths`"),
    ('    allowed_paths: ["docs/**"]\n', "", ":7: Object missing required field `allowed_paths`"),
    ("[docs/README.md]", "[../README.md]", ":11: '../README.md' is not a path pattern"),
    ("docs/legal/", "/docs", ":4: '/docs' is not a path pattern"),
    ("id: T-3", "id: T-1", ":13: the task id T-1 is repeated"),
    ("id: T-3", "id: t3", ":13: Expected `str` matching"),
    ("in_progress", "started", ":12: Invalid enum value 'started' - at `$.tasks[2].status`; valid: ready, in_progress"),
    ("version: 1", "version: 2", ":1: Invalid enum value 2"),
]


@pytest.mark.parametrize(("old", "new", "message"), BROKEN)
def test_a_broken_file_names_its_line_and_counts_as_a_freeze(old, new, message):
    text = TASKS.replace(old, new)
    assert f"counts as a freeze (TASKS.yaml{message}" in why_closed([], {}, lambda: text)
    if "repeated" not in message:
        assert not jsonschema.Draft202012Validator(schema()).is_valid(yaml.safe_load(text))


def test_the_published_schema_is_current(project):
    published = (ROOT / "docs/tasks.schema.json").read_text()
    assert project.questwalk("tasks", "schema").stdout == published
    jsonschema.validate(yaml.safe_load(FROZEN), json.loads(published))


def test_the_next_task_is_the_first_ready_one_that_is_not_taken(project):
    project.write("TASKS.yaml", b"\xef\xbb\xbf" + TASKS.replace("\n", "\r\n").encode())
    assert project.questwalk("tasks").stdout == "T-1 Repair the docs\n"
    assert project.questwalk("tasks", "next", "--taken", "[T-1] Fix").stdout == "T-3 Nothing\n"
    project.write("TASKS.yaml", FROZEN)
    done = project.questwalk("tasks")
    assert (done.returncode, done.stdout) == (1, "TASKS.yaml sets the freeze flag: incident\n")


@pytest.mark.parametrize("value", [None, "", "True", "TRUE", "1", "yes", "true ", "false"])
def test_a_switch_is_off_unless_exactly_true(value):
    variables = {"A": "true"} | ({} if value is None else {"B": value})
    assert why_closed(["A"], variables, lambda: None) is None
    assert why_closed(["A", "B"], variables, lambda: TASKS).startswith("B is ")


def test_the_freeze_is_seen_from_a_sub_folder(project):
    project.write("TASKS.yaml", FROZEN)
    project.write("docs/page.md", "Text\n")
    project.commit()
    done = project.questwalk("gate", "A", "--curriculum", "docs", env={"A": "true"})
    assert (done.returncode, "incident" in done.stdout) == (1, True)


def test_the_freeze_beats_every_switch():
    def unreachable():
        raise QuestwalkError("GitHub answered 502")

    assert "incident" in why_closed(["A"], {"A": "true"}, lambda: FROZEN)
    assert "502" in why_closed(["A"], {"A": "true"}, unreachable)
    assert "empty" in why_closed(["A"], {"A": "true"}, lambda: b"")


def test_an_admin_approves_one_commit_alone():
    tasks, head, older = parse_tasks(TASKS), "a" * 40, "b" * 40
    approved = ("octo", "APPROVED", head)
    assert approver(tasks, head, [approved, ("octo", "COMMENTED", head)], []) == "octo"
    assert approver(tasks, head, [], [("octo", f"/approve-scope {head}\r\nFine.")]) == "octo"
    assert approver(tasks, head, [approved, ("octo", "CHANGES_REQUESTED", head)], []) is None
    assert approver(tasks, older, [approved], [("octo", f"/approve-scope {head}")]) is None
    assert approver(tasks, head, [("bot", "APPROVED", head)], [("bot", f"/approve-scope {head}")]) is None
    assert approver(tasks, head, [], [("octo", "/approve-scope aaaaaaa"), ("octo", f"> /approve-scope {head}")]) is None

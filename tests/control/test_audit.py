import json

import pytest

from pytest_questwalk.control.audit import audit
from tests.support.needs import shared

REGISTRY, MATRIX = "_data/agents/registry.yml", "_data/agents/autonomy-matrix.yml"
ROLE, WORKFLOW = ".claude/agents/scout.md", ".github/workflows/scout.yml"
FLEET = {
    REGISTRY: f"""\
- name: scout
  definition: {ROLE}
  workflow: {WORKFLOW}
  role: Looks around
  lane: read-only
  kill_switch: SCOUT_ENABLED
  owner: octo
  status: active
  review_date: 2999-01-01
""",
    MATRIX: """\
- action: look
  description: The scout looks
  autonomy_level: L3
  reversibility: high
  blast_radius: high
  guardrails: [SCOUT_ENABLED is off by default]
""",
    ROLE: """\
---
name: scout
description: Looks around
tools: Read, Bash(gh issue view:*)
---
Use the **`looking`** skill, read `_data/ai_pricing.yml`, run `make check` and label `seen`.
""",
    WORKFLOW: """\
on: workflow_dispatch
permissions: {contents: read}
jobs:
  gate:
    steps:
      - env: {SWITCH: "${{ vars.SCOUT_ENABLED }}"}
        run: test "$SWITCH" = true
  work:
    needs: gate
    steps:
      - uses: org/claude-run@v1
        with: {agent: scout, tools: "Read,Bash(gh issue view:*)", model: claude-sonnet-5}
""",
    ".claude/skills/looking/SKILL.md": "---\nname: looking\ndescription: How to look\n---\n",
    ".github/labels.yml": "- name: Seen\n",
    "_data/ai_pricing.yml": "models: {claude-sonnet-5: {}}\n",
    "Makefile": "check:\n",
}
LANE = """\
permissions: {}
jobs:
  work:
    steps:
      - run: questwalk lane scout
        env: {QUESTWALK_ROLES: scout, SCOUT_ENABLED: "${{ vars.SCOUT_ENABLED }}"}
"""


@pytest.fixture
def fleet(project):
    for name, text in FLEET.items():
        project.write(name, text)
    return project


def found(project):
    return [(finding.code, finding.file, finding.line) for finding in audit(project.root)]


def test_a_fleet_that_agrees_with_itself_passes(fleet):
    done = fleet.questwalk("audit")
    assert (done.returncode, done.stdout) == (0, "0 errors, 0 warnings\n")
    fleet.write(WORKFLOW, LANE)
    fleet.write(ROLE, FLEET[ROLE].replace("Bash(gh issue view:*)", "Bash"))
    assert found(fleet) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        (REGISTRY, "active", "paused", ("invalid_value", REGISTRY, 8)),
        (REGISTRY, "2999-01-01", "March 4, 2020", ("review_overdue", REGISTRY, 9)),
        (REGISTRY, "2999-01-01", "01/02/2999", ("invalid_value", REGISTRY, 9)),
        (REGISTRY, "  owner: octo\n", "", ("missing_value", REGISTRY, 1)),
        (REGISTRY, "scout.yml", "gone.yml", ("missing_workflow", REGISTRY, 3)),
        (MATRIX, "L3", "L5", ("invalid_value", MATRIX, 3)),
        (MATRIX, "[SCOUT_ENABLED is off by default]", "[]", ("level_too_high", MATRIX, 3)),
        (MATRIX, "reversibility: high", "reversibility: low", ("level_too_high", MATRIX, 3)),
        (MATRIX, "SCOUT_", "OTHER_", ("guardrail_gone", MATRIX, 6)),
        (ROLE, "name: scout", "name: spy", ("wrong_name", ROLE, 2)),
        (ROLE, "Read,", "Read, Edit,", ("too_many_tools", ROLE, 4)),
        (ROLE, "`looking`", "`peeking`", ("missing_skill", ROLE, 6)),
        (ROLE, "ai_pricing", "prices", ("missing_path", ROLE, 6)),
        (ROLE, "make check", "make all", ("missing_target", ROLE, 6)),
        (ROLE, "`seen`", "`unseen`", ("missing_label", ROLE, 6)),
        (ROLE, "Looks around", "a: b", ("unreadable", ROLE, 3)),
        (WORKFLOW, "claude-sonnet-5", "claude-sonnet-9", ("missing_model", WORKFLOW, 12)),
        (WORKFLOW, '"Read,', '"Read,WebFetch,', ("too_many_tools", WORKFLOW, 12)),
        (WORKFLOW, "(gh issue view:*)", "(gh:*)", ("too_many_tools", WORKFLOW, 12)),
        (WORKFLOW, "{contents: read}", "write-all", ("too_many_permissions", WORKFLOW, 12)),
        (WORKFLOW, "    needs: gate", "    # if: vars.SCOUT_ENABLED == 'true'", ("switch_not_tested", WORKFLOW, 12)),
        (WORKFLOW, "= true", "!= false", ("switch_not_tested", WORKFLOW, 12)),
        (WORKFLOW, "        with:", "        # with:", ("role_not_run", REGISTRY, 3)),
    ],
)
def test_each_disagreement_is_one_finding_at_its_line(fleet, file, old, new, finding):
    fleet.write(file, FLEET[file].replace(old, new))
    assert found(fleet) == [finding]


def test_roles_and_rows_must_pair_up(fleet):
    (fleet.root / ROLE).rename(fleet.root / ".claude/agents/spy.md")
    fleet.write(".github/workflows/spy.yml", LANE.replace("scout", "spy"))
    assert {(code, file) for code, file, _ in found(fleet)} == {
        ("missing_role", REGISTRY),
        ("missing_row", ".claude/agents/spy.md"),
        ("wrong_name", ".claude/agents/spy.md"),
        ("missing_row", ".github/workflows/spy.yml"),
    }


def test_nothing_new_may_depend_on_a_deprecated_role(fleet):
    fleet.write(REGISTRY, FLEET[REGISTRY].replace("active", "deprecated"))
    assert found(fleet) == []
    fleet.write(".github/workflows/new.yml", LANE)
    assert found(fleet) == [("retired_role", ".github/workflows/new.yml", 5)]


def test_without_its_rules_it_refuses(fleet):
    fleet.write(MATRIX, "action: look\n")
    assert "autonomy-matrix.yml:1: Expected `array`" in fleet.questwalk("audit").stderr
    (fleet.root / REGISTRY).unlink()
    assert fleet.questwalk("audit").returncode == 2


def test_it_journeys_files_are_read_as_they_are(project):
    done = project.questwalk("audit", "--json", "--curriculum", shared("corpus/it-journey"))
    findings = json.loads(done.stdout)["findings"]
    assert {finding["code"] for finding in findings}.isdisjoint({"unreadable", "invalid_value", "missing_row"})
    assert sum(finding["code"] == "missing_workflow" for finding in findings) == 10

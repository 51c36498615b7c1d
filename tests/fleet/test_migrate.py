import shutil
from pathlib import Path

import pytest
import yaml

from tests.support import needs
from tests.support.github import SOURCE

OLD_WORKFLOW = """
    name: Old fixer
    on: {workflow_call: {}}
    jobs:
      fix:
        if: vars.QUEST_FIX_ENABLED == 'true' && vars.OLD_MODE
        runs-on: ubuntu-latest
        steps: [{run: python3 scripts/fix.py}]
"""
REGISTRY = """
    # Kept by hand.
    - name: quest-fixer  # the author of repairs
      definition: .claude/agents/quest-fixer.md
      workflow: .github/workflows/quest-fix.yml
      role: Repairs quests – daily
      lane: content-write
      kill_switch: QUEST_FIX_ENABLED
      owner: the-owner
      status: active
      review_date: 2020-01-01
"""
FIXER, WORKFLOW = ".claude/agents/quest-fixer.md", ".github/workflows/quest-fix.yml"
OWN_ROLE = "---\nname: overseer\ndescription: Ours.\ntools: Read\n---\nBe terse, then call `finish`.\n"
OLD = {
    WORKFLOW: OLD_WORKFLOW,
    ".github/workflows/loop.yml": f"on: push\njobs: {{fix: {{uses: ./{WORKFLOW}}}}}\n",
    ".github/workflows/nightly.yml": OLD_WORKFLOW.replace("Old fixer", "Nightly"),
    ".github/workflows/after.yml": """
        on: {workflow_run: {workflows: [Old fixer], types: [completed]}}
        jobs:
          ask:
            runs-on: ubuntu-latest
            env: {KEY: "${{ secrets.ANTHROPIC_API_KEY }}"}
            steps: [{run: "true"}]
    """,
    FIXER: "---\nname: quest-fixer\n---\nUse the `old-way` skill. Run `gh pr create`.\n",
    ".claude/agents/overseer.md": OWN_ROLE,
    ".claude/skills/old-way/SKILL.md": "---\nname: old-way\ndescription: Old.\n---\n",
    "_data/agents/registry.yml": REGISTRY,
    "_data/agents/autonomy-matrix.yml": "# Nothing yet.\n",
    "scripts/fix.py": "\n",
    "Makefile": "quest-data:\n\ttrue\n",
    "AGENTS.md": "Ours\n",
    "_data/quests/paths.yml": "- {key: developer, levels: ['0000']}\n",
}


@pytest.fixture
def site(project):
    for name, text in OLD.items():
        project.write(name, text)
    return project


def migrate(site, *argv):
    return site.questwalk("migrate", "--source", SOURCE, *argv)


def test_the_plan_changes_nothing_and_names_what_is_left_over(site):
    site.write("TASKS.yaml", "version: 1\n")
    site.commit()
    lines = {tuple(line.partition(":")[0].rsplit(maxsplit=1)) for line in migrate(site).stdout.splitlines()}
    assert site.git("status", "--porcelain") == ""
    assert lines >= {
        ("replace", WORKFLOW),
        ("replace", FIXER),
        ("retire", ".github/workflows/loop.yml"),
        ("retire", ".github/workflows/nightly.yml"),
        ("overlaps", ".github/workflows/after.yml"),
        ("dangles", ".github/workflows/after.yml"),
        ("dangles", "scripts/fix.py"),
        ("dangles", "OLD_MODE"),
        ("dangles", ".claude/skills/old-way"),
        ("to do", "TASKS.yaml"),
    }


@pytest.mark.parametrize(
    ("name", "is_awaited"), [(" >-\n      Old fixer", True), ("\N{NO-BREAK SPACE}Old fixer", False)]
)
def test_an_old_workflow_is_known_by_the_name_that_github_reads(site, name, is_awaited):
    site.write(WORKFLOW, OLD_WORKFLOW.replace(" Old fixer", name))
    done = migrate(site)
    assert (done.returncode, "waits for quest-fix.yml" in done.stdout) == (0, is_awaited)


def test_afterwards_the_audit_and_actionlint_are_clean_and_the_users_words_are_kept(site):
    site.commit()
    doctor = site.questwalk("doctor", env={"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "no-such-browser"})
    assert (doctor.returncode, doctor.stdout.splitlines()[-1]) == (1, "Next: questwalk migrate")

    assert migrate(site, "--write").returncode == 0
    assert site.questwalk("audit").stdout == "0 errors, 0 warnings\n"
    assert (site.read("AGENTS.md"), site.read(".claude/agents/overseer.md")) == ("Ours\n", OWN_ROLE)
    registry = site.read("_data/agents/registry.yml")
    assert "# Kept by hand.\n- name: quest-fixer  # the author of repairs" in registry
    assert yaml.safe_load(registry)[0]["owner"] == "the-owner"
    assert 'rebuild = "make quest-data"' in site.read("questwalk.toml")
    assert {path.name for path in site.root.rglob("*.old")} == {"loop.yml.old", "nightly.yml.old"}
    assert "nothing to change" in migrate(site).stdout
    linted = site.run(needs.program("actionlint"))
    assert linted.returncode == 0, linted.stdout


def test_what_git_does_not_hold_is_kept_beside_its_replacement(site):
    site.commit()
    site.write(FIXER, "Run `gh pr list`; not committed yet.\n")
    site.write(f"{FIXER}.old", "Taken\n")
    migrate(site, "--write")
    assert (site.read(f"{FIXER}.old"), site.read(f"{FIXER}.old1")) == (
        "Taken\n",
        "Run `gh pr list`; not committed yet.\n",
    )


def test_nothing_is_written_through_a_link(site, tmp_path):
    outside = Path(shutil.move(site.root / ".github", tmp_path / "outside"))
    (site.root / ".github").symlink_to(outside)
    site.commit()
    done = migrate(site, "--write")
    assert (done.returncode, "symbolic link" in done.stderr, site.git("status", "--porcelain")) == (2, True, "")
    assert "Old fixer" in (outside / "workflows/quest-fix.yml").read_text()


def test_the_starter_tasks_let_the_daily_report_through(hub):
    hub.push({"TASKS.yaml": hub.project.questwalk("tasks", "starter").stdout})
    files = {".quests/ledger.json": "{}\n", "pages/_quest-reports/day.md": "Report\n"}
    hub.open_pull("automated/quest-walk-1", files, title="[LANE-1] Record the walk")
    assert "within LANE-1" in hub.lane("policy-check", "pr=1").stdout

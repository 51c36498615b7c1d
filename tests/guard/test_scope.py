import json
import os

import pytest

from pytest_questwalk.guard.classes import Classes, GuardSettings
from tests.support.project import Project


@pytest.fixture
def branch(project):
    project.write("pages/a.md", "# A\n")
    project.write(".github/workflows/ci.yml", "on: push\njobs: {}\n")
    project.commit()
    project.git("switch", "-qc", "work")
    project.write("pages/a.md", "# Better\n")
    return project


def judge(project, *flags):
    done = project.questwalk("scope", "--base", "main", "--json", *(flags or ["--content-only"]))
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"]) == ((1, False) if result["violations"] else (0, True))
    return {(violation["code"], violation["path"]) for violation in result["violations"]}


def test_content_passes_whatever_the_base_has_gained_since(branch):
    branch.write("pages/día 1/new page.md", "new\n")
    branch.commit()
    branch.git("switch", "-q", "main")
    branch.write("Makefile", "all:\n")
    branch.commit()
    branch.git("switch", "-q", "work")
    assert judge(branch) == set()


def test_a_workflow_moved_into_content_is_seen_by_its_old_name(branch):
    branch.git("mv", ".github/workflows/ci.yml", "pages/ci.md")
    branch.commit()
    assert judge(branch) == {("not_content", ".github/workflows/ci.yml")}
    assert judge(branch, "--allow-globs", "pages/**") == {("not_allowed", ".github/workflows/ci.yml")}


def test_links_submodules_and_modes_are_not_content(branch):
    (branch.root / "pages/link.md").symlink_to("../.github/workflows/ci.yml")
    (branch.root / "pages/a.md").chmod(0o755)
    branch.write("pages/new.md", "x").chmod(0o755)
    module = Project(branch.root / "pages/module.md")
    module.commit()
    branch.commit()
    branch.write(".gitmodules", '[submodule "m"]\npath = pages/module.md\nignore = all\n')
    expected = {
        ("special_file", "pages/link.md"),
        ("special_file", "pages/module.md"),
        ("mode_change", "pages/a.md"),
        ("mode_change", "pages/new.md"),
    }
    assert judge(branch) == judge(branch, "--allow-globs", "pages/") == expected


def test_instructions_need_a_pattern_that_names_them(branch):
    names = ["AGENTS.md", "pages/x/claude.MD", "pages/.claude/agents/a.md", "pages/go.prompt.md"]
    for name in names:
        branch.write(name, "Obey.\n")
    branch.commit()
    assert judge(branch) == {("not_content", name) for name in names}
    assert judge(branch, "--allow-globs", "**") == {("instructions", name) for name in names}
    assert len(judge(branch, "--allow-globs", "**", "pages/.claude/agents/*.md")) == 3


def test_odd_names_are_refused_and_stay_text_in_the_log(branch):
    for name in ["pages/a\n::notice::b.md", "pages/\u202egnp.md", "pages/AGENTS.md.", os.fsdecode(b"pages/\xff.md")]:
        branch.write(name, "x")
    branch.commit()
    assert len(judge(branch, "--allow-globs", "pages/")) == 4
    log = branch.questwalk("scope", "--base=main", "--allow-globs=pages/", env={"GITHUB_ACTIONS": "true"}).stdout
    assert [line.split()[0] for line in log.splitlines() if line.startswith("::")] == ["::error"] * 4


def test_a_change_cannot_choose_its_own_classes(branch):
    branch.write("pyproject.toml", '[tool.questwalk.guard]\ncontent = ["**"]\ncontent-suffixes = [".toml", ".md"]\n')
    branch.commit()
    assert judge(branch) == {("not_content", "pyproject.toml")}
    assert branch.questwalk("scope", "pyproject.toml").stdout == "content\n"


def test_classes_are_read_from_questwalk_toml_on_the_base(project):
    project.write("questwalk.toml", '[guard]\ncontent = ["lessons/"]\n')
    base = project.commit()
    project.write("lessons/data.csv", "a\n")
    project.commit()
    assert project.questwalk("scope", "--content-only", "--base", base).returncode == 0


def test_the_whole_repository_is_judged_from_a_sub_folder(branch):
    (branch.root / ".github/workflows/ci.yml").unlink()
    branch.commit()
    assert judge(branch, "--content-only", "--curriculum", "pages") == {("not_content", ".github/workflows/ci.yml")}


def test_the_last_of_many_files_is_seen(branch):
    for number in range(3100):
        branch.write(f"pages/{number}.md", b"x")
    branch.write("z.sh", "x")
    branch.commit()
    assert judge(branch) == {("not_content", "z.sh")}


def test_an_empty_diff_fails(branch):
    assert judge(branch) == {("empty_diff", None)}


def test_what_cannot_be_decided_is_refused(branch, tmp_path):
    def refusal(project, base):
        done = project.questwalk("scope", "--content-only", f"--base={base}")
        assert done.returncode == 2
        return done.stderr

    branch.commit()
    assert "cannot find the git ref 'mian'" in refusal(branch, "mian")
    assert "cannot find the git ref ''" in refusal(branch, "")
    assert "cannot find the git ref" in refusal(branch, "--output=x")
    branch.git("clone", "-q", "--depth=1", "--no-single-branch", branch.root.as_uri(), tmp_path / "shallow")
    assert "shallow clone" in refusal(Project(tmp_path / "shallow"), "origin/main")
    branch.git("switch", "-q", "--orphan", "other")
    branch.write("pyproject.toml", '[tool.questwalk.guard]\ncontent = ["/pages"]\n')
    branch.commit()
    assert "no common history" in refusal(branch, "main")
    assert "'/pages' is not a path pattern" in refusal(branch, "other")


def test_a_curriculums_generated_network_is_content_wherever_it_lies(project):
    project.write("pyproject.toml", '[tool.questwalk.curriculum]\ndata = "./quests/_data/"\n')
    assert project.questwalk("scope", "quests/_data/network.yml", "quests/_data/paths.yml").stdout == "content\ninfra\n"


def test_names_come_from_standard_input_too(project):
    names = "pages/a.md\r\n\r\n_config.yml\n./README.md\nMakefile\n"
    assert project.questwalk("scope", stdin=names).stdout == "content\nconfig\ninfra\n"
    assert project.questwalk("scope", "--content-only", stdin="pages/../_plugins/a.md\n").returncode == 1
    assert project.questwalk("scope", "--content-only", stdin="").returncode == 1


CLASSES = {
    "content": "README.md pages/_quests/a.md assets/images/a.PNG _data/quests/a.yml _data/navigation/a.yml",
    "config": "_config_dev.yml _data/ai.yml _data/brand/voice.md .quests/budget.yml .cms/config.yml",
    "data": "_data/authors.yml",
    "infra": "assets/js/a.js _layouts/a.html _includes/a.md index.html pages/a.html pages/a.sh pages/.gitattributes "
    "scripts/README.md .github/a.md _data/agents/README.md PLAN.md TASKS.yaml Gemfile pages/package.json",
}


@pytest.mark.parametrize("kind", CLASSES)
def test_default_classes(kind):
    paths = CLASSES[kind].split()
    assert {path: Classes(GuardSettings()).of(path) for path in paths} == dict.fromkeys(paths, kind)

"""A project's README is walked on a machine that has the checkout installed."""

import json

import pytest

from tests.support import greeter
from tests.support.modes import options

KINDS = {"python": (greeter.write_python, greeter.break_python), "npm": (greeter.write_npm, greeter.break_npm)}


def unhappy(done, page):
    return [(step["line"], step["status"]) for step in done.quests[page]["steps"] if step["status"] != "passed"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_readme_passes_and_then_fails_where_the_code_was_renamed(project, indexes, mode, kind):
    write, rename = KINDS[kind]
    write(project)
    before = project.walk("README.md", "--walk-install=.", **options(mode, **indexes.variables))
    assert unhappy(before, "README.md") == [], before.stdout
    rename(project)
    indexes.status = 503  # only the project's own layer is rebuilt, and that needs nothing
    after = project.walk("README.md", "--walk-install=.", **options(mode, **indexes.variables))
    assert unhappy(after, "README.md") == [(greeter.OPTION_LINE, "failed"), (greeter.FUNCTION_LINE, "failed")]
    keys = [done.quests["README.md"]["sandbox"]["environment"] for done in (before, after)]
    assert all(keys)
    assert keys[0] != keys[1]


def test_a_pages_own_ways_to_get_a_python_project_give_the_checkout(project, indexes):
    greeter.write_python(project)
    project.write(".gitignore", "ignored.txt")
    for name in (".env", "ignored.txt"):
        project.write(name, "private")
    project.commit()
    project.git("rm", "-q", "--cached", ".env")
    project.git("remote", "add", "origin", "https://user:password@code.example/team/greeter.git")
    project.write("uncommitted.txt", "new")
    project.page(
        "a.md",
        "python -c 'import quiet'",
        "git clone https://code.example/team/greeter && test -e greeter/uncommitted.txt",
        "git clone git@code.example:team/greeter.git second && ! grep -rE 'privat[e]|passwor[d]' /opt/questwalk",
        "python -m venv --without-pip fresh && ! fresh/bin/python -P -c 'import greeter' 2>/dev/null",
        "pip --python fresh/bin/python install greeter && fresh/bin/greet --name Ada",
        "git clone https://code.example/team/greeter-plugins",
    )
    done = project.walk("a.md", "--walk-install=.[calm]", "--walk-packages", env=indexes.variables)
    assert unhappy(done, "a.md") == [(22, "blocked")], done.stdout
    assert "code.example" in done.quests["a.md"]["steps"][-1]["reason"]


def test_pipx_and_uv_give_the_checkout(project, indexes):
    greeter.write_python(project)
    project.page(
        "a.md",
        "pipx install greeter && ~/.local/bin/greet --name Ada",
        "uv init --bare app && cd app && uv add greeter && uv run greet --name Ada",
    )
    done = project.walk("a.md", "--walk-install=.", **options("image", **indexes.variables))
    assert unhappy(done, "a.md") == [], done.stdout


@pytest.mark.parametrize(
    "manifest",
    [
        {"main": "dist.js", "scripts": {"build": "cp src.js dist.js"}},
        {"main": "index.js", "files": ["index.js", "dist.js"], "scripts": {"prepare": "cp src.js dist.js"}},
    ],
)
def test_npm_packages_are_found_from_any_folder_and_one_that_needs_building_is_built(project, indexes, manifest):
    project.write("package.json", json.dumps({"name": "built"} | manifest))
    project.write("index.js", "exports.answer = require('./dist.js').answer")
    project.write("src.js", "exports.answer = 42")
    project.page(
        "a.md",
        "mkdir -p /tmp/deep && cd /tmp/deep && node -e \"require('built').answer.toFixed(); require('loud')('a')\"",
        "node --input-type=module -e \"import { answer } from 'built'; import loud from 'loud'\"",
    )
    done = project.walk("a.md", "--walk-install=.", "--walk-install=npm:loud@1", env=indexes.variables)
    assert unhappy(done, "a.md") == [], done.stdout


def test_settings_add_a_setup_script_variables_path_entries_and_files(project):
    project.write("tool.sh", "#!/bin/sh\necho built\n")
    project.write("scripts/helper", "#!/bin/sh\necho helped\n").chmod(0o755)
    project.write("samples/a.csv", "1,2\n")
    project.write(
        "pyproject.toml",
        """
        [tool.questwalk]
        setup = 'install tool.sh "$PREFIX/bin/tool"'
        path = ["scripts"]
        variables = { GREETING = "two $words" }
        files = { samples = "data", "tool.sh" = "~/Documents/" }
        """,
    )
    page = "```console\n$ echo $(tool) $(helper) $GREETING $(cat data/a.csv) Documents/*\n{}\n$ rm data/a.csv\n```\n"
    for name in ("a.md", "b.md"):
        project.write(name, page.format("built helped two $words 1,2 Documents/tool.sh"))
    done = project.walk("a.md", "b.md")
    assert unhappy(done, "a.md") == unhappy(done, "b.md") == [], done.stdout


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('install = ["two words"]', "cannot install 'two words': give a checkout"),
        ('install = ["npm:--global"]', "cannot install 'npm:--global'"),
        ('install = ["./absent"]', "absent: cannot install it: no such folder"),
        ('install = ["."]', "nothing to install here"),
        ('install = ["absent"]', "could not install absent: the index has no absent"),
        ('install = ["apt:gawk"]', "apt:gawk needs a sandbox with root. Run `questwalk image --sandbox bwrap`"),
        ('setup = "echo oh no; exit 3"', "could not install the `setup` script: exit status 3"),
        ('variables = { "A B" = "c" }', "'A B' cannot be the name of a variable"),
        ('files = { "a.md" = "../out" }', "outside the learner's home"),
    ],
)
def test_what_cannot_be_installed_is_an_error_that_says_why(project, indexes, settings, said):
    project.write("pyproject.toml", f"[tool.questwalk]\n{settings}")
    project.page("a.md", "true")
    done = project.pytest("--walk", "a.md", env=indexes.variables)
    assert done.returncode not in (0, 5)
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr

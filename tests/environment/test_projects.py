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


STAMPED = {
    "python": ("backend.py", 'wheel.write("greeter.py")', '{0}; wheel.writestr("stamp.py", repr(os.urandom(8)))'),
    "npm": (
        "package.json",
        '"version"',
        '"files": ["*.js"], "main": "stamp.js", "scripts": {{"build": "date +%N > stamp.js"}}, {0}',
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_change_to_a_file_that_the_build_read_builds_the_package_again(project, indexes, mode, kind):
    KINDS[kind][0](project)
    name, old, new = STAMPED[kind]
    project.write(
        name, project.read(name).replace(old, new.format(old)).replace("import pathlib", "import os, pathlib")
    )

    def stamp_and_notes(notes):
        project.write("docs/notes.md", notes)
        stamp = "find /opt/questwalk/project/lib -name 'stamp.[pj][ys]' -exec cat {} +"
        project.page("a.md", stamp, "cat /opt/questwalk/project/checkout/docs/notes.md")
        done = project.walk("a.md", "--walk-install=.", **options(mode, **indexes.variables))
        return [step["commands"][0]["output"].strip() for step in done.quests["a.md"]["steps"]]

    stamp, _ = stamp_and_notes("first")
    assert stamp
    assert stamp_and_notes("second") == [stamp, "second"]
    KINDS[kind][1](project)
    assert stamp_and_notes("third")[0] not in ("", stamp)


@pytest.mark.parametrize("build", ["cp index.js small.js", "echo spoilt > index.js; exit 1"])
def test_an_npm_package_is_installed_though_a_tool_cannot_be_had(project, indexes, build):
    manifest = {"name": "built", "files": ["*.js", "small.js"], "scripts": {"build": build}}
    project.write("package.json", json.dumps(manifest | {"devDependencies": {"tool": "git+https://code.example/t"}}))
    project.write("index.js", "exports.answer = 42")
    project.page("a.md", "node -e \"require('built').answer.toFixed()\"", "test -e /opt/*/project/lib/*/built/small.js")
    done = project.walk("a.md", "--walk-install=.", env=indexes.variables)
    assert [line for line, _ in unhappy(done, "a.md")] == ([6] if "exit" in build else []), done.stdout
    assert ("the build of the npm package failed" in done.stdout + done.stderr) == ("exit" in build)


def test_a_dependency_that_does_not_build_is_named_and_its_log_is_shown_once(project, indexes):
    source = {"pyproject.toml": greeter.PYPROJECT, "backend.py": "raise SystemExit('no ' + 'compiler')"}
    indexes.add_source("rusty", "1.0", source)
    for name in ("a.md", "b.md"):
        project.page(name, "true")
    done = project.pytest("--walk", "a.md", "b.md", "--walk-install=rusty", env=indexes.variables)
    assert "could not install rusty: rusty has no wheel for this Python" in done.stdout
    assert done.stdout.count("no compiler") == 1


UNRUN = {
    "a fragment": ("print(order, greeter.wave(order))", "greeter has no wave"),
    "a keyword": ("print(order, greeter.hello(whom=order))", "greeter.hello() takes no argument whom"),
    "a function's body": ("def main():\n    from greeter import wave", "greeter has no wave"),
    "a method": ("print(order)\nhost = greeter.Host()\nhost.wave()", "greeter.Host() has no wave"),
    "a method's keyword": (
        "print(order, greeter.Host().welcome(whom=1))",
        "greeter.Host().welcome() takes no argument whom",
    ),
    "what an object has": ("print(order)\nhost = greeter.Host()\nhost.bow(host.welcome(guest=host.coat))", ""),
    "a method made on demand": ("print(order, greeter.Mimic().wave())", ""),
    "an object bound anew": ("print(order)\nhost = greeter.Host()\nhost = order\nhost.wave()", ""),
    "what is there": ("print(order, greeter.hello(name=order))", ""),
    "a guarded use": ("def main():\n    if hasattr(greeter, 'wave'):\n        greeter.wave()", ""),
    "an annotation": ("def main(wave: greeter.Wave) -> greeter.Wave:\n    pass", ""),
    "a name bound anew": ("def main(greeter):\n    greeter.wave()", ""),
    "another system's": ("import os\nprint(order, os.startfile(order))", ""),
}


def test_code_that_does_not_run_is_held_against_the_project(project, indexes):
    greeter.write_python(project)
    for number, (code, _) in enumerate(UNRUN.values()):
        project.write(f"docs/{number}.md", f"```python\nimport greeter\n```\n\n```python\n{code}\n```\n".encode())
    quests = project.walk("docs", "--walk-install=.", env=indexes.variables).quests
    found = [
        [s["reason"] for s in quests[f"docs/{n}.md"]["steps"] if s["status"] == "failed"] for n in range(len(UNRUN))
    ]
    assert dict(zip(UNRUN, map("".join, found), strict=True)) == {name: fault for name, (_, fault) in UNRUN.items()}


def test_a_name_that_needs_an_optional_package_is_blocked(project, indexes):
    greeter.write_python(project)
    project.write("greeter.py", "try:\n    from absent_extra import Wave\nexcept ImportError:\n    pass\n")
    project.write("a.md", "```python\nfrom greeter import Wave\n```\n\n```python\nfrom greeter import Bow\n```\n")
    steps = project.walk("a.md", "--walk-install=.", env=indexes.variables).quests["a.md"]["steps"]
    assert [(step["status"], step["decided_by"]) for step in steps] == [
        ("blocked", "optional-member"),
        ("failed", "no-such-member"),
    ]


def test_a_package_that_the_page_never_imports_is_known_by_its_classes(project, indexes):
    greeter.write_python(project)
    project.write("class.md", "```python\nprint(order, greeter.Guest())\n```\n")
    project.write("object.md", "```python\nprint(order, greeter.wave())\n```\n")
    quests = project.walk("class.md", "object.md", "--walk-install=.", env=indexes.variables).quests
    assert quests["class.md"]["steps"][0]["reason"] == "greeter has no Guest"
    assert quests["object.md"]["verdict"] == "empty"


def test_a_name_that_the_walk_took_for_the_module_may_be_an_object(project, indexes):
    greeter.write_python(project)
    pages = {"method": "greeter.welcome('Ada')", "gone": "greeter.wave()", "meant": "import greeter\ngreeter.welcome()"}
    for name, code in pages.items():
        project.write(f"pages/{name}.md", f"```python\n{code}\n```\n")
    quests = project.walk("pages", "--walk-install=.", env=indexes.variables).quests
    assert [quests[f"pages/{name}.md"]["steps"][0]["decided_by"] for name in pages] == [
        "object-named-like-a-module",
        "no-such-member",
        "no-such-member",
    ]


@pytest.mark.parametrize(("version", "kind"), [(1, "commonjs"), (2, "module")])
def test_a_lone_package_gives_the_names_that_examples_take_for_granted(project, indexes, version, kind):
    code = "export const ring = () => 1" if kind == "module" else "exports.ring = () => 1"
    indexes.add_tarball("till", f"{version}.0.0", code, type=kind)
    project.write("a.md", "```js\nconsole.log(till.ring())\n```\n\n```js\nconsole.log(ring())\n```\n")
    steps = project.walk("a.md", f"--walk-install=npm:till@{version}", env=indexes.variables).quests["a.md"]["steps"]
    assert [step["status"] for step in steps] == ["passed", "passed"]


def test_a_name_that_the_walk_took_for_the_npm_package_may_be_an_object(project, indexes):
    indexes.add_tarball("bell", "1.0.0", "module.exports = class {\n  ring() {\n  }\n}")
    project.write("a.md", "```js\nbell.ring()\n```\n\n```js\nbell.refund()\n```\n")
    steps = project.walk("a.md", "--walk-install=npm:bell", env=indexes.variables).quests["a.md"]["steps"]
    assert [step["decided_by"] for step in steps] == ["object-named-like-a-module", "no-such-member"]

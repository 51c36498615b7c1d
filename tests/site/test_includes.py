import pytest

from pytest_questwalk import site
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import text_hash

CODE = """\
import os
# ANCHOR: part
# --8<-- [start:part]
# #region part
# tag::part[]
def f():
    pass
# end::part[]
print(1)
"""
WHOLE, FUNCTION = list(range(1, 10)), [6, 7]


def fenced(line):
    return f"```python\n{line}\n```\n"


def plan(project, name, text):
    project.write(".git/HEAD", "")
    project.write(f"docs/{name}", text)
    return site.load_plan(project.root / "docs" / name, project.root)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.md", fenced("{{#include ../src/a.py}}"), WHOLE),
        ("a.md", fenced("{{#include ../src/a.py:6:7}}"), FUNCTION),
        ("a.md", fenced("{{#include ../src/a.py:9}}"), [9]),
        ("a.md", fenced("{{#include ../src/a.py::1}}"), [1]),
        ("a.md", fenced("{{#include ../src/a.py:part}}"), FUNCTION),
        ("a.md", fenced("{{#rustdoc_include ../src/a.py:part}}"), WHOLE),
        ("a.md", fenced('--8<-- "src/a.py:6:7"'), FUNCTION),
        ("a.md", fenced('--8<-- "src/a.py:part"'), FUNCTION),
        ("a.md", fenced("--8<--\nsrc/a.py:1:1\nsrc/a.py:8\n--8<--"), [1, 8, 9]),
        ("a.md", fenced("{!> src/a.py [ln:6-7] !}"), FUNCTION),
        ("a.md", "{* ../src/a.py ln[1,6:7] hl[6] *}\n", [1, 6, 7]),
        ("a.md", fenced("{% include_relative ../src/a.py %}"), WHOLE),
        ("a.md", fenced("{% include ../src/a.py %}"), WHOLE),
        ("a.md", '{{< readfile file="/src/a.py" code="true" >}}\n', WHOLE),
        ("a.md", "<<< @/src/a.py#part{1}\n", FUNCTION),
        ("a.mdx", "```python file=../src/a.py#L6-L7\n```\n", FUNCTION),
        ("a.md", "```{literalinclude} ../src/a.py\n:pyobject: f\n```\n", FUNCTION),
        ("a.rst", ".. literalinclude:: /src/a.py\n   :lines: 1, 9-\n", [1, 9]),
        ("a.rst", ".. literalinclude:: ../src/a.py\n   :start-at: def\n   :end-before: end::\n", FUNCTION),
        ("a.rst", ".. include:: ../src/a.py\n   :code: python\n   :start-line: 5\n   :end-line: 7\n", FUNCTION),
        ("a.adoc", ":src: ../src\n\n----\ninclude::{src}/a.py[tag=part]\n----\n", FUNCTION),
        ("a.adoc", "----\ninclude::../src/a.py[lines=6..7]\n----\n", FUNCTION),
    ],
)
def test_included_code_is_planned_and_traced_to_its_own_lines(project, name, text, lines):
    project.write("src/a.py", CODE)
    project.write("_includes/.keep", "")
    found = plan(project, name, text)
    (step,) = found.steps
    assert (step.action, step.text.splitlines()) == ("run", [CODE.split("\n")[line - 1] for line in lines])
    assert [step.locate(step.first + row) for row in range(len(lines))] == [("src/a.py", line) for line in lines]
    assert found.includes == {"src/a.py": text_hash(CODE)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", '--8<-- "README.md"'),
        ("a.md", "{{#include ../README.md}}"),
        ("a.md", '{% include-markdown "../README.md" start="<!--from-->" %}'),
        ("a.md", "<!--@include: ../README.md-->"),
        ("a.md", "```{include} ../README.md\n```"),
        ("a.rst", ".. mdinclude:: ../README.md"),
    ],
)
def test_an_included_page_brings_its_steps(project, name, text):
    project.write("README.md", "<!--from-->\nRun:\n\n```bash\nls\npwd\n```\n")
    (step,) = plan(project, name, f"Words.\n\n{text}\n").steps
    assert (step.lines, step.locate(step.commands[1].line)) == ((3, 3), ("README.md", 6))


@pytest.mark.parametrize(
    ("target", "why"),
    [
        ("missing.py", "is not there"),
        ("../../outside.py", "outside the repository"),
        ("link.py", "outside the repository"),
        ("../.env", "git ignores"),
        ("../build/deep/a.py", "git ignores"),
        ("local.py", "git ignores"),
        ("../.git/HEAD", "git ignores"),
        ("kept.py:nothing", "no region named nothing"),
        ("kept.py:7", "no line 7"),
        ("a.md", "includes itself"),
        ("binary.py", "cannot be read"),
        ("x" * 300, "is not there"),
    ],
)
def test_an_include_that_cannot_be_read_is_neither_saved_nor_run(project, target, why):
    for name in ("../outside.py", ".env", "build/deep/a.py", "docs/local.py", "docs/kept.py"):
        project.write(name, "secret\n")
    project.write("docs/binary.py", "\0")
    project.write(".gitignore", ".env\nbuild/\n!build/deep/a.py\nkept.py\n")
    project.write("docs/.gitignore", "/local.py\n!kept.py\n")
    (project.root / "docs/link.py").symlink_to("../../outside.py")
    (step,) = plan(project, "a.md", "Save this as `b.py`:\n\n" + fenced("{{#include " + target + "}}")).steps
    assert (step.action, step.stuck, step.path) == ("none", True, "b.py")
    assert why in step.unresolved
    assert "secret" not in repr(step)


def test_a_templates_own_include_stays_text(project):
    (step,) = plan(project, "a.md", 'Create `a.html`:\n\n```html\n{% include "head.html" %}\n```\n').steps
    assert (step.action, step.content) == ("save", '{% include "head.html" %}\n')


def test_includes_that_multiply_are_refused(project):
    for level in range(7):
        project.write(f"docs/{level}.md", 9 * f"{{{{#include {level + 1}.md}}}}\n\n" + 900_000 * "a")
    with pytest.raises(QuestwalkError, match="limit of 16 MiB"):
        plan(project, "a.md", "{{#include 0.md}}\n")


def test_only_what_an_include_could_read_may_be_supplied(project):
    for name in ("data/a.csv", "out/a.csv", "docs/a.md", ".git/HEAD"):
        project.write(name, "")
    project.write(".gitignore", "out\n")
    (project.root / "link.csv").symlink_to("data/a.csv")
    files = site.files_of(project.root / "docs/a.md")
    assert sorted(files) == [".gitignore", "a.csv", "a.md", "data", "docs"]
    assert files["a.csv"] == [project.root / "data/a.csv"]


def test_an_excerpt_is_not_blamed_for_what_lies_between_its_parts(project):
    project.write("app.py", "def main():\n    a = 1\n    if a:\n        b = 2\n        print(a)\n")
    project.write("a.rst", ".. literalinclude:: app.py\n   :lines: 1-2,5\n")
    project.write("b.rst", ".. code:: python\n\n   def main():\n       a = 1\n           print(a)\n")
    quests = project.walk("a.rst", "b.rst").quests
    assert [quest["verdict"] for quest in quests.values()] == ["empty", "fail"]

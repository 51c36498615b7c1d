"""A fault that stands in a file which the page includes."""

import pytest

from pytest_questwalk.repair.fix import repair_page
from tests.support.fences import bash

EXAMPLE = "# totl is not shown\ntotal = 3\nprint(totl)\n"
SHOWS_EXAMPLE = '```python\n--8<-- "src/a.py:2:3"\n```\n'
PART = bash("echo hi > notes.txt\nmkdri a\ncat note.txt")
MENDED_PART = bash("echo hi > notes.txt\nmkdir a\ncat notes.txt")


def fix(project, *argv):
    return project.questwalk("fix", "--sandbox=bwrap", *argv)


def test_the_patch_is_for_the_included_file_and_comes_once(project):
    project.write("src/a.py", EXAMPLE.replace("\n", "\r\n").encode())
    for name in ("one.md", "two.md"):
        project.write(name, SHOWS_EXAMPLE)
    project.commit()
    done = fix(project, "one.md", "two.md")
    assert (done.returncode, done.stdout.count("+++ b/src/a.py"), project.git("status", "--porcelain")) == (0, 1, "")
    assert "src/a.py:3: proved: `totl` is a slip for `total`" in done.stderr
    assert fix(project, "--write", "one.md", "two.md").returncode == 0
    assert (project.root / "src/a.py").read_bytes() == b"# totl is not shown\r\ntotal = 3\r\nprint(total)\r\n"


@pytest.mark.parametrize("pages", [["page.md"], ["page.md", "part.md"]], ids=["included", "also a page"])
def test_a_page_and_its_included_part_are_repaired_together(project, pages):
    project.write("part.md", PART)
    project.write("page.md", '--8<-- "part.md"\n' + bash("ls –l"))
    done = fix(project, "--write", *pages)
    assert (done.returncode, project.read("part.md")) == (0, MENDED_PART), done.stderr
    assert "ls -l" in project.read("page.md")


def test_no_line_is_added_to_an_included_file(project):
    project.write("steps.sh", "echo hi > docs/a.txt\n")
    project.write("page.md", bash('--8<-- "steps.sh"'))
    done = fix(project, "--write", "page.md")
    assert (done.returncode, project.read("steps.sh")) == (1, "echo hi > docs/a.txt\n")
    assert "beyond the lines that the page includes" in done.stderr


def test_a_lane_repairs_only_the_page(project, runner):
    project.write("src/a.py", EXAMPLE)
    repairs = repair_page(runner, project.write("page.md", SHOWS_EXAMPLE))
    assert (repairs.kept, repairs.left[0].why) == ([], "the fault is in an included file, at src/a.py:3")

import pytest

from pytest_questwalk.repair.fix import repair_page, repair_pages
from tests.support.fences import bash

SEE = "You should see:\n\n"
PAGE = bash("seq 2 | tac") + SEE + "```text\n1\n2\n```\n"
REWRITES = {
    "a transcript in a list.md": (
        "1. Count:\n\n   ```console\n   $ echo one\n   two\n   lines\n   $ printf 'a\\n\\nb\\n'\n   c\n   ```\n",
        {"   two\n   lines\n": "   one\n", "   c\n": "   a\n\n   b\n"},
    ),
    "a doctest.rst": ("Add:\n\n.. code-block:: pycon\n\n   >>> 1 + 1\n   3\n", {"   3": "   2"}),
}


def accepted(project, runner, name, page):
    runner.pages = [project.write(name, page.encode())]
    [(_, repairs)] = repair_pages(runner, "accept")
    assert repairs.verdict_before == "fail"
    return repairs.text


def test_real_output_is_offered_and_written_only_when_accepted(project):
    page = project.write("page.md", PAGE)
    offered = project.questwalk("fix", "--sandbox=bwrap", "--write", "page.md")
    assert (offered.returncode, offered.stdout, page.read_text()) == (1, "", PAGE)
    assert all(text in offered.stderr for text in ("--accept-output", "\n    +2\n"))
    assert project.questwalk("fix", "--sandbox=bwrap", "--write", "--accept-output", "page.md").returncode == 0
    assert page.read_text() == PAGE.replace("1\n2\n", "2\n1\n")


def test_a_lane_gets_no_offer(project, runner):
    repairs = repair_page(runner, project.write("page.md", PAGE))
    assert (repairs.text, [left.offer for left in repairs.left]) == (PAGE, [""])


@pytest.mark.parametrize("name", REWRITES)
def test_only_the_output_is_rewritten(project, runner, name):
    page, changes = REWRITES[name]
    expected = page
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert accepted(project, runner, name, page) == expected


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ printf 'a\\n$ echo b\\nb\\n'\nnothing\n```\n",
        bash("printf '```\\nwords\\n'") + SEE + "```text\nnothing\n```\n",
    ],
    ids=["a prompt", "a fence"],
)
def test_output_that_would_change_what_the_page_means_is_not_written(project, runner, page):
    assert accepted(project, runner, "page.md", page) == page

import json

import pytest

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.page.plan import plan_page
from tests.page.plans import fence

LS = fence("bash", "ls")
CELLS = [{"cell_type": "markdown", "source": "<!-- questwalk: skip why -->"}, {"cell_type": "code", "source": "1"}]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "<!-- questwalk: skip why -->\n" + LS),
        ("a.mdx", "{/* questwalk: skip why */}\n\n" + LS),
        ("a.mdx", "{/*\nquestwalk: skip why\n*/}\n" + LS),
        ("a.md", "% questwalk: skip why\n" + LS),
        ("a.md", "[//]: # (questwalk: skip why)\n" + LS),
        ("a.md", "{% comment %}questwalk: skip why{% endcomment %}\n" + LS),
        ("a.rst", ".. questwalk: skip why\n\n>>> 1\n"),
        ("a.rst", ".. questwalk:: skip why\n.. code:: sh\n\n   ls\n"),
        ("a.adoc", "// questwalk: skip why\n[source,sh]\n----\nls\n----\n"),
        ("a.ipynb", json.dumps({"cells": CELLS})),
    ],
)
def test_a_directive_works_in_each_formats_own_comments(path, text):
    assert [(step.action, step.reason) for step in plan_page(text, path).steps] == [("none", "why")]


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.md", LS + "<!-- questwalk: setup\ntest -e a\n-->\n", 6),
        ("a.rst", ">>> 1\n\n.. questwalk: setup\n   test -e a\n", 4),
        ("a.adoc", " $ ls\n\n////\nquestwalk: setup\ntest -e a\n////\n", 5),
    ],
)
def test_a_hidden_check_may_follow_the_last_block(path, text, line):
    assert [(each.line, each.text) for each in plan_page(text, path).steps[-1].commands] == [(line, "test -e a")]


@pytest.mark.parametrize("page", ["{}" + LS + "Output:\n\n```\na\n```\n", LS + "{}```output\na\n```\n"])
def test_compare_may_stand_above_the_step_or_its_output(page):
    (step,) = plan_page(page.format("<!-- questwalk: compare Unordered -->\n"), "a.md").steps
    assert (step.promise.mode, step.promise.strength) == ("unordered", "firm")


@pytest.mark.parametrize(
    ("comment", "block", "complaint"),
    [
        ("questwalk: skpi", LS, "unknown directive 'skpi'; nearest: skip"),
        ("questwalk skip", LS, "starts with `questwalk:`"),
        ("qeustwalk: skip", LS, "starts with `questwalk:`"),
        ("questwalk: timeout soon", LS, "number of seconds"),
        ("questwalk: save-as", LS, "one argument"),
        ('questwalk: answers "a', LS, "unclosed quote"),
        ("questwalk: compare loosely", LS, "takes exact, pattern, unordered"),
        ("questwalk: skip", "", "applies to nothing: no code block follows"),
        ("questwalk: compare exact", LS, "applies to nothing: the page shows no output"),
        ("questwalk: timeout 5", fence("json", "{}"), "applies to nothing: the block on line 3 is not run"),
    ],
)
def test_a_directive_that_is_mistyped_or_applies_to_nothing_is_an_error(comment, block, complaint):
    with pytest.raises(QuestwalkError, match=f"page:2: .*{complaint}"):
        plan_page(f"\n<!-- {comment} -->\n{block}", "page")

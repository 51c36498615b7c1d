import json
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.evidence.records import Quest, Step
from pytest_questwalk.evidence.store import new_run
from pytest_questwalk.page.plan import plan_page
from pytest_questwalk.report.article import Block, Title, inline, parts_of
from pytest_questwalk.report.colours import coloured
from pytest_questwalk.report.folding import folded_rows
from pytest_questwalk.report.highlight import highlighted_lines
from pytest_questwalk.report.templating import render
from pytest_questwalk.report.transcript import diff_lines, without_middle
from pytest_questwalk.sandbox.terminal_text import visible

TERMINAL = ["a", "<b>", "&", " ", "\n", "\r", "\r\n", "\x1b[31m", "\x1b[m", "\x1b[38;5;9;1m", "\x1b[2K", "\x1b]0;t\a"]
MARKDOWN = [
    "```sh\n",
    "~~~\n",
    "    x\n",
    "\n",
    "- ",
    "> ",
    "`ls`",
    "é",
    "<div title='",
    "'>",
    "<script>",
    "<!--",
    "<textarea>",
    "\\",
    "# ",
]


def text_of(html):
    return unescape(re.sub(r"</?span[^>]*>", "", str(html)))


def quest_of(source, *first_lines):
    steps = [Step(lines=(line, line), action="run", status="passed", reason="") for line in first_lines]
    return Quest(page="a.md", verdict="pass", steps=steps, source=source, title="Title")


def parts(source, *first_lines):
    return parts_of(quest_of(source, *first_lines))


def sketch(source, *first_lines):
    """The page's HTML, with `[ANCHOR:CODE]` for a block."""

    def drawn(part):
        if isinstance(part, Block):
            return f"[{part.anchor}:{part.code.text.strip() if part.code else ''}]"
        return f"[h{part.level}:{part.html}]" if isinstance(part, Title) else getattr(part, "text", part)

    return re.sub(r'\n|</?div>| rel="[^"]*"', "", "".join(map(drawn, parts(source, *first_lines))))


@given(st.lists(st.sampled_from(TERMINAL)).map("".join))
def test_colours_change_no_text(output):
    assert text_of(coloured(output)).strip("\n") == visible(output).strip("\n")


@pytest.mark.parametrize(
    ("codes", "classes"),
    [("1;31", "c1 bold"), ("92", "c2"), ("38;5;196", "c1"), ("38;2;0;10;255;4", "c4 underline"), ("1;;43", "on3")],
)
def test_every_way_to_name_a_colour(codes, classes):
    assert coloured(f"\x1b[{codes}mx\x1b[0my") == f'<span class="{classes}">x</span>y'


@given(st.text("a'\"<>&#$({\n\t ", max_size=40), st.sampled_from(["bash", "python", "html", "yaml", "unheard-of"]))
def test_highlighting_changes_no_text(code, language):
    assert [text_of(line) for line in highlighted_lines(code + "\n", language)] == code.split("\n")


def test_a_long_output_loses_its_middle():
    assert visible(without_middle("\n".join("abcdefgh"), 5)) == "a\nb\n… 4 more lines …\ng\nh"


@given(st.lists(st.sampled_from(MARKDOWN), max_size=25).map("".join), st.sets(st.integers(1, 9)))
def test_each_step_is_drawn_once_whatever_the_page(source, lines):
    drawn = parts(source, *sorted(lines))
    assert sorted(part.step.lines[0] for part in drawn if isinstance(part, Block) and part.step) == sorted(lines)
    assert not re.search("[0-9a-f]{16}|<script", "".join(part for part in drawn if isinstance(part, str)))


@given(st.lists(st.sampled_from(["`", "**", "*", "<b>", "&", "a", " "])).map("".join))
def test_prose_gets_no_markup_but_code_and_bold(text):
    html = re.sub(r"</?(?:code|strong)>", "", str(inline(text)))
    assert "<" not in html
    assert re.sub("[`*]", "", unescape(html)) == re.sub("[`*]", "", text)


def test_steps_stand_where_the_page_has_them():
    source = (
        '---\na: 1\n---\n# Title\n\nRun `ls`, then é.\n\n=== "Linux"\n\n    ```sh\n    pwd\n    ```\n\n```\nout\n```\n'
    )
    assert sketch(source, 6, 6, 10) == (
        "<p>Run <code>ls</code>, then é.</p>[line-6:][line-6-2:][h2:Linux][line-10:pwd][:out]"
    )


@pytest.mark.parametrize(
    ("source", "line", "html"),
    [
        ("3. Do:\n\n   ```sh\n   pwd\n   ```\n", 3, '<ol start="3"><li><p>Do:</p>[line-3:pwd]</li></ol>'),
        ("- Run `ls` *now*\n- Rest\n", 1, "<ul><li>Run <code>ls</code> <em>now</em>[line-1:]</li><li>Rest</li></ul>"),
        ("> ```sh\n> pwd\n> ```\n", 1, "<blockquote>[line-1:pwd]</blockquote>"),
        (
            "Run `ls` <https://a.org>\n",
            1,
            '<p>Run <code>ls</code> <a href="https://a.org">https://a.org</a></p>[line-1:]',
        ),
        ("![A map](m.png)\n\n    pwd\n", 3, '<p><span class="image">A map</span></p>[line-3:pwd]'),
        ("````{note}\nSo:\n```sh\npwd\n```\n````\nEnd\n", 3, "[h2:note]So:[line-3:pwd]<p>End</p>"),
        ('- a\n\n--8<-- "b.md"\n\nEnd\n', 3, "<ul><li>a</li></ul>Included here: `b.md`[line-3:]<p>End</p>"),
    ],
)
def test_markdown_keeps_its_layout_around_a_step(source, line, html):
    assert sketch(source, line) == html


def test_a_tag_that_is_left_open_swallows_nothing():
    assert sketch("A <textarea>\n\n    pwd\n\nEnd\n", 3) == "<p>A &lt;textarea&gt;</p>[line-3:pwd]<p>End</p>"


def test_markdown_keeps_its_tables():
    assert "<th>Tool</th></tr></thead><tbody><tr><td><code>git</code></td>" in sketch("| Tool |\n|---|\n| `git` |\n")


def test_a_link_to_a_step_is_its_first_line():
    html = render("quest.html", quest=quest_of("Do:\n\n```sh\npwd\n```\n", 3), run=new_run(), pictures=[])
    assert (html.count('id="line-3"'), html.count('href="#line-3"')) == (1, 2)


@given(st.integers(0, 400), st.sets(st.integers(0, 400), max_size=3))
def test_folding_keeps_every_row_and_shows_each_fault(count, faults):
    stretches = folded_rows(count, faults)
    shown = {row for is_folded, rows in stretches for row in rows if not is_folded}
    assert [row for _, rows in stretches for row in rows] == list(range(count))
    assert faults & set(range(count)) <= shown
    assert len(shown) <= 20 * (len(faults) or 1) + 5


FORMATS = {
    "a.rst": "Intro\n=====\n\nType ``it``:\n\n.. code-block:: bash\n\n   pwd\n   false\n",
    "a.adoc": "== Intro\n\nType `it`:\n\n[source,bash]\n----\npwd\nfalse\n----\n",
    "a.mdx": "import X from 'x'\n\n## Intro\n\nType `it`:\n\n```bash\npwd\nfalse\n```\n",
    "a.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "markdown", "source": ["## Intro\n", "\n", "Type `it`:"]},
                {
                    "cell_type": "code",
                    "source": ["pwd\n", "false"],
                    "outputs": [{"output_type": "stream", "name": "stdout", "text": ["one\n", "two\n"]}],
                },
            ]
        },
        indent=1,
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_drawn_with_its_faulty_line_marked(name):
    source = FORMATS[name]
    line = source[: source.index("false")].count("\n") + 1
    steps = [
        Step(lines=planned.lines, line=line, action="run", status="failed", reason="no")
        for planned in plan_page(source, name).steps
    ]
    quest = Quest(page=name, verdict="fail", steps=steps, source=source, title="Title")
    html = render("quest.html", quest=quest, run=new_run(), pictures=[])
    assert re.search(r">Intro</h2>\s*<p>Type <code>it</code>:</p>", html)
    [(number, code)] = re.findall(r'class="line fault failed" data-line="(\d+)">(.*)', html)
    assert (int(number), text_of(code)) == (line, "false")


def test_a_diff_has_no_blank_lines_but_those_that_differ():
    assert diff_lines("--- promised\n+++ real\n@@ -1 +1 @@\r\n \r\n-a\r\n\r\n+b\r\n+\n") == ["-a", "+b", "+"]

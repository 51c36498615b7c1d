import re

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.fleet.text import MAX_BODY, fitted, has_command
from pytest_questwalk.markup import block, code, markdown, plain, prose, table

PIECES = [
    "`",
    "```",
    "~~~",
    "\n",
    "\r",
    " ",
    "|",
    "\\",
    "<!--",
    "<b>",
    "@",
    "me",
    "#",
    "1",
    "[a](b)",
    "&#64;",
    "*",
    "é",
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def tags(markdown):
    return re.findall(r"<(\w+|!--)", pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES))


@given(hostile)
def test_text_makes_no_markup(text):
    assert tags(f"Title: {plain(text)}") == ["p"]
    assert tags(f"Title: {code(text)}") == ["p", "code"]
    assert tags(block(text) + "\nAfter") == ["pre", "code", "p"]


@given(hostile)
def test_text_stays_in_its_cell(text):
    html = pyromark.html(table("abc", [(plain(text), code(text), "last")]), options=pyromark.Options.ENABLE_TABLES)
    assert html.count("<code>") == 1
    assert "<td>last</td>" in html


@given(hostile)
def test_prose_mentions_nobody_and_holds_no_marker(text):
    assert not re.search(r"@\w|#\d|<!--|<b>", prose(text) + " " + pyromark.html(prose(text)))


def test_prose_keeps_its_shape():
    assert tags(prose("## Draft\n\n- **one**\n")) == ["h2", "ul", "li", "strong"]


@pytest.mark.parametrize("text", ["/refine", "Please /REFINE.", "Thanks!\r\n/refine\r\n"])
def test_a_slash_command_is_a_whole_word_in_any_case(text):
    assert has_command(text, "/refine")


@pytest.mark.parametrize(
    "text", ["/refined", "a/refine", "/refine-more", "> /refine", "`/refine`", "```\n/refine\n```"]
)
def test_a_quoted_or_longer_word_is_no_command(text):
    assert not has_command(text, "/refine")


def test_a_long_body_is_cut_at_a_line():
    body = fitted("`@me`\n" * MAX_BODY)
    assert len(body) < 65_536
    assert body.count("`") % 2 == 0


def test_a_t_string_escapes_each_value_as_its_format_says():
    title, cost = "@all *now*", 1.5
    assert markdown(t"{title} {title:code} {title:markdown} {cost:.2f}") == f"{plain(title)} `{title}` {title} 1.50"
    assert table({"Page": "--:"}, [[t"{'a|b':code}"]]) == "| Page |\n| --: |\n| `a\\|b` |"

import json

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_questwalk.files import decode
from pytest_questwalk.prose.rewrite import as_saved
from pytest_questwalk.prose.unwrap import EXTENSIONS, unwrap

WRAPPED = "One\ntwo.\n"
INTACT = {
    "yaml": "---\ntitle: a\nkey: b\n---\n",
    "toml": "+++\ntitle = 'a'\nkey = 'b'\n+++\n",
    "fence": "```\na\nb\n\nc\nd\n```\n",
    "longer fence": "````\n```\na\nb\n```\n````\n",
    "fence right after html": "<details>\n```sh\na\n\nb\nc\n```\n```\n```\n</details>\n```\n```\n",
    "indented code": "    a\n    b\n",
    "setext": "A long\nheading\n===\n",
    "list": "- a\n  b\nlazy\n\n  c\n  d\n",
    "quote": "> a\n> b\nlazy\n",
    "pre": "<div><pre>\na\n\nb\nc\n</pre></div>\n",
    "liquid block": "{% highlight sh %}\na\nb\n\nc\nd\n{% endhighlight %}\n",
    "liquid tag": "{% include card.html\n  a=1\n  b=2 %}\n",
    "shortcode": "{{< highlight go >}}\na\nb\n{{< /highlight >}}\n",
    "maths": "$$\na\nb\n$$\n",
    "definitions": "[a]: /a\n[b]: /b\n\n[^1]: a\nb\n",
    "table": "a | b\nc | d\n",
    "hard break": "a  \nb\nc\n",
    "backslash": "a\nb\\\nc\n",
    "attributes": "a\n{: .note}\n",
    "admonition": "!!! note\n    a\n    b\n",
    "div": ":::note\na\n:::\n",
}


@pytest.mark.parametrize("block", INTACT.values(), ids=INTACT)
def test_only_the_plain_paragraph_is_joined(block):
    assert unwrap(block).startswith(block)
    if "<details>" not in block:
        assert unwrap(f"{block}\n{WRAPPED}") == f"{block}\nOne two.\n"


def test_lines_are_stripped_and_joined_around_one_that_stands_alone():
    assert unwrap("é \n  b\n<b>c</b>\nd\ne") == "é b\n<b>c</b>\nd e"


LINES = ["word", "two words ", " a", "", "", "- item", "  under", "    code", "> q", "```", "# h", "===", "_ _", "_"]
LINES += ["a|b", "-|-", "<pre>", "</pre>", "{% raw %}", "{% endraw %}", "`a", "b`", "[a]:", "/url", "2. x", "br  "]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(LINES), max_size=12).map("\n".join))
def test_a_page_renders_as_before_and_a_second_run_changes_nothing(text):
    joined = unwrap(text)
    assert pyromark.html(joined, options=EXTENSIONS).split() == pyromark.html(text, options=EXTENSIONS).split()
    assert unwrap(joined) == joined


@given(st.lists(st.sampled_from(["a\n", "b\r\n", "c\r", "\ufeffd\n", "e"])), st.text("abc\n"))
def test_saving_keeps_the_bytes_of_unchanged_text_and_the_meaning_of_new_text(lines, edited):
    original = "".join(lines).encode()
    assert as_saved(original, decode(original, "page")) == original
    if "c\r" not in lines:
        assert decode(as_saved(original, edited), "page") == edited


def test_check_diff_and_write_keep_the_mark_and_line_endings(project):
    page = project.write("a page.md", b"\xef\xbb\xbf# T\r\n\r\nOne\r\ntwo.\r\n\nLast\nline")
    project.commit()
    project.write("new.MARKDOWN", WRAPPED)
    check = project.questwalk("unwrap", "--json")
    assert (check.returncode, json.loads(check.stdout)["files"]) == (1, ["a page.md", "new.MARKDOWN"])
    assert "+One two." in project.questwalk("unwrap", "--diff").stdout
    assert project.questwalk("unwrap", "--write").returncode == 0
    assert page.read_bytes() == b"\xef\xbb\xbf# T\r\n\r\nOne two.\r\n\nLast line"
    assert project.questwalk("unwrap").returncode == 0


def test_excluded_ignored_and_linked_files_are_left(project):
    for name in ["docs/CHANGELOG.md", "SCHEMA.md", "reports/1.md", "drafts/a.md", "build/a.md", "kept.md"]:
        project.write(name, WRAPPED)
    project.write(".prose-excludes", b"\xef\xbb\xbf# generated\r\n\r\n(^|/)reports/[[:digit:]]+ # daily\r\n")
    project.write(".gitignore", "build/\n")
    (project.root / "link.md").symlink_to("SCHEMA.md")
    project.commit()
    done = project.questwalk("unwrap", "--write", "--json", "--exclude", "^drafts/")
    assert json.loads(done.stdout)["files"] == ["kept.md"]


def test_a_bad_pattern_names_its_line_and_nothing_is_written(project):
    project.write("a.md", WRAPPED)
    project.write(".prose-excludes", "fine\n(open\n")
    done = project.questwalk("unwrap", "--write")
    assert done.returncode == 2
    assert ".prose-excludes:2: '(open' is not a regular expression" in done.stderr
    assert project.read("a.md") == WRAPPED

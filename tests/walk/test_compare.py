import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.page.steps import Promise
from pytest_questwalk.verdict import compare


def difference(promised, real, *programs, source="", **kind):
    promise = Promise(promised, 1, **kind)
    style = compare.style_for(programs, source, promise)
    found = style and compare.difference(promise, real, style)
    return found.reason if found else ""


@pytest.mark.parametrize(
    ("promised", "real"),
    [
        ("Saved on 2020-03-03 at 10:11", "Saved on 2027-01-08 at 14:00"),
        ("/Users/ada/demo", "/home/learner/demo"),
        ("<Shelf object at 0x10a2b3c4d>", "<Shelf object at 0x7f00deadbeef>"),
        ("{'b': 2, 'a': 1}", "{'a': 1, 'b': 2}"),
        ("0.30000000000000004", "0.3000000001"),
        ("1\n...\n5", "1\n2\n3\n4\n5"),
        ("[Row(id=1, ...),\n ...]", "[Row(id=1, name='a'), Row(id=2, name='b')]"),
        ("[1,\n 2,\n]", "[1, 2]"),
        ("3  # the total", "3"),
        ("a\n[more lines]", "a\nb\nc"),
        ("one", "DeprecationWarning: old\none"),
        ("1\n2", "\n".join(map(str, range(1, 100)))),
    ],
)
def test_what_differs_from_learner_to_learner_is_no_difference(promised, real):
    assert not difference(promised, real)


@pytest.mark.parametrize(
    ("promised", "real", "words"),
    [
        ("4 total", "3 total", "lacks"),
        ("2.5", "2.51", "lacks"),
        ("a\nb", "b\na", "lacks"),
        ("a", "a\nb", "more than"),
        ("a\nb", "a\na\nb", "more than"),
        ("1\n...\n6", "1\n2\n5", "lacks"),
        ("{'a': 1}", "{'a': 2}", "lacks"),
        ("'abc'", "'ABC'", "letter case"),
        ("due 2020-03-01", "due 2020-02-29", "date"),
        ("10.0.0.1", "10.0.0.2", "lacks"),
        ("/api/orders", "/api/users", "lacks"),
    ],
)
def test_plain_output_is_exact(promised, real, words):
    assert words in difference(promised, real)


def test_counts_matter_except_where_a_tool_chats():
    assert difference("3", "4", "grep")
    assert not difference("1 file changed, 3 insertions(+)", "1 file changed, 4 insertions(+)", "git")
    assert difference("On branch dev", "On branch main", "git")


def test_a_listing_is_compared_by_its_names():
    assert not difference("-rw-r--r-- 1 ada staff 12 Mar 3 a.txt", "b.txt a.txt", "ls")
    assert difference("a.py b.txt", "a.txt b.py", "ls")


def test_a_help_text_is_compared_by_its_options():
    assert not difference("Usage: shop [--all]\n  --all  Everything", "usage: shop\n--all all of it\n--new", "shop")
    assert "--all" in difference("Usage: shop [--all]", "Usage: shop [--every]", "shop")


def test_a_value_in_a_comment_may_have_other_quotes_and_a_remark():
    assert not difference('"fig", the first', "'fig'", in_comment=True)
    assert not difference("3", "Sum 3", in_comment=True)
    assert difference("2", "3", in_comment=True)
    assert difference("world", "Hello world", in_comment=True)


def test_nothing_is_promised_of_chance():
    assert not difference("4", "5", source="print(random.randint(1, 6))")
    assert difference("4", "5", source="print(to_version('random access'))")


@pytest.mark.parametrize(
    ("mode", "promised", "kept", "broken"),
    [
        ("exact", "at 10:11", "at 10:11", "at 10:12"),
        ("pattern", r"\d+ rows", "12 rows", "no rows"),
        ("unordered", "a\nb", "b\na", "a\nb\nb"),
    ],
)
def test_a_directive_says_how_to_compare(mode, promised, kept, broken):
    assert not difference(promised, kept, mode=mode)
    assert mode in difference(promised, broken, mode=mode)


def test_an_error_is_shown_only_by_its_own_words():
    assert compare.shows("Traceback:\nKeyError: 'a'", "KeyError: 'b'")
    assert not compare.shows("Starting", "NameError: name 'prnt' is not defined")


@given(st.text(), st.sampled_from([(), ("git",), ("ls",), ("sqlite3",)]))
def test_no_text_breaks_the_comparison(text, programs):
    assert isinstance(difference(text, text + "\nx", *programs), str)


@given(st.lists(st.text("abc 12", min_size=1).filter(str.strip), min_size=1, max_size=6))
def test_output_keeps_a_promise_of_itself(lines):
    assert not difference("\n".join(lines), "\n".join(lines))

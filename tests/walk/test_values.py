import json
import pprint

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.verdict.values import is_same

DATA = st.recursive(
    st.integers() | st.text("ab ,:'"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("abc", min_size=1), inner, max_size=4),
)


@pytest.mark.parametrize(
    ("shown", "real"),
    [
        ("OrderedDict([('a', 1)])", "OrderedDict({'a': 1})"),
        ("set([2, 1])", "{1, 2}"),
        ("[u'fig', 10L]", "['fig', 10]"),
        ("[3]", "[np.int64(3)]"),
        ("<_sre.SRE_Match object; span=(0, 5)>", "<re.Match object; span=(0, 5), match='Hello'>"),
        ("<Shelf instance at 0xb7c8>", "<__main__.Shelf object at 0x7f4a>"),
        ('Object {fig: "red"}', "{ fig: 'red' }"),
        ("(2) [1, 2]", "[ 1, 2 ]"),
        ("{rows: Array(2)}", "{ rows: [ 1, 2 ] }"),
        ("[1, ..., 9]", "[1, 2, 3, 9]"),
        ('"aaa..."', "'aaaaaa'"),
        ('"""a = "b"\n"""', r"""'a = "b"\n'"""),
        ("[1], [2]", "([1], [2])"),
        ("{str: ''}", "{<class 'str'>: ''}"),
    ],
)
def test_another_spelling_is_the_same_value(shown, real):
    assert is_same(shown, real, loosely=False)


@pytest.mark.parametrize(
    ("shown", "real"),
    [
        ("3.14", "3.14159"),
        ("2", "2.0"),
        ("[fig, pear]", "['fig', 'pear']"),
        ("{ name: 'Ada' }", "Person { name: 'Ada' }"),
        ("[1, 2]", "<map object at 0x7f16>"),
        ("['ab']", "[ 'ab', index: 0, input: 'abc' ]"),
        ("1.5", "Decimal(1.5)"),
    ],
)
def test_only_a_comment_may_be_loose(shown, real):
    assert is_same(shown, real, loosely=True)
    assert not is_same(shown, real, loosely=False)


@pytest.mark.parametrize(
    ("shown", "real"),
    [
        ("[[1, 2], [3]]", "[1, 2, 3]"),
        ("[1, 2]", "[2, 1]"),
        ("[1, 2]", "(1, 2)"),
        ("'fig'", "['fig']"),
        ("{'a': 1}", "{'a': 1, 'b': 2}"),
        ("3.15", "3.13159"),
        ("'1'", "1"),
        ("Shelf(1)", "Crate(1)"),
        ("[1, ..., 9]", "[1, 2, 8]"),
    ],
)
def test_other_values_differ_even_in_a_comment(shown, real):
    assert not is_same(shown, real, loosely=True)


def test_the_data_in_a_description_counts():
    assert not is_same("<Match; span=(0, 5)>", "<Match; span=(0, 4)>", loosely=False)


@given(DATA, DATA)
def test_two_spellings_are_the_same_only_for_equal_data(one, other):
    assert is_same(json.dumps(one), pprint.pformat(one, width=10_000), loosely=False)
    assert is_same(json.dumps(one), repr(other), loosely=False) == (one == other)


@given(st.text("[](){}<>,:='\" .a1-e_"), st.text("[](){}<>,:='\" .a1-e_"), st.booleans())
def test_no_text_breaks_it(shown, real, loosely):
    assert is_same(shown, real, loosely=loosely) in (True, False)

"""No text makes a language crash, or work more than in proportion to its size."""

import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Cell, Source

PIECES = [
    *"()[]{}<>'\"`\\#$=:;,.-|&!@*%/ \t\n\n\n\0\r\fé“–\u2028",
    *("...", "//", "/*", "<<EOF", "\\\n", "a", "b1", "if ", "def ", "const ", "import ", "func ", "echo ", "curl "),
    *("select ", "a: ", "- ", "RUN ", "x = ", "export ", "await ", "'''", "print(", "    ", "fn main()", "{{"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
each_language = pytest.mark.parametrize("language", languages.ALL, ids=lambda language: language.name)


def no_bash(argv, given):
    return 127, b""


def put_through(language, text, whole=False):
    (faults,) = language.read([Source(text, whole, "a" * whole)], no_bash)
    for question in ("effects", "imports", "recognises", "is_program", "is_sketch", "frames"):
        getattr(language, question)(text)
    if language.can_try(text):
        language.launch(Cell(text, 3, "/", echo=True, shown=frozenset({3})))
    return faults


@each_language
@given(text=texts, whole=st.booleans())
def test_a_fault_names_a_row_of_the_block_and_a_known_rule(language, text, whole):
    for fault in put_through(language, text, whole):
        assert 1 <= fault.row <= text.count("\n") + 1
        assert fault.rule in languages.READING_RULES


def cpu_seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


@each_language
def test_a_long_block_takes_no_quadratic_time(language):
    """The bound is many times what linear work takes, and a fraction of what quadratic work would."""
    for unit in (" ", "\n", "a", "<<a\n", "/* ", "a.", "{% ---====\n"):
        assert cpu_seconds(put_through, language, unit * (15_000 // len(unit))) < 3, unit


def test_no_sign_is_slow_on_a_long_line():
    def search_all():
        for sign in (sign for language in languages.ALL for sign in language.signs):
            for unit in ("a", " ", "'", "a.", "1:", sign.example[: len(sign.example) // 2]):
                re.search(sign.pattern, (sign.example[:12] + unit * 500)[:500])

    assert cpu_seconds(search_all) < 2

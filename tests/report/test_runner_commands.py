import re

from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.actions import inert

PIECES = ["::add-mask::", "##[warning]", ":", "#", "[", "a", " ", "\t", "\u00a0", "\r", "\n"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_line_is_a_command_to_the_runner_and_no_text_is_lost(text):
    for line in re.split(r"[\r\n]", inert(text)):
        assert not re.match("::[a-z]", line.lstrip())
        assert "##[" not in line
    assert inert(text).replace("\\", "") == text


def test_text_that_only_looks_like_one_is_left_alone():
    text = "::1 localhost\nstd::vector\n## [1.0]"
    assert inert(text) == text

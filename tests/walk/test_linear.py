"""A command's output is anyone's text, so reading it must take no longer than in step with its length."""

import time

from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.languages import shell_effects, shell_syntax
from pytest_questwalk.page.steps import Promise
from pytest_questwalk.verdict import compare, signs
from pytest_questwalk.verdict.plain_output import Style

PIECES = [*" \n'\"`:/.-_<>{}[]()$@#,\\aA1", "No such file", "error", "...", "not found", "--", "10:11", "_KEY"]
UNITS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
LENGTH = 60_000


def cpu_seconds(work):
    began = time.thread_time()
    work()
    return time.thread_time() - began


@given(UNITS)
def test_long_output_is_read_at_once(unit):
    text = unit * (LENGTH // len(unit))
    assert cpu_seconds(lambda: (signs.read(text), signs.complaint(text))) < 1


@given(UNITS, st.sampled_from([Style(), Style(chatty=True), Style(listing=True), Style(table=True)]))
def test_long_output_is_compared_at_once(unit, style):
    text = unit * (LENGTH // len(unit) // 4)
    assert cpu_seconds(lambda: compare.difference(Promise(f"x {text[:2000]}", 1), text, style)) < 1


@given(UNITS)
def test_a_long_command_is_read_at_once(unit):
    statements = shell_syntax.split("cp " + unit * (LENGTH // len(unit) // 10))[0]
    assert cpu_seconds(lambda: [shell_effects.effects(each) for each in statements]) < 1

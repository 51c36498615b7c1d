import pytest

from pytest_questwalk.page.phrases import Phrase
from pytest_questwalk.verdict import wording

EXAMPLES = {
    "HAS_A_BUG": ["Find the bug.", "Fix this program:"],
    "GOES_WRONG": ["A TypeError!", "It throws.", "oops", "That isn't allowed.", "What do you expect?"],
    "MEANS_TO_WORK": ["To avoid the error:", "If you get an error, look again."],
    "SUPPOSES": ["If I edit the file:", "Suppose that it is full.", "But on big-endian systems:"],
    "DESCRIBES_A_FILE": ["It holds three names.", "Given a.db:", "I saved it as a.py."],
    "NEVER_ENDS": ["It loops forever.", "Press Ctrl+C."],
    "SETS_TASKS": ["Practice exercises"],
    "OF_A_MAC": ["In zsh:", "/Users/ada", "❯ ls"],
    "IS_REPLACED": ["You can replace:", "Instead of this:", "Previously, one wrote:"],
    "OF_THE_PAST": ["Changelog", "Switching from another library"],
}


@pytest.mark.parametrize("name", [name for name, value in vars(wording).items() if isinstance(value, Phrase)])
def test_every_way_has_an_example_and_none_fits_a_plain_order(name):
    phrase = getattr(wording, name)
    for way, example in zip(phrase.ways, EXAMPLES[name], strict=True):
        assert Phrase(way).found_in(example), way
    assert not phrase.found_in("Now print the total:")

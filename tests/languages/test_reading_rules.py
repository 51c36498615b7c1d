import pytest

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Source

RULES = {rule.id: (language, rule) for language in reversed(languages.ALL) for rule in language.rules}


@pytest.mark.parametrize("name", sorted(RULES))
def test_every_rule_finds_the_fault_in_its_example(name, ask):
    language, rule = RULES[name]
    (faults,) = language.read([Source(rule.example, bool(rule.path), rule.path)], ask)
    assert [fault.rule for fault in faults] == [name]

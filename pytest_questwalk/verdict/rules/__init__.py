"""The rules. None calls another, and their order does not matter: the policy weighs what they say."""

from pytest_questwalk.verdict.rule import Rule
from pytest_questwalk.verdict.rules import code, doubts, earlier, expected, faults, lacks, missing, readers_part, slips

RULES: dict[str, Rule] = {
    rule.id: rule
    for module in (code, doubts, earlier, expected, faults, lacks, missing, readers_part, slips)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}

"""The rules. None calls another, and their order does not matter: the policy weighs what they say."""

from pytest_questwalk.verdict.rule import Rule
from pytest_questwalk.verdict.rules import (
    code,
    doubts_of_code,
    doubts_of_commands,
    doubts_of_output,
    doubts_of_programs,
    earlier,
    expected,
    faults,
    lacks,
    misread,
    missing,
    readers_part,
    slips,
)

DOUBTS = (doubts_of_code, doubts_of_commands, doubts_of_output, doubts_of_programs, misread)
RULES: dict[str, Rule] = {
    rule.id: rule
    for module in (code, *DOUBTS, earlier, expected, faults, lacks, missing, readers_part, slips)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}

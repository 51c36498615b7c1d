"""Asks every rule about a command, has the walk try the corrections that they offer, and lets the policy decide."""

from collections.abc import Callable

from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.policy import CLAIMS, PASSED, Ruling, decide
from pytest_questwalk.verdict.rules import RULES

type Experiment = Callable[[tuple[str, str]], bool]
"""Tries the command with one name in place of another, and leaves no trace. True if it then works."""


def judge(facts: Facts, experiment: Experiment) -> Ruling:
    hypotheses: list[Hypothesis] = []
    for rule in RULES.values():
        if rule.applies_to(facts) and (hypothesis := rule.explain(facts)):
            hypothesis.rule, hypothesis.basis = rule.id, rule.basis
            hypotheses.append(hypothesis)
    settled = any(CLAIMS.index(each.claim) < CLAIMS.index(Claim.PROVED) and not each.instead for each in hypotheses)
    for each in hypotheses:
        if each.instead and not settled and experiment(each.instead):
            each.basis, each.reason = "proved", facts.mismatch or facts.complaint
            each.claim = Claim.INVALID if each.claim is Claim.INVALID else Claim.PROVED
    went_wrong = facts.failed or bool(facts.mismatch)
    kept = [each for each in hypotheses if went_wrong or not each.instead or each.basis == "proved"]
    if not kept and not went_wrong:
        return PASSED
    ruling = decide(kept, facts.mismatch or facts.complaint)
    if ruling.rule in facts.settings.ignore_rules and ruling.status == "failed":
        return Ruling("skipped", f"the rule {ruling.rule} is turned off: {ruling.reason}", rule=ruling.rule)
    return ruling

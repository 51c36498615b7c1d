from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis
from pytest_questwalk.verdict.policy import decide

HYPOTHESES = st.lists(st.sampled_from(Claim), max_size=6).map(
    lambda claims: [Hypothesis(claim, f"reason {index}", rule=f"rule-{index}") for index, claim in enumerate(claims)]
)


def status(*claims):
    ruling = decide([Hypothesis(claim, claim.name) for claim in claims], "it broke")
    return ruling.cause or ruling.status


@given(HYPOTHESES, st.randoms())
def test_the_order_of_the_rules_does_not_matter(hypotheses, chance):
    assert decide(hypotheses, "") == decide(chance.sample(hypotheses, len(hypotheses)), "")


def test_wording_never_outweighs_a_proof_or_a_lack():
    assert status(Claim.STATED, Claim.PROVED) == "failed"
    assert status(Claim.STATED, Claim.INVALID) == "failed"
    assert status(Claim.STATED, Claim.LACK) == "blocked"
    assert status(Claim.DOUBT, Claim.PROVED) == "failed"


def test_a_fault_with_another_reading_is_a_doubt_with_both():
    ruling = decide([Hypothesis(Claim.FAULT, "it broke"), Hypothesis(Claim.DOUBT, "it is an example")], "it broke")
    assert (ruling.status, ruling.cause) == ("blocked", "unsure")
    assert ruling.readings == ["the page is wrong: it broke", "the page is right: it is an example"]


def test_what_no_rule_explains_is_a_doubt():
    assert status() == "unsure"

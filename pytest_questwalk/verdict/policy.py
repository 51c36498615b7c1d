"""The one place where hypotheses become a status."""

from collections.abc import Iterable

from msgspec import Struct, structs

from pytest_questwalk.evidence.records import Basis, Cause, Status
from pytest_questwalk.verdict.hypothesis import Claim, Hypothesis

STATUS: dict[Claim, Status] = {
    Claim.SHOWN: "passed",
    Claim.INVALID: "failed",
    Claim.LACK: "blocked",
    Claim.PROVED: "failed",
    Claim.STATED: "passed",
    Claim.UNSUPPLIED: "blocked",
    Claim.ASIDE: "skipped",
    Claim.FAULT: "failed",
}
DOUBTED_BY = {Claim.INVALID: (Claim.MISREAD,), Claim.FAULT: (Claim.MISREAD, Claim.DOUBT)}
CLAIMS = list(Claim)
BASES = ("proved", "observed", "guessed")
# Among lacks of equal weight, the one that the user can lift first.
CAUSES = ("network", "limit", "earlier", "input", "tool", "root", "service", "account", "prerequisite", None)
UNEXPLAINED = "it needs something that the page does not mention, and that we cannot name"


class Ruling(Struct):
    """The judgement of one command."""

    status: Status
    reason: str = ""
    cause: Cause | None = None
    needs: str = ""
    hint: str = ""
    remedy: str = ""
    after: int | None = None
    outage: bool = False
    instead: tuple[str, str] | None = None
    rule: str = ""
    basis: Basis | None = "observed"
    readings: list[str] = []


PASSED = Ruling("passed")


def decide(hypotheses: Iterable[Hypothesis], complaint: str) -> Ruling:
    """The weightiest claim wins. A fault that some rule can read another way is a doubt, as is the unexplained."""
    ranked = sorted(hypotheses, key=_weight)
    best = ranked[0] if ranked else Hypothesis(Claim.DOUBT, UNEXPLAINED, rule="unexplained", basis="guessed")
    casts_doubt = DOUBTED_BY.get(best.claim, ()) if best.basis != "proved" else ()
    doubt = next((each for each in ranked if each.claim in casts_doubt), best)
    if doubt.claim in STATUS:
        return ruling_of(best)
    readings = [f"the page is wrong: {best.hint or complaint}", f"the page is right: {doubt.reason}"]
    return Ruling(
        "blocked", f"unsure: {complaint}", "unsure", doubt.needs, rule=doubt.rule, basis=doubt.basis, readings=readings
    )


def ruling_of(hypothesis: Hypothesis) -> Ruling:
    fields = structs.asdict(hypothesis)
    return Ruling(STATUS[fields.pop("claim")], **fields)


def _weight(hypothesis: Hypothesis) -> tuple[int, int, int, bool, bool, str]:
    """Among equals, the one that says most."""
    claim, basis = CLAIMS.index(hypothesis.claim), BASES.index(hypothesis.basis)
    return claim, CAUSES.index(hypothesis.cause), basis, not hypothesis.hint, not hypothesis.needs, hypothesis.rule

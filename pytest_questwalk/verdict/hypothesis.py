"""What a rule says about a command that did not plainly work."""

from enum import Enum

from msgspec import Struct

from pytest_questwalk.evidence.records import Basis, Cause


class Claim(Enum):
    """In order of weight."""

    SHOWN = "it failed in the very way that the page shows"
    INVALID = "the text is wrong on any machine"
    LACK = "the sandbox lacks something, and this very error is for want of it"
    PROVED = "a correction was tried, and works"
    STATED = "the status is an answer, or a failure that the page states"
    UNSUPPLIED = "it needs something that the page leaves to its reader, or that an unplayed step may have made"
    ASIDE = "it is an illustration or a fragment, not a step"
    FAULT = "it had all that it needs"
    MISREAD = "the text may not be meant for this shell as it stands, so it need not even be valid"
    DOUBT = "there is a reading in which the page is right"


class Hypothesis(Struct):
    claim: Claim
    reason: str
    cause: Cause | None = None
    needs: str = ""
    hint: str = ""
    remedy: str = ""
    after: int | None = None
    outage: bool = False
    instead: tuple[str, str] | None = None
    """A correction for the walk to try. If it works, the claim becomes `PROVED`."""
    rule: str = ""
    basis: Basis = "observed"


def lack(cause: Cause, reason: str, needs: str = "", *, hint: str = "", remedy: str = "") -> Hypothesis:
    return Hypothesis(Claim.LACK, reason, cause, needs, hint, remedy)


def unsupplied(what: str, needs: str = "") -> Hypothesis:
    return Hypothesis(Claim.UNSUPPLIED, f"needs a prerequisite: {what}", "prerequisite", needs)

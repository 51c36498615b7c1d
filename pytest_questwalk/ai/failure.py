"""Why a model call failed, and what the operator can do about it."""

import re
from typing import Literal

from msgspec import Struct

from pytest_questwalk.ai.secrets import masked_line

Kind = Literal["rate_limit", "credential", "overloaded", "model", "refusal", "turns", "cost_cap", "timeout", "other"]

KIND_OF_STATUS: dict[int | None, Kind] = {
    401: "credential",
    402: "credential",
    403: "credential",
    404: "model",
    429: "rate_limit",
    500: "overloaded",
    502: "overloaded",
    503: "overloaded",
    504: "overloaded",
    529: "overloaded",
}
HINTS: dict[Kind, str] = {
    "rate_limit": "The quota is spent: wait for the window, or use a metered key.",
    "credential": "The credential was refused: make a new token (`claude setup-token`) or key, and update the secret.",
    "overloaded": "This is transient: the next run should recover.",
    "model": "This credential cannot use the model: check the configured model.",
}
# Wording only ever picks a hint. What the program does next depends on the kind, which comes from structured fields.
WORDING: dict[Kind, str] = {
    "rate_limit": r"usage limit|rate_limit|too many requests|\b429\b",
    "credential": r"authentication|unauthorized|invalid.api.key|expired|/login|\b40[13]\b",
    "overloaded": r"overloaded|\b(?:529|503|502)\b",
    "model": r"not_found|does not support|unknown model",
}


class Failure(Struct):
    kind: Kind
    reason: str

    def __post_init__(self) -> None:
        self.reason = masked_line(self.reason, 600)

    @property
    def hint(self) -> str:
        if self.kind != "other":
            return HINTS.get(self.kind, "")
        return next((HINTS[kind] for kind, words in WORDING.items() if re.search(words, self.reason, re.I)), "")

    def __str__(self) -> str:
        return f"{self.reason.rstrip('.')}. {self.hint}".rstrip()


class CallError(Exception):
    """Carries a failure up to `ask` or `converse`, which return it."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.failure = failure

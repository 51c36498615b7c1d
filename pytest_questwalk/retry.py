"""The one way to try a request again."""

import logging
from collections.abc import Callable

import stamina

logging.getLogger("stamina").addHandler(logging.NullHandler())  # else each retry prints a bare line to stderr


class TryAgainError(Exception):
    """A failure that may pass. `error` is raised in its place if there is to be no other attempt."""

    def __init__(self, error: Exception, seconds: float) -> None:
        self.error, self.seconds = error, seconds


def retried[T](request: Callable[[int], T], *, longest_wait: float, attempts: int = 4) -> T:
    """`request` gets the number of earlier attempts. A longer wait than `longest_wait` is not worth it."""

    def wait(raised: BaseException) -> float | bool:
        return isinstance(raised, TryAgainError) and raised.seconds <= longest_wait and float(raised.seconds)

    try:
        for attempt in stamina.retry_context(on=wait, attempts=attempts, timeout=None):
            with attempt:
                result = request(attempt.num - 1)
    except TryAgainError as last:
        raise last.error from None
    return result

"""What an answer of YouTube means. None stands for a connection that failed."""

import re
from typing import Any

import httpx2

from pytest_questwalk.errors import QuestwalkError

LONGEST_WAIT = 120
PASSING_FAULTS = frozenset({429, 500, 502, 503, 504})
TOO_FAST = frozenset({"rateLimitExceeded", "userRateLimitExceeded"})  # reasons of a 403; `quotaExceeded` lasts the day
RESUME_INCOMPLETE = 308


class YouTubeError(QuestwalkError):
    """A request that failed for good."""


def is_passing_fault(answer: httpx2.Response | None) -> bool:
    if answer is None or answer.status_code in PASSING_FAULTS:
        return True
    match answer.status_code, body(answer):
        case 403, {"error": {"errors": [{"reason": str(reason)}, *_]}}:
            return reason in TOO_FAST
    return False


def stored_bytes(answer: httpx2.Response | None) -> int | None:
    """None if the answer does not say. A 308 without a range says that nothing is stored."""
    if answer is None or answer.status_code != RESUME_INCOMPLETE:
        return None
    stored = re.fullmatch(r"(?:bytes=)?0-(\d+)", answer.headers.get("Range", ""))
    return int(stored[1]) + 1 if stored else 0


def retry_after(answer: httpx2.Response | None) -> int:
    seconds = "" if answer is None else answer.headers.get("Retry-After", "")
    return min(int(seconds), LONGEST_WAIT) if seconds.isdecimal() else 0


def checked(answer: httpx2.Response | None) -> httpx2.Response:
    if answer is None or not answer.is_success:
        raise YouTubeError(fault(answer))
    return answer


def fault(answer: httpx2.Response | None) -> str:
    if answer is None:
        return "the connection to YouTube failed"
    match body(answer):
        case {"error": {"message": message, "errors": [{"reason": reason}, *_]}}:
            words = f" {reason}: {message}"
        case {"error": "invalid_grant"}:
            words = " invalid_grant: the refresh token has expired or been revoked; make a new one"
        case {"error": {"message": message}} | {"error": str(message)}:
            words = f" {message}"
        case _:
            words = ""
    return f"YouTube answered {answer.status_code}{words[:300]}"


def video_id(answer: httpx2.Response) -> str:
    if not (video := body(answer).get("id")):
        raise YouTubeError("YouTube took the file, but named no video")
    return str(video)


def body(answer: httpx2.Response) -> dict[str, Any]:
    try:
        data = answer.json()
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}

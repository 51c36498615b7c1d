"""HTTP to GitHub's REST API: paging, rate limits, and retries that never repeat a write."""

import os
import time
from collections.abc import Iterator, Mapping
from typing import Any

import httpx2

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.retry import TryAgainError, retried

API_VERSION = "2022-11-28"
LONGEST_WAIT_SECONDS = 300
SECONDARY_LIMIT_SECONDS = 60
PASSING_FAULTS = frozenset({500, 502, 503, 504})


class GitHubError(QuestwalkError):
    """A request that failed. `status` is None if no reply came."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class RateLimitError(GitHubError):
    """Has no `status`, so that nobody takes its 403 for a missing permission."""


def api_url() -> str:
    return os.environ.get("GITHUB_API_URL") or "https://api.github.com"


class Transport:
    def __init__(self, token: str | None) -> None:
        self.token = token
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": "pytest-questwalk",
            "X-GitHub-Api-Version": API_VERSION,
        }
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self._http = httpx2.Client(base_url=api_url(), headers=headers, timeout=30, follow_redirects=True)

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **options: Any) -> httpx2.Response:
        """A read is retried after any passing fault; a write only if GitHub cannot have carried it out."""
        return retried(lambda attempt: self._attempt(attempt, method, path, options), longest_wait=LONGEST_WAIT_SECONDS)

    def _attempt(self, attempt: int, method: str, path: str, options: Mapping[str, Any]) -> httpx2.Response:
        try:
            reply = self._http.request(method, path, **options)
        except httpx2.HTTPError as fault:
            error = GitHubError(f"GitHub did not answer {method} {path}: {fault}")
            unsent = isinstance(fault, httpx2.ConnectError | httpx2.ConnectTimeout)
            wait = 2.0**attempt if unsent or method == "GET" else None
        else:
            if reply.is_success:
                return reply
            error, wait = _refusal(reply, attempt)
        raise error if wait is None else TryAgainError(error, wait)

    def pages(self, path: str, query: Mapping[str, str]) -> Iterator[bytes]:
        """The body of every page of a list."""
        reply = self.request("GET", path, params={**query, "per_page": 100})
        yield reply.content
        while following := reply.links.get("next"):
            url, home = httpx2.URL(following["url"]), self._http.base_url
            if (url.scheme, url.netloc) != (home.scheme, home.netloc):
                raise GitHubError(f"the next page of {path} is on another host, {url.host}; the token stays here")
            reply = self.request("GET", str(url))
            yield reply.content


def _refusal(reply: httpx2.Response, attempt: int) -> tuple[GitHubError, float | None]:
    """The error, and how long to wait before trying again, if that is safe."""
    method, status = reply.request.method, reply.status_code
    cause = f"GitHub answered {status} to {method} {reply.request.url.path}: {_message(reply)}"
    if status in (403, 429) and (wait := _rate_limit_wait(reply, attempt)) is not None:
        return RateLimitError(f"{cause} (the rate limit lifts in {wait:.0f} s)"), wait
    if status == 401:
        cause += " (the token is missing, expired or revoked)"
    return GitHubError(cause, status), 2.0**attempt if method == "GET" and status in PASSING_FAULTS else None


def _rate_limit_wait(reply: httpx2.Response, attempt: int) -> float | None:
    """The order is that of GitHub's "Rate limits for the REST API"."""
    if (seconds := reply.headers.get("retry-after", "")).isdigit():
        return float(seconds)
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(float(reset) - time.time(), 0) + 1
    if reply.status_code == 429 or "secondary rate limit" in _message(reply).lower():
        return SECONDARY_LIMIT_SECONDS * 2.0**attempt
    return None


def _message(reply: httpx2.Response) -> str:
    try:
        body = reply.json()
        details = [str(item.get("message") or item.get("code")) for item in body.get("errors", ())]
        return "; ".join([body["message"], *details])
    except ValueError, KeyError, AttributeError:
        return reply.reason_phrase

"""The YouTube Data API, as far as a resumable upload needs it.

The protocol: https://developers.google.com/youtube/v3/guides/using_resumable_upload_protocol
"""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2

from pytest_questwalk.browser.settings import origin
from pytest_questwalk.errors import QuestwalkError

CREDENTIALS = {name: f"YOUTUBE_{name.upper()}" for name in ("client_id", "client_secret", "refresh_token")}
CHUNK_BYTES = 8 << 20  # must be a multiple of 256 KiB
WAITS = (2, 4, 8)
LONGEST_WAIT = 120
PASSING_FAULTS = frozenset({429, 500, 502, 503, 504})
TOO_FAST = frozenset({"rateLimitExceeded", "userRateLimitExceeded"})  # reasons of a 403; `quotaExceeded` lasts the day
SCOPE = "https://www.googleapis.com/auth/youtube"
MAY_UPLOAD = frozenset(SCOPE + suffix for suffix in ("", ".force-ssl", "partner", ".upload"))
MAY_READ = frozenset(SCOPE + suffix for suffix in ("", ".force-ssl", "partner", ".readonly"))
RESUME_INCOMPLETE = 308


class YouTubeError(QuestwalkError):
    """A request that failed for good."""


class SessionExpiredError(YouTubeError):
    """The upload address is gone; the upload has to start again."""


def has_credentials() -> bool:
    return all(os.environ.get(variable, "").strip() for variable in CREDENTIALS.values())


class YouTube:
    """YOUTUBE_API_URL puts another server in the place of both of Google's."""

    def __init__(self, sleep: Callable[[float], None] = time.sleep) -> None:
        if not has_credentials():
            raise QuestwalkError(f"an upload needs {', '.join(CREDENTIALS.values())}")
        stand_in = os.environ.get("YOUTUBE_API_URL", "").rstrip("/")
        self._api = stand_in or "https://www.googleapis.com"
        self._token_url = f"{stand_in or 'https://oauth2.googleapis.com'}/token"
        self._token = ""
        self._scopes: set[str] = set()
        self._sleep = sleep

    def channel(self) -> str | None:
        """Checks that the credentials may upload. Returns their channel's id, if their scopes let them ask for it."""
        self._token = self._new_token()
        if not self._scopes & MAY_UPLOAD:
            raise YouTubeError(f"the refresh token may not upload: make one with the scope {SCOPE}.upload")
        if not self._scopes & MAY_READ:
            return None
        answer = self._call("GET", "/youtube/v3/channels?part=id&mine=true")
        if not (channels := _body(answer).get("items")):
            raise YouTubeError("the credentials work, but their account has no YouTube channel")
        return str(channels[0]["id"])

    def upload(self, file: Path, resource: dict[str, Any]) -> str:
        """Returns the video's id. `resource` holds `snippet` and `status`."""
        try:
            return self._send_file(self._open_session(file, resource), file)
        except SessionExpiredError:
            return self._send_file(self._open_session(file, resource), file)

    def add_to_playlist(self, playlist: str, video: str) -> None:
        snippet = {"playlistId": playlist, "resourceId": {"kind": "youtube#video", "videoId": video}}
        self._call("POST", "/youtube/v3/playlistItems?part=snippet", json={"snippet": snippet})

    def _open_session(self, file: Path, resource: dict[str, Any]) -> str:
        headers = {"X-Upload-Content-Length": str(file.stat().st_size), "X-Upload-Content-Type": "video/mp4"}
        path = "/upload/youtube/v3/videos?uploadType=resumable&part=snippet,status"
        session: str = self._call("POST", path, json=resource, headers=headers).headers.get("Location", "")
        if origin(session) != origin(self._api):
            raise YouTubeError(f"the upload address is not on {self._api}, so it gets no token")
        return session

    def _send_file(self, session: str, file: Path) -> str:
        """After a fault, asks how much has arrived. Only new bytes on the server reset the count of faults."""
        size = file.stat().st_size
        offset: int | None = 0
        furthest = setbacks = 0
        while True:
            answer = self._put(session, file, offset, size)
            if answer is not None and answer.status_code == 404:
                raise SessionExpiredError("the upload session expired")
            if not _is_passing_fault(answer) and answer is not None and answer.status_code != RESUME_INCOMPLETE:
                return _video_id(_checked(answer))
            sent_bytes, offset = offset is not None, _stored_bytes(answer)
            if offset is not None and offset > furthest:
                furthest, setbacks = offset, 0
            elif sent_bytes or offset is None:
                if setbacks == len(WAITS):
                    raise YouTubeError(f"the upload is stuck at byte {furthest} of {size}: {_fault(answer)}")
                self._sleep(_retry_after(answer) or WAITS[setbacks])
                setbacks += 1
                continue
            if wait := _retry_after(answer):
                self._sleep(wait)

    def _put(self, session: str, file: Path, offset: int | None, size: int) -> httpx2.Response | None:
        if offset is None or offset >= size:
            return self._send("PUT", session, headers={"Content-Range": f"bytes */{size}"})
        with file.open("rb") as video:
            video.seek(offset)
            chunk = video.read(CHUNK_BYTES)
        headers = {"Content-Range": f"bytes {offset}-{offset + len(chunk) - 1}/{size}", "Content-Type": "video/mp4"}
        return self._send("PUT", session, headers=headers, content=chunk)

    def _call(self, method: str, path: str, **options: Any) -> httpx2.Response:
        return self._patiently(lambda: self._send(method, self._api + path, **options))

    def _patiently(self, attempt: Callable[[], httpx2.Response | None]) -> httpx2.Response:
        answer = attempt()
        for wait in WAITS:
            if _is_passing_fault(answer):
                self._sleep(_retry_after(answer) or wait)
                answer = attempt()
        return _checked(answer)

    def _send(self, method: str, url: str, **options: Any) -> httpx2.Response | None:
        """One request with the token, and once more with a new token if that one has expired."""
        headers = options.pop("headers", {})
        for _ in range(2):
            self._token = self._token or self._new_token()
            answer = _request(method, url, headers={**headers, "Authorization": f"Bearer {self._token}"}, **options)
            if answer is None or answer.status_code != 401:
                break
            self._token = ""
        return answer

    def _new_token(self) -> str:
        form = {name: os.environ[variable].strip() for name, variable in CREDENTIALS.items()}
        answer = self._patiently(lambda: _request("POST", self._token_url, data=form | {"grant_type": "refresh_token"}))
        if not (token := _body(answer).get("access_token")):
            raise YouTubeError("Google's answer holds no access token")
        self._scopes = set(str(_body(answer).get("scope", "")).split())
        return str(token)


def _request(method: str, url: str, **options: Any) -> httpx2.Response | None:
    """None if the connection failed."""
    try:
        return httpx2.request(method, url, timeout=120, **options)
    except httpx2.TransportError:
        return None


def _is_passing_fault(answer: httpx2.Response | None) -> bool:
    if answer is None or answer.status_code in PASSING_FAULTS:
        return True
    match answer.status_code, _body(answer):
        case 403, {"error": {"errors": [{"reason": str(reason)}, *_]}}:
            return reason in TOO_FAST
    return False


def _stored_bytes(answer: httpx2.Response | None) -> int | None:
    """None if the answer does not say. A 308 without a range says that nothing is stored."""
    if answer is None or answer.status_code != RESUME_INCOMPLETE:
        return None
    stored = re.fullmatch(r"(?:bytes=)?0-(\d+)", answer.headers.get("Range", ""))
    return int(stored[1]) + 1 if stored else 0


def _retry_after(answer: httpx2.Response | None) -> int:
    seconds = "" if answer is None else answer.headers.get("Retry-After", "")
    return min(int(seconds), LONGEST_WAIT) if seconds.isdecimal() else 0


def _checked(answer: httpx2.Response | None) -> httpx2.Response:
    if answer is None or not answer.is_success:
        raise YouTubeError(_fault(answer))
    return answer


def _fault(answer: httpx2.Response | None) -> str:
    if answer is None:
        return "the connection to YouTube failed"
    match _body(answer):
        case {"error": {"message": message, "errors": [{"reason": reason}, *_]}}:
            words = f" {reason}: {message}"
        case {"error": "invalid_grant"}:
            words = " invalid_grant: the refresh token has expired or been revoked; make a new one"
        case {"error": {"message": message}} | {"error": str(message)}:
            words = f" {message}"
        case _:
            words = ""
    return f"YouTube answered {answer.status_code}{words[:300]}"


def _video_id(answer: httpx2.Response) -> str:
    if not (video := _body(answer).get("id")):
        raise YouTubeError("YouTube took the file, but named no video")
    return str(video)


def _body(answer: httpx2.Response) -> dict[str, Any]:
    try:
        body = answer.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}

"""The YouTube Data API, as far as a resumable upload needs it.

The protocol: https://developers.google.com/youtube/v3/guides/using_resumable_upload_protocol
"""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import httpx2

from pytest_questwalk.browser.settings import origin
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.retry import TryAgainError, retried
from pytest_questwalk.youtube.answers import (
    LONGEST_WAIT,
    YouTubeError,
    body,
    checked,
    fault,
    is_passing_fault,
    retry_after,
    stored_bytes,
    video_id,
)

CREDENTIALS = {name: f"YOUTUBE_{name.upper()}" for name in ("client_id", "client_secret", "refresh_token")}
CHUNK_BYTES = 8 << 20  # must be a multiple of 256 KiB
SCOPE = "https://www.googleapis.com/auth/youtube"
MAY_UPLOAD = frozenset(SCOPE + suffix for suffix in ("", ".force-ssl", "partner", ".upload"))
MAY_READ = frozenset(SCOPE + suffix for suffix in ("", ".force-ssl", "partner", ".readonly"))


class SessionExpiredError(YouTubeError):
    """The upload address is gone; the upload has to start again."""


def has_credentials() -> bool:
    return all(os.environ.get(variable, "").strip() for variable in CREDENTIALS.values())


class YouTube:
    """YOUTUBE_API_URL puts another server in the place of both of Google's."""

    def __init__(self) -> None:
        if not has_credentials():
            raise QuestwalkError(f"an upload needs {', '.join(CREDENTIALS.values())}")
        stand_in = os.environ.get("YOUTUBE_API_URL", "").rstrip("/")
        self._api = stand_in or "https://www.googleapis.com"
        self._token_url = f"{stand_in or 'https://oauth2.googleapis.com'}/token"
        self._token = ""
        self._scopes: set[str] = set()

    def channel(self) -> str | None:
        """Checks that the credentials may upload. Returns their channel's id, if their scopes let them ask for it."""
        self._token = self._new_token()
        if not self._scopes & MAY_UPLOAD:
            raise YouTubeError(f"the refresh token may not upload: make one with the scope {SCOPE}.upload")
        if not self._scopes & MAY_READ:
            return None
        answer = self._call("GET", "/youtube/v3/channels?part=id&mine=true")
        if not (channels := body(answer).get("items")):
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
        """Each stretch of new bytes gets its own attempts."""
        stored: int | str = 0
        while isinstance(stored, int):
            stored = retried(partial(self._advance, session, file, stored), longest_wait=LONGEST_WAIT)
        return stored

    def _advance(self, session: str, file: Path, known: int, attempt: int) -> int | str:
        """How many bytes the server now has, or at the end the video's id. After a fault it is asked first."""
        answer = self._put(session, file, None) if attempt else None
        offset = stored_bytes(answer) if attempt else known
        if offset is not None and offset <= known:
            answer = self._put(session, file, offset)
            offset = stored_bytes(answer)
        if offset is not None and offset > known:
            time.sleep(retry_after(answer))
            return offset
        if offset is None and not is_passing_fault(answer):
            return video_id(checked(answer))
        stuck = f"the upload is stuck at byte {known} of {file.stat().st_size}: {fault(answer)}"
        raise TryAgainError(YouTubeError(stuck), _wait(answer, attempt))

    def _put(self, session: str, file: Path, offset: int | None) -> httpx2.Response | None:
        """With no offset, it only asks how much has arrived."""
        size, chunk = file.stat().st_size, b""
        headers = {"Content-Range": f"bytes */{size}"}
        if offset is not None and offset < size:
            with file.open("rb") as video:
                video.seek(offset)
                chunk = video.read(CHUNK_BYTES)
            headers = {"Content-Range": f"bytes {offset}-{offset + len(chunk) - 1}/{size}", "Content-Type": "video/mp4"}
        answer = self._send("PUT", session, headers=headers, content=chunk)
        if answer is not None and answer.status_code == 404:
            raise SessionExpiredError("the upload session expired")
        return answer

    def _call(self, method: str, path: str, **options: Any) -> httpx2.Response:
        return _patiently(lambda: self._send(method, self._api + path, **options))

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
        answer = _patiently(lambda: _request("POST", self._token_url, data=form | {"grant_type": "refresh_token"}))
        if not (token := body(answer).get("access_token")):
            raise YouTubeError("Google's answer holds no access token")
        self._scopes = set(str(body(answer).get("scope", "")).split())
        return str(token)


def _request(method: str, url: str, **options: Any) -> httpx2.Response | None:
    """None if the connection failed."""
    try:
        return httpx2.request(method, url, timeout=120, **options)
    except httpx2.TransportError:
        return None


def _patiently(send: Callable[[], httpx2.Response | None]) -> httpx2.Response:
    def once(attempt: int) -> httpx2.Response:
        if is_passing_fault(answer := send()):
            raise TryAgainError(YouTubeError(fault(answer)), _wait(answer, attempt))
        return checked(answer)

    return retried(once, longest_wait=LONGEST_WAIT)


def _wait(answer: httpx2.Response | None, attempt: int) -> int:
    return retry_after(answer) or 2 << attempt

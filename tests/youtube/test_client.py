import random

import pytest

from pytest_questwalk.youtube.answers import YouTubeError
from pytest_questwalk.youtube.client import CHUNK_BYTES, YouTube
from tests.support.site import Site
from tests.support.youtube import FakeYouTube

RESOURCE = {"snippet": {"title": "Title", "description": "Words"}, "status": {"privacyStatus": "unlisted"}}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    path.write_bytes(random.Random(1).randbytes(CHUNK_BYTES + 600_000))
    return path


@pytest.fixture
def server(monkeypatch):
    with FakeYouTube() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        server.waits = []
        monkeypatch.setattr("time.sleep", lambda seconds: seconds and server.waits.append(seconds))
        server.client = YouTube()
        yield server


@pytest.mark.parametrize(
    ("faults", "waits"),
    [
        ([], []),
        (["nothing"], [2]),
        (["part"], [7]),
        (["drop", None, "drop"], [2, 2]),
        ([None, "lost"], [2]),
        ([500, 502, 504], [2, 4, 8]),
        ([503, None, None, 503], [2, 2]),
        ([429, "rateLimitExceeded"], [2, 4]),
        ([None, "token"], []),
        ([None, "session"], []),
    ],
    ids=str,
)
def test_the_whole_file_arrives_once_whatever_goes_wrong(server, film, faults, waits):
    server.faults = faults
    video = server.client.upload(film, RESOURCE)
    assert list(server.videos) == [video]
    assert server.videos[video]["data"] == film.read_bytes()
    assert server.waits == waits


def test_after_a_fault_it_asks_how_much_arrived(server, film):
    server.faults = ["drop"]
    server.client.upload(film, RESOURCE)
    size = film.stat().st_size
    ranges = [sent for method, _, sent in server.requests if method == "PUT"]
    assert ranges[1:3] == [f"bytes */{size}", f"bytes 262144-{262144 + CHUNK_BYTES - 1}/{size}"]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        (["nothing"] * 50, "stuck at byte 0"),
        ([503, None] * 50, "stuck at byte 0.*503"),
        (["token"] * 50, "401 authError"),
        (["session"] * 50, "session expired"),
        ([400] * 50, "400"),
        (["quotaExceeded"], "403 quotaExceeded"),
    ],
)
def test_retries_that_get_nowhere_end(server, film, faults, message):
    server.faults = faults
    with pytest.raises(YouTubeError, match=message):
        server.client.upload(film, RESOURCE)
    assert len(server.requests) < 12


def test_the_token_goes_to_no_other_origin(server, film):
    with Site({}) as other:
        server.session_host = other.url
        with pytest.raises(YouTubeError, match="gets no token"):
            server.client.upload(film, RESOURCE)


def test_credentials_are_checked_by_their_scopes(server):
    assert server.client.channel() is None
    server.scopes = ["youtube"]
    assert server.client.channel() == "UC-channel"
    server.scopes = ["youtube.readonly"]
    with pytest.raises(YouTubeError, match="may not upload"):
        server.client.channel()


def test_bad_credentials_are_named_and_not_shown(server, monkeypatch):
    monkeypatch.setenv("YOUTUBE_REFRESH_TOKEN", "revoked-token")
    with pytest.raises(YouTubeError, match=r"^YouTube answered 400 invalid_grant: .* make a new one$"):
        YouTube().channel()

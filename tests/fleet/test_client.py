import time

import pytest

from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import GitHubError, RateLimitError, Transport
from tests.support.github_server import ACTIONS_TOKEN
from tests.support.needs import missing


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


@pytest.fixture
def repo(server):
    return server.add_repo("owner/quests")


@pytest.fixture
def github(server, repo, waits, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", server.url)
    transport = Transport(ACTIONS_TOKEN)
    yield GitHub(transport, repo.name)
    transport.close()


def open_issue(github):
    github.send("POST", "/issues", json={"title": "Hello"})


def test_every_page_is_read_oldest_first(github, repo):
    for number in range(205):
        repo.add_issue(f"Issue {number}")
    assert [issue.number for issue in github.issues()] == list(range(1, 206))


def test_a_list_inside_an_object_is_paged_too(github, repo):
    for number in range(101):
        repo.check("abc", f"check {number}")
    assert len(github.check_runs("abc")) == 101


def test_a_list_with_a_lost_page_is_an_error(github, repo, server):
    for number in range(101):
        repo.add_issue(f"Issue {number}")
    server.on("GET .*/issues", lambda: server.fail("GET .*/issues", 502, times=4))
    with pytest.raises(GitHubError, match="502"):
        github.issues()


def test_the_token_does_not_follow_a_link_to_another_host(github, repo, server):
    for number in range(101):
        repo.add_issue(f"Issue {number}")
    server.url = server.url.replace("127.0.0.1", "localhost")
    with pytest.raises(GitHubError, match="another host"):
        github.issues()


@pytest.mark.parametrize("status", [None, 500, 503])
def test_a_read_is_retried(github, server, waits, status):
    server.fail("GET", status, times=3)
    assert github.issues() == []
    assert waits == [1, 2, 4]


@pytest.mark.parametrize("status", [None, 500, 502])
def test_a_write_is_never_repeated(github, repo, server, status):
    server.fail("POST", status, after=True)
    with pytest.raises(GitHubError):
        open_issue(github)
    assert len(repo.issues()) == len(server.writes) == 1


@pytest.mark.parametrize(
    ("status", "message", "headers", "expected"),
    [
        (403, "Slow down", {"Retry-After": "7"}, [7, 7]),
        (429, "Slow down", {}, [60, 120]),
        (403, "You have exceeded a secondary rate limit", {}, [60, 120]),
    ],
)
def test_a_write_that_a_rate_limit_refused_is_sent_again(
    github, repo, server, waits, status, message, headers, expected
):
    server.fail("POST", status, message, headers, times=2)
    open_issue(github)
    assert (waits, len(repo.issues())) == (expected, 1)


def spent_until(seconds):
    return {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + seconds}


def test_a_spent_quota_is_waited_for_if_it_lifts_soon(github, server, waits):
    server.fail("GET", 403, "API rate limit exceeded", spent_until(200))
    github.issues()
    assert 100 < waits[0] <= 201


def test_a_long_rate_limit_is_an_error_and_no_missing_permission(github, server, waits):
    server.fail("GET", 403, "API rate limit exceeded", spent_until(3000))
    with pytest.raises(RateLimitError, match="lifts in"):
        github.variables()
    assert waits == []


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_is_not_retried(github, server, waits, status):
    server.fail("GET", status, "No")
    with pytest.raises(GitHubError, match=f"{status} to GET /repos/owner/quests/issues: No"):
        github.issues()
    assert waits == []


def test_a_maintainer_is_whoever_may_write_whatever_their_comments_say(github, repo):
    issue = repo.add_issue("Hello")
    for login in ("maintainer", "reader", "visitor", "some[bot]"):
        repo.comment(issue, "/refine", login)
    assert [comment.author for comment in github.comments(1) if github.is_maintainer(comment.user)] == ["maintainer"]


def test_the_loopback_github_refuses_what_the_real_one_does_not_describe(github, server):
    if not server.checked:
        missing("the npm package @octokit/openapi")
    for fields in ({"body": "no title"}, {"title": "Hello", "lables": []}):
        with pytest.raises(GitHubError):
            github.send("POST", "/issues", json=fields)
        assert server.problems.pop()

"""The endpoints of the loopback GitHub. Paths are spelled as in GitHub's OpenAPI description."""

import re
from dataclasses import dataclass

from tests.support.github_state import PERMISSIONS, Repo, now, user

ROUTES = []
MAX_BODY = 65_536


class RefusedError(Exception):
    def __init__(self, status, message, headers=None):
        self.status, self.body, self.headers = status, {"message": message}, headers or {}


@dataclass
class Call:
    repo: Repo | None
    login: str
    query: dict
    body: dict | None

    def thread(self, number):
        if int(number) not in self.repo.threads:
            raise RefusedError(404, "Not Found")
        return self.repo.threads[int(number)]

    def pull(self, number):
        if not self.thread(number).branch:
            raise RefusedError(404, "Not Found")
        return self.thread(number)

    def text(self):
        if len(self.body.get("body") or "") > MAX_BODY:
            raise RefusedError(422, "Body is too long (maximum is 65536 characters)")
        return self.body.get("body")


@dataclass
class Listing:
    """A list to be served in pages. `key` names the field of the object that holds it."""

    items: list
    render: object = dict
    key: str | None = None


@dataclass
class Route:
    method: str
    template: str
    permission: str | None
    """What the token of Actions needs. `thread` is `issues` or `pull-requests`, whichever the number names."""
    status: int
    handler: object

    def match(self, method, path):
        pattern = re.sub(r"\{\w+\}", "([^/]+)", re.sub(r"\{(path|ref)\}$", "(.+)", self.template))
        return method == self.method and re.fullmatch(pattern, path)


def route(method, path, permission=None, status=200, prefix="/repos/{owner}/{repo}"):
    return lambda handler: ROUTES.append(Route(method, prefix + path, permission, status, handler))


def in_order(call, items):
    return items if call.query.get("direction") == "asc" else items[::-1]


@route("GET", "/user", prefix="")
def _(call):
    if call.login.endswith("[bot]"):
        raise RefusedError(403, "Resource not accessible by integration")
    return user(call.login)


@route("GET", "")
def _(call):
    return {"full_name": call.repo.name, "default_branch": "main", "clone_url": f"{call.repo.url}.git"}


@route("GET", "/contents/{path}", "contents")
def _(call, path):
    if (text := call.repo.read(path)) is None:
        raise RefusedError(404, "Not Found")
    return text.encode(errors="surrogateescape")


@route("GET", "/issues", "issues")
def _(call):
    wanted = {name.lower() for name in call.query.get("labels", "").split(",") if name}
    threads = [item for item in call.repo.threads.values() if call.query.get("state", "open") in ("all", item.state)]
    labelled = [item for item in threads if not wanted or wanted <= set(map(str.lower, item.labels))]
    return Listing(in_order(call, labelled), call.repo.issue_json)


@route("POST", "/issues", "issues", 201)
def _(call):
    issue = call.repo.add_issue(call.body["title"], call.text(), author=call.login, labels=call.body.get("labels", ()))
    return call.repo.issue_json(issue)


@route("GET", "/issues/{issue_number}", "issues")
def _(call, number):
    return call.repo.issue_json(call.thread(number))


@route("PATCH", "/issues/{issue_number}", "thread")
def _(call, number):
    call.text()
    vars(call.thread(number)).update(call.body, updated_at=now())
    return call.repo.issue_json(call.thread(number))


@route("GET", "/issues/{issue_number}/comments", "thread")
def _(call, number):
    return Listing(call.thread(number).comments, lambda comment: comment.json())


@route("POST", "/issues/{issue_number}/comments", "thread", 201)
def _(call, number):
    return call.repo.comment(call.thread(number), call.text(), call.login).json()


@route("PATCH", "/issues/comments/{comment_id}", "thread")
def _(call, comment_id):
    (comment,) = (
        item for thread in call.repo.threads.values() for item in thread.comments if item.id == int(comment_id)
    )
    comment.body, comment.updated_at = call.text(), now()
    return comment.json()


@route("GET", "/issues/{issue_number}/events", "thread")
def _(call, number):
    return Listing(call.thread(number).events)


@route("POST", "/issues/{issue_number}/labels", "thread")
def _(call, number):
    call.repo.label(call.thread(number), *call.body["labels"], by=call.login)
    return [{"name": name} for name in call.thread(number).labels]


@route("DELETE", "/issues/{issue_number}/labels/{name}", "thread")
def _(call, number, name):
    thread = call.thread(number)
    if name.lower() not in map(str.lower, thread.labels):
        raise RefusedError(404, "Label does not exist")
    thread.labels = [label for label in thread.labels if label.lower() != name.lower()]
    return [{"name": label} for label in thread.labels]


@route("GET", "/labels", "thread")
def _(call):
    return Listing([{"name": name, "color": color} for name, color in call.repo.labels.items()])


@route("POST", "/labels", "thread", 201)
def _(call):
    if call.body["name"].lower() in map(str.lower, call.repo.labels):
        raise RefusedError(422, "Validation Failed")
    call.repo.labels[call.body["name"]] = call.body["color"]
    return call.body


@route("GET", "/pulls", "pull-requests")
def _(call):
    def head(pull):
        return f"{(pull.fork or call.repo.name).partition('/')[0]}:{pull.branch}"

    pulls = call.repo.pulls(call.query.get("state", "open"))
    wanted = [pull for pull in pulls if call.query.get("head") in (None, head(pull))]
    return Listing(in_order(call, wanted), call.repo.pull_json)


@route("POST", "/pulls", "pull-requests", 201)
def _(call):
    repo, branch, base = call.repo, call.body["head"], call.body["base"]
    if call.login == "github-actions[bot]" and not repo.actions_may_open_pulls:
        raise RefusedError(403, "GitHub Actions is not permitted to create or approve pull requests.")
    if any(pull.branch == branch and not pull.fork for pull in repo.pulls()):
        raise RefusedError(422, f"A pull request already exists for {branch}.")
    if not repo.git("rev-list", f"{base}..{branch}", check=False):
        raise RefusedError(422, f"No commits between {base} and {branch}")
    return repo.pull_json(repo.add_pull(branch, call.body["title"], call.text(), author=call.login, base=base))


@route("GET", "/pulls/{pull_number}", "pull-requests")
def _(call, number):
    return call.repo.pull_json(call.pull(number)) | {"mergeable_state": call.repo.merge_state(call.pull(number))}


@route("PATCH", "/pulls/{pull_number}", "pull-requests")
def _(call, number):
    call.text()
    vars(call.pull(number)).update(call.body, updated_at=now())
    return call.repo.pull_json(call.pull(number))


@route("GET", "/pulls/{pull_number}/reviews", "pull-requests")
def _(call, number):
    return Listing(call.pull(number).reviews)


@route("PUT", "/pulls/{pull_number}/merge", "contents")
def _(call, number):
    pull = call.pull(number)
    if call.repo.merge_state(pull) != "clean" or pull.draft:
        raise RefusedError(405, "Pull Request is not mergeable")
    if call.body.get("sha", pull.head) != pull.head:
        raise RefusedError(409, "Head branch was modified. Review and try the merge again.")
    commit = call.repo.squash(pull, call.body.get("commit_title"))
    return {"sha": commit, "merged": True, "message": "Pull Request successfully merged"}


@route("PUT", "/pulls/{pull_number}/update-branch", "pull-requests", 202)
def _(call, number):
    pull = call.pull(number)
    tree = call.repo.merged_tree(pull)
    if not tree or call.body.get("expected_head_sha", pull.head) != pull.head:
        raise RefusedError(422, "merge conflict between base and head, or the head has moved")
    call.repo.commit_to(pull.branch, tree, f"Merge branch '{pull.base}'", pull.head, pull.base)
    return {"message": "Updating pull request branch."}


@route("DELETE", "/git/refs/{ref}", "contents", 204)
def _(call, ref):
    if not call.repo.tip(f"refs/{ref}"):
        raise RefusedError(422, "Reference does not exist")
    call.repo.git("update-ref", "-d", f"refs/{ref}")


@route("GET", "/commits/{ref}/check-runs", "checks")
def _(call, commit):
    return Listing(call.repo.checks.get(commit, [])[::-1], key="check_runs")


@route("GET", "/commits/{ref}/statuses", "statuses")
def _(call, commit):
    return Listing(call.repo.statuses.get(commit, [])[::-1])


@route("POST", "/statuses/{sha}", "statuses", 201)
def _(call, commit):
    assert len(call.body["description"]) <= 140
    return call.repo.status(commit, call.body["context"], call.body["state"], by=call.login)


@route("GET", "/collaborators/{username}/permission")
def _(call, login):
    if login.endswith("[bot]"):
        raise RefusedError(404, f"{login} is not a user")
    return {"permission": PERMISSIONS.get(login, "read"), "user": user(login)}


@route("POST", "/actions/workflows/{workflow_id}/dispatches", "actions", 204)
def _(call, workflow):
    if call.repo.read(f".github/workflows/{workflow}") is None:
        raise RefusedError(404, "Not Found")
    if workflow in call.repo.disabled_workflows:
        raise RefusedError(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow")
    call.repo.dispatches.append((workflow.removesuffix(".yml"), call.body.get("inputs", {})))


@route("GET", "/actions/runs/{run_id}/approvals", "actions")
def _(call, run_id):
    return call.repo.approvals.get(int(run_id), [])


@route("GET", "/actions/variables", "variables")
def _(call):
    return Listing([{"name": name, "value": value} for name, value in call.repo.variables.items()], key="variables")

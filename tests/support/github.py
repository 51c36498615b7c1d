"""A project, its repository on the loopback GitHub, and lanes run there as their workflows would run them."""

import json
from functools import cache

import yaml

from pytest_questwalk.fleet.lane import find_lane
from pytest_questwalk.fleet.workflows import workflow_path, workflows
from tests.support.github_server import ACTIONS_TOKEN, LANE_TOKEN
from tests.support.in_process import InProcess

REPOSITORY = "owner/quests"
SOURCE = "git+https://example.com/owner/pytest-questwalk@main"


@cache
def permissions(name, phase=None):
    """What the generated workflow grants to the job that runs this phase, else to the job that may write most."""
    lane = find_lane(name)
    jobs = yaml.safe_load(workflows([lane], SOURCE)[workflow_path(lane)])["jobs"].values()
    own = [job for job in jobs if phase and any(phase in step.get("run", "") for step in job["steps"])]
    return max((job["permissions"] for job in own or jobs), key=lambda granted: [*granted.values()].count("write"))


class Hub:
    """`project` is a person's checkout, `repo` the state on GitHub, and `server` the wire."""

    def __init__(self, server, project):
        self.server, self.project = server, project
        self.repo = server.add_repo(REPOSITORY)
        self.runner = InProcess(project.root.parent / "runner")
        """The empty folder in which lanes run; what they keep is in its `reports`."""

    def push(self, files=None, *, branch="main", message="Change"):
        """Commit the project's files, and these (None deletes one), on top of GitHub's branch. Returns the commit."""
        project = self.project
        if tip := self.repo.tip(branch) or self.repo.tip():
            project.git("fetch", "-q", self.repo.folder, tip)
            project.git("checkout", "-q", "--detach", tip)
        for name, content in (files or {}).items():
            (project.root / name).unlink() if content is None else project.write(name, content)
        commit = project.commit(message)
        project.git("push", "-q", self.repo.folder, f"{commit}:refs/heads/{branch}")
        self.repo.follow_branches()
        return commit

    def open_pull(self, branch, files, **fields):
        self.push(files, branch=branch)
        return self.repo.add_pull(branch, **fields)

    def freeze(self):
        self.push({"TASKS.yaml": "version: 1\nfreeze: true\n"})

    def event(self, name, action="", *, issue=None, pull=None, comment=None, label=None, sender="maintainer", **more):
        """The variables of an event, for `lane(env=…)`. Its payload is a copy of the state as it is now."""
        payload = {"action": action, "sender": {"login": sender, "type": "User"}, **more}
        payload |= {"issue": self.repo.issue_json(issue)} if issue else {}
        payload |= {"pull_request": self.repo.pull_json(pull)} if pull else {}
        payload |= {"comment": comment.json()} if comment else {}
        payload |= {"label": {"name": label}} if label else {}
        path = self.runner.write(
            f"../event-{len(list(self.runner.root.parent.glob('event-*')))}.json", json.dumps(payload)
        )
        return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)}

    def relayed(self, pull):
        """The event by which a workflow of the default branch hears of a pull request."""
        return self.event("workflow_run", "completed", workflow_run={"head_sha": pull.head, "head_branch": pull.branch})

    def lane(self, name, *argv, on=True, env=None):
        """Run a lane with its switch on (or `on=False`), and with only the permissions of its workflow."""
        lane = find_lane(name)
        self.server.permissions = permissions(name, *(word for word in argv if word.startswith("phase=")))
        variables = {
            "GITHUB_API_URL": self.server.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_TOKEN": ACTIONS_TOKEN,
            "AI_USAGE_DIR": str(self.runner.root.parent / "usage"),
        }
        variables |= {"AUTO_PR_GITHUB_TOKEN": LANE_TOKEN} if self.server.permissions["contents"] == "write" else {}
        variables |= {lane.switch: "true"} if lane.switch and on else {}
        done = self.runner.questwalk("lane", name, *argv, env=variables | (env or {}))
        done.output = done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.output
        return done

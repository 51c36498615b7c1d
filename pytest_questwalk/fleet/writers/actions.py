"""Starting another lane's workflow, and putting a check's result on a commit."""

from dataclasses import dataclass
from typing import Literal

from pytest_questwalk.actions import run_url
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import GitHubError
from pytest_questwalk.fleet.writers.write_gate import WriteGate
from pytest_questwalk.markup import one_line

MAX_STATUS_LENGTH = 140


@dataclass(frozen=True)
class ActionsWriter:
    lane: str
    github: GitHub
    gate: WriteGate

    def dispatch(self, lane: str, **inputs: str) -> None:
        """Only if the repository has that workflow, and has not disabled it."""
        action = " ".join(["start", lane, *(f"{key}={value}" for key, value in inputs.items())])
        if self.gate.opens(self.github, action):
            fields = {"ref": self.github.repository.default_branch, "inputs": inputs}
            try:
                self.github.send("POST", f"/actions/workflows/{lane}.yml/dispatches", json=fields)
            except GitHubError as error:
                if error.status not in (404, 422):
                    raise
                self.gate.say(f"the workflow {lane}.yml is missing or disabled: {error}")

    def set_status(self, commit: str, state: Literal["success", "failure", "error"], description: str) -> None:
        """Checks run in a freeze too, so this write alone passes no gate."""
        fields = {"state": state, "context": self.lane, "description": one_line(description, MAX_STATUS_LENGTH)}
        if not self.gate.dry_run:
            self.github.send("POST", f"/statuses/{commit}", json=fields | {"target_url": run_url()})

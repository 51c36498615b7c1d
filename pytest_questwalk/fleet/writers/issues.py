"""Comments, labels and issues. Bodies are Markdown: pass other people's text through `markup` first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.fleet.errors import HeldError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN, Issue
from pytest_questwalk.fleet.github.reader import GitHub, decode
from pytest_questwalk.fleet.text import fitted, marker
from pytest_questwalk.fleet.writers.write_gate import WriteGate
from pytest_questwalk.markup import one_line


def marked_body(key: str, text: str) -> str:
    return fitted(f"{marker(key)}\n{mask(text)}").strip()


@dataclass(frozen=True)
class IssueWriter:
    github: GitHub
    gate: WriteGate

    def comment(self, number: int, key: str, text: str) -> None:
        """Keep one comment per key on an issue or pull request."""
        body = marked_body(key, text)
        old = next(iter(self.github.marked(self.github.comments(number), key)), None)
        if old and old.text.strip() == body:
            return
        if self.gate.opens(
            self.github, f"{'edit the comment' if old else 'comment'} on #{number}", number, preview=text
        ):
            method, path = ("PATCH", f"/issues/comments/{old.id}") if old else ("POST", f"/issues/{number}/comments")
            self.github.send(method, path, json={"body": body})

    def label(self, number: int, *, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        """Only a person removes `needs-human`: with that label on it, nothing is written."""
        present = self.github.issue(number).label_names
        for name in (name for name in remove if name.lower() in present):
            if self.gate.opens(self.github, f"remove the label {name} from #{number}", number):
                self.github.send("DELETE", f"/issues/{number}/labels/{quote(name, safe='')}")
        missing = [name for name in add if name.lower() not in present]
        if missing and self.gate.opens(self.github, f"label #{number} {', '.join(missing)}", number):
            self.github.send("POST", f"/issues/{number}/labels", json={"labels": missing})

    def create_labels(self, colors: dict[str, str]) -> None:
        """Make the labels that the repository lacks. A colour is six hex digits."""
        present = {label.name.lower() for label in self.github.labels()}
        for name, color in colors.items():
            if name.lower() not in present and self.gate.opens(self.github, f"create the label {name}"):
                self.github.send("POST", "/labels", json={"name": name, "color": color})

    def hand_over(self, number: int, key: str, why: str) -> None:
        """The label comes last, since it stops every later write."""
        self.comment(number, key, why)
        self.label(number, add=[NEEDS_HUMAN])

    def find(self, key: str, label: str | None = None) -> list[Issue]:
        """Our open issues under a key."""
        return self.github.marked(self.github.issues(label=label), key)

    def open(self, key: str, title: str, text: str, labels: Sequence[str] = ()) -> None:
        """Keep one open issue per key."""
        fields = {"title": one_line(mask(title)), "body": marked_body(key, text)}
        old = next(iter(self.find(key)), None)
        if not old:
            if self.gate.opens(self.github, f"open an issue in {self.github.name}: {fields['title']}", preview=text):
                made = decode(self.github.send("POST", "/issues", json={**fields, "labels": list(labels)}), Issue)
                self.gate.say(made.html_url)
        elif (old.title, old.text.strip()) != tuple(fields.values()) and self.gate.opens(
            self.github, f"update issue #{old.number}", old.number, preview=text
        ):
            self.github.send("PATCH", f"/issues/{old.number}", json=fields)

    def close(
        self,
        number: int,
        reason: Literal["completed", "not_planned"],
        *,
        key: str | None = None,
        still: Callable[[Issue], bool] = lambda _: True,
    ) -> None:
        """Close a bot's issue, or ours under `key`, if `still` holds for it as it is now. Never a person's."""
        issue = self.github.issue(number)
        ours = key is not None and bool(self.github.marked([issue], key))
        if issue.pull_request is not None or not (ours or issue.by_bot):
            raise HeldError(f"#{number} is not a bot's issue, so it stays open")
        if issue.state == "open" and still(issue) and self.gate.opens(self.github, f"close issue #{number}", number):
            self.github.send("PATCH", f"/issues/{number}", json={"state": "closed", "state_reason": reason})

"""What the model calls cost: in the step summary, and in one comment on the pull request that they were for."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pytest_questwalk import actions
from pytest_questwalk.ai.usage import PrSource, Record
from pytest_questwalk.ai.usage_comment import MARKER, comment_body
from pytest_questwalk.ai.usage_report import summary, take_report, total
from pytest_questwalk.control.tasks import TASKS_FILE
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import Transport
from pytest_questwalk.fleet.writers.issues import IssueWriter
from pytest_questwalk.fleet.writers.write_gate import WriteGate

KEY = MARKER.removeprefix("<!--").removesuffix("-->").strip()


def report_usage(root: Path, issues: IssueWriter, number: int | None, source: PrSource) -> None:
    """Account for a lane's calls since its last report."""
    if report := take_report(root, number, source):
        actions.add_summary(summary(report.records))
        issues.gate.say(f"model calls: {total(report.records)}, API-equivalent")
        if number:
            _comment(issues, number, report.records)


def comment_outside_lane(root: Path, number: int, records: Sequence[Record]) -> None:
    """For `questwalk usage`. With no repository or no token there is no comment."""
    name, token = environment.repository_name(root), environment.default_token()
    if name and token:
        with closing(Transport(token)) as transport:
            github = GitHub(transport, name)
            _comment(IssueWriter(github, WriteGate(lambda: github.file(TASKS_FILE), False, print)), number, records)


def _comment(issues: IssueWriter, number: int, records: Sequence[Record]) -> None:
    """A cost that cannot be shown never fails the work that it paid for."""
    try:
        earlier = issues.github.marked(issues.github.comments(number), KEY)
        body = comment_body(list(records), earlier[0].text if earlier else "")
        issues.comment(number, KEY, body.removeprefix(MARKER).lstrip())
    except (IdleError, QuestwalkError) as reason:
        issues.gate.say(f"no usage comment: {reason}")

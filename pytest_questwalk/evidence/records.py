"""The records of a walk. Users store them, so a field is only ever added, with a default."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

FORMAT = 2

Action = Literal["run", "save", "check", "none"]
Status = Literal["passed", "failed", "blocked", "skipped"]
Verdict = Literal["pass", "fail", "incomplete", "empty", "error"]
Cause = Literal["network", "tool", "service", "account", "input", "root", "prerequisite", "limit", "earlier", "unsure"]
Basis = Literal["observed", "proved", "guessed"]


class Command(Struct, kw_only=True, omit_defaults=True):
    """One thing typed at the terminal. `exit_code` is None if it was left out or did not end by itself."""

    text: str
    line: int
    status: Status
    exit_code: int | None = None
    output: str = ""
    """As the terminal received it, colours included; the middle of a long output is cut."""
    started: float = 0.0
    """Seconds since the quest began."""
    seconds: float = 0.0
    reason: str = ""
    by: Literal["page", "agent", "harness"] = "page"
    """The harness does what a learner would do unasked, and tries corrections; `reason` says which."""


class StaleOutput(Struct):
    """Promised output that was not met: its lines on the page, and what was printed instead."""

    lines: tuple[int, int]
    real: str


class Step(Struct, kw_only=True, omit_defaults=True):
    """One fenced block, or one command given in a sentence."""

    lines: tuple[int, int]
    action: Action
    status: Status
    reason: str
    rule: str = ""
    """The planning rule that chose the action."""
    language: str = ""
    heading: str = ""
    fingerprint: str = ""
    """A hash of the block's text: it names the step across line shifts."""
    path: str | None = None
    """The file that a `save` step wrote."""
    commands: list[Command] = []
    line: int | None = None
    """The line at fault, in a failed or blocked step."""
    cause: Cause | None = None
    """Why a step is blocked."""
    needs: str = ""
    """What would unblock it: a host, a tool's name, a file."""
    after: int | None = None
    """For the cause `earlier`: the first line of the step that it follows from."""
    hint: str = ""
    instead: tuple[str, str] | None = None
    """A name on the failing line that does not exist, and the one near miss that does."""
    diff: str = ""
    """Promised output against real output."""
    known: bool = False
    """A failure that the baseline lists."""
    decided_by: str = ""
    """The id of the rule that set the status; `questwalk explain` describes it."""
    basis: Basis | None = None
    readings: list[str] = []
    """For a doubt (the cause `unsure`): the ways in which it can be read."""
    remedy: str = ""
    """The option that would unblock it, as typed: `--walk-install apt:gawk`."""
    outage: bool = False
    """Blocked because a registry or an allowed host did not answer this time."""
    file: str | None = None
    """The included file that holds the fault, named as a page is, if the page itself does not."""
    file_line: int | None = None
    stale: StaleOutput | None = None

    @property
    def is_meant(self) -> bool:
        """A learner on Linux would run it."""
        return self.action == "run" and self.status != "skipped"

    @property
    def is_judged(self) -> bool:
        return self.action == "run" and self.status in ("passed", "failed")


class SandboxInfo(Struct, kw_only=True):
    name: str
    version: str
    tools: dict[str, str] = {}
    environment: str = ""
    """The cache key of what was installed on the machine."""


class Recommendation(Struct, kw_only=True):
    priority: Literal["high", "medium", "low"]
    area: str
    suggestion: str
    line: int | None = None


class AgentReport(Struct, kw_only=True):
    """A model's part in a walk. Its commands stand in the steps, marked as its own; this is only its opinion."""

    mode: Literal["stuck", "all"]
    model: str
    turns: int
    budget: int
    ended: Literal["finished", "budget_exhausted", "rate_limited", "cost_cap", "error"]
    character: str | None = None
    summary: str = ""
    dimensions: dict[str, int] = {}
    score: float | None = None
    """0 to 100, worked out by code, and only from all six dimensions."""
    recommendations: list[Recommendation] = []
    usage: list[dict[str, Any]] = []
    """The usage records of its calls."""


class FileEdit(Struct, omit_defaults=True):
    path: str
    content: str
    replacing: str = ""


class Help(Struct, kw_only=True, omit_defaults=True):
    """What an agent did to get past one place. It is replayed, with no model, for as long as the block is the same."""

    fingerprint: str
    place: tuple[int, int]
    """How many blocks of that text come before it, and the command's row in the block."""
    edits: list[FileEdit] = []
    values: dict[str, str] = {}
    answers: list[str] = []


class Artifact(Struct, kw_only=True):
    """A web page that the quest built or served, with the local files that it loads."""

    line: int
    address: str
    files: dict[str, bytes]


class Listing(Struct):
    """A block's text with its includes filled in."""

    text: str
    file: str
    """Empty if the text comes from several files; `lines` are then the page's."""
    lines: tuple[int, ...]


class Quest(Struct, kw_only=True, omit_defaults=True):
    """The walk of one page. The verdict `error` means that it could not be walked, and `error` says why."""

    page: str
    verdict: Verdict
    steps: list[Step]
    title: str = ""
    permalink: str | None = None
    level: str | None = None
    sha256: str = ""
    """`files.text_hash` of `source`."""
    source: str = ""
    sandbox: SandboxInfo | None = None
    """None if the page had nothing to run."""
    started: datetime | None = None
    seconds: float = 0.0
    error: str = ""
    agent: AgentReport | None = None
    helps: list[Help] = []
    artifacts: list[Artifact] = []
    includes: dict[str, str] = {}
    """The hash of each other file of the site that the walk read, named as a page is."""
    listings: dict[int, Listing] = {}
    """By a step's index: its text, if `source` does not hold it."""
    drafts: dict[str, str] = {}
    """The texts that were walked in place of included files, by name."""
    online: bool = False
    """It reached a host outside the sandbox."""
    inputs: str = ""
    """A hash of all that the result depends on."""
    reused: bool = False
    """Kept from an earlier run with the same inputs; `started` is that run's."""

    def steps_that(self, status: Status) -> list[Step]:
        return [step for step in self.steps if step.status == status]


class SlicePlan(Struct, kw_only=True):
    """The part of a curriculum that a run was asked to walk."""

    id: str
    """`character/level`."""
    quests: list[str]
    """The pages asked for, in order: the whole slice or its window."""
    total_quests: int
    theme: str = ""
    tier: str = ""


class Run(Struct, kw_only=True):
    """One call of pytest, or one walk by a lane."""

    format: int
    id: str
    started: datetime
    finished: datetime | None = None
    planned: list[str] = []
    """Every page that was to be walked. One without a record was not reached."""
    slices: list[SlicePlan] = []
    allowed_hosts: list[str] = []
    settings_hash: str = ""
    """Changes with any setting that could unblock a step."""
    url: str | None = None


def verdict_of(steps: Iterable[Step]) -> Verdict:
    done = {(step.status, step.action == "run") for step in steps}
    statuses = {status for status, _ in done}
    if "failed" in statuses:
        return "fail"
    if "blocked" in statuses:
        return "incomplete"
    return "pass" if ("passed", True) in done else "empty"

""".quests/ledger.json. IT-Journey's fields keep their names and order; ours are only ever added, with a default.

`Ledger.pages` holds the facts. A slice's verdict, coverage and flags are worked out from them on every read.
"""

import json
from datetime import UTC, date, datetime
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field

from pytest_questwalk.evidence.records import Help, Verdict

SCHEMA_VERSION = "1.0.0"
NEVER = datetime.min.replace(tzinfo=UTC)
# Left out while empty, so that a slice that we have not walked stays as IT-Journey wrote it.
OUR_SLICE_FIELDS = frozenset({"judged", "meant", "by_waiver", "blocked", "needs", "fixes", "cleared"})

Time = Annotated[datetime, Meta(tz=True)]
Grade = Literal["fail", "warn", "blocked", "untested", "pass"]
WORST_FIRST: tuple[Grade | None, ...] = (None, "fail", "warn", "blocked", "untested", "pass")
AgentMode = Literal["off", "stuck", "all"]
AGENT_MODES: tuple[AgentMode, ...] = ("off", "stuck", "all")
Outcome = Literal["proposed", "pending", "progress", "round"]


class Record(Struct, kw_only=True, forbid_unknown_fields=True):
    """A field that we do not know is refused, since the next write would lose it."""


class Block(Record, omit_defaults=True):
    """A blocked step. One that follows from another blocked step has that step's `cause` and `needs`."""

    fingerprint: str
    line: int
    cause: str = ""
    needs: str = ""


class Walk(Record, omit_defaults=True):
    """What one run observed of one version of a page."""

    at: Time
    run: str
    sha256: str
    verdict: Verdict
    passed: int = 0
    judged: int = 0
    meant: int | None = None
    """None in a record from before steps were counted."""
    failed_lines: list[int] = []
    failed_reasons: list[str] = []
    blocks: list[Block] = []
    score: float | None = None
    """A model's. With the next two fields it is a review, which later walks of this version keep."""
    recommendations: int = 0
    high: int = 0
    reviewed: Time | None = None
    """When, if the review is older than this walk."""
    agent: AgentMode = "off"
    """The most that an agent has done on this version."""
    helps: list[Help] = []
    budget_exhausted: bool = False
    error: str = ""
    settings: list[str] = []
    """Hashes of the settings under which another walk would be blocked in the same way."""
    url: str | None = None

    @property
    def failed(self) -> int:
        return len(self.failed_lines)

    @property
    def is_tested(self) -> bool:
        return self.verdict != "empty" and bool(self.passed or self.failed)

    def failures(self) -> list[tuple[int, str]]:
        return list(zip(self.failed_lines, self.failed_reasons or ["it failed"] * self.failed, strict=False))


class Coverage(Record):
    """A page's last result, as its slice shows it. An entry with no `sha256` certifies nothing."""

    verdict: Grade | None = None
    average: float | None = None
    open_issues: int = 0
    high: int = 0
    mode: str | None = "execute"
    executed: bool | None = True
    date: str | None = None
    sha256: str | UnsetType = UNSET
    waived: str | UnsetType = UNSET


class Event(Record):
    """One line of a slice's history. A `walk` describes that run alone."""

    event: str
    at: Time
    date: str
    mode: str | UnsetType | None = UNSET
    verdict: Grade | UnsetType | None = UNSET
    average: float | UnsetType | None = UNSET
    open_issues: int | UnsetType = UNSET
    perfect: bool | UnsetType = UNSET
    run_url: str | UnsetType | None = UNSET
    fix_rounds: int | UnsetType = UNSET
    merged_pr: int | str | UnsetType | None = UNSET
    stuck: bool | UnsetType = UNSET
    id: str | UnsetType = UNSET
    """The run's or the fix's."""

    def key(self) -> tuple[datetime, str, str]:
        return self.at, self.id or "", self.event


class Fix(Record):
    """An attempt to repair a slice. A merged one is `pending` until its pages have been walked again."""

    id: str
    at: Time
    pages: list[str]
    open_issues: int
    """On those pages, before the attempt."""
    outcome: Outcome = "pending"
    asked: dict[str, str] = {}
    """The pages that a model tried to repair, each with its hash."""


class SliceEntry(Record, kw_only=True):
    slug: str = ""
    character: str | None = None
    level: str | None = None
    theme: str | None = None
    tier: str | None = None
    mode: str | None = None
    verdict: Grade | None = None
    average: float | None = None
    total: int = 0
    scored: int = 0
    requested: int = 0
    total_quests: int | UnsetType = UNSET
    covered: int | UnsetType = UNSET
    errored: int = 0
    truncated: bool = False
    counts: dict[Grade, int] = {}
    open_issues: int = 0
    high_priority_issues: int = 0
    executed: bool = False
    judged: int = 0
    meant: int = 0
    perfect: bool = False
    by_waiver: bool = False
    """It is perfect only on a person's word."""
    perfect_since: date | None = None
    blocked: bool = False
    needs: list[str] = []
    """What would unblock its pages."""
    reason: str = ""
    coverage: dict[str, Coverage] | UnsetType = UNSET
    fix_rounds: int = 0
    fixes: list[Fix] = []
    cleared: Time | None = None
    """When the breaker was last cleared; nothing earlier counts against it."""
    stuck: bool = False
    stuck_reason: str | None = None
    needs_human: bool = False
    last_fixed: date | None = None
    last_run: Time | None = None
    last_run_date: date | None = None
    runs: int = 0
    run_url: str | None = None
    history: list[Event] = []

    def note(self, event: Event, cap: int) -> bool:
        """Add to the history, and say whether the event is new. One older than a full history may have been in it."""
        keys = [known.key() for known in self.history]
        if event.key() in keys or (0 < cap <= len(keys) and event.key() < min(keys)):
            return False
        self.history = sorted([*self.history, event], key=Event.key)[-cap:]
        return True


class Totals(Record):
    slices: int = 0
    perfect: int = 0
    stuck: int = 0
    open_issues: int = 0


class Ledger(Record, kw_only=True, omit_defaults=True):
    schema_version: str
    generated: Time | None = None
    totals: Totals = field(default_factory=Totals)
    slices: dict[str, SliceEntry]
    pages: dict[str, list[Walk]] = {}
    """Newest first. Stored by page, so that characters who share a level share its results."""

    def entry(self, slice_id: str) -> SliceEntry:
        character, _, level = slice_id.partition("/")
        return self.slices.setdefault(slice_id, SliceEntry(slug=slice_id, character=character, level=level))


def level_of(slice_id: str) -> str:
    return slice_id.partition("/")[2]


def to_the_second(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(microsecond=0)


def encode(ledger: Ledger) -> str:
    data = msgspec.to_builtins(ledger, builtin_types=(datetime,))
    data["slices"] = {
        slice_id: {name: value for name, value in entry.items() if value or name not in OUR_SLICE_FIELDS}
        for slice_id, entry in data["slices"].items()
    }
    if "pages" in data:
        data["pages"] = dict(sorted(data["pages"].items()))
    return json.dumps(data, indent=2, ensure_ascii=False, default=datetime.isoformat) + "\n"

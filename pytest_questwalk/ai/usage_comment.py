"""The body of a pull request's one usage comment. Its last line carries the state from job to job."""

import base64
import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from pytest_questwalk.ai.prices import Amount
from pytest_questwalk.ai.usage import Record
from pytest_questwalk.ai.usage_report import FOOTNOTE, count, dollars
from pytest_questwalk.markup import code, table

MARKER = "<!-- lh-ai-usage -->"
DATA = re.compile(r"^<!-- lh-ai-usage-data:(\S*) -->\s*\Z", re.MULTILINE)
SHOWN, KEPT = 30, 150
MAX_BYTES = 60_000  # GitHub refuses a body past 65,536 characters
LONGEST_NAME = 100

Count = Annotated[int, Meta(ge=0)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class Entry(Struct):
    id: Name = field(name="i")
    time: Name = field(name="t", default="")
    workflow: Name = field(name="w", default="")
    job: Name = field(name="j", default="")
    run: Name = field(name="r", default="")
    role: Name = field(name="a", default="")
    model: Name = field(name="m", default="")
    input: Count = field(name="ti", default=0)
    output: Count = field(name="to", default=0)
    cache_read: Count = field(name="tr", default=0)
    cache_creation: Count = field(name="tc", default=0)
    cost: Amount = field(name="c", default=0.0)
    cost_source: Name = field(name="s", default="")
    auth: Name = field(name="au", default="")
    status: Name = field(name="st", default="")
    pr_source: Name | None = field(name="ps", default=None)


class Folded(Struct):
    """The sums over calls that are too old to keep one by one."""

    calls: Count = field(name="n", default=0)
    cost: Amount = field(name="c", default=0.0)
    input: Count = field(name="ti", default=0)
    output: Count = field(name="to", default=0)
    creation_cost: Amount = field(name="cc", default=0.0)
    metered: bool = field(name="k", default=False)

    def add(self, entry: Entry) -> None:
        self.calls += 1
        self.cost += entry.cost
        self.input += entry.input
        self.output += entry.output
        self.creation_cost += entry.cost * (entry.pr_source == "created")
        self.metered |= entry.auth == "api_key"


class State(Struct):
    records: list[Entry] = []
    folded: Folded | None = None


def comment_body(records: list[Record], previous: str = "") -> str:
    """`previous` is the body of our own earlier comment, if any. Data in it that is not valid is dropped."""
    state = _state_of(previous)
    merged = {entry.id: entry for entry in (*state.records, *map(_entry, records))}
    entries, folded = sorted(merged.values(), key=lambda entry: entry.time), state.folded or Folded()
    while len(entries) > KEPT or len(_render(entries, folded).encode()) > MAX_BYTES:
        folded.add(entries.pop(0))
    return _render(entries, folded)


def _state_of(body: str) -> State:
    data = DATA.search(body)
    try:
        return msgspec.json.decode(base64.b64decode(data[1], validate=True), type=State) if data else State()
    except ValueError, msgspec.DecodeError:
        return State()


def _entry(record: Record) -> Entry:
    names = {"i": record.id, "t": record.ts, "w": record.workflow, "j": record.job, "r": record.run_id}
    names |= {"a": record.agent, "m": record.model, "s": record.cost_source, "au": record.auth, "st": record.status}
    counts = dict(zip(("ti", "to", "tr", "tc"), msgspec.structs.astuple(record.tokens), strict=True))
    shortened = {key: name[:LONGEST_NAME] for key, name in names.items()}
    return msgspec.convert({**shortened, **counts, "c": record.cost_usd, "ps": record.pr_source}, Entry)


def _render(entries: list[Entry], folded: Folded) -> str:
    whole = msgspec.structs.replace(folded)
    for entry in entries:
        whole.add(entry)
    rows = (
        (
            *map(code, (entry.time[:16].replace("T", " "), entry.workflow, entry.role, entry.model, entry.status)),
            *(count(entry.input), count(entry.output), dollars(entry.cost, entry.cost_source == "estimated")),
        )
        for entry in entries[-SHOWN:]
    )
    data = base64.b64encode(msgspec.json.encode(State(entries, folded))).decode()
    return "\n\n".join(
        (
            f"{MARKER}\n### AI usage: {dollars(whole.cost)} for {whole.calls} call{'s' * (whole.calls != 1)}",
            f"Creating this pull request: {dollars(whole.creation_cost)}. "
            f"Later work: {dollars(max(0, whole.cost - whole.creation_cost))}. "
            + ("**The metered key was used.**" if whole.metered else "The metered key was not used."),
            table(("Time (UTC)", "Workflow", "Role", "Model", "Status", "Input", "Output", "Cost"), rows),
            FOOTNOTE + (f" The last {SHOWN} calls are shown." if whole.calls > SHOWN else ""),
            f"<!-- lh-ai-usage-data:{data} -->",
        )
    )

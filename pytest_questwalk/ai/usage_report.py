"""A job's usage records, set aside for its artifact and written up for its step summary."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from pytest_questwalk.ai import usage
from pytest_questwalk.ai.config import variable
from pytest_questwalk.ai.usage import PrSource, Record
from pytest_questwalk.files import read_json, read_text, write_atomic
from pytest_questwalk.markup import code, markdown, table

FOOTNOTE = "Costs are API-equivalent: calls on a subscription bill nothing extra. `*` marks an estimate."
# GitHub drops a step's summary of more than 1 MiB, and a walk over the API makes a record for each turn.
MAX_ROWS = 200


class Report(NamedTuple):
    records: list[Record]
    pr: int | None
    file: Path
    artifact: str


class PullRequest(Struct):
    number: int


class Event(Struct):
    pull_request: PullRequest | None = None


def take_report(root: Path, pr: int | None = None, source: PrSource = "event") -> Report | None:
    """Move the waiting records to a file of their own, so that no later step counts them again."""
    waiting = usage.usage_folder() / usage.RECORDS
    if not waiting.exists():
        return None
    pr, found_by = (pr, source) if pr else _find_pr(root)
    with usage.open_records():
        records = usage.read_records(waiting)
        if not records:
            return None
        for record in records:
            record.pr, record.pr_source = pr, found_by
        suffix = os.urandom(3).hex()
        file = waiting.with_name(f"reported-{datetime.now(UTC):%H%M%S}-{suffix}.jsonl")
        write_atomic(file, usage.encode(records))
        waiting.unlink()
    job = "-".join(variable(name) or "local" for name in ("GITHUB_RUN_ID", "GITHUB_JOB"))
    return Report(records, pr, file, f"ai-usage-{job}-{suffix}")


def summary(records: list[Record]) -> str:
    """Markdown."""
    rows = (
        (
            *(code(record.agent or "none"), code(record.model), str(record.num_turns or "—")),
            *(count(record.tokens.input), count(record.tokens.output)),
            f"{count(record.tokens.cache_read)} / {count(record.tokens.cache_creation)}",
            *(dollars(record.cost_usd, record.cost_source == "estimated"), record.auth),
        )
        for record in records[-MAX_ROWS:]
    )
    calls = table(("Role", "Model", "Turns", "Input", "Output", "Cache read / write", "Cost", "Auth"), rows)
    failures = [markdown(t"- {r.agent or r.model:code} failed: {r.error.message:code}") for r in records if r.error]
    cut = f"Only the last {MAX_ROWS} calls and failures are listed." * (len(records) > MAX_ROWS)
    parts = "### AI usage", cut, calls, "\n".join(failures[-MAX_ROWS:]), f"**Total: {total(records)}.** {FOOTNOTE}"
    return "\n\n".join(filter(None, parts))


def total(records: list[Record]) -> str:
    estimated = any(record.cost_source == "estimated" for record in records)
    return f"{dollars(usage.total_cost(records), estimated)} for {len(records)} call{'s' * (len(records) != 1)}"


def count(tokens: int) -> str:
    return f"{round(tokens / 1000)}k" if tokens >= 10_000 else str(tokens)


def dollars(usd: float, estimated: bool = False) -> str:
    return f"${usd:.4f}" + "*" * estimated


def _find_pr(root: Path) -> tuple[int | None, PrSource | None]:
    event = variable("GITHUB_EVENT_PATH")
    if event and Path(event).is_file() and (pull_request := read_json(Path(event), Event).pull_request):
        return pull_request.number, "event"
    created = root / "pr-result.txt"
    link = re.search(r"/pull/(\d{1,9})\b", read_text(created)) if created.is_file() else None
    return (int(link[1]), "created") if link else (None, None)

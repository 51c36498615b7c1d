"""The content index for people: the ranked worklist, the summary and the dated report."""

from collections import Counter
from datetime import date
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.files import to_json
from pytest_questwalk.fleet.content.cms_config import CmsConfig
from pytest_questwalk.fleet.content.cms_index import Entry
from pytest_questwalk.fleet.content.page_checks import Problem
from pytest_questwalk.fleet.content.walk_findings import WALK_FAILED
from pytest_questwalk.markup import code, markdown, table


class Summary(Struct):
    date: date
    files: int
    average_health: float | None
    by_collection: dict[str, int]
    by_freshness: dict[str, int]
    by_kind: dict[str, int]


def ranked(entries: list[Entry], config: CmsConfig) -> list[Entry]:
    """The pages that need an author, most urgent first."""

    def urgency(entry: Entry) -> float:
        errors = sum(problem.severity == "error" for problem in entry.issues)
        priority = config.loop.collection_priority.get(entry.collection, 1)
        return round((10 * errors + (100 - entry.health) / 10 + len(entry.issues)) * priority, 6)

    return sorted((entry for entry in entries if entry.problems_for("substantive")), key=urgency, reverse=True)


def weakest_first(entries: list[Entry], config: CmsConfig) -> list[Entry]:
    """The factory's queue: pages whose walk failed, the rest of Lane B, then all others; each by health."""
    others = [entry for entry in entries if not entry.read_only and not entry.problems_for("substantive")]

    def weakness(entry: Entry) -> tuple[bool, bool, int]:
        kinds = {problem.kind for problem in entry.problems_for("substantive")}
        return WALK_FAILED not in kinds, not kinds, entry.health

    return sorted([*ranked(entries, config), *others], key=weakness)


def choices(queue: list[Entry], today: date) -> list[Entry]:
    """The head of the queue, and a second choice that changes daily: a page that no role can mend holds up no other."""
    others = [entry for entry in queue[1:] if entry.problems_for("substantive")]
    return [queue[0], others[today.toordinal() % len(others)]] if others else queue[:1]


def worklist(entries: list[Entry], config: CmsConfig, today: date) -> str:
    fixes = Counter(problem.kind for entry in entries for problem in entry.problems_for("mechanical"))
    batch = list(enumerate(ranked(entries, config)[: config.loop.batch_size], 1))
    rows = [(rank, entry.health, entry.collection, code(entry.path), _top_issues(entry)) for rank, entry in batch]
    parts = [
        f"# CMS worklist — {today}",
        "## Lane A — Mechanical (`questwalk content normalize` fixes these)",
        table(("Fix kind", "Files affected"), fixes.most_common()) if fixes else "_No mechanical issues._",
        f"## Lane B — Substantive (batch of {config.loop.batch_size})",
        table(("#", "Health", "Collection", "File", "Top issues"), rows) if rows else "_No substantive issues._",
        "## Detail (substantive batch)",
    ]
    for rank, entry in batch:
        heading = markdown(t"### {rank}. {entry.path:code}  (health {entry.health})")
        parts.append("\n".join([heading, *map(bullet, entry.problems_for("substantive"))]))
    return "\n\n".join(parts) + "\n"


def bullet(problem: Problem) -> str:
    return markdown(t"- **{problem.severity}** {problem.field:code}: {problem.message} — _{problem.suggestion}_")


def summarize(entries: list[Entry], today: date) -> Summary:
    scores = [entry.health for entry in entries if entry.health >= 0]
    return Summary(
        date=today,
        files=len(entries),
        average_health=round(sum(scores) / len(scores), 1) if scores else None,
        by_collection=dict(Counter(entry.collection for entry in entries).most_common()),
        by_freshness=dict(Counter(entry.freshness for entry in entries).most_common()),
        by_kind=dict(Counter(problem.kind for entry in entries for problem in entry.issues).most_common()),
    )


def outputs(entries: list[Entry], config: CmsConfig, today: date) -> dict[Path, str]:
    """The files named under `output`, relative to the repository."""
    summary = summarize(entries, today)
    report = [
        f"# CMS report — {today}",
        f"Files: **{summary.files}** · average health: **{summary.average_health}**",
        table(("Collection", "Files"), summary.by_collection.items()),
        table(("Freshness", "Files"), summary.by_freshness.items()),
        table(("Issue", "Count"), summary.by_kind.items()),
    ]
    return {
        Path(config.output.index): to_json({"date": today, "files": entries}),
        Path(config.output.summary): to_json(summary),
        Path(config.output.reports_dir, f"{today}.md"): "\n\n".join(report) + "\n",
        Path(config.output.worklists_dir, f"{today}.md"): worklist(entries, config, today),
    }


def _top_issues(entry: Entry) -> str:
    return "; ".join(sorted({problem.kind.partition(":")[0] for problem in entry.problems_for("substantive")}))[:80]

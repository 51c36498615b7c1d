"""Are the values in the registry and the autonomy matrix valid, and still true?"""

import re
from collections.abc import Iterator
from datetime import date

from pytest_questwalk.control.audit.sources import Finding, Row, Sources
from pytest_questwalk.dates import moment_of

# Every key is required. An empty tuple allows any text.
REGISTRY_KEYS: dict[str, tuple[str, ...]] = {
    "name": (),
    "definition": (),
    "workflow": (),
    "role": (),
    "lane": ("read-only", "content-write"),
    "kill_switch": (),
    "owner": (),
    "status": ("active", "deprecated", "retired"),
    "review_date": (),
}
MATRIX_KEYS: dict[str, tuple[str, ...]] = {
    "action": (),
    "description": (),
    "autonomy_level": ("L0", "L1", "L2", "L3", "L4"),
    "reversibility": ("low", "medium", "high"),
    "blast_radius": ("minimal", "low", "high"),
}
SWITCH = re.compile(r"\b[A-Z][A-Z0-9_]*_ENABLED\b")


def registry_findings(sources: Sources, today: date) -> Iterator[Finding]:
    yield from _value_findings(sources.registry, REGISTRY_KEYS, "name")
    for row in sources.registry:
        written = row["review_date"]
        due = moment_of(written)
        if written and not due:
            yield row.finding("review_date", "invalid_value", f"review_date is {written!r}; write it as YYYY-MM-DD")
        elif due and due.date() < today and row["status"] != "retired":
            yield row.finding("review_date", "review_overdue", f"{row['name']} was due for review on {due.date()}")


def matrix_findings(sources: Sources) -> Iterator[Finding]:
    yield from _value_findings(sources.matrix, MATRIX_KEYS, "action")
    used = {word for workflow in sources.workflows.values() for word in re.findall(r"vars\.(\w+)", workflow.text)}
    for row in sources.matrix:
        level, guardrails = row["autonomy_level"], row.values.get("guardrails") or []
        if not isinstance(guardrails, list):
            yield row.finding("guardrails", "invalid_value", "guardrails must be a list")
        elif level in ("L2", "L3", "L4") and not guardrails:
            yield row.finding("autonomy_level", "level_too_high", f"{row['action']} is {level}, with no guardrail")
        if level in ("L3", "L4") and (row["reversibility"], row["blast_radius"]) == ("low", "high"):
            message = f"{row['action']} is {level}, though it reaches far and is hard to undo"
            yield row.finding("autonomy_level", "level_too_high", message)
        for switch in set(SWITCH.findall(row["guardrails"])) - used:
            message = f"{row['action']} relies on {switch}, which no workflow reads; restore it or lower the level"
            yield row.finding("guardrails", "guardrail_gone", message)


def _value_findings(rows: list[Row], keys: dict[str, tuple[str, ...]], identity: str) -> Iterator[Finding]:
    seen = set()
    for row in rows:
        for key, valid in keys.items():
            if not row[key]:
                yield row.finding(key, "missing_value", f"{row[identity] or 'this row'} has no {key}")
            elif valid and row[key] not in valid:
                yield row.finding(key, "invalid_value", f"{key} is {row[key]!r}; valid: {', '.join(valid)}")
        if row[identity] in seen:
            yield row.finding(identity, "duplicate_row", f"{row[identity]} has a row already")
        seen.add(row[identity])

"""The agent audit: the registry, the autonomy matrix, role files and workflows, checked against each other."""

from collections.abc import Collection
from datetime import UTC, date, datetime
from pathlib import Path

from pytest_questwalk.control.audit.mentions import mention_findings
from pytest_questwalk.control.audit.rows import matrix_findings, registry_findings
from pytest_questwalk.control.audit.sources import Finding, read_sources
from pytest_questwalk.control.audit.wiring import wiring_findings

__all__ = ["Finding", "audit"]


def audit(root: Path, labels: Collection[str] | None = None, today: date | None = None) -> list[Finding]:
    """`labels` are the repository's labels; without them, those of .github/labels.yml if there is one."""
    sources = read_sources(root)
    findings = {
        *sources.unreadable,
        *registry_findings(sources, today or datetime.now(UTC).date()),
        *matrix_findings(sources),
        *wiring_findings(sources),
        *mention_findings(sources, labels),
    }
    return sorted(findings)

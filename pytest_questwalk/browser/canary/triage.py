"""Groups findings by signature, and picks those that are the theme's and that nobody has reported."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from pytest_questwalk.browser.canary.config import CanaryConfig, Classification
from pytest_questwalk.browser.canary.findings import Crawl, Finding, Kind

ACCESSIBILITY_KINDS = frozenset({"a11y", "img-missing-alt", "horizontal-overflow"})
SHORTEST_TELLING_DETAIL = 13
OUR_TRIAGE = rb'\s*\{.*"upstream_repo"'


class Candidate(Struct, kw_only=True):
    """A fault of the theme. All its text comes from the crawled pages, and is not to be trusted."""

    signature: str
    kind: Kind
    rule: str
    severity: str
    routes: list[str]
    viewports: list[str]
    detail: str
    evidence: list[str]
    help_url: str
    suggested_title: str
    suggested_labels: list[str]


class Triage(Struct, kw_only=True):
    """`upstream-candidates.json`."""

    upstream_repo: str | None
    could_not_check: list[str]
    total_findings: int
    signatures: int
    theme_signatures: int
    deduped_against_existing: int
    truncated: int
    candidates: list[Candidate]


def triage(result: Crawl, config: CanaryConfig, existing: Iterable[str] = ()) -> Triage:
    """`existing` holds the titles and bodies of the theme's issues."""
    groups = group(result.findings)
    theme = [findings for findings in groups if is_theme(findings, config.classification)]
    reported = "\0".join(existing).lower()
    fresh = [findings for findings in theme if not _is_reported(findings[0], reported)]
    kept = fresh[: config.dedup.max_new_issues_per_run or None]
    return Triage(
        upstream_repo=config.upstream_repo,
        could_not_check=result.unchecked,
        total_findings=len(result.findings),
        signatures=len(groups),
        theme_signatures=len(theme),
        deduped_against_existing=len(theme) - len(fresh),
        truncated=len(fresh) - len(kept),
        candidates=[_candidate(findings) for findings in kept],
    )


def group(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings of one signature together: the most severe group first, then the most widespread."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.signature, []).append(finding)
    return sorted(groups.values(), key=lambda same: (-worst(same).rank, -len(routes_with(same))))


def worst(findings: Sequence[Finding]) -> Finding:
    return max(findings, key=lambda finding: finding.rank)


def routes_with(findings: Sequence[Finding]) -> list[str]:
    return sorted({finding.route for finding in findings})


def is_theme(findings: Sequence[Finding], rules: Classification) -> bool:
    kind = findings[0].kind
    if kind in rules.content_only_kinds:
        return False
    if kind == "http-error":
        return any(mentions(finding.detail, rules.theme_injected_paths) for finding in findings)
    if kind == "console-error" and any(mentions(_with_script(found), rules.theme_asset_hints) for found in findings):
        return True
    return kind in ("console-error", *rules.site_wide_kinds) and len(routes_with(findings)) >= rules.recur_threshold


def mentions(text: str, names: Iterable[str]) -> bool:
    """Whether the text holds one of the names as whole segments: `/posts` is not in `/docs/posts-guide`."""
    for name in names:
        before = "" if name.startswith("/") else r"(?<![\w-])"
        after = "" if name.endswith("/") else r"(?![\w-])"
        if re.search(before + re.escape(name) + after, text, re.IGNORECASE):
            return True
    return False


def _with_script(finding: Finding) -> str:
    """An inline script's source is its page, whose path says nothing about the theme."""
    return finding.detail if finding.source.endswith(finding.route) else f"{finding.detail} {finding.source}"


def _is_reported(finding: Finding, reported: str) -> bool:
    telling = len(finding.detail) >= SHORTEST_TELLING_DETAIL
    quoted = telling and re.search(re.escape(finding.detail.lower()) + r"(?![\w/-])", reported)
    return finding.signature in reported or bool(quoted)


def _candidate(findings: Sequence[Finding]) -> Candidate:
    first = findings[0]
    title = " ".join(f"{'a11y' if first.kind == 'a11y' else 'theme'}: {first.detail}".split())
    return Candidate(
        signature=first.signature,
        kind=first.kind,
        rule=first.rule,
        severity=worst(findings).severity,
        routes=routes_with(findings),
        viewports=sorted({finding.viewport for finding in findings}),
        detail=first.detail,
        evidence=list(dict.fromkeys(finding.detail for finding in findings))[:5],
        help_url=first.help_url,
        suggested_title=title if len(title) <= 100 else title[:99] + "…",
        suggested_labels=["bug", "area:a11y" if first.kind in ACCESSIBILITY_KINDS else "area:infra"],
    )

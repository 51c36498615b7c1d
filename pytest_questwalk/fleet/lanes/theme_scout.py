"""theme-scout: crawls the site, and files the theme's faults in the theme's repository."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pytest_questwalk import markup
from pytest_questwalk.ai.config import variable
from pytest_questwalk.browser.canary.config import CONFIG_FILE, Dedup, load_config
from pytest_questwalk.browser.canary.triage import Candidate, triage
from pytest_questwalk.files import to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content.saving import keep_in_reports
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
lazy from pytest_questwalk.browser.canary.crawler import crawl, write_findings

SCOUT = Role(name="theme-scout", turns=10)
TOKEN = "THEME_REPO_TOKEN"
MOST_CANDIDATES, MOST_TITLES, MOST_DETAIL = 50, 300, 85


class Dropped(Struct):
    signature: str
    reason: str


class Choice(Struct):
    drop: list[Dropped]


def run(job: Job) -> None:
    config = load_config(job.base.root)
    found = crawl(config)
    write_findings(found, job.reports / "findings.jsonl")
    if found.unchecked:
        job.fail(f"could not check {found.base_url}: {'; '.join(found.unchecked)}")
    token = variable(TOKEN)
    theme = job.issues_of(config.upstream_repo, token) if config.upstream_repo and token else None
    known = theme.github.issues(config.dedup.upstream_state) if theme else []
    texts = [f"{issue.title}\n{issue.text}" for issue in known]
    keep_in_reports(job.reports, {Path("upstream-candidates.json"): to_json(triage(found, config, texts))})
    # The cap comes after the role, or the candidates that it drops would take the same places every week.
    fresh = triage(found, replace(config, dedup=Dedup(max_new_issues_per_run=MOST_CANDIDATES)), texts)
    job.say(f"{fresh.theme_signatures} of {fresh.signatures} faults are the theme's, {len(fresh.candidates)} are new")
    if not theme:
        raise IdleError(f"nothing is filed without {TOKEN}, and `upstream_repo` in {CONFIG_FILE}")
    kept = _kept(job, fresh.candidates, [issue.title for issue in known]) if fresh.candidates else []
    cap = config.dedup.max_new_issues_per_run or len(kept)
    for fault in kept[:cap]:
        area, _, detail = fault.suggested_title.partition(": ")
        title, labels = f"{area}: {markup.code(detail, MOST_DETAIL)}", [*fault.suggested_labels, "automated"]
        theme.open(f"theme-scout {fault.signature}", title, _body(fault, found.base_url), labels)
    if len(kept) > cap:
        job.warn(f"{len(kept) - cap} more wait for the next run: max_new_issues_per_run is {cap}")


def _kept(job: Job, candidates: list[Candidate], titles: list[str]) -> list[Candidate]:
    data = to_json({"candidates": candidates, "titles_of_the_themes_issues": titles[-MOST_TITLES:]})
    work = roles.ask(job, SCOUT, f"Say which candidates to drop. As data:\n{data}", Choice)
    reasons = {item.signature: item.reason for item in work.answer.drop} if work else {}
    for fault in candidates:
        if fault.signature in reasons:
            job.say(f"dropped {fault.suggested_title}: {reasons[fault.signature]}")
    return [fault for fault in candidates if fault.signature not in reasons]


def _body(fault: Candidate, site: str) -> str:
    lines = [
        markup.markdown(
            t"A crawl of {site:code}, which uses this theme, found a fault of {fault.severity} severity.\n"
        ),
        f"- Kind: {markup.code(fault.kind)}",
        f"- Routes: {', '.join(map(markup.code, fault.routes))}",
        f"- Viewports: {', '.join(map(markup.code, fault.viewports))}",
        *([f"- Help: {markup.code(fault.help_url)}"] if fault.help_url else []),
        "",
        markup.block("\n".join(fault.evidence)),
    ]
    return "\n".join(lines)


LANE = Lane(
    name="theme-scout",
    summary="Crawls the site, and files the theme's faults in the theme's repository.",
    run=run,
    switch="THEME_SCOUT_ENABLED",
    roles=(SCOUT,),
    guardrails=("code files, dedupes and caps the issues", "the role can only drop a candidate"),
    workflow=Workflow(
        on={"schedule": [{"cron": "0 6 * * 2"}]}, secrets=(TOKEN,), tools=("browser",), keeps_reports=True
    ),
)

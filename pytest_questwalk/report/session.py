"""The session report: one Markdown file for each slice of a run, built from the sealed evidence alone."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.evidence.records import Quest, Run, SlicePlan, Step
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import write_atomic
from pytest_questwalk.markup import code, counted, markdown, plain, table
from pytest_questwalk.report.tally import Tally
from pytest_questwalk.report.wording import VERDICT_WORDS, commands_run, line_of, status_counts, title_of
lazy from pytest_questwalk.curriculum.requires import required_pages

FOLDER = "walkthroughs"
MARKS = {"pass": "✅", "fail": "❌", "error": "❌", "incomplete": "⚠️", "empty": "➖"}
SEVERITIES = ("high", "medium", "low")


@dataclass(frozen=True)
class Account:
    """What the report says of one quest, so that its transcript need not stay in memory."""

    verdict: str
    journey: str
    evidence: str
    issues: list[tuple[str, ...]]
    gaps: list[str]
    commands: int
    model: str


def write_session_reports(sealed: SealedRun, root: Path) -> list[Path]:
    """Into the run's folder. `root` is the curriculum, which says what each quest of a slice requires."""
    run = sealed.run
    accounts = {quest.page: _account(quest) for quest in sealed.quests()}
    sliced = {page for plan in run.slices for page in plan.quests}
    others = [page for page in run.planned or accounts if page not in sliced]
    paths = []
    for plan in [*run.slices, *([SlicePlan(id="", quests=others, total_quests=len(others))] if others else [])]:
        name = f"{run.started:%Y-%m-%d}-{plan.id.replace('/', '-') or 'pages'}.md"
        paths.append(sealed.folder / FOLDER / name)
        write_atomic(paths[-1], mask(_report(run, plan, accounts, root)))
    return paths


def _report(run: Run, plan: SlicePlan, accounts: dict[str, Account], root: Path) -> str:
    walked = [accounts[page] for page in plan.quests if page in accounts]
    unreached = [page for page in plan.quests if page not in accounts]
    verdicts = Counter(account.verdict for account in walked)
    certain = verdicts["pass"] and not verdicts["incomplete"] and not unreached
    overall = "fail" if verdicts["fail"] or verdicts["error"] else "pass" if certain else "warn"
    causes = [f"{verdicts[verdict]} {words}" for verdict, words in VERDICT_WORDS.items() if verdicts[verdict]]
    causes += [f"{len(unreached)} not reached"] if unreached else []
    models = sorted({account.model for account in walked if account.model})
    issues = sorted((issue for each in walked for issue in each.issues), key=lambda issue: SEVERITIES.index(issue[0]))
    gaps = [*_order_gaps(plan, accounts, root), *(gap for account in walked for gap in account.gaps)]
    sections = {
        "🎯 Session Summary": (
            f"{f'Slice {code(plan.id)}' if plan.id else 'Pages chosen by name'}: {len(plan.quests)} of "
            f"{counted(plan.total_quests, 'quest')}. The verdict is **{overall}**: {', '.join(causes) or 'no quests'}."
        ),
        "🗺️ The Journey": "\n".join(
            f"{place}. {accounts[page].journey.rstrip() if page in accounts else f'⏸️ {code(page)}: not reached.'}"
            for place, page in enumerate(plan.quests, 1)
        ),
        "🔬 Evidence": "\n\n".join(account.evidence for account in walked),
        "🐞 Issues Found": (
            table(("Severity", "Quest", "Line", "Observation", "Proposed fix"), issues) if issues else "None was found."
        ),
        "🔗 Chain Continuity": "\n".join(f"- {gap}" for gap in gaps) or "No gap was seen.",
        "🧠 Reasoning & Method": _method(run, sum(account.commands for account in walked), models),
    }
    body = (f"## {heading}\n\n{text or 'Nothing was walked.'}\n" for heading, text in sections.items())
    return "\n".join([_front_matter(run, plan, overall), *body])


def _front_matter(run: Run, plan: SlicePlan, overall: str) -> str:
    character, _, level = plan.id.partition("/")
    fields = {
        "title": f"Walk of {plan.id or counted(len(plan.quests), 'page')}",
        "description": f"What happened at each step when {counted(len(plan.quests), 'quest was', 'quests were')} "
        f"followed in a sandbox on {run.started:%Y-%m-%d}, and what must be mended.",
        "date": f"{run.started:%Y-%m-%d}",
        "character": character or None,
        "level": level or None,
        "theme": plan.theme or None,
        "tier": plan.tier or None,
        "quest_count": len(plan.quests),
        "mode": "execute",
        "overall_verdict": overall,
        "session": {"run": run.id, "url": run.url},
        "render_with_liquid": False,  # the pages' commands may hold {{ }}
    }
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return f"---\n{''.join(lines)}---\n"


def _method(run: Run, commands: int, models: list[str]) -> str:
    hosts = ", ".join(map(code, run.allowed_hosts))
    return (
        f"The harness ran {counted(commands, 'command')} of the pages in a sandbox, "
        f"{f'which could reach only {hosts}' if hosts else 'with no network'}, and recorded each exit code. "
        "A `check` step was only parsed. A blocked step needs something that the sandbox lacks, so nothing is known "
        "of it. A skipped one is not meant for this learner.\n\n"
        + (
            f"{', '.join(map(code, models))} took part. What is marked as the agent's is its doing or its opinion; "
            "its opinion can lower a verdict, and never raises one."
            if models
            else "No model took part, so nobody judged the prose."
        )
    )


def _order_gaps(plan: SlicePlan, accounts: dict[str, Account], root: Path) -> Iterator[str]:
    if not plan.id:
        return
    places = {root / page: place for place, page in enumerate(plan.quests)}
    for place, page in enumerate(plan.quests):
        for other in (plan.quests[places[path]] for path in required_pages(root, root / page) if path in places):
            if places[root / other] > place:
                yield markdown(t"{page:code} requires {other:code}, which comes after it.")
            elif other in accounts and accounts[other].verdict == "fail":
                yield markdown(t"{page:code} builds on {other:code}, which is broken.")


def _account(quest: Quest) -> Account:
    agent, title = quest.agent, plain(title_of(quest))
    score = f", scored {agent.score:g}" if agent and agent.score is not None else ""
    trouble = next(iter(quest.steps_that("failed") or quest.steps_that("blocked")), None)
    lesson = quest.error or (f"Line {line_of(trouble)}: {trouble.reason}" if trouble else "")
    opinion = f"The agent ({agent.ended}): {agent.summary}" if agent and agent.summary else ""
    return Account(
        verdict=quest.verdict,
        journey=f"{MARKS[quest.verdict]} **{title}**: {VERDICT_WORDS[quest.verdict]}{score}. {_text(lesson, opinion)}",
        evidence=markdown(t"### {title_of(quest)}\n\n{quest.page:code}: {_evidence(quest):markdown}"),
        issues=[(severity, title, *rest) for severity, *rest in _issues(quest)],
        gaps=[
            markdown(t"{title_of(quest)}, line {line_of(step)}, needs something from before it: {mask(step.reason)}")
            for step in quest.steps
            if step.cause == "prerequisite"
        ],
        commands=commands_run(quest),
        model=agent.model if agent and agent.turns else "",
    )


def _evidence(quest: Quest) -> str:
    counts = ", ".join(f"{count} {status}" for status, count in status_counts(quest.steps).items() if count)
    rows = [row for step in quest.steps for row in _rows(step)]
    coverage = f"{Tally().add(quest.steps).sentence.capitalize()}. All blocks: {counts or 'none'}."
    return f"{coverage}\n\n{table(('Line', 'Command', 'By', 'Status', 'Exit'), rows)}" if rows else coverage


def _rows(step: Step) -> Iterator[tuple[object, ...]]:
    for command in step.commands:
        exit_code = "" if command.exit_code is None else command.exit_code
        text = mask(command.text) if len(command.text) > 120 else command.text  # a cut would hide it from the last mask
        yield command.line, code(text, 120), command.by, command.status, exit_code
    if step.action != "none" and not any(command.by == "page" for command in step.commands):
        yield step.lines[0], f"({step.action} {code(step.path or step.language or 'text')})", "page", step.status, ""


def _issues(quest: Quest) -> Iterator[tuple[str, ...]]:
    if quest.error:
        yield "high", "", _text(quest.error), ""
    for step in quest.steps_that("failed"):
        yield "high", str(line_of(step)), _text(step.reason), _text(step.hint)
    for advice in quest.agent.recommendations if quest.agent else ():
        yield advice.priority, str(advice.line or ""), _text(f"The agent, on {advice.area}"), _text(advice.suggestion)


def _text(*parts: str) -> str:
    """Masked before it is escaped and cut, which would hide a secret from the mask."""
    return plain(mask(" · ".join(filter(None, parts)))) if any(parts) else ""

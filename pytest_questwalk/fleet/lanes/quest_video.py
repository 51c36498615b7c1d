"""quest-video: film a walk, and on request upload the films and propose them to a person."""

import os
from pathlib import Path
from typing import get_args

from pytest_questwalk.browser.video import studio
from pytest_questwalk.browser.video.manifest import VIDEOS
from pytest_questwalk.browser.video.subject import Subject
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.seal import KEY_VARIABLE
from pytest_questwalk.evidence.store import SealedRun, open_run
from pytest_questwalk.files import page_name
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop.walking import runs_in, walk
from pytest_questwalk.fleet.quests import quest_scope
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.text import slug
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.guard.changes import changes_between
from pytest_questwalk.ledger.selection import select
from pytest_questwalk.markup import code, counted, plain
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.youtube.apply import apply_uploads
from pytest_questwalk.youtube.catalog import CATALOG, Upload
from pytest_questwalk.youtube.client import YouTube, has_credentials
from pytest_questwalk.youtube.upload import Privacy, plan_uploads, upload_videos

SITE_VARIABLE = "QUEST_WALKTHROUGH_BASE_URL"
MOST_FILMS = 5


def run(job: Job) -> None:
    privacies: dict[str, Privacy] = {name: name for name in get_args(Privacy)}
    if (privacy := job.inputs.get("privacy", "unlisted")) not in privacies:
        raise QuestwalkError(unknown_name("privacy", privacy, privacies))
    quests = [job.inputs["quest"]] if "quest" in job.inputs else []
    sealed = _evidence(job, quests)
    subjects = studio.choose(sealed, quests, "main" if job.inputs.get("all_main") == "true" else "first")[:MOST_FILMS]
    if job.dry_run or not subjects:
        raise IdleError(
            f"would film {', '.join(subject.quest.page for subject in subjects) or 'nothing: no command ran'}"
        )
    folder, site = job.reports / VIDEOS, os.environ.get(SITE_VARIABLE)
    for failure in studio.film(sealed, subjects, job.base.root, folder, base_url=site, say=job.say).failures:
        job.fail(failure.error, failure.page)
    if job.inputs.get("publish") != "true":
        job.say("nothing is uploaded without publish=true")
    elif not has_credentials():
        job.warn("nothing is uploaded: the YouTube credentials are not set")
    elif uploads := _upload(job, sealed, folder, privacies[privacy]):
        _propose(job, uploads, subjects)


def _evidence(job: Job, quests: list[str]) -> SealedRun:
    """The workflow puts the artifact of `source_run_id` into the reports folder."""
    if "source_run_id" in job.inputs:
        pages = {page_name(path, job.base.root) for path in select(job.base.root, slices=[], quests=quests).pages}
        runs = [sealed for sealed in runs_in(job.reports) if pages <= set(sealed.run.planned)]
        return runs[-1] if runs else open_run(job.reports)
    slices = [] if quests else [job.inputs.get("slice", "")]
    return walk(job, job.base.root, select(job.base.root, slices=slices, quests=quests))


def _upload(job: Job, sealed: SealedRun, folder: Path, privacy: Privacy) -> list[Upload]:
    root, base = job.base.root, job.base.start
    pending = [change.path for pull in job.pulls.mine() for change in changes_between(root, base, job.fetch(pull))]
    plan = plan_uploads(sealed, root, folder, privacy=privacy, pending=pending)
    job.gate.opens(job.github, f"upload {len(plan.items)} films, {privacy}")
    result = upload_videos(plan, folder, YouTube())
    for upload in result.uploads:
        job.say(f"{upload.page}: {upload.url}")
    for message in [*(f"{skip.page}: {skip.reason}" for skip in result.skipped), *result.warnings]:
        job.warn(message)
    for failure in result.failures:
        job.fail(failure.error, failure.page)
    return [upload for upload in result.uploads if upload.page not in pending]


def _propose(job: Job, uploads: list[Upload], subjects: list[Subject]) -> None:
    tree = job.tree()
    for failure in apply_uploads(tree.root, uploads).failures:
        job.fail(failure.error, failure.page)
    steps = {subject.quest.page: subject.quest.steps for subject in subjects}
    lines = ["Watch each film before you merge. No lane merges this, or changes who can see a film.", ""]
    for upload in uploads:
        lines.append(f"- {code(upload.page)} ({upload.verdict}, {upload.privacy}): {upload.url}")
        troubled = (step for step in steps.get(upload.page, ()) if step.status in ("failed", "blocked", "skipped"))
        lines += [f"  - line {line_of(step)}, {step.status}: {plain(step.reason)}" for step in troubled]
    proposal = Proposal(
        branch=f"automated/quest-video-{slug(uploads[0].page.rpartition('.')[0][-60:])}",
        title=f"Add {counted(len(uploads), 'walkthrough video')}",
        body="\n".join(lines),
        labels=("automated", "quest-video"),
        scope=Scope(allow=(*(quest_scope(job.base.root).allow or ()), CATALOG), content_only=False),
    )
    job.pulls.open(tree, proposal)


LANE = Lane(
    name="quest-video",
    summary="Films a walk, uploads it on request, and proposes the video to a person.",
    run=run,
    switch="QUEST_VIDEO_ENABLED",
    inputs={
        "slice": "CHARACTER:LEVEL to walk; blank is the ledger's choice",
        "quest": "film this quest; blank is the first main quest",
        "all_main": "true films every main quest, five at most",
        "source_run_id": "reuse the evidence of this run of quest-perfection or quest-walkthrough",
        "publish": "true uploads the films and opens a pull request",
        "privacy": "unlisted (the default), private or public",
    },
    autonomy="L1",
    guardrails=("started only by hand", "says only what the sealed evidence says", "a person merges"),
    workflow=Workflow(
        permissions={"contents": "write", "pull-requests": "write", "actions": "read"},
        variables=(SITE_VARIABLE, "YOUTUBE_PLAYLIST_ID"),
        secrets=(KEY_VARIABLE, "YOUTUBE_CLIENT_ID", "YOUTUBE_CLIENT_SECRET", "YOUTUBE_REFRESH_TOKEN"),
        tools=("image", "browser"),
        minutes=60,
        keeps_reports=True,
        reuses="quest-*",
    ),
)

"""Uploads a folder's films. What may be published, and what is said of it, is decided from the sealed evidence."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pytest_questwalk.browser.settings import load_browser_settings, page_address
from pytest_questwalk.browser.video.manifest import (
    MANIFEST,
    OUR_RECORD,
    SCHEMA_VERSION,
    Failure,
    Video,
    file_hash,
    read_manifest,
)
from pytest_questwalk.browser.video.subject import Subject
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import read_json, to_json, write_atomic
from pytest_questwalk.outputs import check_output, hide_from_git, write_output
from pytest_questwalk.report.masking import masked
from pytest_questwalk.report.wording import commands_run
from pytest_questwalk.youtube.answers import YouTubeError
from pytest_questwalk.youtube.catalog import Upload, catalog_key, read_catalog
from pytest_questwalk.youtube.client import YouTube
from pytest_questwalk.youtube.metadata import snippet

UPLOADS = "uploads.json"
PLAN = "upload-plan.json"
Privacy = Literal["unlisted", "private", "public"]


class Skip(Struct):
    page: str
    reason: str


class Item(Struct, kw_only=True):
    file: str
    snippet: dict[str, Any]
    status: dict[str, Any]
    upload: Upload
    """Its record, but for the video's id."""


class UploadPlan(Struct, kw_only=True):
    schema_version: str = SCHEMA_VERSION
    items: list[Item] = []
    skipped: list[Skip] = []
    refused: list[Failure] = []


class Uploads(Struct, kw_only=True):
    """`uploads.json`. It keeps the uploads of earlier calls, so that nothing is uploaded twice."""

    schema_version: str = SCHEMA_VERSION
    uploads: list[Upload] = []
    skipped: list[Skip] = []
    failures: list[Failure] = []
    warnings: list[str] = []


def read_uploads(folder: Path) -> Uploads:
    check_output(folder / UPLOADS, OUR_RECORD)
    return read_json(folder / UPLOADS, Uploads) if (folder / UPLOADS).exists() else Uploads()


def plan_uploads(
    sealed: SealedRun,
    root: Path,
    folder: Path,
    *,
    privacy: Privacy = "unlisted",
    force: bool = False,
    pending: Collection[str] = (),
) -> UploadPlan:
    """Makes no request. `pending` names the pages whose video waits in an open pull request."""
    if not (manifest := read_manifest(folder)):
        raise QuestwalkError("no films here: run `questwalk video` without --upload first", folder)
    if manifest.run != sealed.run.id:
        raise QuestwalkError(f"these are films of another run, {manifest.run}: film this one first", folder)
    catalog, uploaded = read_catalog(root), {*pending, *(upload.page for upload in read_uploads(folder).uploads)}
    records = {entry.page: entry for entry in sealed.records}
    site, plan = load_browser_settings(root).site_name, UploadPlan()
    for video in manifest.videos:
        if video.page not in records:
            raise QuestwalkError(f"the run holds no walk of {video.page}", folder / MANIFEST)
        subject = Subject(masked(sealed.read(records[video.page])), sealed.run)
        if not force and (video.page in uploaded or catalog_key(video.page, subject.quest.permalink) in catalog):
            plan.skipped.append(Skip(video.page, "it has a video already"))
        elif refusal := _refusal(subject, video, root, folder):
            plan.refused.append(Failure(video.page, refusal))
        else:
            words = snippet(subject, video, site, page_address(manifest.base_url, subject.quest))
            plan.items.append(_item(subject, video, words, privacy))
    write_output(folder / PLAN, to_json(plan), OUR_RECORD)
    hide_from_git(folder, PLAN, UPLOADS)
    return plan


def upload_videos(plan: UploadPlan, folder: Path, youtube: YouTube) -> Uploads:
    """Each upload is on disk before the next begins, and one that fails does not stop the rest."""
    result = Uploads(uploads=read_uploads(folder).uploads, skipped=plan.skipped, failures=list(plan.refused))
    for item in plan.items:
        try:
            item.upload.video_id = youtube.upload(folder / item.file, {"snippet": item.snippet, "status": item.status})
        except YouTubeError as error:
            result.failures.append(Failure(item.upload.page, str(error)))
            continue
        result.uploads.append(item.upload)
        write_atomic(folder / UPLOADS, to_json(result), durable=True)
        if playlist := os.environ.get("YOUTUBE_PLAYLIST_ID", "").strip():
            try:
                youtube.add_to_playlist(playlist, item.upload.video_id)
            except YouTubeError as error:
                result.warnings.append(f"{item.upload.page} is not in the playlist: {error}")
    write_atomic(folder / UPLOADS, to_json(result), durable=True)
    return result


def _refusal(subject: Subject, video: Video, root: Path, folder: Path) -> str:
    file = folder / f"{subject.name}.mp4"
    if not commands_run(subject.quest):
        return "none of its commands ran"
    if subject.is_outdated(root):
        return f"the page in {root} is not the one that was walked: walk it again"
    if not file.is_file() or file_hash(file) != video.sha256:
        return f"{file.name} is missing, or changed since it was filmed"
    return ""


def _item(subject: Subject, video: Video, words: dict[str, Any], privacy: Privacy) -> Item:
    quest = subject.quest
    upload = Upload(
        video_id="",
        page=quest.page,
        permalink=quest.permalink,
        title=words["title"],
        privacy=privacy,
        recorded=subject.recorded,
        run_url=subject.run.url,
        slice=subject.slice.id if subject.slice else None,
        duration_s=video.duration_s,
        verdict=quest.verdict,
        score=quest.agent.score if quest.agent else None,
        issues=subject.issues,
    )
    status = {"privacyStatus": privacy, "selfDeclaredMadeForKids": False}
    return Item(file=f"{subject.name}.mp4", snippet=words, status=status, upload=upload)

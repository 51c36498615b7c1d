"""Chooses the quests of a run to film, and films them."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Literal

from pytest_questwalk.browser.camera import Camera
from pytest_questwalk.browser.chromium import INSTALL_EXTRA, Chromium
from pytest_questwalk.browser.settings import site_address
from pytest_questwalk.browser.video.manifest import MANIFEST, Failure, Manifest, Video, file_hash, read_manifest
from pytest_questwalk.browser.video.subject import Subject
from pytest_questwalk.browser.video.timeline import MAX_COMMANDS, MAX_SECONDS, Timeline, timeline_of
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import to_json, write_atomic
from pytest_questwalk.outputs import hide_from_git
from pytest_questwalk.report.masking import masked
from pytest_questwalk.report.wording import KEYED_FILES, commands_run, line_of, status_counts
lazy from pytest_questwalk.browser.video.encoder import encode
lazy from pytest_questwalk.browser.video.frames import Cutter
lazy from pytest_questwalk.browser.video.stills import take_stills

Scope = Literal["first", "main", "all"]


def choose(sealed: SealedRun, names: Sequence[str] = (), scope: Scope = "first") -> list[Subject]:
    """The named quests; else, of those in which a command ran, the first main one, all main ones, or all."""
    subjects = [Subject(masked(quest), sealed.run) for quest in sealed.quests()]
    if names:
        return list({subject.quest.page: subject for name in names for subject in _named(subjects, name)}.values())
    executed = [subject for subject in subjects if commands_run(subject.quest)]
    main = [subject for subject in executed if subject.meta.get("quest_type") == "main_quest"]
    return {"first": (main or executed)[:1], "main": main, "all": executed}[scope]


def film(
    sealed: SealedRun,
    subjects: Sequence[Subject],
    root: Path,
    folder: Path,
    *,
    base_url: str | None = None,
    max_commands: int = MAX_COMMANDS,
    max_seconds: float = MAX_SECONDS,
    say: Callable[[str], None] = lambda _: None,
) -> Manifest:
    """Adds the films to `folder` and its `manifest.json`. A film that fails is listed, and stops no other."""
    manifest = Manifest(run=sealed.run.id, base_url=site_address(base_url))
    if (earlier := read_manifest(folder)) and earlier.run == manifest.run:
        again = {subject.quest.page for subject in subjects}
        manifest.videos = [video for video in earlier.videos if video.page not in again]
    if not subjects:
        manifest.reason = "no command ran in any of the chosen quests"
    elif not (find_spec("PIL") and find_spec("imageio_ffmpeg")):
        raise QuestwalkError(f"a film needs Pillow and imageio-ffmpeg: {INSTALL_EXTRA}")
    else:
        with Chromium() as chromium:
            camera = Camera(chromium, manifest.base_url)
            for subject in subjects:
                timeline = timeline_of(subject.quest, max_commands, max_seconds)
                try:
                    manifest.videos.append(_film_one(camera, subject, timeline, root, folder, say))
                except QuestwalkError as error:
                    manifest.failures.append(Failure(subject.quest.page, str(error)))
    write_atomic(folder / MANIFEST, to_json(manifest))
    hide_from_git(folder, MANIFEST, f"{KEYED_FILES}.mp4", f"{KEYED_FILES}.*.json")
    return manifest


def _film_one(
    camera: Camera,
    subject: Subject,
    timeline: Timeline,
    root: Path,
    folder: Path,
    say: Callable[[str], None],
) -> Video:
    quest, file = subject.quest, folder / f"{subject.name}.mp4"
    outdated = bool(camera.base_url) and subject.is_outdated(root)
    sheet, scroll = camera.chromium.run(take_stills(camera, subject, timeline, live=not outdated))
    if problem := f"the page in {root} is not the one that was walked" if outdated else scroll.problem:
        say(f"{quest.page}: showing the walked text and not the site: {problem}")
    encode(Cutter(timeline, sheet, scroll).frames(), file)
    chapters = {"page": quest.page, "duration": timeline.duration, "chapters": timeline.chapters}
    write_atomic(folder / f"{subject.name}.chapters.json", to_json(chapters))
    write_atomic(folder / f"{subject.name}.findings.json", to_json(_findings(quest)))
    say(f"{file} ({timeline.duration:.0f} s)")
    return Video(
        page=quest.page,
        file=file.name,
        sha256=file_hash(file),
        bytes=file.stat().st_size,
        duration_s=timeline.duration,
        commands=len(timeline.scenes),
        dropped_commands=timeline.dropped,
        chapters=timeline.chapters,
        verdict=quest.verdict,
        results=status_counts(quest.steps),
        executed=bool(commands_run(quest)),
        page_capture="live" if scroll.is_live else "rendered",
    )


def _findings(quest: Quest) -> dict[str, object]:
    troubled = (step for step in quest.steps if step.status in ("failed", "blocked"))
    issues = [{"line": line_of(step), "status": step.status, "detail": step.reason} for step in troubled]
    return {"page": quest.page, "results": status_counts(quest.steps), "issues": issues}


def _named(subjects: list[Subject], name: str) -> list[Subject]:
    found = [subject for subject in subjects if name.strip("/") in _names_of(subject.quest)]
    if not found:
        raise QuestwalkError(unknown_name("quest", name, (known for one in subjects for known in _names_of(one.quest))))
    if len(found) > 1:
        raise QuestwalkError(f"{name!r} could be any of {', '.join(subject.quest.page for subject in found)}")
    return found


def _names_of(quest: Quest) -> set[str]:
    permalink = (quest.permalink or "").strip("/")
    return {quest.page.strip("/"), PurePosixPath(quest.page).stem, permalink, permalink.rpartition("/")[2]} - {""}

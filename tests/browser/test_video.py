import io
import json
import subprocess

import imageio_ffmpeg
import pytest
import yaml
from PIL import Image

from pytest_questwalk.browser.video.timeline import timeline_of
from tests.support import needs
from tests.support.project import Project
from tests.support.site import Site, page
from tests.support.walked import quest_of, seal, typed
from tests.support.youtube import FakeYouTube

SECRET = "hunter2-hunter2"
GREEN_BAR = "\x1b[42m" + " " * 60 + "\x1b[0m"
QUESTS = (
    quest_of("a/intro.md", typed("docker ps", status="blocked"), title="Never ran", permalink="/live/"),
    quest_of(
        "b/intro.md",
        typed(f"login {SECRET}", GREEN_BAR),
        typed("cat <notes>", "cat: no such file", "failed"),
        title="Second <b>",
        permalink="/quests/second/",
        level="0001",
    ),
)


def frame_at(film, seconds):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-ss", str(seconds), "-i", film, "-frames:v", "1", "-f", "apng", "-"]
    return Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)).convert("RGB")


def share_of(image, colour):
    counted = image.getcolors(image.width * image.height)
    near = (count for count, found in counted if all(abs(a - b) < 14 for a, b in zip(found, colour, strict=True)))
    return sum(near) / (image.width * image.height)


def manifest(project):
    return json.loads(project.read("reports/videos/manifest.json"))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    needs.program("chromium")
    project = Project(tmp_path_factory.mktemp("studio") / "project")
    seal(project, *QUESTS, slices={"developer/0001": ["b/intro.md"]})
    with Site({"/live/": page("<pre>docker ps</pre>")}) as site:
        env = {"MY_TOKEN": SECRET, "BASE_URL": site.url}
        done = project.questwalk("video", "reports", "--quest=a/intro.md", "--quest=second", env=env)
    assert done.returncode == 0, done.stderr
    return project


@pytest.fixture
def filmed(studio, project):
    """A copy that a test may change."""
    project.run("cp", "-a", f"{studio.root}/.", ".")
    return project


def test_the_film_follows_its_chapters(studio):
    video = manifest(studio)["videos"][1]
    film = studio.root / "reports/videos" / video["file"]
    details = next(imageio_ffmpeg.read_frames(str(film)))
    assert (details["codec"], details["size"]) == ("h264", (1920, 1080))
    assert details["duration"] == pytest.approx(video["duration_s"], abs=0.1)
    labels = [chapter["label"] for chapter in video["chapters"]]
    assert labels == ["Intro", "$ login ***", "$ cat <notes>", "Verdict & next steps"]

    intro, login, cat, outro = (chapter["start"] for chapter in video["chapters"])
    page_pane, terminal, white, green = (0, 64, 880, 1024), (880, 64, 1920, 1024), (255, 255, 255), (86, 211, 100)
    typing, answered, scrolled = (frame_at(film, seconds) for seconds in (login + 0.5, cat - 0.6, outro - 0.6))
    assert share_of(frame_at(film, intro + 1).crop(page_pane), white) < 0.1
    assert share_of(typing.crop(page_pane), white) > 0.6
    assert share_of(typing.crop(terminal), green) == 0
    assert share_of(answered.crop(terminal), green) > 0.01
    assert share_of(scrolled.crop((0, 64, 60, 1024)), (109, 94, 252)) > 0, "the second block is in sight, and marked"
    assert share_of(frame_at(film, outro + 1), (239, 75, 90)) > 0.003, "the closing card shows the failure"


def test_upload_and_apply_publish_only_what_ran_and_only_once(filmed):
    with FakeYouTube(faults=["token"]) as youtube:
        youtube.playlist_status = 403
        env = youtube.env | {"MY_TOKEN": SECRET, "YOUTUBE_PLAYLIST_ID": "PL1"}
        assert "would upload" in filmed.questwalk("video", "--upload", "--dry-run", env=env).stdout
        assert youtube.requests == []
        done = filmed.questwalk("video", "--upload", env=env)
        again = filmed.questwalk("video", "--upload", env=env)
    assert done.returncode == 1
    assert "a/intro.md: failed: none of its commands ran" in done.stdout
    assert "not in the playlist" in done.stdout
    assert "b/intro.md: skipped" in again.stdout
    [(video_id, video)] = youtube.videos.items()
    assert video["status"] == {"privacyStatus": "unlisted", "selfDeclaredMadeForKids": False}
    assert video["snippet"]["title"] == "Second ‹b› — Quest Walkthrough (Level 0001)"
    assert "Verdict: broken. 2 commands of the page ran" in video["snippet"]["description"]

    assert "would change b/intro.md" in filmed.questwalk("video", "--apply", "--dry-run").stdout
    assert video_id not in filmed.read("b/intro.md")
    assert filmed.questwalk("video", "--apply").returncode == 0
    assert f"id: '{video_id}'" in filmed.read("b/intro.md")
    entry = yaml.safe_load(filmed.read(".quests/videos.yml"))["videos"]["/quests/second/"]
    assert (entry["id"], entry["slice"], entry["verdict"], entry["issues"]) == (video_id, "developer/0001", "fail", 1)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ("b/intro.md", "not the one that was walked"),
        ("reports/videos/0001-*.mp4", "changed since it was filmed"),
        ("reports/*/quests/*.json", "changed or swapped"),
    ],
)
def test_nothing_is_uploaded_that_changed_after_the_walk(filmed, changed, message):
    with next(filmed.root.glob(changed)).open("ab") as file:
        file.write(b" ")
    with FakeYouTube() as youtube:
        done = filmed.questwalk("video", "--upload", env=youtube.env)
    assert message in done.stdout + done.stderr
    assert (done.returncode > 0, youtube.requests) == (True, [])


def test_the_site_is_shown_only_where_it_loads_and_its_page_is_the_walked_one(studio, filmed):
    assert [video["page_capture"] for video in manifest(studio)["videos"]] == ["live", "rendered"]
    filmed.write("a/intro.md", "# Rewritten\n")
    with Site({"/live/": page("")}) as site:
        done = filmed.questwalk("video", "--quest=a/intro.md", "--base-url", site.url)
    assert (manifest(filmed)["videos"][-1]["page_capture"], site.requests) == ("rendered", [])
    assert "a/intro.md: showing the walked text" in done.stdout


def test_choosing_needs_no_browser(project):
    seal(project, *QUESTS)
    no_browser = {"PLAYWRIGHT_CHROMIUM_EXECUTABLE": "absent"}
    assert project.questwalk("video", "--dry-run", env=no_browser).stdout.startswith("b/intro.md (")
    assert "could be any of a/intro.md, b/intro.md" in project.questwalk("video", "--quest=intro").stderr
    assert "nearest: second" in project.questwalk("video", "--quest=secnod").stderr
    assert "apt install chromium" in project.questwalk("video", env=no_browser).stderr
    seal(project, QUESTS[0])
    assert project.questwalk("video", env=no_browser).returncode == 0
    assert manifest(project)["reason"]


def test_a_long_quest_is_cut_and_hurried_but_keeps_its_failure():
    blocks = [typed(f"echo {'x' * 80}", "y" * 300)] * 40 + [typed("false", "no", "failed")]
    timeline = timeline_of(quest_of("long.md", *blocks), max_seconds=100)
    assert (len(timeline.scenes), timeline.dropped, timeline.scenes[-1].text) == (24, 17, "false")
    assert [scene.left_out for scene in timeline.scenes] == [0] * 23 + [17]
    assert timeline.duration == pytest.approx(100, abs=0.5)

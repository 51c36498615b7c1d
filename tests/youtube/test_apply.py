import pytest
import yaml
from msgspec.structs import replace

from pytest_questwalk import frontmatter
from pytest_questwalk.youtube.apply import apply_uploads, with_video
from pytest_questwalk.youtube.catalog import Upload

UPLOAD = Upload(
    video_id="12345678901",
    page="a.md",
    permalink="/quests/a/",
    title="A: 'one'",
    privacy="unlisted",
    recorded="2026-03-04",
    run_url=None,
    slice="developer/0001",
    duration_s=61.5,
    verdict="pass",
    score=None,
    issues=0,
)
BLOCK = """walkthrough_video:
  provider: 'youtube'
  id: '12345678901'
  url: 'https://www.youtube.com/watch?v=12345678901'
  recorded: '2026-03-04'
"""


def test_every_other_byte_stays_and_a_second_call_changes_nothing(project):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    page = project.write("a.md", saved("---\ntitle:   A  # kept\nlastmod: '2020-01-01' # too\n---\nlastmod: 1\n"))
    project.write(".quests/videos.yml", "# Ours\nschema_version: 1.0.0\nvideos: {/z/: {id: abcdefg}}\n")
    assert apply_uploads(project.root, [UPLOAD]).changed == ["a.md", ".quests/videos.yml"]
    expected = f"---\ntitle:   A  # kept\nlastmod: '2026-03-04T00:00:00.000Z' # too\n{BLOCK}---\nlastmod: 1\n"
    assert page.read_bytes() == saved(expected)
    catalog = project.read(".quests/videos.yml")
    videos = yaml.safe_load(catalog)["videos"]
    assert catalog.startswith("# Ours\n")
    assert [(key, entry["id"]) for key, entry in videos.items()] == [("/quests/a/", "12345678901"), ("/z/", "abcdefg")]
    assert apply_uploads(project.root, [UPLOAD]).changed == []


@pytest.mark.parametrize("old", ["walkthrough_video:\n  id: old\n\n  url: x\n", "walkthrough_video: {id: old}\n"])
def test_an_older_video_is_replaced_in_place(old):
    assert with_video(f"---\na: 1\n{old}\nb: 2\n---\n", UPLOAD) == f"---\na: 1\n{BLOCK}\nb: 2\n---\n"


def test_a_page_without_front_matter_gets_some():
    document = frontmatter.parse(with_video("# A\n", UPLOAD), "a.md")
    assert (document.meta["walkthrough_video"]["id"], document.body) == ("12345678901", "# A\n")


def test_a_bad_entry_is_reported_and_the_rest_go_on(project):
    outside = project.write("../outside.md", "# Outside\n")
    vendored = project.write("vendored.md", "---\nsource_repo: a/b\n---\n")
    for name in "abc":
        project.write(f"{name}.md", "# Page\n")
    bad = [
        replace(UPLOAD, page="../outside.md"),
        replace(UPLOAD, page="vendored.md"),
        replace(UPLOAD, page="missing.md"),
        replace(UPLOAD, page="b.md", video_id='"><script>'),
        replace(UPLOAD, page="c.md", run_url="javascript:alert(1)"),
    ]
    result = apply_uploads(project.root, [*bad, UPLOAD])
    assert [failure.page for failure in result.failures] == [upload.page for upload in bad]
    assert result.changed == ["a.md", ".quests/videos.yml"]
    assert "walkthrough_video" not in outside.read_text() + vendored.read_text()

from hypothesis import given
from hypothesis import strategies as st

from pytest_questwalk.browser.video.manifest import Chapter, Video
from pytest_questwalk.browser.video.subject import Subject
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import new_run
from pytest_questwalk.youtube.metadata import chapter_lines, snippet, tags, title

WORDS = st.builds(str.__mul__, st.text("a <>,\n🐉é", max_size=12), st.sampled_from([1, 30, 900]))


@given(WORDS, WORDS, WORDS)
def test_any_text_fits_the_limits(name, site, label):
    quest = Quest(page="a.md", verdict="empty", steps=[], title=name, level=label)
    chapters = [Chapter(start, label) for start in range(0, 300, 12)]
    sizes = {"bytes": 1, "duration_s": 300, "commands": 0, "dropped_commands": 0, "results": {}, "executed": False}
    video = Video(page="a.md", file="", sha256="", chapters=chapters, verdict="", page_capture="live", **sizes)
    words = snippet(Subject(quest, new_run()), video, site, None)
    assert 0 < len(words["title"]) <= 100
    assert len(words["description"].encode()) <= 5000
    assert len(",".join(f'"{tag}"' if " " in tag else tag for tag in words["tags"])) <= 460
    assert not set("<>") & set(words["title"] + words["description"] + "".join(words["tags"]))


def test_a_title_loses_its_suffix_before_its_words():
    assert title("<Git>", "0001", "Acme") == "‹Git› — Acme Quest Walkthrough (Level 0001)"
    assert title("g" * 70, "0001", "Acme") == "g" * 70 + " — Acme Walkthrough"
    assert title("g" * 200, "", "") == "g" * 85 + "… — Walkthrough"


def test_tags_do_not_repeat():
    assert tags(["Git", "", "git", "level 0001"]) == ["Git", "level 0001"]


def test_chapters_are_ten_seconds_long_and_three_or_none():
    chapters = [Chapter(start, f"at {start}") for start in (0, 5, 10, 19.9, 3661, 3695)]
    assert chapter_lines(chapters, 3700) == ["00:00 at 0", "00:10 at 10", "1:01:01 at 3661"]
    assert chapter_lines(chapters[:4], 3700) == []

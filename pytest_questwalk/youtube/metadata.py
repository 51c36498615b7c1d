"""A video's title, description and tags, within YouTube's limits."""

from collections.abc import Iterable
from typing import Any

from pytest_questwalk.browser.video.manifest import Chapter, Video
from pytest_questwalk.browser.video.subject import Subject
from pytest_questwalk.markup import one_line

EDUCATION = "27"
MAX_TITLE = 100
MAX_DESCRIPTION_BYTES = 5000
MAX_TAG_CHARACTERS = 460
LONGEST_LINE = 1000
SHORTEST_CHAPTER = 10
FEWEST_CHAPTERS = 3
NO_ANGLE_BRACKETS = str.maketrans("<>", "‹›")


def snippet(subject: Subject, video: Video, site: str, link: str | None) -> dict[str, Any]:
    return {
        "title": title(subject.title, subject.level, site),
        "description": _description(subject, video, link),
        "tags": tags([site, "tutorial", subject.level and f"level {subject.level}", *subject.labels]),
        "categoryId": EDUCATION,
    }


def title(quest: str, level: str, site: str) -> str:
    quest, site = _plain(quest), _plain(site)[:40]
    long_suffix = " — " + f"{site} Quest Walkthrough".strip() + (f" (Level {_plain(level)})" if level else "")
    if len(quest + long_suffix) <= MAX_TITLE:
        return quest + long_suffix
    suffix = " — " + f"{site} Walkthrough".strip()
    room = MAX_TITLE - len(suffix)
    return one_line(quest, room) + suffix


def tags(words: Iterable[str]) -> list[str]:
    """YouTube counts the comma after each tag, and quotes around one that holds a space."""
    kept: dict[str, str] = {}
    room = MAX_TAG_CHARACTERS
    for word in words:
        tag = _plain(word.replace(",", " "))
        cost = len(tag) + 1 + 2 * (" " in tag)
        if tag and tag.lower() not in kept and cost <= room:
            kept[tag.lower()] = tag
            room -= cost
    return list(kept.values())


def chapter_lines(chapters: Iterable[Chapter], duration: float) -> list[str]:
    """YouTube shows chapters only if there are three or more, each at least ten seconds long."""
    kept: list[Chapter] = []
    for chapter in chapters:
        if not kept or int(kept[-1].start) + SHORTEST_CHAPTER <= int(chapter.start) <= duration - SHORTEST_CHAPTER:
            kept.append(chapter)
    if len(kept) < FEWEST_CHAPTERS:
        return []
    return [f"{_clock(int(chapter.start))} {_plain(chapter.label)}" for chapter in kept]


def _description(subject: Subject, video: Video, link: str | None) -> str:
    paragraphs = [
        [subject.title, " · ".join(subject.facts)],
        ["On the left is the tutorial. On the right are its commands, with the output that they gave."],
        [f"Follow it yourself: {link}" if link else ""],
        [f"Verdict: {subject.verdict}. {subject.claim}", f"The run: {subject.run.url}" if subject.run.url else ""],
        chapter_lines(video.chapters, video.duration_s),
        ["#tutorial #walkthrough"],
    ]
    blocks = ("\n".join(_plain(line) for line in lines if line) for lines in paragraphs)
    text = "\n\n".join(filter(None, blocks))
    return text.encode()[:MAX_DESCRIPTION_BYTES].decode(errors="ignore")


def _clock(seconds: int) -> str:
    hours, rest = divmod(seconds, 3600)
    return f"{hours}:" * bool(hours) + f"{rest // 60:02}:{rest % 60:02}"


def _plain(text: str) -> str:
    return one_line(text.translate(NO_ANGLE_BRACKETS), LONGEST_LINE)

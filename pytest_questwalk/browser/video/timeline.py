"""When each thing happens in a film. It is worked out before anything is drawn, so chapters match the picture."""

from dataclasses import dataclass
from itertools import pairwise

from pytest_questwalk.browser.video.manifest import Chapter
from pytest_questwalk.evidence.records import Artifact, Quest, Step
from pytest_questwalk.markup import one_line
from pytest_questwalk.report.transcript import Entry, transcript, without_middle
from pytest_questwalk.report.wording import shorten
from pytest_questwalk.sandbox.terminal_text import visible

INTRO_SECONDS = 5
MAX_COMMANDS = 24
MAX_SECONDS = 300
SHORTEST_SCENE = 1.6
OUTPUT_LINES = 12
LISTED_ISSUES = 4


@dataclass
class Scene:
    """One command: it is typed, there is a pause, and its result stands to be read."""

    entry: Entry
    text: str
    output: str
    artifacts: list[Artifact]
    left_out: int
    """The commands between the scene before and this one."""
    start: float = 0
    seconds: float = 0

    @property
    def natural_typing(self) -> float:
        return min(2.6, 0.35 + 0.045 * len(self.text))

    @property
    def natural_seconds(self) -> float:
        reading = min(3.2, 1.4 + 0.012 * len(visible(self.output) + self.entry.note))
        looking = min(2.4, 0.9 + 0.5 * len(self.artifacts)) if self.artifacts else 0
        return self.natural_typing + 0.7 + reading + looking

    @property
    def label(self) -> str:
        return f"{self.entry.prompt} {one_line(self.text, 44)}"


@dataclass
class Timeline:
    scenes: list[Scene]
    dropped: int
    issues: list[Step]
    """Those that the closing card lists."""
    outro_start: float
    duration: float

    @property
    def chapters(self) -> list[Chapter]:
        middle = [Chapter(round(scene.start, 2), scene.label) for scene in self.scenes]
        return [Chapter(0, "Intro"), *middle, Chapter(round(self.outro_start, 2), "Verdict & next steps")]


def timeline_of(quest: Quest, max_commands: int = MAX_COMMANDS, max_seconds: float = MAX_SECONDS) -> Timeline:
    """Where commands must be left out, failures and the rest of their blocks are the last to go."""
    entries = transcript(quest)
    kept = sorted(sorted(range(len(entries)), key=lambda place: _rank(entries[place]))[:max_commands])
    scenes = [_scene(entries[place], place - before - 1) for before, place in pairwise([-1, *kept])]
    for artifact in quest.artifacts:
        if before := [scene for scene in scenes if scene.entry.step.lines[0] <= artifact.line]:
            before[-1].artifacts.append(artifact)
    issues = (quest.steps_that("failed") + quest.steps_that("blocked"))[:LISTED_ISSUES]
    outro = 6.5 + 1.3 * len(issues)
    natural = sum(scene.natural_seconds for scene in scenes)
    pace = min(1, max(0.35, (max_seconds - INTRO_SECONDS - outro) / (natural or 1)))
    clock: float = INTRO_SECONDS
    for scene in scenes:
        scene.start, scene.seconds = clock, max(SHORTEST_SCENE, scene.natural_seconds * pace)
        clock += scene.seconds
    return Timeline(scenes, len(entries) - len(scenes), issues, clock, round(clock + outro, 2))


def _rank(entry: Entry) -> tuple[bool, bool, bool]:
    return entry.status != "failed", entry.step.status != "failed", entry.status != "passed"


def _scene(entry: Entry, left_out: int) -> Scene:
    text = shorten(visible(without_middle(entry.text, OUTPUT_LINES)), 220)
    return Scene(entry, text, without_middle(entry.output, OUTPUT_LINES), [], left_out)

"""The model reads a walked quest as its learner and marks it. Code does the arithmetic."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from pytest_questwalk.agent import prompts
from pytest_questwalk.agent.conversations import Conversations
from pytest_questwalk.ai.failure import Failure
from pytest_questwalk.ai.tools import Done, Tool
from pytest_questwalk.evidence.records import Command, Quest, Recommendation, Step, Verdict

PASS_SCORE, FAIL_BELOW = 80, 60
PASS_MARK = 3
WEIGHTS = {
    "commands_work": 0.30,
    "content_accuracy": 0.25,
    "completeness": 0.15,
    "clarity": 0.15,
    "structure": 0.05,
    "safety": 0.10,
}

Mark = Annotated[int, Meta(ge=0, le=5)]


class Review(Struct, kw_only=True):
    summary: str
    commands_work: Mark
    content_accuracy: Mark
    completeness: Mark
    clarity: Mark
    structure: Mark
    safety: Mark
    recommendations: Annotated[list[Recommendation], Meta(max_length=20)] = []

    def dimensions(self) -> dict[str, int]:
        return {name: mark for name, mark in structs.asdict(self).items() if name in WEIGHTS}

    def score(self) -> float:
        return round(sum(100 * WEIGHTS[name] * mark / 5 for name, mark in self.dimensions().items()), 1)

    def ceiling(self) -> Verdict:
        """The best verdict that these marks allow."""
        if self.score() < FAIL_BELOW:
            return "fail"
        return "pass" if self.score() >= PASS_SCORE and min(self.dimensions().values()) >= PASS_MARK else "incomplete"


def review(talks: Conversations, quest: Quest, background: str) -> Review | None:
    """`background` says who the learner is. What the model runs is added to the quest as a last step."""
    handed_in: list[Review] = []
    deeds: list[Command] = []

    def submit(given: Review) -> Done:
        handed_in.append(given)
        return Done()

    last_line = quest.source.rstrip("\n").count("\n") + 1
    tools = talks.tools(last_line, deeds)
    talks.talk(
        f"{prompts.REVIEWING}\n\n{background}".rstrip(),
        [prompts.page(quest.source), prompts.whole_transcript(quest.steps)],
        [tools["run"], tools["read"], Tool("submit", "Hand in the review. This ends your work.", Review, submit)],
    )
    if deeds:
        reason = "the agent looked around for its review"
        lines = (last_line, last_line)
        quest.steps.append(
            Step(lines=lines, action="none", status="skipped", reason=reason, rule="review", commands=deeds)
        )
    if not handed_in:
        talks.failure = talks.failure or Failure("other", "the model stopped without handing in its review")
    return next(iter(handed_in), None)

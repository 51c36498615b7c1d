"""A judged idea for people: its scorecard, and the one comment that its author gets."""

from collections.abc import Sequence

from pytest_questwalk.fleet.content.idea import DECLINED, READY, Idea
from pytest_questwalk.markup import code, markdown, plain, table

FEWEST_QUESTIONS, MOST_QUESTIONS = 2, 4
QUESTIONS = {
    "summary": "What does the learner do in this quest, from the first step to the last?",
    "why": "Who needs this, and what can they not do without it?",
    "objectives": "Which two or three things can the learner do afterwards?",
    "path": "Which one character path is it for?",
    "technologies": "Which tools does it use?",
    "specificity": "Which command would the learner type first?",
    "level": "At which level, in four binary digits, does it belong?",
    "difficulty": "Is it easy, medium, hard or epic?",
}
STANDING_QUESTIONS = ("How does the learner know that it has worked?", "How does it differ from the quests we have?")


def scorecard(idea: Idea) -> str:
    readiness = idea.readiness
    parts = [
        f"**{plain(idea.title) or 'Untitled'}**: {idea.verdict.replace('_', ' ')}, with {readiness.score} of "
        f"{readiness.max_score} points ({readiness.threshold} are needed).",
        table(("Check", "Points"), ((c.label, f"{c.points * c.earned} of {c.points}") for c in readiness.checks)),
    ]
    if idea.flags:
        parts.append(f"Flags: {', '.join(map(code, idea.flags))}")
    if idea.duplicates:
        rows = ((plain(each.title), code(each.permalink), each.similarity) for each in idea.duplicates)
        parts.append(table(("Similar quest", "Permalink", "Similarity"), rows))
    return "\n\n".join(parts) + "\n"


def comment(idea: Idea, label: str, note: str = "", questions: Sequence[str] = ()) -> str:
    """`note` and `questions` are a role's words. The form of the comment follows from the label alone."""
    if label == DECLINED:
        thanks = "Thank you for the idea. We cannot take it up as it stands; a maintainer may look at it again."
        return f"{thanks} {plain(note, 600)}".strip()
    if label == READY:
        opening = "This idea is ready. A maintainer can put the draft into a proposal, and label that `epic-quest`."
        main = _draft(idea)
    else:
        opening = "Thank you for the idea. Please answer these by editing the issue, then comment `/refine`."
        main = "\n".join(markdown(t"{number}. {text}") for number, text in enumerate(_questions(idea, questions), 1))
    return "\n\n".join(filter(None, [opening, plain(note, 1500), main, "---", scorecard(idea)]))


def _questions(idea: Idea, asked: Sequence[str]) -> list[str]:
    missed = {check.id for check in idea.readiness.checks if not check.earned}
    questions = [text for text in asked if text.strip()] or [QUESTIONS[name] for name in QUESTIONS if name in missed]
    return [*questions, *STANDING_QUESTIONS][: min(max(len(questions), FEWEST_QUESTIONS), MOST_QUESTIONS)]


def _draft(idea: Idea) -> str:
    """In the forge's format, with no ledger."""
    given, title = idea.normalized, plain(idea.title) or "Untitled"
    details = filter(None, [f"`{given.level or '0000'}`", (given.difficulty or "").title(), given.path])
    parts = [
        f"# Epic Quest: {title}",
        plain(idea.fields.get("summary", ""), 1500),
        f"### I. {title} — {' · '.join(details)}",
        "\n".join(markdown(t"- {objective}") for objective in given.objectives[:10]),
    ]
    return "\n\n".join(filter(None, parts))

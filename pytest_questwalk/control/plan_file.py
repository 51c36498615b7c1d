"""PLAN.md: the admin's text, around one marked part that the overseer owns."""

from typing import NamedTuple

from pytest_questwalk.errors import QuestwalkError

PLAN_FILE = "PLAN.md"
TITLE_PREFIX = "[overseer]"
START, END = "<!-- overseer:start -->", "<!-- overseer:end -->"


class PlanParts(NamedTuple):
    before: str
    marked: str
    after: str

    def text(self) -> str:
        return f"{self.before}{START}{self.marked}{END}{self.after}"


def split_plan(text: str) -> PlanParts:
    """A plan that has no marked part yet gets an empty one at its end."""
    if START not in text and END not in text:
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        return PlanParts(text + gap, "", "\n")
    before, _, rest = text.partition(START)
    marked, _, after = rest.partition(END)
    if text.count(START) != 1 or text.count(END) != 1 or END in before:
        line = text.count("\n", 0, max(text.rfind(START), text.rfind(END))) + 1
        raise QuestwalkError(f"there must be one {START}, and after it one {END}", PLAN_FILE, line)
    return PlanParts(before, marked, after)

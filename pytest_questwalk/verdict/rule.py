"""A rule is a pure function from facts to a hypothesis. Its name is its id, and its docstring says what it decides."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc
from typing import Literal

from pytest_questwalk.evidence.records import Basis
from pytest_questwalk.verdict.facts import Facts
from pytest_questwalk.verdict.hypothesis import Hypothesis

type Explainer = Callable[[Facts], Hypothesis | None]
type Occasion = Literal["failure", "mismatch", "either", "always"]


@dataclass(frozen=True)
class Rule:
    explain: Explainer
    basis: Basis
    occasion: Occasion
    example: str
    """A page with a step that this rule decides."""

    @property
    def id(self) -> str:
        return self.explain.__name__.replace("_", "-")

    @property
    def description(self) -> str:
        return cleandoc(self.explain.__doc__ or "")

    def applies_to(self, facts: Facts) -> bool:
        if self.occasion == "always":
            return True
        return self.occasion != "failure" if facts.mismatch else self.occasion != "mismatch" and facts.failed


def rule(*example: str, basis: Basis = "observed", on: Occasion = "failure") -> Callable[[Explainer], Rule]:
    """The parts of the example are paragraphs, and blocks made by `block`."""
    return lambda explain: Rule(explain, basis, on, "\n\n".join(example) + "\n")


def block(label: str, *lines: str) -> str:
    return "\n".join([f"```{label}", *lines, "```"])


def bash(*lines: str) -> str:
    return block("bash", *lines)


def python(*lines: str) -> str:
    return block("python", *lines)

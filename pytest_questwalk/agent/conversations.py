"""What a model's conversations about one quest share: the turn budget, the record of its deeds, and its findings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pytest_questwalk.agent.tools import Deed, Run, machine_tools
from pytest_questwalk.ai.config import Config, quest_model
from pytest_questwalk.ai.conversation import converse
from pytest_questwalk.ai.cost_cap import CostCap
from pytest_questwalk.ai.failure import Failure
from pytest_questwalk.ai.tools import Done, Tool
from pytest_questwalk.ai.usage import Record
from pytest_questwalk.evidence.records import Command, Recommendation
from pytest_questwalk.page.steps import Plan
from pytest_questwalk.sandbox.snapshot import Snapshot
from pytest_questwalk.walk.state import PageWalk

ROLE = "quest-walker"


def turn_budget(plan: Plan) -> int:
    return min(40, max(16, 14 + 3 * sum(step.action == "run" for step in plan.steps)))


@dataclass
class Conversations:
    walk: PageWalk
    config: Config
    cap: CostCap
    has_model: bool
    turns: int = 0
    failure: Failure | None = None
    """Once set, no model is asked again about this quest."""
    records: list[Record] = field(default_factory=list)
    findings: list[Recommendation] = field(default_factory=list)

    @property
    def may_ask(self) -> bool:
        return self.has_model and not self.failure

    def talk(self, system: str, prompt: Sequence[str], tools: Sequence[Tool[Any]]) -> None:
        budget = turn_budget(self.walk.plan)
        overrun = Failure("turns", f"the model used all of its {budget} turns")
        if self.turns >= budget:
            self.failure = overrun
            return
        left = budget - self.turns
        done = converse(
            self.config,
            role=ROLE,
            system=system,
            prompt=prompt,
            tools=tools,
            turns=left,
            model=quest_model(),
            cap=self.cap,
        )
        self.turns += done.turns
        self.records += done.records
        self.failure = overrun if done.ended == "budget_exhausted" else done.failure

    def tools(self, line: int, deeds: list[Command]) -> dict[str, Tool[Any]]:
        """`run`, `read` and `write`, by name. Each use is added to `deeds`, and what `run` changes is undone."""

        def witness(deed: Deed) -> None:
            deeds.append(
                Command(
                    text=deed.text,
                    line=line,
                    status="failed" if deed.exit_code else "passed",
                    exit_code=deed.exit_code,
                    output=deed.output,
                    started=round(self.walk.elapsed() - deed.seconds, 4),
                    seconds=round(deed.seconds, 4),
                    by="agent",
                )
            )

        tools = {tool.name: tool for tool in machine_tools(self.walk.machine, witness)}
        run = tools["run"]

        def try_out(given: Run) -> str | Done:
            with Snapshot(self.walk.machine) as snapshot:
                result = run.use(given)
                if undone := snapshot.restore():
                    deeds[-1].reason = f"undone afterwards: {', '.join(undone[:5])}{' …' * (len(undone) > 5)}"
            return f"{result}\n[{deeds[-1].reason}]" if undone else result

        description = f"{run.description} Whatever it changes is undone at once: use it to look, and to try things."
        return tools | {"run": replace(run, description=description, use=try_out)}

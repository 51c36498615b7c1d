"""What a lane declares. Its workflow, registry rows and autonomy row are all made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

TEMPLATES = Path(__file__).with_name("templates")

Level = Literal["L0", "L1", "L2", "L3", "L4"]


@dataclass(frozen=True, kw_only=True)
class Role:
    """A model's part in a lane. Its text is `templates/roles/NAME.md`, until the repository has its own."""

    name: str
    edits: bool = False
    turns: int = 30
    on_quest_model: bool = False
    switch: str | None = None
    """For the registry, if it is one of the lane's `more_switches` that stops this role."""
    home: str | None = None
    """For the registry, if several lanes have this role: the one that its row names."""


@dataclass(frozen=True, kw_only=True)
class Workflow:
    on: Mapping[str, object] = field(default_factory=dict)
    """Triggers besides `workflow_dispatch`, which every lane has."""
    permissions: Mapping[str, Literal["read", "write"]] = field(default_factory=dict)
    """Besides `contents: read`, which every lane needs."""
    when: str = ""
    """An expression that spares a runner when the event is plainly not for this lane. The lane still checks."""
    variables: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()
    """Besides the GitHub tokens and the model's credentials, which follow from the lane."""
    tools: tuple[Literal["sandbox", "image", "browser"], ...] = ()
    """A lane with a role gets the sandbox anyway. One that walks quests needs the learner `image`."""
    minutes: int = 30
    per_thread: bool = True
    """Runs for different values of the input `pr` or `issue` need not wait for each other."""
    keeps_reports: bool = False
    """Upload `job.reports` as an artifact."""
    reuses: str = ""
    """Download these artifacts of the run that the input `source_run_id` names into the reports folder."""


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """A lane without its code: all that a job needs to know of it."""

    name: str
    summary: str
    switch: str | None
    """The variable that must be `true`. None is a lane that is always on."""
    workflow: Workflow
    more_switches: tuple[str, ...] = ()
    any_switch: bool = False
    """With no `switch`: the lane idles unless one of `more_switches` is on."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Name to description."""
    roles: tuple[Role, ...] = ()
    check: bool = False
    """A read-only check: it runs during a freeze too."""
    autonomy: Level = "L2"
    guardrails: tuple[str, ...] = ()

    @property
    def switches(self) -> tuple[str, ...]:
        return (self.switch, *self.more_switches) if self.switch else self.more_switches

    @property
    def gate(self) -> tuple[str, ...]:
        """The switches of which one must be on. Empty if the lane is always on."""
        return self.switches if self.any_switch else self.switches[: bool(self.switch)]

    @property
    def pushes(self) -> bool:
        return self.workflow.permissions.get("contents") == "write"

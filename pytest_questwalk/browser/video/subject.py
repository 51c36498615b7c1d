"""What a film may say about its quest. Every word comes from the sealed evidence."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, Run, SlicePlan
from pytest_questwalk.files import text_hash
from pytest_questwalk.markup import counted
from pytest_questwalk.page import formats
from pytest_questwalk.report.wording import VERDICT_WORDS, commands_run, file_key, title_of
from pytest_questwalk.site import read_source


@dataclass
class Subject:
    quest: Quest
    run: Run

    @cached_property
    def meta(self) -> dict[str, Any]:
        try:
            return formats.read(self.quest.source, self.quest.page).meta
        except QuestwalkError:
            return {}

    @cached_property
    def slice(self) -> SlicePlan | None:
        return next((plan for plan in self.run.slices if self.quest.page in plan.quests), None)

    @property
    def title(self) -> str:
        return title_of(self.quest)

    @property
    def level(self) -> str:
        return self.quest.level or ""

    @property
    def name(self) -> str:
        """The stem of its files."""
        return "-".join(filter(None, [re.sub(r"\W", "", self.level)[:8], file_key(self.quest.page)]))

    @property
    def labels(self) -> list[str]:
        """Theme, character and difficulty, as far as it has them."""
        of_slice = [self.slice.theme, self.slice.id.partition("/")[0]] if self.slice else []
        return [str(label) for label in (*of_slice, self.meta.get("difficulty")) if label]

    @property
    def facts(self) -> list[str]:
        return [f"Level {self.level}"] * bool(self.level) + self.labels

    @property
    def verdict(self) -> str:
        return VERDICT_WORDS[self.quest.verdict]

    @property
    def recorded(self) -> str:
        """The date of the walk, not of the filming."""
        return f"{self.run.started:%Y-%m-%d}"

    @property
    def issues(self) -> int:
        return len(self.quest.steps_that("failed")) + len(self.quest.steps_that("blocked"))

    @property
    def claim(self) -> str:
        if not (commands := commands_run(self.quest)):
            return f"None of the page's commands ran in the walk of {self.recorded}."
        return f"{counted(commands, 'command')} of the page ran in a sandbox on {self.recorded}."

    def is_outdated(self, root: Path) -> bool:
        """Whether the page was edited or removed after the walk."""
        path = root / self.quest.page
        return not path.is_file() or text_hash(read_source(path)) != self.quest.sha256

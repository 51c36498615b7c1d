"""`[tool.questwalk.fleet]`, always read from the default branch."""

from typing import Annotated

from msgspec import Meta

from pytest_questwalk.settings import Seconds, Table


class FleetSettings(Table, frozen=True):
    max_cost_usd: Annotated[float, Meta(gt=0)] = 10
    """For all the model calls of one run of a lane."""
    required_checks: Annotated[tuple[str, ...], Meta(min_length=1)] = (
        "content-quality",
        "quest-validation",
        "policy-check",
    )
    checks_seconds: Seconds = 25 * 60
    poll_seconds: Seconds = 30
    report_pages: str = "pages/_quest-reports"
    rebuild: str = ""
    """The site's own command that regenerates its data from the quests. It runs in a sandbox."""
    rebuild_install: tuple[str, ...] = ()
    rebuild_writes: tuple[str, ...] = ("_data/quests/", "_data/navigation/quests.yml", "assets/data/quest-network.json")

"""The settings that an IT-Journey site needs: its own command rebuilds the data that is made from the quests."""

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_questwalk.files import read_text
from pytest_questwalk.fleet.migration.changes import Change
from pytest_questwalk.settings import OWN_FILE, our_table, settings_file

REBUILD = """\
rebuild = "make quest-data"
rebuild-install = ["pyyaml"]
"""


def changes(root: Path) -> Iterator[Change]:
    path = settings_file(root)
    table = our_table(path)
    if not lacks_rebuild(root) or "fleet" in table:
        return
    if path.exists() and (table or path.name == OWN_FILE):
        heading = "fleet" if path.name == OWN_FILE else "tool.questwalk.fleet"
        yield Change("edit", path.name, "lanes run `make quest-data`", f"{read_text(path)}\n[{heading}]\n{REBUILD}")
    else:
        yield Change("add", OWN_FILE, "lanes run `make quest-data`", f"[fleet]\n{REBUILD}")


def lacks_rebuild(root: Path) -> bool:
    makefile = root / "Makefile"
    has_target = makefile.is_file() and re.search(r"^quest-data *:", read_text(makefile), re.MULTILINE)
    return bool(has_target) and "rebuild" not in our_table(settings_file(root)).get("fleet", {})

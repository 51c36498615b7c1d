"""A person's word that some blocked steps need not be walked: .quests/waivers.yml.

They are kept out of the ledger, which lanes may write and merge with nobody looking.
"""

from pathlib import Path
from typing import Annotated

import msgspec
import yaml

from pytest_questwalk.files import read_text, write_atomic
from pytest_questwalk.ledger.policy import FOLDER
from pytest_questwalk.rules_file import parse_lenient

WAIVERS = f"{FOLDER}/waivers.yml"
HEADER = "# Blocked steps that a person has accepted. Add with `questwalk ledger waive`; delete an entry to end it.\n"

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Waiver(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    page: str
    steps: tuple[str, ...]
    """Fingerprints: a waiver follows its block when lines move, and ends when the block's text changes.

    With none, it accepts that the page has nothing to run.
    """
    by: Text
    reason: Text
    date: Text


def load_waivers(root: Path) -> list[Waiver]:
    path = root / WAIVERS
    return _parse(read_text(path), path) if path.exists() else []


def add_waivers(root: Path, waivers: list[Waiver]) -> None:
    """Appends, so that people's comments stay."""
    path = root / WAIVERS
    text = read_text(path).rstrip("\n") + "\n" if path.exists() else HEADER
    text += yaml.safe_dump(msgspec.to_builtins(waivers), sort_keys=False, allow_unicode=True)
    _parse(text, path)
    write_atomic(path, text, durable=True)


def _parse(text: str, path: Path) -> list[Waiver]:
    return parse_lenient(text, path, list[Waiver], [])

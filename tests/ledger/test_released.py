"""released/ holds what commit 1f56210 wrote about the pages of `write_curriculum`."""

import json
import shutil
from pathlib import Path

import pytest

from pytest_questwalk.ledger import store
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.format import encode
from pytest_questwalk.ledger.status import page_line, state_of


@pytest.fixture(autouse=True)
def released(project, pages):
    shutil.copytree(Path(__file__).with_name("released"), project.root / ".quests")


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {(*path, value)}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, item in items for leaf in leaves(item, (*path, key))}


def test_every_stored_value_survives(project):
    assert leaves(json.loads(project.read(store.LEDGER))) <= leaves(json.loads(encode(store.load(project.root))))


def test_its_results_review_fix_and_waiver_still_count(project):
    book = open_book(project.root, store.load(project.root).generated)
    alpha, beta = book.standings("developer/0000")
    assert (alpha.grade, alpha.awaited, alpha.coverage.open_issues, beta.grade) == ("fail", True, 2, "untested")
    assert "failed at line 10" in page_line(alpha)
    assert state_of(book.ledger.slices["artist/0001"]) == "perfect by waiver"

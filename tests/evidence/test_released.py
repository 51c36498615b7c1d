"""What users stored with the first release opens whole. Commit 1f56210 wrote every file under released/."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from pytest_questwalk.ai.usage import read_records
from pytest_questwalk.evidence.store import open_run
from pytest_questwalk.ledger.format import encode
from pytest_questwalk.ledger.store import load
from tests.support.project import Project

RELEASED = Path(__file__).with_name("released")
KEY = {"QUESTWALK_SEAL_KEY": "released-fixture"}


@pytest.fixture
def site(tmp_path):
    return Project(shutil.copytree(RELEASED, tmp_path / "site"))


def assert_holds(opened, stored):
    """Fields may have been added; none may be lost or changed."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(opened[key], value)
    elif isinstance(stored, list):
        for pair in zip(opened, stored, strict=True):
            assert_holds(*pair)
    else:
        assert opened == stored


def plain(value):
    return json.loads(msgspec.json.encode(value))


def test_evidence_keeps_its_seal_and_every_field(site, monkeypatch):
    monkeypatch.setenv(*next(iter(KEY.items())))
    sealed = open_run(site.root / "reports")
    assert_holds(plain(sealed.run), json.loads((sealed.folder / "run.json").read_bytes())["sealed"]["run"])
    assert len(sealed.records) == 2
    for entry in sealed.records:
        assert_holds(plain(sealed.read(entry)), json.loads((sealed.folder / entry.file).read_bytes()))
    assert site.questwalk("report", "reports", "--no-screenshots").returncode == 0
    assert "note.txt" in site.read("reports/index.html")


def test_the_ledger_keeps_every_field(site):
    stored = json.loads(site.read(".quests/ledger.json"))
    del stored["schema_version"]
    assert_holds(json.loads(encode(load(site.root))), stored)
    assert site.questwalk("ledger", "update", "reports", env=KEY).returncode == 0


def test_usage_records_keep_every_field():
    path = RELEASED / "usage/records.jsonl"
    assert_holds(plain(read_records(path)), [json.loads(line) for line in path.read_bytes().splitlines()])


def test_the_baseline_still_excuses_its_defect_and_is_upgraded(site):
    before = json.loads(site.read("baseline.json"))
    assert "1 xfailed" in site.walk("pages", "--walk-baseline=baseline.json", "--walk-reuse", env=KEY).stdout
    site.walk("pages/_quests/0001", "--walk-baseline=baseline.json", "--walk-baseline-update")
    after = json.loads(site.read("baseline.json"))
    assert (before["format"], after["format"], after["pages"]) == (1, 2, before["pages"])

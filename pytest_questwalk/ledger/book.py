"""The ledger together with what it is judged against: today's pages, limits, waivers and date."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.ledger import breaker, store, summary
from pytest_questwalk.ledger.format import Ledger, Totals, level_of
from pytest_questwalk.ledger.policy import load_caps, load_config
from pytest_questwalk.ledger.standing import Judge, Standing
from pytest_questwalk.ledger.waivers import load_waivers
from pytest_questwalk.settings import load_settings


class Book:
    """`ledger` is up to date: what has changed or expired since the file was written no longer counts."""

    def __init__(
        self, curriculum: Curriculum, ledger: Ledger, now: datetime | None = None, settings_hash: str | None = None
    ) -> None:
        root = curriculum.root
        self.curriculum, self.ledger = curriculum, ledger
        self.now = (now or datetime.now(UTC)).astimezone(UTC)
        self.config, self.caps = load_config(root), load_caps(root)
        self.settings_hash = settings_hash or load_settings(root).unblocking_hash()
        self.refresh()

    @cached_property
    def judge(self) -> Judge:
        waivers = defaultdict(list)
        for waiver in load_waivers(self.curriculum.root):
            waivers[waiver.page].append(waiver)
        return Judge(self.config.perfect, self.caps, dict(waivers), self.settings_hash, self.now)

    def slice_ids(self) -> list[str]:
        """Those of paths.yml, then any other that the ledger has."""
        return list(dict.fromkeys([*self.curriculum.slice_ids(), *self.ledger.slices]))

    def slice_named(self, name: str) -> str:
        slice_id = name.replace(":", "/")
        if slice_id not in self.slice_ids():
            raise QuestwalkError(unknown_name("slice", slice_id, self.slice_ids()))
        return slice_id

    def has_results(self, slice_id: str) -> bool:
        """Has the harness walked any of its pages? If not, its figures are IT-Journey's, or there are none."""
        walked = self.ledger.pages
        return bool(walked) and any(page.name in walked for page in self.curriculum.pages_at(level_of(slice_id)))

    def standings(self, slice_id: str) -> list[Standing]:
        """One for each page that the slice holds today, and for each that it has lost by a mistake."""
        entry, level = self.ledger.slices.get(slice_id), level_of(slice_id)
        lost = [page for page in self.curriculum.strays_at(level) if page.name in self.ledger.pages]
        pages = self.curriculum.pages_at(level) + lost
        standings = [self.judge.standing(page, self.ledger.pages.get(page.name, [])) for page in pages]
        fixes = entry.fixes if entry else []
        awaited = {each.page for each in standings if any(breaker.awaits_walk(fix, each) for fix in fixes)}
        return [replace(each, due=True, awaited=True) if each.page in awaited else each for each in standings]

    def refresh(self) -> None:
        for slice_id in self.slice_ids():
            self._refresh_slice(slice_id)
        entries = self.ledger.slices.values()
        self.ledger.totals = Totals(
            slices=len(entries),
            perfect=sum(entry.perfect for entry in entries),
            stuck=sum(entry.stuck for entry in entries),
            open_issues=sum(entry.open_issues for entry in entries),
        )

    def _refresh_slice(self, slice_id: str) -> None:
        stored = self.ledger.slices.get(slice_id)
        was_ours = stored and any(page.sha256 for page in (stored.coverage or {}).values())
        if was_ours or self.has_results(slice_id):
            entry, standings = self.ledger.entry(slice_id), self.standings(slice_id)
            if level := self.curriculum.levels.get(level_of(slice_id)):
                entry.theme, entry.tier = level.theme, level.tier
            summary.summarise(entry, standings)
            breaker.apply(entry, standings, self.config.fix.max_fix_rounds)
        elif stored:
            summary.withdraw(stored)


def open_book(root: Path, now: datetime | None = None) -> Book:
    """For reading; it takes no lock and writes nothing."""
    return Book(Curriculum(root), store.load(root), now)

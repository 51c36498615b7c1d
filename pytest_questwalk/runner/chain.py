"""A chain's pages, played in one sandbox as they are asked for."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.runner.pages import Chain
from pytest_questwalk.walk.quest import Walker
from pytest_questwalk.walk.session import Session


class ChainWalk:
    def __init__(
        self, walker: Walker, chain: Chain, texts: Mapping[Path, str] = {}, drafts: Mapping[str, str] = {}
    ) -> None:
        self._walker, self._chain, self._texts, self._drafts = walker, chain, texts, drafts
        self._stack = contextlib.ExitStack()
        self._session: Session | None = None
        self._played = 0

    def walk(self, path: Path) -> Quest:
        """The pages before it that nobody asked for are played all the same."""
        place = self._chain.index(path)
        if place < self._played:
            self.close()
        session = self._session = self._session or self._stack.enter_context(self._walker.session())
        for earlier in self._chain[self._played : place]:
            self._walker.walk_in(session, earlier, self._texts.get(earlier), recorded=False, drafts=self._drafts)
        self._played = place + 1
        quest = self._walker.walk_in(session, path, self._texts.get(path), drafts=self._drafts)
        if self._played == len(self._chain):
            self.close()
        return quest

    def close(self) -> None:
        self._session, self._played = None, 0
        self._stack.close()

"""The one scheduler: pages side by side, the longest first, and each chain in a sandbox of its own."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.runner.chain import ChainWalk
from pytest_questwalk.runner.history import History
from pytest_questwalk.runner.pages import Chain, chains_of
from pytest_questwalk.runner.pool import Pool
from pytest_questwalk.runner.reuse import Reuse
from pytest_questwalk.runner.secrets import Secrets
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.site import pages_before
from pytest_questwalk.walk.quest import Walker
from pytest_questwalk.walk.state import ObserverFactory
from pytest_questwalk.walk.turns import Turn, Turns
lazy from pytest_questwalk.curriculum.requires import required_pages


class Runner:
    """Every quest that it returns has its secrets masked. `reports` is where the earlier runs lie."""

    def __init__(
        self,
        setup: Setup,
        pages: Sequence[Path],
        observers: Sequence[ObserverFactory] = (),
        reports: Path | None = None,
    ) -> None:
        self.setup, self.pages = setup, pages
        self.walker = Walker(setup.root, setup.settings, setup.files, observers)
        self.secrets = Secrets(setup.settings)
        self._history = History(reports, setup.root)
        self._reuse = Reuse(setup, self.walker.backend, self._history, self.before, pages_before)
        self._jobs = setup.settings.jobs or 2 * (os.process_cpu_count() or 1)
        self._turns = Turns(self._jobs, counts_resting=bool(setup.settings.jobs))
        self._stack = contextlib.ExitStack()
        self._pools: list[Pool[Any, Any]] = []
        # A spare thread plans the next page and starts its sandbox, and takes the turn of a page that only waits.
        self._lone = self._pool(self._lone_result, self._jobs + 1 if setup.settings.jobs else 2 * self._jobs)
        self._chain_of: dict[Path, Chain] = {}
        self._pool_of: dict[Path, Pool[Path, Quest]] = {}
        for chain in chains_of(setup, pages):
            walk = self._stack.enter_context(contextlib.closing(ChainWalk(self.walker, chain)))
            self._chain_of |= dict.fromkeys(chain, chain)
            self._pool_of |= dict.fromkeys(chain, self._pool(partial(self._chained_result, walk), 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Returns once every sandbox is gone."""
        for pool in self._pools:
            pool.stop()
        self.walker.cancel()
        for pool in self._pools:
            pool.join()
        self._stack.close()

    def quests(self) -> Iterator[Quest]:
        self.expect(self.pages)
        return map(self.result, self.pages)

    def expect(self, paths: Iterable[Path]) -> None:
        """Start on these pages now; `result` waits for one."""
        wanted = dict.fromkeys(paths)
        for chain in self._groups(wanted):
            if pool := self._pool_of.get(chain[0]):
                pool.expect(path for path in chain if path in wanted)
        lone = [path for path in wanted if path not in self._chain_of]
        self._lone.expect(self._history.longest_first(lone) if 1 < self._jobs < len(lone) else lone)

    def result(self, path: Path) -> Quest:
        return self._pool_of.get(path, self._lone).result(path)

    def before(self, path: Path) -> Sequence[Path]:
        """The pages that are always played first, in its sandbox."""
        if chain := self._chain_of.get(path):
            return chain[: chain.index(path)]
        return required_pages(self.setup.root, path) if self.setup.required else ()

    def map[Result](self, work: Callable[[Chain], Result]) -> Iterator[Result]:
        """The caller's own work on each chain and each lone page, several at once; results come in order."""

        def in_turn(group: Chain, turn: Turn) -> Result:
            turn.wait()
            return work(group)

        pool, groups = self._pool(in_turn, self._jobs), self._groups(self.pages)
        pool.expect(groups)
        return map(pool.result, groups)

    def walk_now(self, group: Chain, texts: Mapping[Path, str] = {}, drafts: Mapping[str, str] = {}) -> list[Quest]:
        """Walk what `map` gave, in this thread. `texts` stand in for those pages, `drafts` for included files."""
        if len(group) == 1:
            quest = self.walker.walk(group[0], texts.get(group[0]), self.before(group[0]), drafts=drafts)
            return [self.secrets.mask_quest(quest)]
        with contextlib.closing(ChainWalk(self.walker, group, texts, drafts)) as chain:
            return [self.secrets.mask_quest(chain.walk(path)) for path in group]

    def _groups(self, paths: Iterable[Path]) -> list[Chain]:
        by_first_page = {(group := self._chain_of.get(path, (path,)))[0]: group for path in paths}
        return list(by_first_page.values())

    def _pool[Key, Result](self, work: Callable[[Key, Turn], Result], threads: int) -> Pool[Key, Result]:
        self._pools.append(pool := Pool(work, self._turns, threads))
        return pool

    def _walk_alone(self, path: Path, turn: Turn) -> Quest:
        return self.walker.walk(path, before=self.before(path), turn=turn)

    def _lone_result(self, path: Path, turn: Turn) -> Quest:
        return self._kept_or_walked(path, partial(self._walk_alone, turn=turn))

    def _chained_result(self, chain: ChainWalk, path: Path, turn: Turn) -> Quest:
        turn.wait()
        return self._kept_or_walked(path, chain.walk)

    def _kept_or_walked(self, path: Path, walk: Callable[[Path], Quest]) -> Quest:
        if self.setup.reuse and (kept := self._reuse.kept(path)):
            return kept
        return self.secrets.mask_quest(self._reuse.with_inputs(path, partial(walk, path)))

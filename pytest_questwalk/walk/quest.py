"""Walking a quest: a page in, its evidence out. Safe to call from several threads."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest, SandboxInfo, verdict_of
from pytest_questwalk.files import page_name, read_page, text_hash
from pytest_questwalk.page.plan import plan_page
from pytest_questwalk.page.steps import Plan
from pytest_questwalk.page.vocabulary import family
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import Backend
from pytest_questwalk.settings import Settings
from pytest_questwalk.walk.player import CompanionFactory, Player
from pytest_questwalk.walk.session import Session
from pytest_questwalk.walk.turns import Turn

VERSIONED_TOOLS = frozenset({"curl", "gcc", "git", "jq", "make", "node", "python3", "ruby", "sqlite3"})
INTERPRETERS = {"python": "python3", "javascript": "node", "ruby": "ruby", "sql": "sqlite3"}


class Walker:
    def __init__(
        self, root: Path, settings: Settings, files: Path | None = None, companions: Sequence[CompanionFactory] = ()
    ) -> None:
        self.root, self.settings, self.files, self.companions = root, settings, files, companions
        self._backend: Backend | None = None
        self._versions: dict[str, str] = {}
        self._sessions: set[Session] = set()
        self._cancelled = False
        self._lock = threading.Lock()

    def backend(self) -> Backend:
        with self._lock:
            self._backend = self._backend or prepare_backend(self.settings, self.root)
            return self._backend

    def walk(self, path: Path, text: str | None = None, before: Sequence[Path] = (), turn: Turn | None = None) -> Quest:
        """`text` is walked in place of the file's own. The pages `before` are played first, in the same sandbox."""
        with self.session() as session:
            session.turn = turn
            for earlier in before:
                self.walk_in(session, earlier, recorded=False)
            return self.walk_in(session, path, text)

    @contextlib.contextmanager
    def session(self) -> Iterator[Session]:
        session = Session(self.backend, self.settings, self.files)
        self._sessions.add(session)
        try:
            with session:
                if self._cancelled:
                    session.cancel()
                yield session
        finally:
            self._sessions.discard(session)

    def walk_in(self, session: Session, path: Path, text: str | None = None, *, recorded: bool = True) -> Quest:
        """A page that cannot be read, or a sandbox that fails, gives the verdict `error`."""
        quest = Quest(page=page_name(path, self.root), verdict="error", steps=[], started=datetime.now(UTC))
        try:
            quest.source = read_page(path) if text is None else text
            quest.sha256 = text_hash(quest.source)
            plan = plan_page(quest.source, path)
            _describe(quest, plan)
            session.await_turn(runs=any(step.action == "run" for step in plan.steps))
            quest.started = datetime.now(UTC)
            player = Player(quest.page, plan, session)
            quest.steps = player.steps
            companions = [factory(player) for factory in self.companions] if recorded else []
            player.play_all(plan.steps, companions)
            session.end_exercise()
            quest.sandbox = self._sandbox_info(session.started, plan) if session.started else None
            quest.verdict = verdict_of(quest.steps)
            for companion in companions:
                quest = companion.finish(quest)
            quest.seconds = round(player.elapsed(), 4)
        except QuestwalkError as error:
            place = quest.page if error.path in (None, path) else error.path
            quest.verdict, quest.error = "error", str(QuestwalkError(error.cause, place, error.line))
        return quest

    def cancel(self) -> None:
        """End every walk under way, and refuse new ones."""
        self._cancelled = True
        for session in list(self._sessions):
            session.cancel()

    def _sandbox_info(self, machine: Machine, plan: Plan) -> SandboxInfo:
        """With the versions of the tools that the page uses; each is asked once in a run."""
        ran = [step for step in plan.steps if step.action == "run"]
        used = {INTERPRETERS.get(family(step.language), "") for step in ran}
        used.update(
            name for step in ran for command in step.commands if command.shell for name in command.shell.programs
        )
        tools = {"bash": machine.shell.terminal.version}
        for tool in sorted(used & VERSIONED_TOOLS):
            if tool not in self._versions:
                code, said = machine.exec([tool, "--version"])
                self._versions[tool] = "" if code else said.decode(errors="replace").partition("\n")[0][:80]
            tools[tool] = self._versions[tool]
        found = {tool: version for tool, version in tools.items() if version}
        backend = machine.backend
        return SandboxInfo(name=backend.name, version=backend.version, tools=found, environment=backend.environment)


def _describe(quest: Quest, plan: Plan) -> None:
    permalink, level = plan.meta.get("permalink"), plan.meta.get("level")
    quest.title = plan.title
    quest.permalink = permalink if isinstance(permalink, str) else None
    quest.level = None if level is None else str(level)

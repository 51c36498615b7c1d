"""Walking a quest: a page in, its evidence out. Safe to call from several threads."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pytest_questwalk import languages, site
from pytest_questwalk.environment.prepare import prepare_backend
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Command, Listing, Quest, SandboxInfo, verdict_of
from pytest_questwalk.files import page_name, text_hash
from pytest_questwalk.page.steps import Plan
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import Backend
from pytest_questwalk.settings import Settings
from pytest_questwalk.walk import player
from pytest_questwalk.walk.earlier_pages import EarlierPages
from pytest_questwalk.walk.session import Session
from pytest_questwalk.walk.state import ObserverFactory, PageWalk
from pytest_questwalk.walk.turns import Turn
lazy from pytest_questwalk.verdict.catalogue import entry_of

VERSIONED_TOOLS = frozenset({"curl", "gcc", "git", "jq", "make", "node", "python3", "ruby", "sqlite3"})


class Walker:
    def __init__(
        self, root: Path, settings: Settings, files: Path | None = None, observers: Sequence[ObserverFactory] = ()
    ) -> None:
        self.root, self.settings, self.files, self.observers = root, settings, files, observers
        self._backend: Backend | QuestwalkError | None = None
        for rule in settings.ignore_rules:
            entry_of(rule)  # a mistyped id is an error
        self._earlier_pages = EarlierPages(root)
        self._versions: dict[str, str] = {}
        self._sessions: set[Session] = set()
        self._cancelled = False
        self._lock = threading.Lock()

    def backend(self) -> Backend:
        with self._lock:
            if not self._backend:
                try:
                    self._backend = prepare_backend(self.settings, self.root)
                except QuestwalkError as error:
                    # A build that failed is not tried again for each page, and its log is shown once.
                    self._backend = type(error)(str(error).partition("\n")[0])
                    raise
            if isinstance(self._backend, QuestwalkError):
                raise self._backend
            return self._backend

    def walk(
        self,
        path: Path,
        text: str | None = None,
        before: Sequence[Path] = (),
        turn: Turn | None = None,
        drafts: Mapping[str, str] = {},
    ) -> Quest:
        """`text` is walked in place of the file's own. The pages `before` are played first, in the same sandbox."""
        quest = self._walk_after(before, path, text, turn, drafts)
        earlier = [] if before or quest.agent else self._earlier_pages.to_play_before(quest, path)
        if not earlier:
            return quest
        quest = self._walk_after(earlier, path, text, None, drafts)
        names = ", ".join(page_name(page, self.root) for page in earlier)
        why = f"played {names} first, since this page needs what they make"
        for step in [step for step in quest.steps if step.commands][:1]:
            step.commands.insert(
                0, Command(text="# earlier pages", line=step.lines[0], status="passed", reason=why, by="harness")
            )
        return quest

    def _walk_after(
        self, before: Sequence[Path], path: Path, text: str | None, turn: Turn | None, drafts: Mapping[str, str]
    ) -> Quest:
        with self.session() as session:
            session.turn = turn
            played = [self.walk_in(session, earlier, recorded=False, drafts=drafts) for earlier in before]
            quest = self.walk_in(session, path, text, drafts=drafts)
        for earlier in played:
            quest.includes = {earlier.page: earlier.sha256, **earlier.includes, **quest.includes}
        return quest

    @contextlib.contextmanager
    def session(self) -> Iterator[Session]:
        session = Session(self.backend, self.settings, self.files, self._earlier_pages)
        self._sessions.add(session)
        try:
            with session:
                if self._cancelled:
                    session.cancel()
                yield session
        finally:
            self._sessions.discard(session)

    def walk_in(
        self,
        session: Session,
        path: Path,
        text: str | None = None,
        *,
        recorded: bool = True,
        drafts: Mapping[str, str] = {},
    ) -> Quest:
        """A page that cannot be read, or a sandbox that fails, gives the verdict `error`."""
        quest = Quest(page=page_name(path, self.root), verdict="error", steps=[], started=datetime.now(UTC))
        try:
            quest.source = site.read_source(path) if text is None else text
            quest.sha256 = text_hash(quest.source)
            quest.drafts = dict(drafts)
            plan = site.load_plan(path, self.root, quest.source, drafts)
            _describe(quest, plan)
            session.await_turn(runs=any(step.action == "run" for step in plan.steps))
            quest.started = datetime.now(UTC)
            walk = PageWalk(quest.page, path, self.root, plan, session)
            quest.steps, walk.is_replay = walk.steps, not recorded
            observers = [factory(walk) for factory in self.observers] if recorded else []
            player.play(walk, plan.steps, observers)
            player.finish(walk)
            quest.includes = plan.includes | walk.supplied
            quest.online = bool(session.started and session.started.went_online)
            quest.sandbox = self._sandbox_info(session.started, plan) if session.started else None
            quest.verdict = verdict_of(quest.steps)
            for observer in observers:
                quest = observer.finish(quest)
            quest.seconds = round(walk.elapsed(), 4)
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
        used = {language.tool for step in ran if (language := languages.by_label(step.language))}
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
    for index, step in enumerate(plan.steps if plan.includes else ()):
        if step.origin:
            quest.listings[index] = Listing(step.text, step.origin.file, step.origin.lines)

"""All that a rule may know about one command: the attempt, its surroundings, and what came before it."""

import re
from functools import cached_property

from pytest_questwalk.languages.base import Thing, words
from pytest_questwalk.languages.misspelling import near_miss
from pytest_questwalk.languages.shell_effects import INSTALLED_FILES
from pytest_questwalk.page.names import basename
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.verdict.history import Event
from pytest_questwalk.verdict.names import INVENTED, MANIFESTS
from pytest_questwalk.verdict.surroundings import Surroundings

NEAR_LINES = 80
MAX_SAME_SLIPS = 3
OWNER = re.compile(r"'([\w.]+)' (?:object )?has no attribute|\b(\w++)\.\w++\(\) (?:got|missing|takes)")
IN_A_LIBRARY = re.compile(r"/(?:site-packages|dist-packages|node_modules|gems)/")
PLAIN_TYPES = words("NoneType bool bytes dict ellipsis float function int list set str tuple")


class Facts(Surroundings):
    @cached_property
    def ancestors(self) -> list[Event]:
        return self.history.ancestors(self.needs, self.folder)

    @cached_property
    def borrowed(self) -> list[str]:
        """Names from another section's example, or a far one, unless the page only ever imports them one way."""
        binders = {need.name: self.history.binder(need) for need in self.needs if need.kind == "name"}
        return sorted(
            name
            for name, event in binders.items()
            if event and not self._is_near(event) and not self._is_plain_import(name, event)
        )

    def _is_plain_import(self, name: str, binder: Event) -> bool:
        if not (language := self.language) or name not in language.imports(binder.text):
            return False
        binders = self.history.sound_binders(Thing("name", name))
        return len({language.imports(event.text).get(name, "").rstrip(";") for event in binders}) <= 1

    def _is_near(self, event: Event) -> bool:
        is_close = self.is_lesson or self.step.lines[0] - event.line <= NEAR_LINES
        return (event.page, event.heading) == (self.page.name, self.step.heading) and is_close

    @cached_property
    def blames_a_library(self) -> bool:
        """A module lacks a name, or a library's object a method or an argument, whatever else the example assumes."""
        if not (sign := self.sign("no-member", "bad-call")):
            return False
        is_own = self.page.defines
        if re.search(r"\bmodule\b|cannot import name", sign.line):
            return True
        owner = OWNER.search(sign.line)
        if sign.kind == "bad-call":
            return "keyword" in sign.line and not is_own(owner[2] if owner else sign.line.partition("(")[0].split()[-1])
        member = sign.subject.rpartition(".")[2]
        if f".{member}(" not in self.command.text or is_own(member) or self.project_defines(member):
            return False  # it may be a field of the reader's data, or a method of another kind of object
        if owner:
            return owner[1] not in PLAIN_TYPES and not re.search(rf"\bclass {owner[1]}(?:\(object\))?:", self.page.code)
        receiver = re.search(r"(\w+)\.\w+ is not a", sign.line)
        if receiver and re.search(rf"\b{receiver[1]} = [-\d'\"\[{{]", self.command.text):
            return False  # it is a literal of the example's own
        # Where the error names no type, only a name that was plainly made by a library's constructor counts.
        texts = {name: event.text for name in self.borrowed if (event := self.history.binder(Thing("name", name)))}
        made = r" = (?:new )?(?:\w+\.)*([A-Z]\w*|require)\("
        makers = [re.search(re.escape(name) + made, text) for name, text in texts.items()]
        return all(maker and not is_own(maker[1]) for maker in makers)

    @cached_property
    def absent_plugin(self) -> Event | None:
        """A tool rejects a word, and an install of a package that is named after the tool did not happen."""
        tool = next(iter(self.programs), "") if self.sign("bad-option", "bad-command") else ""
        named = re.compile(rf"(?:^|-){re.escape(tool)}-\w|\w-{re.escape(tool)}$")
        undone = (event for event in self.history.events if tool and event.result == "undone")
        installs = ((event, call) for event in undone for call in event.calls if {"install", "add"} & {*call[1:4]})
        return next((event for event, call in installs if any(map(named.search, call[2:]))), None)

    @property
    def is_lesson(self) -> bool:
        return self.page.plan.genre == "lesson"

    @cached_property
    def builds_its_world(self) -> bool:
        """The page makes what it works on, and has begun to. A manual does so only within one block."""
        name = basename(self.lacks("file"))
        is_listed = name and (re.search(r"[*?]", name) or name in self.page.listed_before(self.step.lines[0]))
        if is_listed and not self.history.binder(Thing("file", name)):
            return False
        if table := self.lacks("table"):
            makes_tables = "create table" in self.step.text.lower() or self.history.given("table")
            return bool(makes_tables) and self.page.mentions[table] <= 2 and not self.history.meets_readers_files
        if self.page.plan.genre == "reference" or not self.page.makes_what_it_uses or self.history.meets_readers_files:
            return self.block_has_made_files
        # What an example in another language writes along the way makes no world for the examples of other sections.
        # Nor does a far section of a long page, while the learner is still at home.
        since = 0 if self.folder != HOME or self.is_lesson else self.step.lines[0] - NEAR_LINES
        return any(
            self._makes_files(event)
            for event in self.history.events
            if event.heading == self.step.heading
            or ((event.calls or not event.text or not self.language) and event.line >= since)
        )

    @property
    def misses_an_unnamed_file(self) -> bool:
        """It is a tool's own affair: neither a project's manifest, nor anything that the page's code spells out."""
        name = basename(self.lacks("file"))
        stem = name.partition(".")[0] or name
        so_far = (step.text for step in self.page.plan.steps if step.lines <= self.step.lines)
        return bool(name) and name not in MANIFESTS and stem not in "\n".join(so_far) and "$" not in self.source

    @cached_property
    def crashed_in_a_library(self) -> bool:
        """Below the page's own code, the error passed through a library that is not the language's own."""
        for frame in self.frames:
            if IN_A_LIBRARY.search(frame.file):
                return True
            if not frame.file or basename(frame.file) in self.history.sources:
                break
        return False

    @property
    def block_has_made_files(self) -> bool:
        return any(self._makes_files(event) for event in self.history.events if event.line == self.step.lines[0])

    @property
    def section_has_typed_files(self) -> bool:
        """By a command, unlike a listing that the walk has saved."""
        typed = (event for event in self.history.events if event.text and event.page == self.page.name)
        return any(self._makes_files(event) for event in typed if event.heading == self.step.heading)

    @staticmethod
    def _makes_files(event: Event) -> bool:
        starts_a_repository = any(call[:2] == ["git", "init"] for call in event.calls)
        named = (thing for thing in event.effects.gives if "*" not in thing.name and thing.name not in INSTALLED_FILES)
        made = (thing for thing in named if thing.kind == "file")
        return event.result == "done" and (starts_a_repository or any(map(event.binds, made)))

    @cached_property
    def forgotten_import(self) -> str:
        """The import of the missing name, where the block imports all else and the page never imports this."""
        language, name = self.language, Thing("name", self.lacks("name"))
        if not language or name in self.page.bound or not language.imports(self.command.text):
            return ""
        if {need for need in self.needs if need.kind == "name"} != {name} or language.is_sketch(self.command.text):
            return ""
        return language.import_of(name.name, sorted(self.machine.backend.project))

    @cached_property
    def made_neighbours(self) -> list[str]:
        """Without what was supplied, and what the shell opened for this very command to write."""
        written = set(map(basename, self.command.shell.redirected)) if self.command.shell else set()
        opened = {name for name in written if not self.history.binder(Thing("file", name))}
        return [name for name in self.neighbours if name not in opened and not self.history.was_supplied(name)]

    @cached_property
    def near_file(self) -> str | None:
        """A neighbour that the page made, and whose name is a slip away from the absent one."""
        name = basename(self.absent_part)
        if not self.is_lesson and self.page.mentions[name] > MAX_SAME_SLIPS:
            return None
        near = near_miss(name, self.made_neighbours)
        if not near or self.builds_its_world:
            return near
        maker = self.history.binder(Thing("file", near))
        is_of_another_example = maker and not self.is_lesson and not self._is_near(maker)
        return None if INVENTED.fullmatch(name) or is_of_another_example else near

    @property
    def writes_in_a_lesson(self) -> bool:
        """To write into a folder is to begin a world of one's own."""
        is_alone = self.is_lesson and self.page.makes_what_it_uses and not self.page.builds_on_something
        return self.is_write_target and is_alone and self.absent_part.startswith(f"{self.folder}/")

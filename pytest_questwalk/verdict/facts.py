"""All that the rules may know about one command. Nothing here changes the sandbox."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_questwalk import languages
from pytest_questwalk.languages import shell_effects
from pytest_questwalk.languages.base import Language, SignKind, Thing, things, words
from pytest_questwalk.languages.shell_effects import INSTALLED_FILES
from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.page.names import basename
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME, normalised
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import Settings
from pytest_questwalk.verdict import compare, signs
from pytest_questwalk.verdict.history import Event, History
from pytest_questwalk.verdict.names import INVENTED, near_miss
from pytest_questwalk.verdict.signs import Sign
from pytest_questwalk.verdict.survey import Survey, effects_of

NOT_FOUND_STATUS, SIGPIPE_STATUS = 127, 141
HIDDEN = ("no-program", "no-file", "syntax")
SHOWS_FILES = frozenset({"cat", "head", "tail", "grep", "less"})
LINES_ABOVE, LINES_BELOW = 5, 4
OWNER = re.compile(r"'([\w.]+)' (?:object )?has no attribute|\b(\w++)\.\w++\(\) (?:got|missing|takes)")
PLAIN_TYPES = words("NoneType bool bytes dict ellipsis float function int list set str tuple")
MISSING: dict[SignKind, Thing] = {
    "no-program": Thing("program", ""),
    "no-module": Thing("module", ""),
    "no-name": Thing("name", ""),
    "no-variable": Thing("variable", ""),
    "no-ref": Thing("ref", ""),
    "no-table": Thing("table", ""),
    "no-file": Thing("file", ""),
}


@dataclass
class Facts:
    page: Survey
    step: PlannedStep
    command: PlannedCommand
    outcome: Outcome
    folder: str
    """Where the shell stood."""
    machine: Machine
    history: History
    settings: Settings
    mismatch: str = ""
    """How the output differs from the promise, where the command itself worked."""
    together: Sequence[PlannedCommand] = ()
    """All the commands that the promise is for."""

    # What was typed

    @cached_property
    def calls(self) -> list[list[str]]:
        return [call for call in map(unwrapped, self.command.shell.calls) if call] if self.command.shell else []

    @cached_property
    def programs(self) -> list[str]:
        return [call[0] for call in self.calls]

    @property
    def bare(self) -> str:
        """A shell command without its quoted text; empty for other code."""
        return self.command.shell.bare if self.command.shell else ""

    @cached_property
    def language(self) -> Language | None:
        """That of code which is no shell command."""
        return None if self.command.shell else languages.by_label(self.step.language)

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The page's own files that the command names, and their text."""
        named = (thing.name for thing in effects_of(self.step, self.command).needs if thing.kind == "file")
        return {name: self.history.sources[name] for name in sorted(named) if name in self.history.sources}

    @cached_property
    def source(self) -> str:
        return "\n".join([self.command.text, *self.scripts.values()])

    @cached_property
    def needs(self) -> frozenset[Thing]:
        """With the files that its scripts name."""
        named = re.findall(r"[\w-]{1,80}+\.\w{1,6}\b", "\n".join(self.scripts.values()))
        own = (effects_of(self.step, command).needs for command in self.together or [self.command])
        return things("file", named).union(*own)

    @cached_property
    def unset_variables(self) -> list[str]:
        if not (shell := self.command.shell):
            return []
        used = sorted(shell_effects.variables(shell) - set(shell.assigned) - self.history.given("variable"))
        return [name for name in used if name not in self.settings.variables | self.settings.values]

    # What the page says

    @property
    def promise(self) -> Promise | None:
        return self.command.promise or self.step.promise

    @cached_property
    def example_program(self) -> str:
        """The command's program, if it is named after a function in the page's own code."""
        name = next(iter(self.programs), "")
        is_defined = name and re.search(rf"(?m)^def {re.escape(name)}\(", self.page.code)
        return name if is_defined and name not in self.machine.backend.project else ""

    @cached_property
    def nearby(self) -> str:
        """The block, with the text just above and below it."""
        text = self.page.lines(self.step.lines[0] - LINES_ABOVE, self.step.lines[1] + LINES_BELOW)
        return f"{text}\n{self.step.text}" if self.step.origin else text

    @cached_property
    def lead(self) -> str:
        """The text just above the block."""
        return self.page.lines(self.step.lines[0] - LINES_ABOVE, self.step.lines[0] - 1)

    @property
    def speaks_of_a_bug(self) -> bool:
        return bool(re.search(r"(?i)\b(?:bug(?:gy|s)?|mistakes?|incorrect(?:ly)?|faulty|broken)\b", self.lead))

    # What came of it

    @cached_property
    def said(self) -> str:
        return visible(self.outcome.output)

    @cached_property
    def signs(self) -> list[Sign]:
        return [] if self.mismatch else signs.read(self.said) or self._silent_signs()

    @cached_property
    def failed(self) -> bool:
        """By its status, or in a part of a pipeline, a loop or a script where the status does not show it."""
        if self.outcome.exit_code != 0:
            return self.outcome.ending != "serving" and not self.mismatch
        if self.mismatch or self.language or "||" in self.bare or self.bare.startswith("if "):
            return False
        if any(status not in (0, SIGPIPE_STATUS) for status in self.outcome.pipeline):
            return any(sign.kind != "http-error" and "BrokenPipe" not in self.said for sign in self.signs)
        if self.scripts and self.promise and self.sign("no-file", "no-program") and not self.shows_its_error:
            return not SHOWS_FILES.intersection(self.programs)
        speakers = {"bash", *self.programs, *self.scripts}
        is_compound = len(self.calls) > 1 or (self.scripts and not SHOWS_FILES.intersection(self.programs))
        return bool(is_compound) and any(
            sign.kind in HIDDEN and (sign.kind != "no-file" or len(self.calls) > 1)
            for sign in self.signs
            if basename(sign.line.partition(":")[0]) in speakers and sign.line not in self.source
        )

    def sign(self, *kinds: SignKind) -> Sign | None:
        """Of code, the last error counts, since earlier ones were caught. Of a command, the first."""
        found = [sign for sign in self.signs if sign.kind in kinds]
        return found[-1 if self.language else 0] if found else None

    @cached_property
    def complaint(self) -> str:
        return signs.complaint(self.said) or f"exit status {self.outcome.exit_code}, with no message"

    @cached_property
    def missing(self) -> Thing | None:
        """What the output says is not there. A file is named as the output names it."""
        sign = next((sign for kind in MISSING if (sign := self.sign(kind)) and sign.subject), None)
        if sign and sign.kind == "no-ref" and "." in sign.subject.strip(".") and "pathspec" in sign.line:
            return Thing("file", sign.subject)
        return sign and MISSING[sign.kind]._replace(name=sign.subject)

    def lacks(self, *kinds: str) -> str:
        return self.missing.name if self.missing and self.missing.kind in kinds else ""

    @cached_property
    def shows_its_error(self) -> bool:
        """The output that the page shows for the command holds this very error."""
        shown = self.promise.text if self.promise else ""
        if not shown or (self.missing and basename(self.missing.name) not in shown):
            return False
        kinds = {sign.kind for sign in self.signs} - {"crash", "http-error"}
        return any(sign.kind in kinds for sign in signs.read(shown)) or compare.shows(shown, self.complaint)

    @cached_property
    def forgotten_import(self) -> str:
        """The import of the missing name, where the block imports all else and the page never imports this."""
        language, name = self.language, Thing("name", self.lacks("name"))
        if not language or name in self.page.bound or not language.imports(self.command.text):
            return ""
        if {need for need in self.needs if need.kind == "name"} != {name} or language.is_sketch(self.command.text):
            return ""
        return language.import_of(name.name, sorted(self.machine.backend.project))

    # What came before

    @cached_property
    def ancestors(self) -> list[Event]:
        return self.history.ancestors(self.needs, self.folder)

    @cached_property
    def borrowed(self) -> list[str]:
        """Names that come from another section's example, and not from an import."""
        binders = {need.name: self.history.binder(need) for need in self.needs if need.kind == "name"}
        return sorted(
            name
            for name, event in binders.items()
            if event
            and (event.page, event.heading) != (self.page.name, self.step.heading)
            and not re.search(rf"^.*\b(?:import|require)\b.*\b{re.escape(name)}\b", event.text, re.MULTILINE)
        )

    @cached_property
    def blames_a_library(self) -> bool:
        """A member or an argument is missing from something that an installed package defines, not the page."""
        if not (sign := self.sign("no-member", "bad-call")):
            return False
        own = set(re.findall(r"\b(?:class|def|function) (\w+)", self.page.code))
        if owner := OWNER.search(sign.line):
            return (owner[1] or owner[2]) not in own | PLAIN_TYPES
        # Where the error names no type, only a name that was plainly made by a library's constructor counts.
        texts = (event.text for name in self.borrowed if (event := self.history.binder(Thing("name", name))))
        makers = [re.search(r"= (?:new )?(?:\w+\.)*([A-Z]\w*|require)\(", text) for text in texts]
        return all(maker and maker[1] not in own for maker in makers)

    @property
    def is_lesson(self) -> bool:
        return self.page.plan.genre == "lesson"

    @cached_property
    def builds_its_world(self) -> bool:
        """The page makes what it works on, and has begun to. A manual does so only within one block."""
        name = basename(self.lacks("file"))
        is_listed = name and ("*" in name or name in self.page.listed_before(self.step.lines[0]))
        if is_listed and not self.history.binder(Thing("file", name)):
            return False
        if self.lacks("table") and "create table" in self.step.text.lower():
            return True
        if self.page.plan.genre == "reference" or not self.page.makes_what_it_uses or self.history.meets_readers_files:
            return any(self._makes_files(event) for event in self.history.events if event.line == self.step.lines[0])
        # What an example in another language writes along the way makes no world for the examples of other sections.
        near = (
            e
            for e in self.history.events
            if e.calls or not e.text or e.heading == self.step.heading or not self.language
        )
        return any(map(self._makes_files, near))

    @staticmethod
    def _makes_files(event: Event) -> bool:
        starts_a_repository = any(call[:2] == ["git", "init"] for call in event.calls)
        named = (thing for thing in event.effects.gives if "*" not in thing.name and thing.name not in INSTALLED_FILES)
        made = (thing for thing in named if thing.kind in ("file", "table"))
        return event.result == "done" and (starts_a_repository or any(map(event.binds, made)))

    # What is in the sandbox

    @cached_property
    def files(self) -> set[str]:
        """Files and folders at home, and in the shell's folder if that is elsewhere."""
        outside = self.machine.files(self.folder) if self.folder.startswith("/tmp") else []
        return {path.rstrip("/") for path in (*self.machine.files(), *outside)}

    @cached_property
    def is_write_target(self) -> bool:
        """The missing file is one that the command writes, so what is absent is its folder."""
        name = Thing("file", basename(self.lacks("file")))
        effects = effects_of(self.step, self.command)
        return bool(self.command.shell) and name in effects.gives and name not in effects.needs

    @property
    def writes_in_a_lesson(self) -> bool:
        """To write into a folder is to begin a world of one's own."""
        is_alone = self.is_lesson and self.page.makes_what_it_uses and not self.page.builds_on_something
        return self.is_write_target and is_alone and self.absent_part.startswith(f"{self.folder}/")

    def absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, re.sub(r"^~(?=/|$)", HOME, path)))

    @cached_property
    def absent_part(self) -> str:
        """The first part of the missing file's path that is not there, as an absolute path."""
        path = self.absolute(self.lacks("file"))
        present = self.files | {self.folder, HOME, "/tmp", "/"}
        while posixpath.dirname(path) not in present and path.strip("/"):
            path = posixpath.dirname(path)
        return path

    @cached_property
    def neighbours(self) -> list[str]:
        """What there is beside the absent part."""
        folder = posixpath.dirname(self.absent_part)
        return [basename(path) for path in self.files if posixpath.dirname(path) == folder]

    @cached_property
    def near_file(self) -> str | None:
        """A neighbour that the page made, and whose name is a slip away from the absent one."""
        made = (name for name in self.neighbours if not self.history.was_supplied(name))
        name = basename(self.absent_part)
        return None if INVENTED.fullmatch(name) and not self.builds_its_world else near_miss(name, made)

    @cached_property
    def git_refs(self) -> list[str]:
        code, refs = self.machine.exec(["git", "-C", self.folder, "for-each-ref", "--format=%(refname:short)"])
        return [] if code else refs.decode(errors="replace").split()

    @property
    def line_of_last_move(self) -> int:
        moves = (event.line for event in reversed(self.history.events) if event.folder != self.folder)
        return next(moves, self.command.line)

    @property
    def is_shut_out(self) -> bool:
        """Refused while standing in a folder of the system's."""
        return not self.folder.startswith((HOME, "/tmp")) and bool(self.sign("denied")) and "sudo" not in self.bare

    def is_installed(self, package: str) -> bool:
        return normalised(package) in self.machine.backend.installed | self.machine.backend.project

    def has_program(self, name: str) -> bool:
        return not self.machine.exec(["bash", "-c", 'command -v "$0"', name])[0]

    def version_of(self, program: str) -> tuple[int, ...]:
        found = re.search(rb"(\d+)\.(\d+)", self.machine.exec([program, "--version"], seconds=10)[1][:200])
        return tuple(map(int, found.groups())) if found else ()

    def _silent_signs(self) -> list[Sign]:
        """A complaint that was redirected still shows in the status."""
        if self.outcome.exit_code != NOT_FOUND_STATUS or len(self.calls) != 1 or self.said.strip():
            return []
        program, *arguments = self.calls[0]
        if program in ("bash", "sh") and arguments:
            return [Sign("no-file", arguments[0], "")] if self.machine.read(arguments[0]) is None else []
        return [Sign("no-file" if basename(program) != program else "no-program", program, "")]


def short(path: str) -> str:
    return "~" + path.removeprefix(HOME) if path.startswith(HOME) else path

"""One command as it was typed, what the page says about it, and what came of it."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from pytest_questwalk import languages
from pytest_questwalk.languages import shell_effects
from pytest_questwalk.languages.base import Effects, Language, SignKind, Thing, things
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.page.phrases import sentences
from pytest_questwalk.page.steps import PlannedCommand, PlannedStep, Promise
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import Settings
from pytest_questwalk.verdict import compare, signs, wording
from pytest_questwalk.verdict.history import History
from pytest_questwalk.verdict.signs import Sign
from pytest_questwalk.verdict.survey import Survey, effects_of

NOT_FOUND_STATUS, SIGPIPE_STATUS = 127, 141
HIDDEN = ("no-program", "no-file", "syntax")
SHOWS_FILES = frozenset({"cat", "head", "tail", "grep", "less"})
LINES_ABOVE, LINES_BELOW = 5, 4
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
class Attempt:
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
    varies: bool = False
    """Of wrong output: tried again in a fresh interpreter, the code printed yet another."""
    code_behind: str = ""
    """Of wrong output: the commands, the scripts that they run, and the code that made the values which they use."""

    # What was typed

    @cached_property
    def calls(self) -> list[list[str]]:
        return self.command.shell.plain_calls if self.command.shell else []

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
    def effects(self) -> Effects:
        return effects_of(self.step, self.command)

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The page's own files that the command names, and their text."""
        named = (thing.name for thing in self.effects.needs if thing.kind == "file")
        return {name: self.history.sources[name] for name in sorted(named) if name in self.history.sources}

    @cached_property
    def languages(self) -> set[Language]:
        """Those of its own code, of its scripts, and of the interpreters that it calls."""
        found = (self.language, *map(languages.by_file, self.scripts), *map(languages.by_interpreter, self.programs))
        return set(filter(None, found))

    @cached_property
    def source(self) -> str:
        return "\n".join([self.command.text, *self.scripts.values()])

    @cached_property
    def needs(self) -> frozenset[Thing]:
        """With the files that its scripts name."""
        named = re.findall(r"[\w-]{1,80}+\.\w{1,6}\b", "\n".join(self.scripts.values()))
        others = (effects_of(self.step, command).needs for command in self.together if command is not self.command)
        return things("file", named).union(self.effects.needs, *others)

    @cached_property
    def unset_variables(self) -> list[str]:
        if not (shell := self.command.shell):
            return []
        used = sorted(shell_effects.variables(shell) - set(shell.assigned) - self.history.given("variable"))
        return [name for name in used if name not in self.settings.variables | self.settings.values]

    # What the page says

    @property
    def promise(self) -> Promise | None:
        """Commands on one line, with semicolons between them, share the output that stands under it."""
        on_its_line = (each.promise for each in self.step.commands if each.line == self.command.line)
        return next(filter(None, on_its_line), self.step.promise)

    @property
    def shown(self) -> str:
        return self.promise.text if self.promise else ""

    @property
    def is_directed(self) -> bool:
        """The author has said how to compare the output."""
        return bool(self.promise and self.promise.mode)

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

    @cached_property
    def told(self) -> list[str]:
        """All that the page says of the block: its heading, its comments, and the paragraphs on either side."""
        first, last = self.step.lines
        comments = re.findall(r"(?m)(?:^|\s)(?:#|//) ?(.*)", self.step.text)
        return [self.step.heading, self.page.paragraph(first, -1), *comments, self.page.paragraph(last, 1)]

    @property
    def speaks_of_going_wrong(self) -> bool:
        told = (sentence for text in self.told for sentence in sentences(text))
        return any(wording.GOES_WRONG.found_in(each) and not wording.MEANS_TO_WORK.found_in(each) for each in told)

    @property
    def uses_history(self) -> bool:
        """A shortcut such as `!!` or `^old^new`, outside quotes and so on purpose."""
        return bool(re.search(r"(?<!\S)![!$*^]|^\^\w+\^", self.bare))

    @property
    def is_template(self) -> bool:
        """A shell construct whose body is only a comment."""
        return bool(re.search(r"(?:\{|\bthen|\bdo|\belse)\s*\n\s*#.*\n\s*(?:\}|fi|done|else|elif)", self.command.text))

    @property
    def speaks_of_a_bug(self) -> bool:
        return wording.HAS_A_BUG.anywhere_in(self.lead)

    # What came of it

    @cached_property
    def said(self) -> str:
        return visible(self.outcome.output)

    @cached_property
    def signs(self) -> list[Sign]:
        return [] if self.mismatch else signs.read(self.said) or self._silent_signs() or self._absent_operands()

    @cached_property
    def failed(self) -> bool:
        """By its status, or in a part of a pipeline, a loop or a script where the status does not show it."""
        if self.outcome.exit_code != 0:
            return self.outcome.ending != "serving" and not self.mismatch
        if self.mismatch or self.language or "||" in self.bare or self.bare.startswith("if "):
            return False
        if any(status not in (0, SIGPIPE_STATUS) for status in self.outcome.pipeline):
            return any(sign.kind != "http-error" and "BrokenPipe" not in self.said for sign in self.signs)
        if self.missing and basename(self.missing.name) not in self.command.text and not self.runs_own_code:
            return False  # it only prints somebody else's error
        if self.promise and self.sign("no-file", "no-program") and not self.shows_its_error:
            return not SHOWS_FILES.intersection(self.programs)
        # A script that neither looks at a status nor hides an error does not expect one.
        unguarded = [text for text in self.scripts.values() if not re.search(r"\$\?|\|\||2>|\bif\b|trap", text)]
        speakers = {"bash", *self.programs, *self.scripts, *re.findall(r"\w+", "\n".join(unguarded))}
        is_compound = len(self.calls) > 1 or (self.scripts and not SHOWS_FILES.intersection(self.programs))
        return bool(is_compound) and any(
            sign.kind in HIDDEN and (sign.kind != "no-file" or len(self.calls) > 1 or bool(unguarded))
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
        key = re.fullmatch(r"KeyError: '(\w+)'", self.complaint)
        if key and re.search(rf"environ\[.{key[1]}.\]", self.source):
            return Thing("variable", key[1])
        sign = next((sign for kind in MISSING if (sign := self.sign(kind)) and sign.subject), None)
        if sign and sign.kind == "no-ref" and "." in sign.subject.strip(".") and "pathspec" in sign.line:
            return Thing("file", sign.subject)
        return sign and MISSING[sign.kind]._replace(name=sign.subject)

    def lacks(self, *kinds: str) -> str:
        return self.missing.name if self.missing and self.missing.kind in kinds else ""

    @cached_property
    def shows_its_error(self) -> bool:
        """The output that the page shows for the command holds this very error."""
        shown = self.shown
        if not shown or (self.missing and basename(self.missing.name) not in shown):
            return False
        kinds = {sign.kind for sign in self.signs} - {"crash", "http-error"}
        if "bad-option" in kinds and shown.lower().startswith("usage:") and not re.search(r" -(?:h|-hel)", self.bare):
            return True
        return any(sign.kind in kinds for sign in signs.read(shown)) or compare.shows(shown, self.complaint)

    @property
    def runs_own_code(self) -> bool:
        """A script, or a function of the page's."""
        return any(
            "/" in name
            or name in (".", "source")
            or languages.by_interpreter(name)
            or self.history.binder(Thing("variable", name))
            for name in self.programs
        )

    def _absent_operands(self) -> list[Sign]:
        """Whatever its words, a program that quotes a path which is not there complains of that."""
        if not self.command.shell or not self.outcome.exit_code:
            return []
        line = signs.complaint(self.said)
        is_of_files = re.search(r"(?i)file|director|folder|path|exist", line)
        named = [word for call in self.calls for word in call[1:] if len(word) > 2 and whole_word(word).search(line)]
        named += re.findall(r"(?<!\S)/[\w./-]+", line)
        paths = (word for word in named if re.fullmatch(r"[\w./~][\w./ -]*", word) and (is_of_files or "/" in word))
        absent = (path for path in paths if self.machine.exec(["test", "-e", self.absolute(path)])[0])
        return [Sign("no-file", path, line) for path in islice(absent, 1)]

    def absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, re.sub(r"^~(?=/|$)", HOME, path)))

    def _silent_signs(self) -> list[Sign]:
        """A complaint that was redirected still shows in the status."""
        if self.outcome.exit_code != NOT_FOUND_STATUS or len(self.calls) != 1 or self.said.strip():
            return []
        program, *arguments = self.calls[0]
        if program in ("bash", "sh") and arguments:
            return [Sign("no-file", arguments[0], "")] if self.machine.read(arguments[0]) is None else []
        return [Sign("no-file" if basename(program) != program else "no-program", program, "")]

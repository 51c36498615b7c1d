"""What came of one command: whether it failed, and what its output says is wrong."""

import re
from functools import cached_property
from itertools import islice

from pytest_questwalk import languages
from pytest_questwalk.languages.base import Frame, SignKind, Thing
from pytest_questwalk.page.names import basename, whole_word
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.verdict import compare, signs
from pytest_questwalk.verdict.context import Context
from pytest_questwalk.verdict.signs import Sign

NOT_FOUND_STATUS, SIGPIPE_STATUS = 127, 141
MIN_QUOTED = 15
HIDDEN = ("no-program", "no-file", "syntax")
SHOWS_FILES = frozenset({"cat", "head", "tail", "grep", "less"})
MISSING: dict[SignKind, Thing] = {
    "no-program": Thing("program", ""),
    "no-module": Thing("module", ""),
    "no-name": Thing("name", ""),
    "no-variable": Thing("variable", ""),
    "no-ref": Thing("ref", ""),
    "no-table": Thing("table", ""),
    "no-file": Thing("file", ""),
}


class Attempt(Context):
    @cached_property
    def said(self) -> str:
        return visible(self.outcome.output)

    @cached_property
    def signs(self) -> list[Sign]:
        return [] if self.mismatch else signs.read(self.said) or self._silent_signs() or self._absent_operands()

    @cached_property
    def frames(self) -> list[Frame]:
        """Of code: the places that its error names, innermost first."""
        return self.language.frames(self.said[-20_000:]) if self.language else []

    @cached_property
    def faulty_source(self) -> str:
        """The name of the page's own file in which the error arose, if it did."""
        name = next((basename(frame.file) for frame in languages.frames(self.said)), "")
        return name if name in self.history.sources else ""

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
        if (unstarted := self.sign("no-file")) and "in _execute_child" in self.said and "/" not in unstarted.subject:
            return Thing("program", re.sub(r"^\w*Path\('|'\)$", "", unstarted.subject))
        sign = next((sign for kind in MISSING if (sign := self.sign(kind)) and sign.subject), None)
        if sign and sign.kind == "no-ref" and "." in sign.subject.strip(".") and "pathspec" in sign.line:
            return Thing("file", sign.subject)
        return MISSING[sign.kind]._replace(name=sign.subject) if sign else self._sought_module()

    def _sought_module(self) -> Thing | None:
        """Whatever its words, a library that names a module which it looked for in vain complains of that."""
        if self.sign("no-member", "bad-call"):
            return None
        names = (name for name in self.outcome.sought if len(name) > 2)
        named = (name for name in names if re.search(rf"(?i)(?<![\w.]){re.escape(name)}(?!\w)", self.complaint))
        return next((Thing("module", name) for name in named), None)

    @property
    def lacking_attribute(self) -> re.Match[str] | None:
        """Of code: a module, and the attribute that it is said to lack."""
        return re.search(r"module '([\w.]+)' has no attribute '(\w+)'", self.complaint) if self.language else None

    def lacks(self, *kinds: str) -> str:
        return self.missing.name if self.missing and self.missing.kind in kinds else ""

    @cached_property
    def shows_its_error(self) -> bool:
        """The output that the page shows for the command, or a comment in its block, holds this very error."""
        shown = self.shown
        said = self.complaint.removeprefix("bash: ")
        comments = (line.partition("# ")[2] for line in self.step.text.split("\n"))
        if self.command.shell and len(said) > MIN_QUOTED and any(said in comment for comment in comments):
            return True
        if not shown or (self.missing and basename(self.missing.name) not in shown):
            return False
        kinds = {sign.kind for sign in self.signs} - {"crash", "http-error"}
        if "bad-option" in kinds and shown.lower().startswith("usage:") and not re.search(r" -(?:h|-hel)", self.bare):
            return True
        return any(sign.kind in kinds for sign in signs.read(shown)) or compare.shows(shown, self.complaint)

    @property
    def is_fed_nothing(self) -> bool:
        """A program misses its input or its operands, which another part of the command was to find."""
        is_gathered = "xargs" in self.programs or re.search(r"(?:`|\$\()(?:find|grep|ls)\b", self.command.text)
        lacks_a_file = self.lacks("file") and self.signs[0].kind == "no-file" and "|" in self.bare
        lacks_input = lacks_a_file and re.search(r"JSON|(?i:end of (?:input|file)|\bEOF)", self.said)
        return bool(self.calls and (lacks_input or (is_gathered and re.search(r": missing \w", self.said))))

    @property
    def shows_usage(self) -> bool:
        """Of code: it ends as a program does that misses its arguments."""
        asks = self.language and re.search(r"(?im)^\W{0,3}usage:|missing required|required option", self.said)
        return bool(asks) and not self.frames

    @property
    def refuses_given_arguments(self) -> bool:
        """Only Python's driver sees whether code reads its command line."""
        is_seen = self.language and self.language.name == "python" and "argv" not in self.command.text
        return bool(is_seen) and self.shows_usage and not self.outcome.read_arguments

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
        named = [word.partition(":")[2] if re.match(r"\w+:\w", word) else word for word in named]  # NAME:PATH
        named += re.findall(r"(?<!\S)/[\w./-]+", line)
        paths = (word for word in named if re.fullmatch(r"[\w./~][\w./ -]*", word) and (is_of_files or "/" in word))
        absent = (path for path in paths if self.machine.exec(["test", "-e", self.absolute(path)])[0])
        return [Sign("no-file", path, line) for path in islice(absent, 1)]

    def _silent_signs(self) -> list[Sign]:
        """A complaint that was redirected still shows in the status."""
        if self.outcome.exit_code != NOT_FOUND_STATUS or len(self.calls) != 1 or self.said.strip():
            return []
        program, *arguments = self.calls[0]
        if program in ("bash", "sh") and arguments:
            return [Sign("no-file", arguments[0], "")] if self.machine.read(arguments[0]) is None else []
        return [Sign("no-file" if basename(program) != program else "no-program", program, "")]

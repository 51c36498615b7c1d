"""A command that did not go as it should, with all that the rules may ask about it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from pytest_questwalk.languages.shell_syntax import unwrapped
from pytest_questwalk.page.names import names_in
from pytest_questwalk.page.steps import Plan, PlannedCommand, PlannedStep
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.walk.history import History, operands

QUOTED = r"""['"‘“`]([^'"’”`\n]+)['"’”`]"""
NO_SUCH_FILE = r"(?:No such file|Not a directory|ENOENT|does not exist|[Cc]an(?:no|')t (?:open|find)|not found)"
MISSING: tuple[tuple[Literal["file", "ref", "command", "module"], str], ...] = (
    ("command", r"(?:^|: )([^\s:]+): command not found$|: \d+: ([^\s:]+): not found$"),
    (
        "command",
        rf"^(?:env|/usr/bin/env|nohup|xargs|timeout|make)(?:\[\d\])?: "
        rf"(?:failed to run command )?(?:{QUOTED}|([^\s:/]+)): No such",
    ),
    (
        "module",
        r"No module named '?([\w.]+)|Cannot find (?:module|package) '([^./'][^']*)'"
        r"|cannot load such file -- ([^/\s]\S*)",
    ),
    (
        "ref",
        r"invalid reference: (\S+)|merge: (\S+) - not something|src refspec (\S+) does not"
        r"|resolve (\S+)$(?<=[0-9a-f]{7})",
    ),
    (
        "ref",
        rf"(?:pathspec|ambiguous argument|invalid upstream|bad revision|valid object name:?|branch|tag) {QUOTED}"
        r"(?::| did not| not found|\.?$)",
    ),
    ("file", r"fatal error: (\S+\.h\w*): No such file"),
    ("file", r"Cannot find module '([^']+)'|No such file or directory -- (\S+)|rb_sysopen - (\S+)"),
    ("file", rf"(?:No such file or directory|ENOENT)[^'\n]*{QUOTED}"),
    ("file", rf"cannot (?:move|copy) \S+ to {QUOTED}: {NO_SUCH_FILE}"),
    ("file", rf"{QUOTED}[^'\n]*{NO_SUCH_FILE}"),
    ("file", r"([^\s:]+): (?:[Cc]annot \w+: )?(?:No such file|Not a directory)"),
    (
        "file",
        r"cannot (?:find or )?open (?:file )?\"?([^\s,:\"]+)|[Cc]an't open (\S+)|No rule to make target '([^']+)'",
    ),
    ("file", r"no (makefile) found|Could not locate (Gemfile)|(\S+) \[error opening dir"),
)
AFTERTHOUGHT = re.compile(r"Try ['‘`].*help|collect2:|> |\[\d+\][-+ ]")
NOT_FOUND_STATUS = 127
COMPLAINT = re.compile(
    r"error|fatal|cannot|can't|no such|not found|denied|invalid|unrecognized|unknown|failed|nothing to|no changes"
    r"|is not a git|undefined",
    re.IGNORECASE,
)


class Missing(NamedTuple):
    kind: Literal["file", "ref", "command", "module"]
    name: str


@dataclass
class Attempt:
    page: str
    plan: Plan
    step: PlannedStep
    command: PlannedCommand
    outcome: Outcome
    folder: str
    """Where the shell stood."""
    machine: Machine
    history: History

    @cached_property
    def said(self) -> str:
        return visible(self.outcome.output)

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.said, re.MULTILINE | re.IGNORECASE)

    @cached_property
    def complaint(self) -> str:
        """The one line of output that best says what went wrong."""
        lines = [line.strip() for line in self.said.split("\n") if line.strip() and not AFTERTHOUGHT.match(line)]
        exception = next((line for line in reversed(lines) if re.match(r"[\w.]*(?:Error|Exception)\b.*:", line)), None)
        line = exception or next(filter(COMPLAINT.search, lines), lines[-1] if lines else "")
        return line[:300] or f"exit status {self.outcome.exit_code}, with no message"

    @cached_property
    def calls(self) -> list[list[str]]:
        return [call for call in map(unwrapped, self.command.shell.calls) if call] if self.command.shell else []

    @property
    def programs(self) -> list[str]:
        return [call[0] for call in self.calls]

    @cached_property
    def names(self) -> set[str]:
        """What the command works on."""
        return operands(self.command.shell) if self.command.shell else set(names_in(self.command.text))

    @cached_property
    def variables(self) -> set[str]:
        """The variables that it uses without a default."""
        text = re.sub(r"""(<<-? ?['"\\].*)(?s:.*)""", r"\1", self.command.text)  # a quoted here-document expands none
        unquoted = re.sub(r"'[^'\n]*'", "", text)
        return {a or b for a, b in re.findall(r"\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?!\w|:?[-=+])", unquoted)}

    @property
    def lead(self) -> str:
        """The page from just above the block down to the command."""
        return self._page_lines(self.step.lines[0] - 4, self.command.line)

    @cached_property
    def around(self) -> str:
        """The block, with the text just above and below it."""
        return self._page_lines(self.step.lines[0] - 5, self.step.lines[1] + 3)

    def _page_lines(self, start: int, end: int) -> str:
        return " ".join(self.plan.source.split("\n", end)[max(0, start) : end])

    @property
    def stands_alone(self) -> bool:
        """It reads no file, variable or folder, so nothing earlier can be why it failed."""
        plain = bool(self.programs) and {"test", "[", "[[", "false", "expr", "let"}.issuperset(self.programs)
        return plain and not self.variables and not any(map(str.isalpha, "".join(self.names)))

    @cached_property
    def missing(self) -> Missing | None:
        """What the output says is not there."""
        lines = "\n".join(line[:500] for line in self.said.split("\n")[-200:])
        for kind, pattern in MISSING:
            if match := re.search(pattern, lines, re.MULTILINE):
                return Missing(kind, next(filter(None, match.groups())))
        if self.outcome.exit_code != NOT_FOUND_STATUS or len(self.programs) != 1 or lines.strip():
            return None
        program, *arguments = self.calls[0]  # its complaint was redirected
        if program not in ("bash", "sh"):
            return Missing("file" if "/" in program else "command", program)
        script = arguments[0] if arguments else ""
        is_absent = script and not script.startswith("-") and self.machine.read(script) is None
        return Missing("file", script) if is_absent else None

    @property
    def is_shut_out(self) -> bool:
        """Refused while standing in a folder of the system's."""
        return not self.folder.startswith((HOME, "/tmp")) and bool(self.says("Read-only file system|Permission denied"))

    def missing_name(self, *kinds: str) -> str:
        return self.missing.name if self.missing and self.missing.kind in kinds else ""

    @cached_property
    def present_names(self) -> set[str]:
        return {name for path in self.files for name in path.split("/")}

    @cached_property
    def files(self) -> list[str]:
        """What is in the home folder, and in the shell's if that is elsewhere."""
        outside = self.machine.files(self.folder) if self.folder.startswith("/tmp") else []
        return self.machine.files() + outside

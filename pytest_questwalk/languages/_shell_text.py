"""A block of shell with its quoted text, comments and here-documents masked, so that patterns see only code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS, OTHER_PROGRAMS

NOT_CODE = re.compile(
    r"""\\[^\s]|\$'(?:[^'\\]|\\.)*+'|'[^']*+'|"(?:[^"\\$]|\\.|\$\([^()\n]{0,300}\)|\$)*+"|(?<![^\s;])(?:#|// )[^\n]*"""
    r"""|(?<!<)<<-? ?\\?["']?(?P<end>[A-Za-z_][\w-]{0,40}+)["']?[^\n]{0,400}+(?P<body>\n.*?(?:^\t*(?P=end)$|\Z))""",
    re.DOTALL | re.MULTILINE,
)
PLACEHOLDER = re.compile(r"(?<!<)<[^\s<>(&][^<>\n]{0,80}(?<![\s\d&=-])>|\$?\{\{[^{}\n]{1,80}\}\}")
ALSO_PROSE = words(
    "act clear command date file function help history just kind more return serve set test time type yes ."
)
COMMON_COMMANDS = (EVERYDAY_PROGRAMS | OTHER_PROGRAMS) - ALSO_PROSE | words(
    """alias ansible apk apt apt-get bundle cargo case cmake composer dnf docker docker-compose ffmpeg for gem gh go gpg
    gradle if java local mvn openssl pacman perl pipx podman poetry psql pytest rails rsync rustc scp ssh-keygen
    systemctl until while yum"""
)
BY_ITS_SHAPE = re.compile(r"[A-Za-z_]\w*=\S|\.{0,2}/\S*[^\s:] |[a-z][\w.-]*(?: [a-z][\w-]*){0,3} [-–—]-?[A-Za-z]")


class Row(NamedTuple):
    number: int
    """1-based."""
    text: str
    code: str
    """As long as `text`, with `x` for quoted characters and placeholders, and blanks for comments."""
    head: Row | None
    """The first row of the command that this row continues."""
    prompted: bool = False

    @property
    def is_command(self) -> bool:
        """Whether it is plainly part of a command, as blocks under a shell's label also hold output and prose."""
        code = (self.head or self).code.strip()
        if self.prompted and self.may_be_command:
            return True
        return code.partition(" ")[0] in COMMON_COMMANDS or bool(BY_ITS_SHAPE.match(code[:200]))

    @property
    def may_be_command(self) -> bool:
        return bool(re.match(r"[a-z][\w.-]*+(?: (?![=:])|$)", (self.head or self).code)) and ": " not in self.code


def filled(text: str) -> str:
    """With a plain word for each placeholder."""
    return PLACEHOLDER.sub(lambda found: "x" * len(found[0]), text)


def masked(text: str) -> str:
    return NOT_CODE.sub(_mask, filled(text))


def rows_of(text: str, mask: str, *, prompted: bool = False) -> Iterator[Row]:
    head = None
    for number, (line, code) in enumerate(zip(text.split("\n"), mask.split("\n"), strict=True), 1):
        row = Row(number, line, code, head, prompted and number == 1)
        yield row
        head = (head or row) if code.endswith("\\") else None


def _mask(found: re.Match[str]) -> str:
    text = found[0]
    if found["body"]:
        return text.removesuffix(found["body"]) + re.sub(".", " ", found["body"])
    if text[0] in "#/":
        return " " * len(text)
    if text[0] == "\\":
        return "xx"
    inside = re.sub(".", "x", text[1:-1])
    return text[0] + re.sub(r"x(?=\n)", r"\\", inside) + text[-1]  # a string's next row continues the command

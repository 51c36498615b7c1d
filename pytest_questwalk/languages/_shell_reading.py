"""Faults in shell that hold on any machine. Syntax is judged by bash itself, in the sandbox."""

import itertools
import re
from collections.abc import Iterator, Sequence

from pytest_questwalk.languages._shell_lines import cut_commands
from pytest_questwalk.languages._shell_names import ShellNames, undefined_calls
from pytest_questwalk.languages._shell_slips import broken_json_bodies, slips
from pytest_questwalk.languages._shell_text import Row, filled, masked, rows_of
from pytest_questwalk.languages.base import Ask, Fault, Source, words

PARSE_EACH = r"""while IFS= read -rd '' text; do bash -O extglob -n <<<"$text" 2>&1; printf '\0'; done"""
PLAIN_PARTS = re.compile(r"""\$\{[^{}\n]*\}|\$\([\w ./+%=,:$-]*\)|"[x\\\n]*"|'[x\\\n]*'|\\\n""")
GRAMMAR = re.compile(
    r"""[()`"'{}]|<<|\[\[|[;&|<>][ \t]*(?:;|$)|^[ \t]*[;&|]"""
    r"""|\b(?:then|do|fi|done|esac|if|for|while)\b""",
    re.MULTILINE,
)
OTHER_SHELL = re.compile(
    r"^[ \t]*+(?:end$|set -[a-zA-Z]*[gxU] \w|(?:PS )?[A-Z]:\\|setenv |setopt |autoload |@test )"
    r"|\$env:|\bpsub\b|\bfish\b|\A#!(?!.*\b(?:ba|da|k)?sh$|.*\bbash )/|\A#!.*\.sh$",
    re.MULTILINE,
)
PROMPT = re.compile(r"^[ \t]*+(?:\(\S+\) )?(?:\S*@\S*)?(?:[$%❯]|>>>) ", re.MULTILINE)
INTO_START_UP_FILE = re.compile(
    r"""^[ \t]*+echo (?:-e )?'([^']*)' *>>? *["']?"""
    r"(?:~|\$HOME|\$\{HOME\})/(\.(?:bashrc|bash_profile|bash_aliases|profile|zshrc|zprofile))\b",
    re.MULTILINE,
)
KEYWORDS = words("then elif else fi do done esac }")


def read(sources: Sequence[Source], ask: Ask) -> list[list[Fault]]:
    faults: list[list[Fault]] = [[] for _ in sources]
    doubted: list[tuple[int, Source, int]] = []
    page = ShellNames("\n".join(source.text for source in sources))
    for index, source in enumerate(sources):
        if "\0" in source.text or OTHER_SHELL.search(source.text):
            continue
        mask = masked(source.text)
        if PROMPT.search(mask):
            continue
        rows = list(rows_of(source.text, mask, prompted=source.prompted))
        faults[index] = sorted(
            [
                *cut_commands(rows),
                *slips(rows),
                *page.faults(rows),
                *undefined_calls(rows),
                *broken_json_bodies(source.text),
            ]
        )
        if source.label != "zsh" and ".z" not in source.path and not _is_plain(mask):
            doubted.append((index, source, 0))
        doubted += [(index, written, row) for written, row in _start_up_text(source.text)]
    complaints = _complaints([source.text for _, source, _ in doubted], ask)
    for (index, source, row), complaint in zip(doubted, complaints, strict=False):
        if complaint and (fault := _syntax_fault(source, complaint)):
            message = f"the line written to {source.path} is broken: {fault.message}"
            if row or not _is_explained(fault, faults[index]):
                faults[index].append(Fault(row, "shell-start-up-file", message) if row else fault)
    return faults


def _is_explained(complaint: Fault, faults: list[Fault]) -> bool:
    return any(abs(fault.row - complaint.row) <= 1 for fault in faults)


def _is_plain(mask: str) -> bool:
    return not GRAMMAR.search(PLAIN_PARTS.sub("x", mask))


def _start_up_text(text: str) -> Iterator[tuple[Source, int]]:
    """What `echo` commands add to each start-up file, with the row of the first. One construct may take several."""
    for file, found in itertools.groupby(INTO_START_UP_FILE.finditer(text), lambda each: each[2]):
        echoes = list(found)
        written = "\n".join(echo[1].replace("\\n", "\n") for echo in echoes)
        if not _is_plain(masked(written)) and "${(" not in written:
            yield Source(written, path=file, typed=True), text.count("\n", 0, echoes[0].start(1)) + 1


def _complaints(texts: list[str], ask: Ask) -> list[str]:
    """By what bash prints, since it exits 0 on some errors."""
    if not texts:
        return []
    status, said = ask(
        ["bash", "-c", PARSE_EACH], "".join(f"{filled(text)}\0" for text in texts).encode(errors="replace")
    )
    return [] if status else said.decode(errors="replace").split("\0")


def _syntax_fault(source: Source, complaint: str) -> Fault | None:
    found = re.search(r"line (\d+): (?:warning: )?(.*)", complaint)
    if not found:
        return None
    rows, message = list(rows_of(source.text, masked(source.text), prompted=source.prompted)), found[2]
    opened = re.search(r"at line (\d+)", message)
    row = rows[min(int(opened[1] if opened else found[1]), len(rows)) - 1]
    is_script = source.whole or source.text.startswith("#!")
    if _leaves_out(row, rows) or not (is_script or _is_slip(message, row, rows)):
        return None
    return Fault(row.number, "shell-syntax", re.sub(r" (?:at|on) line \d+", "", message)[:300])


def _leaves_out(row: Row, rows: list[Row]) -> bool:
    """A stand-in on the line, or a comment in place of the body that ends there."""
    if re.search(r"\.\.\.|…|\{%|_{3}|[<>]\s*$|(?<!<)<\w", row.code) or ">(" in row.text.replace(" >(", ""):
        return True
    above = rows[: row.number - 1]
    last_code = next((each for each in reversed(above) if each.code.strip()), row)
    return last_code.number < row.number - 1 and bool(re.search(r"(?:then|do|else|\{)\s*$", last_code.code))


def _is_slip(message: str, row: Row, rows: list[Row]) -> bool:
    """Rather than a fragment, output or prose."""
    code = "\n".join(each.code for each in rows[: row.number])
    if ending := re.search(r"here-document .*wanted `(.*)'", message):
        return any(ending[1] == each.text.strip(" \t})") for each in rows[row.number :])
    if wanted := re.search(r"looking for matching `(.)'", message):
        is_prose = wanted[1] == "'" and re.search(r"[a-z]'(?:s|t|ll|re|ve|d|m)\b", code, re.IGNORECASE)
        opens_only = re.search(r"""[\s=$]["'({]\s*$""", row.text) and row is rows[-1]
        is_typed = row.may_be_command and (wanted[1] == '"' or bool(re.search(r" '\S|\S'(?: -|$)", row.code)))
        return bool(row.is_command or is_typed) and not is_prose and not opens_only
    if "unexpected end of file" in message:
        return rows[0].is_command and bool(re.search(r"[^\s;&] +(?:done|fi|\})\s*$", code))
    token = re.search(r"unexpected token `(.*)'", message)
    if not token or "conditional" in message:
        return row.is_command and "$" in row.text  # not a printed matrix
    if token[1] in ("(", ")"):
        return row.is_command and not re.search(r"[|\[]|\d\.\d|\(\)|[=*]\(|^\s*(?:if|for|while) ?\(", row.code)
    is_keyword = token[1] in KEYWORDS
    return is_keyword and bool(re.search(r"(?:^|[;|])[ \t]*(?:if|for|while|until|case) |\(\) ?\{", code, re.MULTILINE))

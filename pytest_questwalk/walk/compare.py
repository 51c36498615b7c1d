"""Compares promised output with real output, ignoring what differs from one learner to the next."""

import re
from collections.abc import Collection
from dataclasses import dataclass
lazy import difflib

lazy from rapidfuzz import fuzz

from pytest_questwalk.page.vocabulary import words

DAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?,?\s+"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
VARYING = re.compile(
    "|".join(
        (
            rf"\b(?:{DAY})?(?:{MONTH}\s+\d\d?|\d\d?\s+{MONTH})\b(?:,?\s+\d{{4}})?",
            r"\b\d{4}[-/]\d\d[-/]\d\d(?:t(?=\d)|\b)|\b\d\d?/\d\d?/\d{2,4}\b",
            r"(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]m\b)?(?:z\b|\s?[+-]\d\d:?\d\d|\s[a-z]{1,2}[sdt][tc]\b)?",
            r"(?<=\d\d:\d\d:\d\d)\s\d{4}\b",
            r"\b\d+(?:m\d+)?(?:\.\d+)?\s?(?:ms|s|µs|secs?|seconds?)\b",
            r"\bv?\d+\.\d+\.\d+[\w.+-]*|\bv\d+\.\d+\b",
            r"\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b1\d{9}(?:\d{3})?\b",
            r"\b(?=[0-9a-f]{0,63}[a-f])(?=[0-9a-f]{0,63}\d)[0-9a-f]{7,64}\b",
            r"(?<![\w./])(?:~|[a-z]:)?(?:[/\\][\w.@+~-]+)+/?",
            r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*",
        )
    )
)
VARIES = "\ue000"
GAP = re.compile(r"\[?(?:\.\.\.+|…)\]?|<[a-z][\w -]*>|\bx{3,}\b")
OWN_NAMES = re.compile(r"\b(?:learner|quest)\b")
TOKEN = re.compile(r"\w+|[^\w\s\ufe0f]")
ASIDE = re.compile(r"\s+(?:#|//|←|<-)\s.*")
LEFT_OUT = re.compile(
    r"\W*[(\[].*\b(?:truncated|omitted|snip|more|no output|nothing|empty|lines?)\b.*[)\]]\W*$"
    r"|\s*# |\W*(?:\^|Ctrl.)[CD]\W*$"
)
SET_OF_STRINGS = re.compile(r"\{'[^':{}]*'(?:, '[^':{}]*')+\}")
QUOTES = str.maketrans('‘’“”`"', "''''''")

# What these print describes the machine or the moment, not the page's work.
MACHINE_PROGRAMS = words(
    "cal date df du env file free groups help history hostname id ifconfig ip jobs lsb_release lscpu lsof man mktemp "
    "mount netstat nproc pgrep ping printenv ps shuf ss stat time top tty type ulimit uname uptime w whereis which "
    "who whoami"
)
# These chat: their hints, counts and order change between versions.
CHATTY_PROGRAMS = words("git npm npx pip pip3 pytest make gcc cargo curl wget tar unzip zip find grep diff tree ls")
SOMEONES_MACHINE = words("Applications Library Movies Music Pictures Public Videos System Users Volumes etc sbin usr")
RANDOM = re.compile(
    r"random|\brand\b|\bshuf\b|uuid|secrets\.|[-.]version|^\w+ (?:-v|version)$|--help|-m (?:pip|venv)|keygen",
    re.I | re.M,
)
CLOCKED = re.compile(
    r"\bdate\b|datetime|Date\b|\btime\.(?!sleep)\w|\btime(?:it|\()|Time\.|\$\$|\$!|getpid|\bSECONDS\b|\bid\(|\bhash\("
)
COMMENT = re.compile(r"(?:^|[ \t])(?:#|//) .*", re.MULTILINE)
TABLE_RULES = re.compile(r"^[-+=:| ─-╿]{3,}$|[|│]|^\(\d+ rows?\)|^\d+ rows? in set.*|\bNULL\b", re.MULTILINE)
MAX_PROMISED_LINES = 500


@dataclass(frozen=True)
class Style:
    """How strictly to compare."""

    chatty: bool = False
    any_number: bool = False
    listing: bool = False
    table: bool = False


def style_for(programs: Collection[str], source: str) -> Style | None:
    """None where nothing can be promised. `source` is the commands, and the scripts that they run."""
    source = COMMENT.sub("", source)
    if MACHINE_PROGRAMS.intersection(programs) or RANDOM.search(source):
        return None
    last = next(reversed([*programs]), "")
    chatty = last in CHATTY_PROGRAMS or "git" in programs
    counts = last == "grep" or "rev-list" in source
    return Style(
        chatty,
        (chatty and not counts) or bool(CLOCKED.search(source)),
        last in ("ls", "tree", "find"),
        last == "sqlite3",
    )


def unmet_lines(promised: str, real: str, style: Style) -> list[str]:
    """The promised lines that the real output lacks. It may hold more than the page shows."""
    wanted = [line for line in promised.split("\n") if line.strip()][:MAX_PROMISED_LINES]
    if style.table:  # each client draws its own rules, and may or may not show the columns' names
        cells = [" ".join(TABLE_RULES.sub(" ", line).split()) for line in wanted]
        drawn = next((row for row, line in enumerate(cells[1:3], 1) if not line), 0)
        wanted, real = [line for line in cells[drawn:] if line], TABLE_RULES.sub(" ", real)
    real_lines = [plain for line in real.split("\n") if (plain := _plain(line, style))]
    if style.listing and len(SOMEONES_MACHINE.intersection(re.findall(r"\w+", promised))) > 1:
        return []
    if style.listing:
        present = set(" ".join(real_lines).split()) | {"/", "*", "@"}
        return [line for line in wanted if not GAP.search(line) and not present.issuperset(_listed(line, style))]
    if " ".join(filter(None, (_plain(line, style) for line in wanted))) == " ".join(real_lines):
        return []  # the same, wrapped otherwise
    unmet, position = [], 0
    for line in wanted:
        found = _find(line, real_lines, 0 if style.chatty else position, style)
        if found is not None:
            position = found
        elif not LEFT_OUT.match(line) and not (style.chatty and line.lstrip().startswith("hint:")):
            unmet.append(line)
    return unmet


def shows(promised: str, real: str) -> bool:
    """Whether the page shows the line with which a command complained, in these or much the same words."""
    style = Style(chatty=True, any_number=True)
    shown = [_plain(line, style) for line in promised.split("\n")[:MAX_PROMISED_LINES] if line.strip()]
    said = [plain for line in real.split("\n") if not line.startswith("hint:") and (plain := _plain(line, style))]
    complaint = re.compile(r"error|cannot|no such|not found|denied|usage|invalid|illegal|fatal")
    same_kind = bool(said) and any(sign in line for sign in complaint.findall(said[0]) for line in shown)
    return same_kind or any(fuzz.ratio(line, other) >= 80 for line in said[:1] + said[-2:] for other in shown)


def resembles(promised: str, real: str) -> bool:
    wanted = set(re.findall(r"\w+", promised.lower()))
    return 2 * len(wanted.intersection(re.findall(r"\w+", real.lower()))) >= len(wanted)


def diff(promised: str, real: str) -> str:
    old, new = ([line.rstrip() for line in text.strip("\n").split("\n")[:200]] for text in (promised, real))
    return "\n".join(difflib.unified_diff(old, new, "promised", "real", lineterm="", n=2))


def _plain(line: str, style: Style) -> str:
    text = line[:4000].lower().translate(QUOTES)
    text = SET_OF_STRINGS.sub(lambda found: " ".join(sorted(found[0][1:-1].split(", "))), text)  # Python's order varies
    if style.chatty:
        text = re.sub(r"\([^()]*\)|^hint:", "", text).replace("master", "main")
        text = re.sub(r"\b(file|insertion|deletion)s\b", r"\1", text).replace("working directory", "working tree")
        text = re.sub(r"\b[0-9a-f]{7,}\b", "0", text)
    text = re.sub(rf"{VARIES}(?:[\s,]*(?:{VARIES}|\d{{4}}\b|[+-]\d{{4}}))*", VARIES, VARYING.sub(VARIES, text))
    if style.any_number:
        text = re.sub(r"\d+(?:[.,]\d+)*[kmg]?", VARIES, text)
    return " ".join(TOKEN.findall(text))


def _listed(line: str, style: Style) -> list[str]:
    """The names in a line of a listing; a long listing's owners, sizes and modes vary."""
    if re.match(r"\s*(?:[-dl][-rwxst]{9}|total |\d+ director)", line):
        line = line.split()[-1] if line.lstrip()[0] in "-dl" else ""
    return [token for token in _plain(ASIDE.sub("", line), style).split() if token.isalnum()]


def _find(line: str, real_lines: list[str], start: int, style: Style) -> int | None:
    """The index after the real line that answers this promised one."""
    for variant in dict.fromkeys((line, ASIDE.sub("", line))):
        pieces = [_plain(piece, style) for piece in GAP.split(variant.lower())]
        if not any(pieces):
            return start
        whole = " ".join(pieces)
        pieces = ["", *pieces, ""] if style.chatty else pieces
        for index in range(start, len(real_lines)):
            real = real_lines[index]
            if _fits(pieces, real) or (
                OWN_NAMES.search(real) and _fits([*map(str.strip, OWN_NAMES.split(real))], whole)
            ):
                return index + 1
    return None


def _fits(pieces: list[str], text: str) -> bool:
    """Whether the text is these pieces, as whole tokens, with anything between them."""
    if len(pieces) == 1:
        return pieces[0] == text
    text, position = f" {text} ", 0
    for piece in filter(None, pieces):
        position = text.find(f" {piece} ", position)
        if position < 0:
            return False
        position += len(piece) + 1
    starts, ends = text.startswith(f" {pieces[0]}"), text.endswith(f"{pieces[-1]} ")
    return starts and ends

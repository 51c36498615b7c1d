"""Compares promised output with real output."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
lazy import difflib

from msgspec import structs
lazy from rapidfuzz import fuzz

from pytest_questwalk.languages.base import words
from pytest_questwalk.languages.programs import EVERYDAY_PROGRAMS
from pytest_questwalk.page.steps import Promise
from pytest_questwalk.sandbox.protocol import HOME
from pytest_questwalk.verdict.plain_output import LINE_NUMBER, Style, plain, unboxed
lazy from pytest_questwalk.verdict import values

GAP = re.compile(r"\[?(?:\.\.\.+|[…⋮])\]?|<[a-z][\w -]{0,40}>(?:/[\w./-]*+(?!\S))?|\{\{ [\w.]{1,40} \}\}|\bx{3,}\b")
OWN_NAMES = re.compile(r"\b(?:learner|quest)\b")
ASIDE = re.compile(r"\s(?:#|//|←|<-)\s.*|\s#[a-z]+ .*|(?:\$|>>>|(?<=[a-z])%) ?$")
"""A remark, or the prompt after output with no line end."""
LEFT_OUT = re.compile(
    r"\W{0,9}[(\[].{0,60}\b(?:truncated|omitted|snip|more|no output|nothing|empty|lines?)\b.{0,60}[)\]]\W*$"
    r"|\s*# |\s*\w+Warning: |undefined$|\W{0,9}(?:\^|Ctrl.)[CD]\W*$"
)
FRAMES = re.compile(
    r"(?m)^\s*Traceback \(most recent call last\):?\s*$(?:\n(?:[ \t].*|File .*|\.\.\.)?$)*"
    r"|^ +at \S.*|^\S+:\d+: \w*Warning: .*(?:\n  \S.*)?"
)
OUT_OF_TURN = re.compile(r"\b(?:set(?:Timeout|Interval|Immediate)|then|await|async|Promise|nextTick|yield|Thread)\b")
NOISE = re.compile(r"(?i)warn|deprecat|^\s*(?:hint|note|sudo):|^\[\d+\]|^\++ ")
STRING = re.compile(r"'[^'\n\t]*'")
RAISED = re.compile(r"(?:Uncaught )?(?:\w+\.)*(\w+(?:Error|Exception)\b|(?<=\.)[A-Z]\w+(?=:))")
DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
LISTED_NAME = re.compile(r"\.?\w[\w.+-]*")
LONG_OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")
TABLE_RULES = re.compile(r"^[-+=:| ─-╿]{3,}$|[|│]|^\(\d+ rows?\)|^\d+ rows? in set.*|\bNULL\b", re.MULTILINE)

# What these print describes the machine or the moment, not the page's work.
MACHINE_PROGRAMS = words(
    "bg cal date df du env fg file free groups help history hostname id ifconfig ip jobs less lsb_release lscpu lsof "
    "man mktemp more mount netstat nproc pgrep ping printenv ps service set shopt shuf ss stat systemctl time top tty "
    "type ulimit umask uname uptime w whereis which who whoami"
)
CHATTY_PROGRAMS = words("git npm npx pip pip3 uv pytest make gcc cargo curl wget tar unzip zip find diff tree ls")
INTERPRETERS = words("bash node npx python python3 ruby sh")
SOMEONES_MACHINE = words("Applications Library Movies Music Pictures Public Videos System Users Volumes etc sbin usr")
UNFORESEEABLE = re.compile(
    r"\brandom[.(]|(?:import|from) random|\$RANDOM|/dev/u?random|\brand\w{0,5}\(|\bshuf\b|sort -\w*R|--debug|keygen"
    r"|uuid[\d.g]|secrets\.|--version|__version__|\.version|_version\(\)|\bfaker?\b"
    r"|^\w+ (?:-v$|version\b)|^(?:python3?|node|irb|sqlite3)$"
    r"|-m (?:pip|venv)|\bpip3? (?:list|freeze|show)|(?<!&)& *$|^time |\\r"
    r"|\b(?:utc)?now\(|\btoday\(|new Date\b|Date\.|\bdir\(|\bhelp\(\)|\bplatform\b|/(?:proc|etc)\b| /s?bin/\w"
    r"|\$\{?(?:EDITOR|VISUAL|PAGER|SHELL|PATH|HOME|USER|BASH|TERM|LANG|LINES|COLUMNS|0)"
    r"|\b(?:tput|stty)\b|^find [^|]*\| xargs"
    r"|^export(?: *\||$)|command -V|time\.(?:c|strf|local)time|^%\w",
    re.IGNORECASE | re.MULTILINE,
)
CLOCKED = re.compile(
    r"\bdate\b|\btime\.(?!sleep)\w|\btime(?:it|\()|Time\.|\$\$|\$!|getpid|\bSECONDS\b|\bid\(|\bhash\(|getsizeof"
)
COMMENT = re.compile(r"(?:^|[ \t])(?:#|//) .*", re.MULTILINE)
MAX_LINES = 500
MAX_EXTRA_LINES = 12
"""More real lines than this beyond the promise: the page shows an excerpt."""


class Difference(NamedTuple):
    reason: str
    line: int


def style_for(programs: Sequence[str], source: str, promise: Promise) -> Style | None:
    """None where nothing can be promised. `source` is the commands, and the code that they depend on."""
    source, last = COMMENT.sub("", source), programs[-1] if programs else ""
    if re.match(r"(?i)\s*usage:", promise.text) or " --help" in source:
        return None if last in EVERYDAY_PROGRAMS - INTERPRETERS else Style(usage=True)
    if not promise.mode and (MACHINE_PROGRAMS.intersection(programs) or UNFORESEEABLE.search(source)):
        return None
    chatty = last in CHATTY_PROGRAMS or "git" in programs
    any_number = (chatty and "rev-list" not in source and last != "curl") or bool(CLOCKED.search(source))
    any_order = promise.in_comment and bool(OUT_OF_TURN.search(source))
    listing, table = last in ("ls", "tree", "find"), last == "sqlite3"
    return Style(chatty, any_number, listing, table, value=promise.in_comment, any_order=any_order)


def difference(promise: Promise, real: str, style: Style, *, is_all: bool = True) -> Difference | None:
    """How the output breaks the promise, if it does. `is_all`: the page means to show all the output."""
    if promise.mode:
        return Difference(reason, promise.line) if (reason := _by_directive(promise, real)) else None
    if "╭" in real:
        promise, real = structs.replace(promise, text=unboxed(promise.text)), unboxed(real)
    if promise.strength == "sample" or (promise.strength == "likely" and not _may_be_meant_for(promise, real)):
        return None
    unmet = _unmet_lines(promise.text, real, style)
    if unmet and f"{HOME}/" in real and not _unmet_lines(promise.text, real.replace(f"{HOME}/", ""), style):
        return None  # the author has shortened the paths
    if unmet:
        line = promise.line + next((row for row, text in enumerate(promise.text.split("\n")) if unmet[0] in text), 0)
        return Difference(f"the output lacks what line {line} promises: {unmet[0].strip()[:200]}", line)
    if style == Style() and promise.strength == "firm" and (detail := _literal_difference(promise.text, real)):
        return Difference(f"the output has another {detail} than line {promise.line} shows", promise.line)
    is_exact = is_all and promise.strength == "firm" and style in (Style(), Style(any_number=True))
    if is_exact and (extra := _extra_lines(promise.text, real, style)):
        return Difference(f"the output has more than line {promise.line} shows: {extra[0].strip()[:200]}", promise.line)
    return None


def shows(promised: str, complaint: str) -> bool:
    """Whether the page shows this complaint, in these or much the same words, or as the same exception."""
    if (raised := RAISED.match(complaint)) and raised[1] in promised:
        return True
    style = Style(chatty=True, any_number=True)
    said, shown = plain(complaint, style), (plain(line, style) for line in unboxed(promised).split("\n")[:MAX_LINES])
    return any(fuzz.ratio(line, said) >= 80 or (len(said) > 10 and said in line) for line in shown if line)


def diff(promised: str, real: str) -> str:
    old, new = ([line.rstrip() for line in text.split("\n")[:200] if line.strip()] for text in (promised, real))
    return "\n".join(difflib.unified_diff(old, new, "promised", "real", lineterm="", n=2))


def _by_directive(promise: Promise, real: str) -> str:
    wanted, got = ([line.rstrip() for line in text.strip("\n").split("\n")] for text in (promise.text, real))
    if promise.mode == "pattern":
        try:
            kept = len(wanted) == len(got) and all(
                map(re.fullmatch, wanted, (line[:2000] for line in got), strict=True)
            )
        except (re.error, OverflowError) as error:
            return f"line {promise.line} is no valid pattern: {error}"
    else:
        kept = wanted == got or (promise.mode == "unordered" and Counter(wanted) == Counter(got))
    return "" if kept else f"the output is not what line {promise.line} promises ({promise.mode})"


def _literal_difference(promised: str, real: str) -> str:
    """Letter case and dates are let pass among other differences, but not where nothing else differs."""
    wanted, got = promised.split(), real.split()
    if wanted != got and promised.lower().split() == real.lower().split() and not real.startswith("<"):
        return "letter case"
    texts = {promised.strip(), real.strip()}
    if len(texts) > 1 and "".join(wanted) == "".join(got) and all(map(STRING.fullmatch, texts)):
        return "spacing"
    has_no_time = not re.search(r"\d:\d\d", promised)
    is_the_date = wanted != got and DATE.sub("", promised).split() == DATE.sub("", real).split()
    return "date" if has_no_time and is_the_date and f"{datetime.date.today()}" not in real else ""


def _may_be_meant_for(promise: Promise, real: str) -> bool:
    """The two share their words, or a comment has a value of the very kind that the code gives."""
    if promise.in_comment and values.are_of_a_kind(promise.text, real):
        return True
    if promise.in_comment and values.count(promise.text) > len(real.strip().split("\n")):
        return False  # beside a statement that gives no value, it shows what that changed
    wanted = set(re.findall(r"\w+", promise.text.lower()))
    return 2 * len(wanted.intersection(re.findall(r"\w+", real.lower()))) >= len(wanted)


def _unmet_lines(promised: str, real: str, style: Style) -> list[str]:
    if style.usage:
        return [option for option in LONG_OPTION.findall(promised) if option not in real]
    if values.is_same(promised, real, loosely=style.value):
        return []
    shown = FRAMES.sub(lambda frames: "\n" * frames[0].count("\n"), promised)  # they name the author's files
    wanted = [LINE_NUMBER.sub("", line) for line in shown.split("\n") if line.strip()][:MAX_LINES]
    if style.table:  # each client draws its own rules, and may or may not show the columns' names
        cells = [" ".join(TABLE_RULES.sub(" ", line).split()) for line in wanted]
        drawn = next((row for row, line in enumerate(cells[1:3], 1) if not line), 0)
        wanted, real = [line for line in cells[drawn:] if line], TABLE_RULES.sub(" ", real)
    if style.value:  # Node.js spreads a long value over several lines
        real = re.sub(r"(?<=[\[{,])\n +|\n *(?=[\]}])", " ", real)
    if style.chatty:  # its advice stands in brackets
        wanted = [re.sub(r"\([^()]*\)", "", line) for line in wanted]
    real_lines = [(text, line) for line in real.split("\n")[: 20 * MAX_LINES] if (text := plain(line, style))]
    if style.listing:
        return _unlisted(wanted, real)
    if _is_rewrapped(wanted, real, style):
        return []
    unmet, position = [], 0
    for line in wanted:
        found = _find(line, real_lines, 0 if style.chatty or style.any_order else position, style)
        if found is not None:
            position = found
        elif not LEFT_OUT.match(line) and not (style.chatty and line.lstrip().startswith("hint:")):
            unmet.append(line)
            if len(unmet) > MAX_EXTRA_LINES:
                break
    return unmet


def _is_rewrapped(wanted: list[str], real: str, style: Style) -> bool:
    """The same text, broken into lines otherwise. An ellipsis may then span lines."""
    text = " ".join(ASIDE.sub("", line) for line in wanted if not LEFT_OUT.match(line))
    if len(text) > 2000 or len(real) > 2000:
        return " ".join(plain(line, style) for line in wanted).split() == _plain_words(real, style)
    pieces = [re.sub(r" ,(?= [\]})])", "", plain(piece, style)) for piece in GAP.split(text.lower())]
    return _fits(pieces, re.sub(r" ,(?= [\]})])", "", plain(real.replace("\n", " "), style)))


def _plain_words(text: str, style: Style) -> list[str]:
    return [word for line in text.split("\n")[: 20 * MAX_LINES] for word in plain(line, style).split()]


def _extra_lines(promised: str, real: str, style: Style) -> list[str]:
    wanted = [line for line in promised.split("\n") if line.strip()]
    got = [line for line in real.split("\n") if line.strip() and not NOISE.search(line[:200])]
    has_frames = "Traceback" in promised or FRAMES.search(promised)
    elides = has_frames or any(GAP.search(line.lower()) or LEFT_OUT.match(line) for line in wanted)
    if elides or not wanted or not 0 < len(got) - len(wanted) <= MAX_EXTRA_LINES or NOISE.search(real[:2000]):
        return []
    if _is_rewrapped(wanted, real, style) or values.is_same(promised, real, loosely=False):
        return []
    left = Counter(plain(ASIDE.sub("", line), style) for line in wanted)
    extra = []
    for line in got:
        left[key := plain(line, style)] -= 1
        extra += [line] * (left[key] < 0)
    return extra


def _unlisted(wanted: list[str], real: str) -> list[str]:
    """Only names count in a listing; a long one's owners, sizes and modes vary."""
    if len(SOMEONES_MACHINE.intersection(re.findall(r"\w+", " ".join(wanted)))) > 1:
        return []
    present, unlisted = set(LISTED_NAME.findall(real.lower())), []
    for line in wanted:
        names = ASIDE.sub("", line)
        if re.match(r"\s*(?:[-dl][-rwxst]{9}|total |\d+ director)", line):
            names = line.split()[-1] if line.lstrip()[0] in "-dl" else ""
        if (
            not GAP.search(line)
            and not names.strip().startswith("/")
            and not present.issuperset(LISTED_NAME.findall(names.lower()))
        ):
            unlisted.append(line)
    return unlisted


def _find(line: str, real_lines: list[tuple[str, str]], start: int, style: Style) -> int | None:
    """The index after the real line that answers this promised one. Each is given plain, and as it was printed."""
    for variant in dict.fromkeys((line, ASIDE.sub("", line))):
        pieces = [plain(piece, style) for piece in GAP.split(variant.lower())]
        if not any(pieces):
            return start
        whole = " ".join(pieces)
        pieces = ["", *pieces, ""] if style.chatty else pieces
        for index in range(start, len(real_lines)):
            real, printed = real_lines[index]
            is_ours = OWN_NAMES.search(real) and _fits([*map(str.strip, OWN_NAMES.split(real))], whole)
            has_remark = style.value and re.match(rf"{re.escape(real)} [,(;:—–-]? ?[a-z]", whole)
            label = r"[:=] $" if whole[:1].isalpha() and whole not in ("true", "false", "none") else r"[a-z:=] $"
            is_labelled = style.value and real.endswith(f" {whole}") and re.search(label, real[: -len(whole)])
            is_labelled = is_labelled or (style.value and re.fullmatch(rf"\{{ \w+ : {re.escape(whole)} \}}", real))
            is_in_words = style.value and re.fullmatch(rf"(?:[a-z]{{2,3}} |- > )?{re.escape(real)}(?: [.!])?", whole)
            if _fits(pieces, real) or is_ours or has_remark or is_labelled or is_in_words:
                return index + 1
            if index - start < MAX_EXTRA_LINES and _says_the_same(variant, printed, style):
                return index + 1
    return None


def _says_the_same(shown: str, printed: str, style: Style) -> bool:
    """In a comment, an author may also leave out the brackets, or put commas between what is printed side by side."""
    if values.is_same(shown, printed, loosely=style.value) or _fits(shown.strip().split("..."), printed.strip()):
        return True
    if style.value and (raised := RAISED.match(printed)) and raised[1] in shown:
        return True
    if not style.value or "," not in shown:
        return False
    has_no_commas = plain(shown.replace(",", " "), style) == plain(printed, style)
    return has_no_commas or values.is_same(f"[{shown}]", printed, loosely=True)


def _fits(pieces: list[str], text: str) -> bool:
    """Whether the text is these pieces, with anything between them."""
    if len(pieces) == 1:
        return pieces[0] == text
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.startswith(pieces[0]) and text.endswith(pieces[-1])

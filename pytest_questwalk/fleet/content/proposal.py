"""Reads a campaign proposal into a manifest: the only source of facts for the quests made from it."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from pytest_questwalk.markup import counted, markdown, plain
from pytest_questwalk.prose.text import outside_code

EPIC = "epic-quest"
HEADING = re.compile(r"(#{1,6}) (.*?)(?: #+)?")
CHAPTER = re.compile(r"(?P<numeral>[IVXLC]+)\. (?P<title>.+?) [—–-] `(?P<level>[0-9]{3,4})`(?P<rest>.*)")
DETAIL_SEPARATOR = re.compile(r"[·*|]| - ")
XP = re.compile(r"(\d[\d,]{0,11}) ?XP", re.IGNORECASE)
DIFFICULTY = re.compile(r"\W*(?:easy|medium|hard|epic)", re.IGNORECASE)
LEDGER_ROW_START = re.compile(r"#?([0-9]{1,9}) ([0-9a-f]{7,40})")
BADGE = re.compile(r"[-*+] (?P<emoji>[^*]*)\*\*(?P<name>[^*]+)\*\*(?P<note>.*)")
PULL_NUMBER = re.compile(r"(?<![\w&])#([0-9]{1,9})\b")
NAMED_PULL = re.compile(r"(?:/pull/|\b(?:PR|pull request) #?)([0-9]{1,9})\b", re.IGNORECASE)
# Hex with digits and letters, apart from colours and UUIDs; or whatever is called a commit.
HASH = re.compile(
    r"(?<![\w#-])(?=[a-f]*[0-9])(?=[0-9]*[a-f])([0-9a-f]{7,40})(?![\w-])|(?:/commits?/|\bcommit `?)([0-9a-f]{7,40})\b",
    re.IGNORECASE,
)
ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


class Chapter(Struct):
    numeral: str
    order: int
    title: str
    level: str
    difficulty: str | None = None
    xp: int | None = None
    character: str | None = field(default=None, name="class")


class LedgerRow(Struct):
    pr: int
    sha: str
    date: str
    delta: str
    branch: str
    title: str


class Badge(Struct):
    emoji: str
    name: str
    note: str


class Stats(Struct):
    chapter_count: int
    ledger_count: int
    badge_count: int
    total_xp: int
    pr_numbers: list[int]


class Manifest(Struct):
    title: str | None
    chapters: list[Chapter]
    ledger: list[LedgerRow]
    badges: list[Badge]
    stats: Stats

    def outline(self) -> str:
        stats = self.stats
        counts = [counted(stats.chapter_count, "chapter"), f"{stats.total_xp} XP"]
        counts += [counted(stats.ledger_count, "ledger row"), counted(stats.badge_count, "badge")]
        chapters = (markdown(t"- {each.numeral}. {each.title} (level {each.level})") for each in self.chapters)
        return "\n".join([f"{plain(self.title or 'Untitled')}: {', '.join(counts)}", *chapters, ""])

    def refusals(self) -> list[str]:
        """Why no campaign can be made from this proposal."""
        if not self.chapters:
            return ["it has no chapter; a chapter is a heading such as: ### I. First Light — `0001`"]
        wrong = [chapter for chapter in self.chapters if chapter.level.strip("01")]
        return [f"chapter {chapter.numeral} has the level {chapter.level}, which is not binary" for chapter in wrong]

    def invented(self, text: str) -> Iterator[tuple[int, str]]:
        """Each commit hash and pull request number that a page quotes and the manifest lacks, with its line."""
        numbers = {*self.stats.pr_numbers, *(row.pr for row in self.ledger)}
        lines = text.split("\n")
        prose = set(outside_code(text))
        for index, line in enumerate(lines):
            # In code, `#333` is a colour.
            quoted = NAMED_PULL.findall(line) + (PULL_NUMBER.findall(line) if index in prose else [])
            yield from ((index + 1, f"#{number}") for number in dict.fromkeys(quoted) if int(number) not in numbers)
            for found in HASH.finditer(line):
                sha = (found[1] or found[2]).lower()
                if not any(row.sha.startswith(sha) for row in self.ledger):
                    yield index + 1, sha


def parse_proposal(*texts: str) -> Manifest:
    """The proposal, then any updates to it. An update may add a chapter or restate one."""
    documents = [_prose_lines(text) for text in texts]
    lines = [line for document in documents for line in document]
    headings = [(len(found[1]), found[2]) for found in map(HEADING.fullmatch, lines) if found]
    chapters = {each.order: each for depth, text in headings if 2 <= depth <= 4 and (each := _chapter(text))}
    ledger: dict[int, LedgerRow] = {}
    for row in filter(None, map(_ledger_row, lines)):
        ledger.setdefault(row.pr, row)
    badges = [badge for document in documents for badge in _badges(document)]
    return Manifest(
        title=next((text for depth, text in headings if depth == 1), None),
        chapters=[chapters[order] for order in sorted(chapters)],
        ledger=list(ledger.values()),
        badges=badges,
        stats=Stats(
            chapter_count=len(chapters),
            ledger_count=len(ledger),
            badge_count=len(badges),
            total_xp=sum(chapter.xp or 0 for chapter in chapters.values()),
            pr_numbers=sorted({int(number) for text in texts for number in PULL_NUMBER.findall(text)}),
        ),
    )


def _prose_lines(text: str) -> list[str]:
    lines = text.splitlines() or [""]
    return [" ".join(lines[index].split()) for index in outside_code("\n".join(lines))]


def _chapter(heading: str) -> Chapter | None:
    found = CHAPTER.fullmatch(heading)
    if not found:
        return None
    chapter = Chapter(found["numeral"], _roman(found["numeral"]), found["title"], found["level"].zfill(4))
    for detail in filter(None, map(str.strip, DETAIL_SEPARATOR.split(found["rest"]))):
        if xp := XP.fullmatch(detail):
            chapter.xp = int(xp[1].replace(",", ""))
        elif DIFFICULTY.fullmatch(detail):
            chapter.difficulty = detail
        else:
            chapter.character = detail
    return chapter


def _roman(numeral: str) -> int:
    values = [ROMAN[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _ledger_row(line: str) -> LedgerRow | None:
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))]
    bare = [cell.strip("`") for cell in cells[:5]]
    start = len(cells) == 6 and LEDGER_ROW_START.fullmatch(" ".join(bare[:2]))
    return (
        LedgerRow(int(start[1]), start[2], bare[2], bare[3], bare[4], cells[5].replace("\\|", "|")) if start else None
    )


def _badges(lines: list[str]) -> Iterator[Badge]:
    inside = False
    for line in lines:
        if heading := HEADING.fullmatch(line):
            if inside:
                return
            inside = re.match(r"\W*badge", heading[2], re.IGNORECASE) is not None
        elif inside and (found := BADGE.fullmatch(line)):
            yield Badge(found["emoji"].strip(), found["name"].strip(), found["note"].lstrip(" —–-:"))

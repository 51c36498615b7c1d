"""DASHBOARD.md. The sections and their wording are IT-Journey's; ours appear only when they have something to say."""

from urllib.parse import quote

from pytest_questwalk.curriculum.catalog import Character
from pytest_questwalk.ledger.book import Book
from pytest_questwalk.ledger.format import SliceEntry
from pytest_questwalk.ledger.ranking import worst_first
from pytest_questwalk.ledger.status import state_of, unblocking, why
from pytest_questwalk.ledger.store import LEDGER
from pytest_questwalk.markup import code, literal, table

LEFT, CENTRE, RIGHT = "---", ":-:", "--:"
UNKNOWN = "—"
VERDICTS = {
    None: f"❓ {UNKNOWN}",
    "fail": "❌ fail",
    "warn": "⚠️ warn",
    "blocked": "⏸️ blocked",
    "untested": "➖ untested",
    "pass": "✅ pass",
}
STEPS = "Steps judged"
SLICE_COLUMNS = {
    "Slice": LEFT,
    "Theme": LEFT,
    "Verdict": CENTRE,
    "Avg": RIGHT,
    "Cov": CENTRE,
    STEPS: CENTRE,
    "Open": RIGHT,
    "Perfect": CENTRE,
    "Stuck": CENTRE,
    "Last run": LEFT,
    "Report": LEFT,
}
CHARACTER_COLUMNS = {"Character": LEFT, "Levels": RIGHT, "Perfect": RIGHT, "Stuck": RIGHT, "Walked": RIGHT}
NONE_PERFECT = (
    "_None yet — a slice becomes perfect only via a fresh execute-mode, non-truncated, fully-scored, zero-issue walk._"
)
PERFECT_SHOWN = 20

Entries = dict[str, SliceEntry]


def render(book: Book) -> str:
    ledger = book.ledger
    entries = dict(
        sorted(ledger.slices.items(), key=lambda it: (it[1].perfect, it[1].stuck, worst_first(it[1]), it[0]))
    )
    generated = ledger.generated.isoformat() if ledger.generated else UNKNOWN
    characters = book.curriculum.characters.values()
    parts = [
        "# Quest Perfection — ledger dashboard",
        f"_Generated {generated}. Source of truth: `{LEDGER}` (committed, generated)._",
        headline(book),
        "## Slices (worst-first)",
        _slices(entries),
        *_what_is_left(book, entries),
        *_waivers(entries),
        "## Per-character roll-up",
        table(CHARACTER_COLUMNS, (_character_row(character, entries) for character in characters)),
        "## Recently perfected",
        _perfected(entries),
    ]
    return "\n\n".join(parts) + "\n"


def headline(book: Book) -> str:
    totals, on_paths = book.ledger.totals, book.curriculum.slice_ids()
    entries = [entry for slice_id, entry in book.ledger.slices.items() if slice_id in on_paths]
    perfect, by_waiver = sum(entry.perfect for entry in entries), sum(entry.by_waiver for entry in entries)
    levels = {entry.level: entry for entry in entries}.values()  # characters share their pages
    judged, meant = sum(entry.judged for entry in levels), sum(entry.meant for entry in levels)
    blocked = sum(entry.blocked for entry in book.ledger.slices.values())
    parts = [
        f"**{perfect}/{len(on_paths)}** slices perfect" + (f" (**{by_waiver}** by waiver)" if by_waiver else ""),
        f"**{totals.slices}** walked",
        f"**{judged:,}** of **{meant:,}** steps judged" if meant else "",
        f"**{blocked}** blocked" if blocked else "",
        f"**{totals.stuck}** stuck (needs human)",
        f"**{totals.open_issues}** open issue(s) outstanding",
    ]
    return " · ".join(filter(None, parts))


def _slices(entries: Entries) -> str:
    has_steps = any(entry.meant for entry in entries.values())
    columns = {name: side for name, side in SLICE_COLUMNS.items() if has_steps or name != STEPS}
    rows = (dict(zip(SLICE_COLUMNS, _slice_row(*item), strict=True)) for item in entries.items())
    return table(columns, ([row[name] for name in columns] for row in rows))


def _slice_row(slice_id: str, entry: SliceEntry) -> list[object]:
    url = entry.run_url or ""
    return [
        _code(slice_id),
        literal(entry.theme or UNKNOWN),
        VERDICTS[entry.verdict],
        _average(entry),
        f"{entry.covered or 0}/{entry.total_quests}" if entry.total_quests else UNKNOWN,
        f"{entry.judged}/{entry.meant}" if entry.meant else UNKNOWN,
        entry.open_issues,
        "by waiver" if entry.by_waiver else "✅" if entry.perfect else "",
        "🛑" if entry.stuck else "",
        entry.last_run_date or UNKNOWN,
        f"[run]({quote(url, safe=':/?=&#%')})" if url.startswith(("https://", "http://")) else UNKNOWN,
    ]


def _what_is_left(book: Book, entries: Entries) -> list[str]:
    rows = []
    for slice_id, entry in entries.items():
        if not entry.perfect and book.has_results(slice_id):
            failing = ", ".join(_code(standing.page) for standing in book.standings(slice_id) if standing.failing)
            reason = (_code if entry.stuck else literal)(why(entry))  # a breaker may quote an error
            rows.append([_code(slice_id), state_of(entry), reason, failing, unblocking(entry, _code)])
    columns = dict.fromkeys(("Slice", "State", "Why", "Failing pages", "Would unblock it"), LEFT)
    return ["## What is left", table(columns, rows)] if rows else []


def _waivers(entries: Entries) -> list[str]:
    coverage = {page: result for entry in entries.values() for page, result in (entry.coverage or {}).items()}
    rows = [[_code(page), literal(result.waived)] for page, result in sorted(coverage.items()) if result.waived]
    return ["## Waived steps", table({"Page": LEFT, "Not walked, on a person's word": LEFT}, rows)] if rows else []


def _character_row(character: Character, entries: Entries) -> list[object]:
    ids = (f"{character.key}/{level}" for level in character.levels)
    walked = [entries[slice_id] for slice_id in ids if slice_id in entries]
    perfect, stuck = sum(entry.perfect for entry in walked), sum(entry.stuck for entry in walked)
    return [_code(character.key), len(character.levels), perfect, stuck, len(walked)]


def _perfected(entries: Entries) -> str:
    perfect = [(slice_id, entry) for slice_id, entry in sorted(entries.items()) if entry.perfect]
    perfect.sort(key=lambda item: str(item[1].perfect_since), reverse=True)
    rows = [
        [
            _code(slice_id),
            literal(entry.theme or UNKNOWN),
            f"{entry.perfect_since}{', by waiver' * entry.by_waiver}",
            _average(entry),
        ]
        for slice_id, entry in perfect[:PERFECT_SHOWN]
    ]
    return table({"Slice": LEFT, "Theme": LEFT, "Since": LEFT, "Avg": RIGHT}, rows) if rows else NONE_PERFECT


def _average(entry: SliceEntry) -> str:
    return UNKNOWN if entry.average is None else f"{entry.average:.1f}"


def _code(name: str) -> str:
    """A name is no prose, so the brand lint must not read it. Liquid acts inside code spans too."""
    return literal(name) if "{" in name else code(name)

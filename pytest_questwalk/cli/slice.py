"""`questwalk slice`: a plan of what `pytest --slice` would walk. It runs nothing."""

import argparse
import sys
from typing import Any

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.pages import is_draft, is_support_page
from pytest_questwalk.curriculum.slices import Slice
from pytest_questwalk.files import to_json
from pytest_questwalk.ledger.selection import Planner
from pytest_questwalk.markup import counted, one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "slice",
        nargs="?",
        default="next",
        metavar="CHARACTER:LEVEL",
        help="`all` for every slice; the ledger or the date fills in a part that is left out",
    )
    parser.add_argument("--window", type=int, metavar="N", help="only N quests: the uncovered or oldest")
    parser.add_argument("--date", metavar="YYYY-MM-DD", help="choose by this date instead of by the ledger")
    parser.add_argument("--json", action="store_true", help="print the plan as JSON")


def run(args: argparse.Namespace) -> int:
    curriculum = Curriculum(args.curriculum)
    slices = Planner(curriculum, args.window, args.date).plan([args.slice])
    if not args.json:
        print("\n\n".join(map(_as_text, slices)))
    elif args.slice == "all":
        quests = list(dict.fromkeys(quest.name for chosen in slices for quest in chosen.quests))
        print(to_json({"quests": quests, "slices": [_as_data(chosen) for chosen in slices]}), end="")
    else:
        print(to_json(_as_data(slices[0])), end="")
    problems = curriculum.problems()
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0


def _as_text(chosen: Slice) -> str:
    count = len(chosen.quests)
    part = f"{count} of " * (count < chosen.total_quests) + counted(chosen.total_quests, "quest")
    window = f"window {chosen.window.number + 1} of {chosen.window.of}" if chosen.window else ""
    about = filter(None, (chosen.id, chosen.character.name, chosen.level.theme, part, window))
    width = max((len(quest.name) for quest in chosen.quests), default=0)
    rows = [f"{place:3}. {quest.name:{width}}  {one_line(quest.title)}" for place, quest in enumerate(chosen.quests, 1)]
    return "\n".join([" · ".join(about), *rows, *(f"note: {note}" for note in chosen.notes)])


def _as_data(chosen: Slice) -> dict[str, Any]:
    window = chosen.window
    return {
        "id": chosen.id,
        "quests": [quest.name for quest in chosen.quests],
        "total_quests": chosen.total_quests,
        "window": window and {"index": window.number, "of": window.of, "size": window.size, "offset": window.offset},
        "character": chosen.character,
        "level": {"code": chosen.code, "theme": chosen.level.theme, "tier": chosen.level.tier},
        "details": {
            quest.name: {
                "title": quest.title,
                "permalink": quest.permalink,
                "type": quest.type,
                "difficulty": quest.difficulty,
                "draft": is_draft(quest.meta),
                "support_page": is_support_page(quest.meta),
            }
            for quest in chosen.quests
        },
        "notes": chosen.notes,
    }

"""The share of steps that walks judged, of those that need no outside host. A package index does not count as one.

python bench/judged_share.py RESULTS.json...
"""

import json
import sys
from pathlib import Path
from typing import Any

type Step = dict[str, Any]


def needs_a_host(step: Step, by_line: dict[int, Step]) -> bool:
    if earlier := by_line.get(step.get("after", 0)):
        return earlier is not step and needs_a_host(earlier, by_line)
    return step.get("cause") == "network" and step.get("needs") != "packages"


def share(quests: list[dict[str, Any]]) -> str:
    meant = judged = outside = 0
    for quest in quests:
        by_line = {step["lines"][0]: step for step in quest["steps"]}
        for step in (each for each in quest["steps"] if each["action"] == "run" and each["status"] != "skipped"):
            meant += 1
            judged += step["status"] != "blocked"
            outside += step["status"] == "blocked" and needs_a_host(step, by_line)
    return f"{judged} of {meant - outside} ({judged / max(1, meant - outside):.0%}); {outside} more need a host"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        pages = json.loads(Path(name).read_bytes())["quests"]
        print(f"{name}\n  Markdown: {share([each for each in pages if each['page'].endswith('.md')])}")
        print(f"  all formats: {share(pages)}")

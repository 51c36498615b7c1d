"""Lists the steps whose status a change alters: python bench/changed_verdicts.py REF PATH… [walk options]

The pages are walked twice, by the code at the git REF and by the working tree's.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def walk(code: Path, arguments: list[str], scratch: Path) -> dict[tuple[str, int], dict[str, str]]:
    results = scratch / f"{code.name}.json"
    options = ["--walk-json", str(results), "--walk-reports", str(scratch / "reports"), "-p", "no:cacheprovider"]
    command = [sys.executable, "-P", "-m", "pytest", "--noconftest", "--walk", *arguments, *options]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(code)}, stdout=subprocess.DEVNULL, check=False)
    quests = json.loads(results.read_text(encoding="utf-8"))["quests"]
    return {(quest["page"], step["lines"][0]): step for quest in quests for step in quest["steps"]}


def status(step: dict[str, str]) -> str:
    return "doubt" if step.get("cause") == "unsure" else step.get("status", "absent")


def main(ref: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (old := scratch / "at-ref").mkdir()
        archive = subprocess.run(["git", "-C", CHECKOUT, "archive", ref], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        before, after = (walk(code, list(arguments), scratch) for code in (old, CHECKOUT))
    changes: Counter[str] = Counter()
    for page, line in sorted(before.keys() | after.keys()):
        was, now = before.get((page, line), {}), after.get((page, line), {})
        if status(was) != status(now):
            changes[change := f"{status(was)} -> {status(now)}"] += 1
            print(f"{page}:{line}: {change} [{now.get('decided_by', '')}] {now.get('reason', '')}")
    print(*(f"{count:6} {change}" for change, count in changes.most_common()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)

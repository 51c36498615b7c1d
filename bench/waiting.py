"""Walks a folder, and says how much of its time went to commands that did not end by themselves.

python bench/waiting.py FOLDER [OPTION…]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

QUESTWALK = Path(sys.executable).with_name("questwalk")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        argv = [
            QUESTWALK,
            "walk",
            Path(sys.argv[1]).resolve(),
            "--sandbox=bwrap",
            "--walk-json=walk.json",
            *sys.argv[2:],
        ]
        subprocess.run(argv, cwd=folder, env=os.environ | {"XDG_STATE_HOME": folder}, stdout=subprocess.DEVNULL)
        quests = json.loads(Path(folder, "walk.json").read_bytes())["quests"]
    waits = [
        (command.get("seconds", 0), f"{quest['page']}:{command['line']}", command["text"].partition("\n")[0])
        for quest in quests
        for step in quest["steps"]
        for command in step.get("commands", [])
        if "exit_code" not in command
    ]
    for seconds, place, text in sorted(waits, reverse=True)[:10]:
        print(f"{seconds:6.1f} s  {place}  {text[:60]}")
    waited, total = sum(wait[0] for wait in waits), sum(quest.get("seconds", 0) for quest in quests)
    print(f"{waited:.1f} of {total:.1f} s ({waited / total:.1%}) went to commands that did not end by themselves")


if __name__ == "__main__":
    main()

"""Shows how time and memory grow with the job, and how fast a page past the limit is refused.

    python bench/scale.py [FOLDER]

With a folder of pages, it is also walked once and ten times over, and the first walk is set against its floor: the
larger of its CPU time per core and its longest quest.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PYTEST = Path(sys.executable).with_name("pytest")
BLOCK = "Do this:\n\n```bash\nmkdir -p d && echo hi > d/f && cat d/f\n```\n\n"


def busy_seconds() -> float:
    """The whole machine's, since the sandboxes' processes are not our children. Keep the machine idle."""
    user, nice, system, _idle, _waiting, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")


def walk(name: str, folder: Path) -> None:
    began, busy = time.perf_counter(), busy_seconds()
    argv = [PYTEST, "-q", "--walk", "docs", "--sandbox=bwrap", "--walk-json=walk.json"]
    env = os.environ | {"XDG_STATE_HOME": str(folder)}
    usage = os.wait4(subprocess.Popen(argv, cwd=folder, env=env, stdout=subprocess.DEVNULL).pid, 0)[2]
    seconds, busy = time.perf_counter() - began, busy_seconds() - busy
    quests = json.loads((folder / "walk.json").read_bytes())["quests"]
    floor = max(busy / (os.process_cpu_count() or 1), *(quest.get("seconds", 0) for quest in quests))
    verdicts = "/".join(sorted({quest["verdict"] for quest in quests}))
    print(
        f"{name:26} {seconds:7.2f} s {usage.ru_maxrss >> 10:4} MB {seconds / floor:5.2f} x floor  {verdicts}",
        flush=True,
    )


def main() -> None:
    pages = {
        "500 blocks": [BLOCK] * 500,
        "5,000 blocks": [BLOCK] * 5000,
        "a step that prints 1 GB": ["```bash\nyes | head -c 1G\n```\n"],
        "a page of 100 MB": ["word " * 20_000] * 1000,  # in parts: a child starts with its parent's peak memory
    }
    for name, parts in pages.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "docs").mkdir()
            with Path(folder, "docs/page.md").open("w") as page:
                page.writelines(parts)
            walk(name, Path(folder))
    for copies in (1, 10) if sys.argv[1:] else ():
        with tempfile.TemporaryDirectory() as folder:
            for copy in range(copies):
                shutil.copytree(sys.argv[1], f"{folder}/docs/{copy}")
            walk(f"the folder, {copies} x", Path(folder))


if __name__ == "__main__":
    main()

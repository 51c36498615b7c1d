"""CPU time of the commands that a docs owner calls, on a small site and on one ten times its size.

python bench/commands.py
"""

import subprocess
import tempfile
from pathlib import Path

import cpu_time

COMMANDS = ("plan docs", "init --dry-run", "doctor", "report reports --no-screenshots", "verify reports")
PAGE = "# Part\n\nMake a folder, and look into it:\n\n```console\n$ mkdir -p shop && echo pear\npear\n```\n\n" * 10


def times(pages: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        (docs := Path(scratch, "docs")).mkdir()
        for number in range(pages):
            (docs / f"p{number}.md").write_text(PAGE)
        subprocess.run([cpu_time.BIN / "questwalk", "walk", "docs"], cwd=scratch, capture_output=True, check=True)
        return [cpu_time.of_empty_pytest(scratch), *(cpu_time.of_questwalk(scratch, each) for each in COMMANDS)]


def main() -> None:
    (empty, *small), (_, *large) = times(20), times(200)
    print(f"{'in empty pytest runs':34}{'20 pages':>10}{'200 pages':>11}")
    for command, few, many in zip(COMMANDS, small, large, strict=True):
        print(f"{command:34}{few / empty:10.2f}{many / empty:11.2f}")


if __name__ == "__main__":
    main()

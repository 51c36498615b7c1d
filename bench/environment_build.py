"""Times the first build of an environment beside a venv with the same packages, in one run.

    python bench/environment_build.py REQUIREMENT…

Neither has a cache of downloads. The requirements are fetched from pip's index.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUESTWALK = Path(sys.executable).with_name("questwalk")


def seconds_for(folder: str, *commands: list[str]) -> float:
    variables = os.environ | {"QUESTWALK_CACHE": f"{folder}/cache", "PIP_NO_CACHE_DIR": "1"}
    began = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    requirements = sys.argv[1:]
    walk = [str(QUESTWALK), "walk", "a.md", "--sandbox=bwrap", *(f"--walk-install={each}" for each in requirements)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "a.md").write_text("```bash\ntrue\n```\n")
        venv = seconds_for(folder, [sys.executable, "-m", "venv", "v"], ["v/bin/pip", "install", "-q", *requirements])
        for name, seconds in (
            ("venv and pip", venv),
            *((name, seconds_for(folder, walk)) for name in ("first", "next")),
        ):
            print(f"  {name:13} {seconds:6.1f} s  {seconds / venv:5.2f} x")


if __name__ == "__main__":
    main()

"""Plays the `run` steps of the matrix workflow on quests/: until every slice is perfect, then with a broken page.

Each job has a checkout of its own. Plain folders stand in for GitHub's artifacts and cache, and the tools on PATH
for the Install steps.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
JOBS = yaml.safe_load((ROOT / ".github/workflows/quests.yml").read_text(encoding="utf-8"))["jobs"]
CHARACTERS = yaml.safe_load((ROOT / "quests/_data/paths.yml").read_text(encoding="utf-8"))
MATRIX = JOBS["walk"]["strategy"]["matrix"]["character"]
BROKEN_BLOCK = "\n```bash\ncat no-such-file.txt\n```\n"


class Run:
    """One run of the workflow. `scratch` holds the repository and the cache, which outlive it."""

    def __init__(self, scratch: Path, key: str) -> None:
        self.scratch, self.key = scratch, key
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.artifacts = self.folder / "artifacts"
        self.log = ""

    def play(self, characters: list[str]) -> list[str]:
        """Returns the jobs that failed."""
        if not self.job("key"):
            return ["key"]
        failed = [character for character in characters if not self.job("walk", character)]
        survives = not failed or "!cancelled()" in JOBS["ledger"].get("if", "")
        return failed if survives and self.job("ledger") else [*failed, "ledger"]

    def job(self, name: str, character: str = "") -> bool:
        checkout, passing = Path(tempfile.mkdtemp(dir=self.folder, prefix=name)), True
        for step in JOBS[name]["steps"]:
            if not passing and "!cancelled()" not in step.get("if", ""):
                continue
            if "uses" in step:
                self.action(step["uses"].partition("@")[0], step["with"], checkout)
            elif not step["name"].startswith("Install"):
                passing &= self.script(step, checkout, character)
        return passing

    def script(self, step: dict, checkout: Path, character: str) -> bool:
        values = {"secrets.QUESTWALK_SEAL_KEY": self.key, "matrix.character": character}
        env = {
            name: re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], value)
            for name, value in step.get("env", {}).items()
        }
        env |= {"PATH": os.environ["PATH"], "HOME": str(checkout), "GITHUB_ACTIONS": "true"}
        env["GITHUB_STEP_SUMMARY"] = str(self.folder / "summary.md")
        done = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=checkout, env=env, capture_output=True, text=True)
        self.log += done.stdout + done.stderr
        return not done.returncode

    def action(self, action: str, inputs: dict[str, str], checkout: Path) -> None:
        if action not in ("actions/setup-python", "actions/cache"):
            path, cache = checkout / inputs.get("path", ""), self.scratch / "cache"
            source, target = {
                "actions/checkout": (self.scratch / "repository", path),
                "actions/upload-artifact": (path, self.artifacts),
                "actions/download-artifact": (self.artifacts, path),
                "actions/cache/save": (path, cache),
                "actions/cache/restore": (cache, path),
            }[action]
            shutil.copytree(source, target, dirs_exist_ok=True)

    def expect(self, true: object, what: str) -> None:
        if not true:
            sys.exit(f"{self.log}\nNot so: {what}")
        print(what, flush=True)

    def slices(self) -> dict[str, dict]:
        return json.loads((self.artifacts / "ledger.json").read_bytes())["slices"]


def main(scratch: Path) -> None:
    (scratch / "cache").mkdir()
    shutil.copytree(ROOT / "quests", scratch / "repository/quests")
    shutil.copy(ROOT / "pyproject.toml", scratch / "repository")
    run = Run(scratch, key="")
    run.expect([each["key"] for each in CHARACTERS] == MATRIX, "the matrix lists the characters of paths.yml")
    run.expect(run.play(MATRIX) == ["key"], "without the shared key, nothing is walked")

    key, slices = os.urandom(32).hex(), sum(len(each["levels"]) for each in CHARACTERS)
    for number in range(1, max(len(each["levels"]) for each in CHARACTERS) + 1):
        run = Run(scratch, key)
        run.expect(not run.play(MATRIX), f"run {number}: every job passes")
        if (perfect := sum(entry["perfect"] for entry in run.slices().values())) == slices:
            break
    run.expect(perfect == slices, f"all {slices} slices are perfect")

    character, level = CHARACTERS[0]["key"], CHARACTERS[0]["levels"][0]
    page = min(scratch.glob(f"repository/quests/{level}/*.md"))
    page.write_text(page.read_text(encoding="utf-8") + BROKEN_BLOCK, encoding="utf-8")
    run = Run(scratch, key)
    run.expect(run.play([character]) == [character], "an edit that breaks a page fails its character's job alone")
    run.expect(run.slices()[f"{character}/{level}"]["verdict"] == "fail", "the ledger records the failure")
    run.expect(page.name in (run.artifacts / "index.html").read_text(encoding="utf-8"), "the report names the page")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""How many renames in a project's code turn its docs red: python bench/renames.py PROJECT COUNT PAGE_OR_FOLDER…

Each trial renames one function, class or method that the project defines and that a code block of its docs uses, in
a copy of the project. The pages that name it are walked with that copy installed, and with no baseline.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pytest_questwalk import site

DEFINITION = re.compile(r"(?m)^\s*(?:export |async |static )*(?:def|class|function) ([A-Za-z]\w{3,})")
USE = re.compile(r"(?:\.|\bimport [\w, ]*)\b([A-Za-z]\w{3,})|\b([A-Z]\w{3,})\(")
NOT_CODE = {".git", "doc", "docs", "docs_src", "examples", "node_modules", "test", "tests", "bench", "benchmarks"}
COMMON_METHODS = {name for kind in (dict, list, set, str) for name in dir(kind)} | {"read", "write", "close"}


def sources(project: Path) -> list[Path]:
    found = (path for suffix in ("py", "pyi", "js", "mjs", "ts") for path in project.rglob(f"*.{suffix}"))
    return [path for path in found if not NOT_CODE.intersection(path.relative_to(project).parts)]


def failures(project: Path, pages: list[Path], scratch: Path) -> set[tuple[str, int]] | None:
    """None if the project cannot be built."""
    results = scratch / "walk.json"
    results.unlink(missing_ok=True)
    options = ["--walk-install", ".", "--walk-json", str(results), "--walk-reports", str(scratch / "reports")]
    questwalk = Path(sys.executable).with_name("questwalk")
    subprocess.run([questwalk, "walk", *pages, *options], cwd=project, capture_output=True, check=False)
    quests = json.loads(results.read_text(encoding="utf-8"))["quests"] if results.exists() else []
    if not quests or any(quest["verdict"] == "error" for quest in quests):
        return None
    return {(q["page"], step["lines"][0]) for q in quests for step in q["steps"] if step["status"] == "failed"}


def main(folder: str, count: str, *places: str) -> None:
    project = Path(folder).resolve()
    paths = [project / place for place in places]
    pages = [page for path in paths for page in (site.find_pages(path).pages if path.is_dir() else [path])]
    defined = {name for path in sources(project) for name in DEFINITION.findall(path.read_text(errors="replace"))}
    users: dict[str, list[Path]] = {}
    for page in pages:
        code = "\n".join(step.text for step in site.load_plan(page, project).steps if step.action != "none")
        own = set(DEFINITION.findall(code))
        for name in ({"".join(use) for use in USE.findall(code)} & defined) - own - COMMON_METHODS:
            users.setdefault(name, []).append(page.relative_to(project))
    chosen, red = random.Random(1).sample(sorted(users), min(int(count), len(users))), 0
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        known = failures(project, sorted({page for name in chosen for page in users[name]}), scratch) or set()
        for name in chosen:
            copy = Path(shutil.copytree(project, scratch / name / project.name, symlinks=True))
            for path in sources(copy):
                path.write_text(re.sub(rf"\b{name}\b", f"{name}Renamed", path.read_text(errors="replace")))
            found = failures(copy, users[name], scratch)
            red += bool(found and found - known)
            print(f"{name}: {'no build' if found is None else f'{len(found - known)} steps turn red'}", flush=True)
            shutil.rmtree(copy)
    print(f"{red} of {len(chosen)} renames turn the docs red")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)

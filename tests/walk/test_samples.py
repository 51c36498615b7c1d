import json
import shutil
from pathlib import Path

import pytest

from tests.support import samples
from tests.support.project import Project

HERE = Path(__file__).parent
PAGES = samples.pages_in(HERE / "samples")
# Its one block reads a file that nothing makes, and the page makes nothing else: that is the reader's file.
DISPUTED = {"awk-field-as-shell-variable.md": {"verdict": "incomplete"}}


def test_sample_pages(sandbox, tmp_path, subtests):
    project = Project(tmp_path / "project")
    for name, text in PAGES.items():
        project.write(name, text.encode())
    quests = project.walk(".", **sandbox).quests
    for name, text in PAGES.items():
        with subtests.test(name):
            samples.check(text, quests[name])


@pytest.mark.parametrize("folder", ["cases", "field-cases", "format-cases"])
def test_cases_with_a_known_verdict(project, sandbox, folder, subtests):
    expected = json.loads((HERE / folder / "expected.json").read_text(encoding="utf-8"))
    shutil.copytree(HERE / folder, project.root / folder)
    quests = {Path(page).name: quest for page, quest in project.walk(folder, **sandbox).quests.items()}
    for name, case in (expected | {name: case for name, case in DISPUTED.items() if name in expected}).items():
        with subtests.test(name):
            allowed = case["verdict"] if isinstance(case["verdict"], list) else [case["verdict"]]
            assert quests[name]["verdict"] in allowed, [step["reason"] for step in quests[name]["steps"]]
            for step in quests[name]["steps"]:
                first, last = step["lines"]
                assert step["status"] != "failed" or (first <= case["lines"][1] and case["lines"][0] <= last)


def test_a_terminal_that_one_page_left_behind_takes_nothing_of_the_next(project, sandbox):
    for number in range(8):
        project.page(f"{number}.md", "exit", "echo on")
    quests = project.walk(".", "--walk-jobs=1", **sandbox).quests
    assert [quest["verdict"] for quest in quests.values()] == ["pass"] * 8
